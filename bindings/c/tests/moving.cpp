// Saving, reloading and tracing.
#include "support.hpp"

TEST_CASE("state that could hold a pointer outlasts a reload, but not a save") {
  btlang::Host<Log> host;
  host.action("point", [](Log& log, Run<const char*> word) {
    log.emplace_back(*word != nullptr ? *word : "new");
    *word = "old";
    return Status::running;
  });
  auto agent = linked(host, "tree main { point }").spawn(0);
  const auto edited = linked(host, "tree main { point; wait }");
  Log log;
  agent.tick(log, 0s);
  CHECK(agent.reload(edited, log).restarted == 0);
  agent.tick(log, 0s);
  auto [restored, report] = edited.restore(agent.save());
  CHECK(report.dropped_actions.at(0).name == "point");
  restored.tick(log, 0s);
  CHECK(log == Log{"new", "old", "new"});
}

TEST_CASE("state is saved if its type says how") {
  btlang::Host<Log> host;
  host.action("roam", [](Log& log, Run<Route> route) {
    log.push_back(route->way += "x");
    return Status::running;
  });
  host.action("drift", [](Log& log, Run<Place> place) {
    log.push_back(std::to_string(static_cast<int>(++place->y)));
    return Status::running;
  });
  const auto behavior = linked(host, "tree main { parallel { roam; drift } }");
  auto agent = behavior.spawn(0);
  Log log;
  agent.tick(log, 0s);
  behavior.restore(agent.save()).agent.tick(log, 0s);
  CHECK(log == Log{"x", "1", "xx", "2"});
}

TEST_CASE("a restore says what is left to do") {
  btlang::Host<Log> host;
  host.action("hold", [](Log&, Run<std::uint8_t> seat) {
    *seat = 7;
    return Status::running;
  });
  host.action("release",
              [](Log&, int, Gait, const std::string&, const Route&, std::optional<Place>, double) {});
  host.input("level", [](const Log&) { return 0.5; });
  host.input("secret", [](const Log&) { return std::make_shared<Secret>(); });
  const std::string variables = "var r: Route = none; var s: Secret = none; var x = 0.0\n";
  auto agent = linked(host, variables + R"(
    tree main { s = secret; do { hold } finally { release(3, walk, "now", r, none, level); x = level } })")
                   .spawn(0);
  agent.set("r", route("north"));
  Log log;
  agent.tick(log, 0s);

  const auto [restored, report] = linked(host, variables + "tree main { wait }").restore(agent.save());
  CHECK(report.dropped_variables == Log{"s"});
  CHECK(report.skipped_assignments == Log{"x"});
  CHECK(report.dropped_actions.at(0).state == std::string("\7\0\0\0\0\0\0\0", 8));
  const btlang::CleanupAction& call = report.cleanup_actions.at(0);
  CHECK(call.text == "release(3, walk, \"now\", Route#1, none, ?)");
  CHECK(call.argument<int>(0) == 3);
  CHECK(call.argument<Gait>(1) == Gait::walk);
  CHECK(call.argument<std::string>(2) == "now");
  CHECK(call.argument<std::shared_ptr<Route>>(3) == restored.variable<std::shared_ptr<Route>>("r"));
  CHECK(!call.argument<Place>(4));
  CHECK(!call.argument<double>(5));
  CHECK(!call.argument<bool>(0));
}

TEST_CASE("what a type's `save` or `restore` throws reaches the caller, and so does a bad save") {
  btlang::Host<Log> host;
  host.action("follow", [](Log&, const Route&) {});
  const auto behavior = linked(host, "var r: Route = none\ntree main { follow(r) }\ntree other { wait }");
  auto agent = behavior.spawn(0);
  agent.set("r", route("unsavable"));
  CHECK_THROWS_WITH_AS((void)agent.save(), "no room", std::domain_error);
  agent.set("r", route("unreadable"));
  const std::string saved = agent.save();
  CHECK_THROWS_WITH_AS((void)behavior.restore(saved), "no map", std::domain_error);
  CHECK_ERROR(BTL_BAD_SAVE, "not a saved agent", behavior.restore(""));
  CHECK_ERROR(BTL_BAD_SAVE, "damaged", behavior.restore(saved.substr(0, saved.size() - 1)));
  CHECK_ERROR(BTL_MISUSE, "another behavior", agent.roll_back(linked(host, "tree main { wait }").spawn(0)));
}

TEST_CASE("a trace follows an agent through a crowd and a reload, and names its values") {
  const Folder folder;
  btlang::Host<Log> host;
  host.input("home", [](const Log&) { return Place{-1, 0}; });
  host.input("way", [](const Log&) { return route("the hills"); });
  const auto behavior = linked(host, "var p: Place = none\ntree main { p = home; wait }");
  auto agent = behavior.spawn(0);
  CHECK_ERROR(BTL_SYSTEM, "cannot write the trace", agent.start_trace(folder.path / "no" / "such.trace"));
  agent.start_trace(folder.path / "one.trace");
  CHECK_ERROR(BTL_MISUSE, "already", agent.start_trace(folder.path / "one.trace"));

  Log log;
  btlang::Crowd crowd(behavior);
  crowd.add(agent, log);
  crowd.tick_parallel(1s);
  const std::size_t before = folder.read("one.trace").size();
  crowd.reload(linked(host, "var r: Route = none\ntree main { r = way }"));
  CHECK(folder.read("one.trace").size() > before);
  agent.leave_crowd();
  agent.tick(log, 1s);
  agent.finish_trace();
  const std::string trace = folder.read("one.trace");
  CHECK(trace.rfind("BTTRACE", 0) == 0);
  CHECK(trace.find("the west") != std::string::npos);
  CHECK(trace.find("via the hills") != std::string::npos);
}
