// The C ABI alone: handles that are null or of another kind, and leaves that break its rules.
#include <assert.h>
#include <btlang.h>
#include <stdio.h>
#include <stdlib.h>

static void expect_error(int line, bool has_failed, btl_error_code code, const char* words) {
  const btl_error* error = btl_last_error();
  if (!has_failed || !error || error->code != code || !strstr(error->message, words)) {
    (void)fprintf(stderr, "line %d: expected `%s`, but got `%s`\n", line, words,
                  error ? error->message : "no error");
    abort();
  }
  btl_clear_error();
}

#define EXPECT(has_failed, code, words) expect_error(__LINE__, (has_failed), (code), (words))

static btl_behavior* link_text(const btl_host* host, const char* tree) {
  const btl_bytes* declarations = btl_host_declarations(host);
  btl_loader* loader = btl_loader_new();
  btl_loader_module(loader, "game", declarations->data);
  btl_program* program = btl_parse(loader, tree);
  btl_behavior* behavior = btl_link(host, program, "main");
  btl_free(declarations);
  btl_free(loader);
  btl_free(program);
  assert(behavior);
  return behavior;
}

// Each function is given `bad` for each of its handles in turn.
static void refuses_every_handle(void* bad, const char* words) {
  btl_host* host = btl_host_new();
  btl_program* program = btl_parse(NULL, "tree main { wait }");
  btl_behavior* behavior = btl_link(host, program, "main");
  btl_agent* agent = btl_spawn(behavior, 0);
  btl_crowd* crowd = btl_crowd_new(behavior);
  const btl_leaf leaf = {.heading = "bell", .is_event = true};
  btl_value value = btl_int(0);
#define REFUSES(has_failed) EXPECT(has_failed, BTL_MISUSE, words)
  REFUSES(!btl_loader_module(bad, "a", ""));
  REFUSES(!btl_loader_set(bad, "a", "1"));
  REFUSES(!btl_loader_renamed(bad, "a", "b"));
  REFUSES(!btl_loader_folder(bad, "."));
  REFUSES(!btl_loader_reader(bad, NULL, malloc(1), free));
  if (bad) {
    REFUSES(!btl_load(bad, "a.bt"));
    REFUSES(!btl_parse(bad, ""));
  }
  REFUSES(!btl_program_warnings(bad));
  REFUSES(btl_program_run_tests(bad) == -1);
  REFUSES(!btl_host_add(bad, &leaf));
  REFUSES(!btl_host_declarations(bad));
  REFUSES(!btl_link(bad, program, "main"));
  REFUSES(!btl_link(host, bad, "main"));
  REFUSES(!btl_spawn(bad, 0));
  REFUSES(!btl_clone(bad));
  REFUSES(!btl_roll_back(bad, agent));
  REFUSES(!btl_roll_back(agent, bad));
  REFUSES(btl_now(bad) == -1);
  REFUSES(btl_is_running(bad) == BTL_ERROR);
  REFUSES(btl_asleep_until(bad) == -1);
  REFUSES(btl_tick(bad, NULL, NULL, 0) == BTL_ERROR);
  REFUSES(btl_stop(bad, NULL, NULL, 0) == BTL_ERROR);
  REFUSES(!btl_halt(bad, NULL, NULL));
  REFUSES(!btl_reset(bad, NULL, NULL));
  REFUSES(!btl_get_variable(bad, "a", BTL_INT_TYPE, &value));
  REFUSES(!btl_copy_variable(bad, "a", BTL_INT_TYPE));
  REFUSES(!btl_set_variable(bad, "a", value));
  REFUSES(btl_send(bad, "a", NULL, 0) == BTL_ERROR);
  REFUSES(!btl_save(bad));
  REFUSES(!btl_restore(bad, "", 0, NULL));
  REFUSES(!btl_reload(bad, behavior, NULL, NULL));
  REFUSES(!btl_reload(agent, bad, NULL, NULL));
  REFUSES(btl_cleanup_argument(bad, 0, 0, BTL_INT_TYPE, &value) == BTL_ERROR);
  REFUSES(!btl_start_trace(bad, "a.trace", 0));
  REFUSES(!btl_finish_trace(bad));
  REFUSES(!btl_running_paths(bad));
  REFUSES(!btl_crowd_new(bad));
  REFUSES(!btl_crowd_add(bad, agent, NULL));
  REFUSES(!btl_crowd_add(crowd, bad, NULL));
  REFUSES(!btl_crowd_tick(bad, NULL, 0));
  REFUSES(!btl_crowd_tick_parallel(bad, NULL, 0));
  REFUSES(!btl_crowd_reload(bad, behavior, NULL));
  REFUSES(!btl_crowd_reload(crowd, bad, NULL));
  REFUSES(btl_crowd_size(bad) == -1);
  REFUSES(btl_crowd_sleepers(bad) == -1);
  REFUSES(!btl_member_leave(bad));
  REFUSES(!btl_member_stop(bad));
  REFUSES(!btl_member_start(bad));
  REFUSES(btl_member_answer(bad) == BTL_ERROR);
  REFUSES(!btl_table_new(bad, "a", NULL, 0, BTL_FLOAT_TYPE));
  REFUSES(btl_table_may_lack_value(bad) == BTL_ERROR);
  REFUSES(!btl_table_evaluate(bad, &value, 1, &value));
  REFUSES(!btl_watcher_watch(bad, "."));
  REFUSES(btl_watcher_take_change(bad) == BTL_ERROR);
  REFUSES(!btl_write(bad, "", 0));
  assert(btl_tick(agent, NULL, NULL, 0) == BTL_RUNNING);
  btl_free(host);
  btl_free(program);
  btl_free(behavior);
  btl_free(crowd);
  btl_free(agent);
}

static void refuses_other_arguments(void) {
  btl_host* host = btl_host_new();
  btl_behavior* behavior = link_text(host, "var n = 0; var word = \"\"; event bell\ntree main { wait }");
  btl_agent* agent = btl_spawn(behavior, 0);
  btl_value value = btl_int(0);
  EXPECT(!btl_parse(NULL, NULL), BTL_MISUSE, "`source` is null");
  EXPECT(!btl_load(NULL, "caf\xe9.bt"), BTL_MISUSE, "`path` is not UTF-8");
  EXPECT(!btl_get_variable(agent, "n", BTL_INT_TYPE, NULL), BTL_MISUSE, "`value` is null");
  EXPECT(!btl_get_variable(agent, "n", 4000, &value), BTL_MISUSE, "4000 is no `btl_type`");
  EXPECT(!btl_get_variable(agent, "word", BTL_STRING_TYPE, &value), BTL_MISUSE, "btl_copy_variable");
  EXPECT(!btl_set_variable(agent, "word", btl_sized_string(NULL, 3)), BTL_MISUSE, "a string is null");
  EXPECT(!btl_set_variable(agent, "n", btl_no_value()), BTL_MISUSE, "has no type");
  EXPECT(btl_send(agent, "bell", NULL, 1) == BTL_ERROR, BTL_MISUSE, "`values` is null");
  EXPECT(btl_send(agent, "bell", &value, SIZE_MAX) == BTL_ERROR, BTL_MISUSE, "at most 32");
  EXPECT(!btl_restore(behavior, "", SIZE_MAX, NULL), BTL_MISUSE, "cannot have");
  EXPECT(!btl_roll_back(agent, agent), BTL_BUSY, "another call");
  EXPECT(!btl_set(NULL, 0, value), BTL_MISUSE, "the `btl_call` is null");
  EXPECT(!btl_break(NULL, "", malloc(1), free), BTL_MISUSE, "the `btl_call` is null");
  EXPECT(!btl_define_enum("Empty", NULL, 0), BTL_MISUSE, "no members");
  EXPECT(!btl_define_struct(NULL), BTL_MISUSE, "null");
  EXPECT(!btl_define_struct(&(btl_struct_type){.name = "Odd", .size = 6, .number = BTL_F32_TYPE}), BTL_MISUSE,
         "numbers");
  assert(btl_free(NULL) && !btl_last_error());
  btl_free(host);
  btl_free(behavior);
  btl_free(agent);
}

static btl_value gives_its_data(btl_call* call) { return *(btl_value*)call->data; }

static btl_status sets_the_first(btl_call* call) {
  btl_set(call, 0, *(btl_value*)call->data);
  return BTL_SUCCESS;
}

static void refuses_leaves_of_a_wrong_shape(void) {
  const btl_type large = btl_define_struct(&(btl_struct_type){.name = "Large", .size = 40});
  const struct {
    btl_leaf leaf;
    const char* words;
  } cases[] = {
      {{.action = sets_the_first}, "heading is null"},
      {{.heading = "a"}, "`a`: set one of"},
      {{.heading = "a", .action = sets_the_first, .is_event = true}, "set one of"},
      {{.heading = "a", .input = gives_its_data}, "has a `result`"},
      {{.heading = "a", .is_event = true, .state = BTL_INT_TYPE}, "only an action has"},
      {{.heading = "a", .is_event = true, .parameters = {{BTL_INT_TYPE, BTL_OUT}}},
       "only an action has `out`"},
      {{.heading = "a", .is_event = true, .parameters = {{BTL_INT_TYPE, 7}}}, "7 is no `btl_passing`"},
      {{.heading = "a", .is_event = true, .parameters = {[1] = {BTL_INT_TYPE, 0}}}, "has no type"},
      {{.heading = "a", .is_event = true, .parameters = {{large, 0}}}, "make it an object"},
      {{.heading = "a", .action = sets_the_first, .state = BTL_STRING_TYPE},
       "a number, a struct or an object"},
  };
  btl_host* host = btl_host_new();
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
    btl_leaf leaf = cases[index].leaf;
    leaf.data = malloc(1);
    leaf.free_data = free;
    EXPECT(!btl_host_add(host, &leaf), BTL_MISUSE, cases[index].words);
  }
  btl_free(host);
}

static void a_leaf_that_gives_another_type_breaks(void) {
  const char* const members[] = {"walk", "run"};
  const btl_type gait = btl_define_enum("Gait", members, 2);
  btl_value given = btl_no_value();
  const btl_leaf leaves[] = {
      {.heading = "level", .result = BTL_FLOAT_TYPE, .input = gives_its_data, .data = &given},
      {.heading = "gait", .result = gait, .input = gives_its_data, .data = &given},
      {.heading = "write(to)",
       .parameters = {{BTL_INT_TYPE, BTL_OUT}},
       .action = sets_the_first,
       .data = &given},
      {.heading = "read(it)", .parameters = {{BTL_INT_TYPE, 0}}, .action = sets_the_first, .data = &given},
  };
  const struct {
    const char* tree;
    btl_value given;
    const char* words;
  } cases[] = {
      {"import game; tree main { level > 0 }", btl_int(1),
       "`level` broke: a value is of type `int`, where `float`"},
      {"import game; tree main { gait == run }", btl_member(gait, 2), "no member at place 2"},
      {"import game; tree main { write(_) }", btl_string("1"), "of type `string`"},
      {"import game; tree main { write(_) }", btl_no_value(), "is missing"},
      {"import game; tree main { write(_) }", btl_member(4000, 0), "4000 is no `btl_type`"},
      {"import game; tree main { read(1) }", btl_int(1), "has no `out` parameter"},
      {"import game; var n = 0; tree main { read(n) }", btl_int(1), "which is not `out`"},
  };
  btl_host* host = btl_host_new();
  for (size_t index = 0; index < sizeof leaves / sizeof *leaves; index++)
    assert(btl_host_add(host, &leaves[index]));
  for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
    btl_behavior* behavior = link_text(host, cases[index].tree);
    btl_agent* agent = btl_spawn(behavior, 0);
    given = cases[index].given;
    EXPECT(btl_tick(agent, NULL, NULL, 0) == BTL_ERROR, BTL_LEAF_BROKE, cases[index].words);
    btl_free(behavior);
    btl_free(agent);
  }
  btl_free(host);
}

int main(void) {
  btl_host* host = btl_host_new();
  const btl_bytes* bytes = btl_host_declarations(host);
  uint64_t junk[2] = {0};
  refuses_every_handle(NULL, "is null");
  refuses_every_handle((void*)bytes, "but a `btl_bytes` was given");
  refuses_every_handle(&junk[1], "something that is no handle");
  EXPECT(!btl_free(&junk[1]), BTL_MISUSE, "no handle");
  btl_free(bytes);
  btl_free(host);

  refuses_other_arguments();
  refuses_leaves_of_a_wrong_shape();
  a_leaf_that_gives_another_type_breaks();
}
