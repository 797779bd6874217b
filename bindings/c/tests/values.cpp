// Each type, to a tree and back.
#include "support.hpp"

namespace {

/// Through an input, an argument, an `out` parameter, a list, a variable and an event.
template <class T, class Same = std::equal_to<>>
void crosses(const T& value, const std::string& start, Same same = {}) {
  btlang::Host<std::vector<T>> host;
  host.input("given", [&](const std::vector<T>&) { return value; });
  host.list("all",
            [&](const std::vector<T>&) { return btlang::Computed(2, [&](std::size_t) { return value; }); });
  host.action("take", [](std::vector<T>& taken, const T& one) { taken.push_back(one); });
  host.action("write", [&](std::vector<T>&, T& to) { to = value; });
  host.template event<T>("told(it)");
  auto agent = linked(host, "var a: " + start + "\nvar b: " + start + R"(
    tree main { take(given); write(a); a == b; take(a); for it in all { take(it) }; on told(it) { take(it) } })")
                   .spawn(0);
  std::vector<T> taken;
  agent.set("b", value);
  CHECK(agent.send("told", value) == btlang::Sent::queued);
  CHECK(agent.tick(taken, 0s) == Status::success);
  taken.push_back(agent.template variable<T>("a"));
  CHECK(taken.size() == 6);
  CHECK(std::all_of(taken.begin(), taken.end(), [&](const T& one) { return same(one, value); }));
}

}  // namespace

TEST_CASE("every type crosses in every way") {
  crosses(true, "bool = false");
  crosses(INT64_MIN, "int = 0");
  crosses<std::int8_t>(-128, "int = 0");
  crosses<std::uint64_t>(INT64_MAX, "int = 0");
  crosses(0.1, "float = 0");
  crosses(0.5F, "float = 0");
  crosses<std::chrono::nanoseconds>(-1500ms, "duration = 0s");
  crosses(std::chrono::duration<double>(0.25), "duration = 0s");
  crosses(Gait::walk, "Gait = run");
  crosses(std::string("a\0zero, and more than fits in place: \xc3\xa9", 39), "string = \"\"");
  crosses(route("north"), "Route = none");
  crosses(std::optional(Place{1, 2}), "Place = none",
          [](auto a, auto b) { return a->x == b->x && a->y == b->y; });
}

TEST_CASE("members pair by name, whatever their order and their numbers") {
  btlang::Host<Log> host;
  host.input("other(gait)", [](const Log&, Gait gait) { return gait == Gait::run ? Gait::walk : Gait::run; });
  host.input("wild", [](const Log&) { return Gait{7}; });
  const auto program = btlang::Program::parse(R"(
    enum Gait { walk, run }; input other(gait: Gait): Gait; input wild: Gait
    var gait = walk
    tree main { gait = other(gait) }
    tree broken { gait = wild })");
  Log log;
  auto agent = host.link(program).spawn(0);
  agent.tick(log, 0s);
  CHECK(agent.variable<Gait>("gait") == Gait::run);
  CHECK_ERROR(BTL_MISUSE, "7 is not among the members of `Gait`",
              host.link(program, "broken").spawn(0).tick(log, 0s));
}

TEST_CASE("a float of the host equals what a tree writes") {
  btlang::Host<float> host;
  host.input("level", [](const float& level) { return level; });
  host.input("twice(x)", [](const float&, float x) { return x * 2; });
  auto agent = linked(host, "var v = 0.0\ntree main { level == 0.7; v == 0.7; twice(v) == 1.4 }").spawn(0);
  float level = 0.7F;
  agent.set("v", level);
  CHECK(agent.tick(level, 0s) == Status::success);
}

TEST_CASE("what does not fit has no value, and is never cut down") {
  btlang::Host<Log> host;
  host.action("pay", [](Log& log, std::uint8_t sum) { log.push_back(std::to_string(sum)); });
  host.action("face", [](Log& log, Place) { log.emplace_back("face"); });
  host.action("follow", [](Log& log, const Route&) { log.emplace_back("follow"); });
  host.input("huge", [](const Log&) { return UINT64_MAX; });
  host.input("missing", [](const Log&) { return std::optional<double>(); });
  host.input("nameless", [](const Log&) -> const char* { return nullptr; });
  auto agent = linked(host, R"(var n = 300
    tree main { selector { pay(n); face(none); follow(none); huge != 0; missing != 1; nameless != "a"; pay(n - 45) } })")
                   .spawn(0);
  Log log;
  CHECK(agent.tick(log, 0s) == Status::success);
  CHECK(log == Log{"255"});
  CHECK_ERROR(BTL_MISUSE, "`n`: a value is missing, or does not fit `uint8_t`",
              agent.variable<std::uint8_t>("n"));
  CHECK_ERROR(BTL_MISUSE, "does not fit `uint64_t`", agent.set("n", UINT64_MAX));
  CHECK(agent.variable<int>("n") == 300);
  CHECK_ERROR(BTL_MISTAKES, "256 does not fit", linked(host, "tree main { pay(256) }"));
}

TEST_CASE("durations saturate, and a step is never negative") {
  btlang::Host<std::chrono::duration<std::uint16_t>> host;
  using Short = std::chrono::duration<std::uint16_t>;
  host.action("keep", [](Short& kept, Short time) { kept = time; });
  auto agent = linked(host, "var time = 0s\ntree main { keep(time) }").spawn(0);
  Short kept(7);
  agent.set("time", std::chrono::hours::max());
  agent.tick(kept, std::chrono::duration<float>(0.25F));
  CHECK(kept == Short::max());
  agent.set("time", -3s);
  agent.tick(kept, 1ns);
  CHECK(kept.count() == 0);
  CHECK(agent.now() == 250ms + 1ns);
  CHECK_ERROR(BTL_MISUSE, "negative", agent.tick(kept, -1ms));
  CHECK_ERROR(BTL_MISUSE, "NaN", agent.tick(kept, std::chrono::duration<double>(std::nan(""))));
}

TEST_CASE("an object is known by its address, and is let go when nothing holds it") {
  const auto north = route("north");
  btlang::Host<Log> host;
  host.input("best", [&](const Log&) -> std::shared_ptr<const Route> { return north; });
  host.input("alike", [](const Log&) { return route("north"); });
  auto agent = linked(host, "var r: Route = none\ntree main { r = best; r == best; r != alike }").spawn(0);
  Log log;
  CHECK(agent.tick(log, 0s) == Status::success);
  CHECK(north.use_count() == 2);
  agent.set("r", std::shared_ptr<Route>());
  CHECK(north.use_count() == 1);
  CHECK(agent.variable<std::shared_ptr<Route>>("r") == nullptr);
}

TEST_CASE("a name or a type that is wrong is an error that says so") {
  const btlang::Host<Log> host;
  auto agent = linked(host,
                      "var laps = 0; var word = \"\"; event hit(damage: float); event idle\ntree main { on "
                      "hit(_) { wait } }")
                   .spawn(0);
  CHECK_ERROR(BTL_MISTAKES, "did you mean `laps`?", agent.variable<int>("lapz"));
  CHECK_ERROR(BTL_MISTAKES, "is `int` here, but `float` in the host", agent.set("laps", 1.5));
  CHECK_ERROR(BTL_MISTAKES, "it has 1 value, and the handle 0", agent.send("hit"));
  CHECK_ERROR(BTL_MISUSE, "`word`: a string is not UTF-8", agent.set("word", "caf\xe9"));
  CHECK_ERROR(BTL_MISUSE, "zero byte", agent.variable<int>(std::string("laps\0x", 6)));
  CHECK_ERROR(BTL_MISUSE, "no value", agent.send("hit", std::optional<double>()));
  CHECK(agent.send("idle") == btlang::Sent::ignored);
  CHECK(agent.send("hit", 1.0) == btlang::Sent::queued);
  CHECK(agent.send("hit", 2.0F) == btlang::Sent::dropped_oldest);
}
