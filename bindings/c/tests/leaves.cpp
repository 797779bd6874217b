// What a leaf can be, and what it can keep.
#include "support.hpp"

namespace {

struct Cat {
  double hunger = 0.9;
  bool is_hungry() const noexcept { return hunger > 0.5; }
  void eat(double share) { hunger -= share; }
};

bool purr(Cat& cat) { return !cat.is_hungry(); }

}  // namespace

TEST_CASE("a leaf is a member, a function, a std::function or a lambda that owns something") {
  btlang::Host<Cat> host;
  host.input("hunger", &Cat::hunger)
      .condition("hungry", &Cat::is_hungry)
      .action("eat(share = 0.25)", &Cat::eat);
  host.action({"purr", "Says that all is well."}, purr);
  host.action(std::string("sleep"),
              std::function<Status(const Cat&)>([](const Cat&) { return Status::running; }));
  host.action("count", [left = std::make_unique<int>(1)](Cat&) mutable { return --*left == 0; });
  CHECK(host.declarations() ==
        "input hunger: float\ncondition hungry\naction eat(share: float = 0.25)\n\n"
        "/// Says that all is well.\naction purr\naction sleep\naction count\n");
  Cat cat;
  auto agent = linked(host, "tree main { hungry; eat; eat(hunger); purr; count; sleep }").spawn(0);
  CHECK(agent.tick(cat, 0s) == Status::running);
  CHECK(cat.hunger == 0);
}

TEST_CASE("an agent keeps its leaves, and the last to go frees them") {
  auto captured = std::make_shared<int>(0);
  std::optional<btlang::Agent<Log>> agent;
  {
    btlang::Host<Log> host;
    host.action("count", [captured](Log&) { ++*captured; });
    agent = linked(host, "tree main { count }").spawn(0);
  }
  Log log;
  agent->tick(log, 0s);
  CHECK(*captured == 1);
  agent.reset();
  CHECK(captured.use_count() == 1);
}

TEST_CASE("an optional argument may be left out") {
  btlang::Host<Log> host;
  host.action("go(speed, place, word)", [](Log& log, std::optional<int> speed, std::optional<Place> place,
                                           std::optional<std::string_view> word) {
    log.push_back(std::to_string(speed.value_or(-1)) + (place ? " there " : " nowhere ") +
                  std::string(word.value_or("-")));
  });
  host.input("home", [](const Log&) { return Place{0, 0}; });
  Log log;
  linked(host, "tree main { go(place: none); go(0, home, \"\") }").spawn(0).tick(log, 0s);
  CHECK(log == Log{"-1 nowhere -", "0 there "});
}

TEST_CASE("only an `out` parameter that has changed is written") {
  btlang::Host<Log> host;
  host.action("first", [](Log&, int& a, int&, float&) { a = 5; });
  auto agent = linked(host, "var n = 1; var x = 0.1\ntree main { first(n, n, x) }").spawn(0);
  Log log;
  agent.tick(log, 0s);
  CHECK(agent.variable<int>("n") == 5);
  CHECK(agent.variable<double>("x") == 0.1);
}

TEST_CASE_TEMPLATE("state is made afresh at each start, reaches the hook, and is a clone's own", T,
                   std::array<int, 2>, std::vector<int>) {
  btlang::Host<Log> host;
  host.action(
      "count",
      [](Log&, Run<T> run) {
        if constexpr (std::is_same_v<T, std::vector<int>>) run->resize(1);
        CHECK(run.is_starting() == ((*run)[0]++ == 0));
        return Status::running;
      },
      [](Log& log, Run<T> run) { log.push_back(std::to_string((*run)[0])); });
  auto agent = linked(host, "tree main { count }").spawn(0);
  Log log;
  agent.tick(log, 0s);
  auto snapshot = agent.clone();
  agent.tick(log, 0s);
  agent.halt(log);
  agent.tick(log, 0s);
  agent.roll_back(snapshot);
  agent.tick(log, 0s);
  agent.tick(log, 0s);
  agent.reset(log);
  snapshot.halt(log);
  CHECK(log == Log{"2", "3", "1"});
}

TEST_CASE("state that is an object is destroyed with its ending, or with its agent") {
  const auto token = std::make_shared<int>();
  struct Holder {
    std::unique_ptr<std::shared_ptr<int>> held;
  };
  btlang::Host<Status> host;
  host.action("hold", [&](Status& answer, Run<Holder> run) {
    if (run.is_starting()) run->held = std::make_unique<std::shared_ptr<int>>(token);
    return answer;
  });
  const auto behavior = linked(host, "tree main { hold; wait }");
  Status running = Status::running, success = Status::success;
  {
    auto finishing = behavior.spawn(0), halted = behavior.spawn(0), dropped = behavior.spawn(0);
    for (auto* agent : {&finishing, &halted, &dropped}) agent->tick(running, 0s);
    CHECK(token.use_count() == 4);
    finishing.tick(success, 0s);
    halted.halt(running);
    CHECK(token.use_count() == 2);
  }
  CHECK(token.use_count() == 1);
}

TEST_CASE("a hook takes the same Run, and all of the `out` parameters or none") {
  btlang::Host<Log> host;
  const auto dig = [](Log&, double, int&, Run<int>, std::string&) { return Status::running; };
  CHECK_ERROR(BTL_MISUSE, "`a`: a halt hook", host.action("a", dig, [](Log&, Run<float>) {}));
  CHECK_ERROR(BTL_MISUSE, "`b`: a halt hook", host.action("b", dig, [](Log&, int&) {}));
  CHECK_ERROR(BTL_MISUSE, "`c`: a halt hook", host.action("c", dig, [](Log&, std::string&, int&) {}));
  host.action("dig", dig, [](Log&, int& depth, std::string& why, Run<int>) {
    depth += 2;
    why = "halted";
  });
  auto agent =
      linked(host, "var n = 1; var why = \"\"\ntree main { parallel { dig(0, n, why); dig(0, _, _) } }")
          .spawn(0);
  Log log;
  agent.tick(log, 0s);
  agent.halt(log);
  CHECK(agent.variable<int>("n") == 3);
  CHECK(agent.variable<std::string>("why") == "halted");
}

TEST_CASE("a list is read an element at a time") {
  const std::vector<bool> flags{false, true};
  const std::array<const char*, 2> words{"a", "b"};
  btlang::Host<Log> host;
  host.list(
      "flags", [&](const Log&) -> const auto& { return flags; });
  host.list("words(count)", [&](const Log&, std::size_t count) { return Span(words.data(), count); });
  host.action("say", [](Log& log, const char* word) { log.emplace_back(word); });
  Log log;
  auto agent = linked(host, R"(tree main {
    count(words(0)) == 0
    for word in words(2) { say(word) }
    for flag in flags { say(if flag then "yes" else "no") } })")
                   .spawn(0);
  CHECK(agent.tick(log, 0s) == Status::success);
  CHECK(log == Log{"a", "b", "no", "yes"});
}

TEST_CASE("an agent tells when it sleeps, and what it runs") {
  auto agent = linked(btlang::Host<Log>(), "tree main {\n/// Rest\nwait 5s }").spawn(0);
  Log log;
  CHECK(!agent.asleep_until());
  agent.tick(log, 1s);
  CHECK(agent.is_running());
  CHECK(agent.asleep_until() == 6s);
  const btlang::Node node = agent.running_paths().at(0).back();
  CHECK(Log{node.kind, node.label, node.text} == Log{"wait", "Rest", "wait 5s"});
  CHECK(node.location.line == 3);
}

struct Jobs {
  std::vector<std::unique_ptr<int>> all;
};

template <>
struct btlang::Type<Jobs> : btlang::Uncopyable {};

TEST_CASE("state that is an object stays where it is through a clone, a crowd and a reload") {
  using Addresses = std::vector<const void*>;
  btlang::Host<Addresses> host;
  host.action(
      "listen",
      [](Addresses& seen, const Run<std::string>& run) {
        seen.push_back(&*run);
        return Status::running;
      },
      [](Addresses& seen, Run<std::string>& run) { seen.push_back(&*run); });
  host.action("work", [](Addresses&, Run<Jobs>) { return Status::running; });
  const auto behavior = linked(host, "tree main { parallel { listen; work } }");
  auto agent = behavior.spawn(0);
  Addresses seen;
  agent.tick(seen, 0s);
  const auto snapshot = agent.clone();
  btlang::Crowd(behavior).add(agent, seen);
  agent.tick(seen, 0s);
  agent.reload(linked(host, "tree main { wait }"), seen);
  CHECK(seen == Addresses(3, seen.at(0)));
}

struct Marked : Place {
  int mark;
};
static_assert(!std::is_constructible_v<Span<const Place>, std::vector<Marked>&>);
