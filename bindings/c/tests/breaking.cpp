// Exceptions, and leaves that do what they should not.
#include "support.hpp"

TEST_CASE("a leaf's exception reaches the caller when the tick has ended, and leaves the agent usable") {
  btlang::Host<Log> host;
  host.action(
      "hold", [](Log&) { return Status::running; }, [](Log& log) { log.emplace_back("halt hold"); });
  host.action("release", [](Log& log) {
    log.emplace_back("release");
    throw std::length_error("the second");
  });
  host.action("lift", [](Log&, Run<> run, int& height) {
    ++height;
    return run.is_starting() ? Status::running : throw std::out_of_range("too heavy");
  });
  auto agent =
      linked(host, "var n = 0\ntree main { do { parallel { hold; lift(n) } } finally { release } }").spawn(0);
  Log log;
  CHECK(agent.tick(log, 0s) == Status::running);
  CHECK_THROWS_WITH_AS(agent.tick(log, 0s), "too heavy", std::out_of_range);
  CHECK(log == Log{"halt hold", "release"});
  CHECK(agent.variable<int>("n") == 1);
  CHECK(agent.tick(log, 0s) == Status::running);
  CHECK_THROWS_AS(agent.halt(log), std::length_error);
  CHECK(!agent.is_running());
}

TEST_CASE("a leaf of any kind that throws has failed, or has no value") {
  btlang::Host<Log> host;
  host.input("constant", [](const Log&) -> double { throw 1; });
  host.input("varying(x)", [](const Log&, int) -> double { throw 2; });
  host.list("listed", [](const Log&) { return btlang::Computed(1, [](std::size_t) -> int { throw 3; }); });
  host.action("plain", [](Log&) { throw 4; });
  host.batch_input("many", [](btlang::Batch<const Log>, Span<bool> answers) {
    answers[0] = true;
    throw 5;
  });
  host.batch_action("all", [](btlang::Batch<Log>, Span<Status> answers) {
    answers[0] = Status::success;
    throw 6;
  });
  host.action("fall_back", [](Log& log) { log.emplace_back("fell back"); });
  int expected = 0;
  for (const std::string node :
       {"constant != 1", "varying(n) != 1", "for it in listed { it != 1 }", "plain", "many", "all"}) {
    Log log;
    try {
      linked(host, "var n = 0\ntree main { selector { " + node + "; fall_back } }").spawn(0).tick(log, 0s);
    } catch (int thrown) {
      log.push_back(std::to_string(thrown));
    }
    CHECK(log == Log{"fell back", std::to_string(++expected)});
  }
}

TEST_CASE("what a type has no place for breaks the leaf") {
  btlang::Host<Log> host;
  host.input("latin", [](const Log&) { return "caf\xe9"; });
  host.action(
      "overflow",
      [](Log&, std::uint64_t& n) {
        n = UINT64_MAX;
        return Status::running;
      },
      [](Log& log) { log.emplace_back("halted"); });
  host.action(
      "garble",
      [](Log&, std::string& word) {
        word = "caf\xe9";
        return Status::running;
      },
      [](Log& log) { log.emplace_back("halted too"); });
  host.action("wild", [](Log&) { return Status{9}; });
  Log log;
  const auto tick = [&](const std::string& node) {
    linked(host, "tree main { " + node + " }").spawn(0).tick(log, 0s);
  };
  CHECK_ERROR(BTL_LEAF_BROKE, "the leaf `latin` broke: a string is not UTF-8", tick("latin == \"\""));
  CHECK_ERROR(BTL_LEAF_BROKE, "the leaf `wild` broke: it has answered 9", tick("wild"));
  CHECK_ERROR(BTL_LEAF_BROKE, "does not fit `uint64_t`", tick("overflow(_)"));
  CHECK_ERROR(BTL_LEAF_BROKE, "not UTF-8", tick("garble(_)"));
  CHECK(log == Log{"halted", "halted too"});
}

TEST_CASE("a leaf may use other agents, but not its own") {
  using Work = std::function<void()>;
  btlang::Host<Work> host;
  host.action("work(word)", [](Work& work, std::string_view word) {
    work();
    return word == "a word that is too long to be held in place";
  });
  const auto behavior = linked(
      host,
      "event bell; var word = \"a word that is too long to be held in place\"\ntree main { work(word) }");
  std::optional agent = behavior.spawn(0);
  auto other = behavior.spawn(1);
  other.set("word", "another word that is too long to be held in place");
  Work idle = [] {}, work = [&] { CHECK(other.tick(idle, 1s) == Status::failure); };
  CHECK(agent->tick(work, 0s) == Status::success);

  work = [&] { agent->send("bell"); };
  CHECK_ERROR(BTL_BUSY, "in the middle of another call", agent->tick(work, 0s));

  work = [&] { agent.reset(); };
  CHECK(agent->tick(work, 0s) == Status::success);
  CHECK(!agent);
}

TEST_CASE("what has been moved from is an error to use") {
  const btlang::Host<Log> host;
  auto agent = linked(host, "tree main { wait }").spawn(0);
  const auto taken = std::move(agent);
  Log log;
  // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  CHECK_ERROR(BTL_MISUSE, "the `btl_agent` is null", agent.tick(log, 0s));
}

TEST_CASE("a payload from a leaf in C is not taken for an exception") {
  btlang::Host<Log> host;
  btl_leaf leaf{};
  leaf.heading = "stall";
  leaf.action = [](btl_call* call) -> btl_status {
    return btl_break(call, "no fuel", call->context, nullptr);
  };
  btl_host_add(host.get(), &leaf);
  Log log;
  CHECK_ERROR(BTL_LEAF_BROKE, "`stall` broke: no fuel",
              linked(host, "tree main { stall }").spawn(0).tick(log, 0s));
}
