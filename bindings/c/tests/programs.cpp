// Loading, diagnostics, tables and watching.
#include <thread>

#include "support.hpp"

TEST_CASE("mistakes come with their codes, places and files") {
  const Folder folder;
  const auto path = folder.write("a.bt", "import \"gone.bt\"\ntree main {\n  wait 3\n}");
  try {
    btlang::Program::load(folder.write("b.bt", "tree main {\n  wait 3\n}"));
    FAIL("it has loaded");
  } catch (const btlang::Error& error) {
    const btlang::Diagnostic& first = error.diagnostics.at(0);
    CHECK(first.is_error);
    CHECK(first.code == "type");
    CHECK(std::vector{first.location.line, first.location.column, first.location.end_column} ==
          std::vector<std::size_t>{2, 8, 9});
    CHECK(std::string(error.what()).find(first.message) != std::string::npos);
    CHECK(std::filesystem::path(error.files.at(0)).filename() == "b.bt");
  }
  CHECK_ERROR(BTL_MISTAKES, "gone.bt", btlang::Program::load(path));
  CHECK_ERROR(BTL_MISTAKES, "the host has no action `go`",
              linked(btlang::Host<Log>(), "action go\ntree main { go }"));
  CHECK(!btlang::Program::parse("tree main { wait; fail }").warnings().at(0).is_error);
}

TEST_CASE("settings take C++ values") {
  btlang::Loader loader;
  loader.set("a", 1e-7)
      .set("b", -3)
      .set("c", false)
      .set("d", -1500ms)
      .set("e", "run")
      .set("f", 0.7F)
      .set("g", 1e22);
  const auto program = loader.set("h", 1ns).parse(R"(
    enum Gait { walk, run }
    setting a = 0.0; setting b = 0; setting c = true; setting d = 0s; setting e = walk
    setting f = 0.0; setting g = 0.0; setting h = 0s
    tree main { a == 0.0000001; b == -3; not c; d == -1.5s; e == run; f == 0.7; g == 1e22; h * 1000000 == 1ms })");
  Log log;
  CHECK(btlang::Host<Log>().link(program).spawn(0).tick(log, 0s) == Status::success);
  CHECK_ERROR(BTL_MISTAKES, "from 2 to 20",
              btlang::Loader().set("sight", 50).parse("setting sight = 8 in 2 .. 20"));
}

TEST_CASE("files come from a folder or from a function") {
  const Folder folder;
  folder.write("a.bt", "test \"sums\" { expect 1 + 1 == 2 }");
  CHECK(btlang::Loader().folder(folder.path).load("a.bt").run_tests() == 1);
  CHECK_ERROR(BTL_MISTAKES, "outside", btlang::Loader().folder(folder.path).load("../a.bt"));
  CHECK_ERROR(BTL_SYSTEM, "cannot load from", btlang::Loader().folder(folder.path / "none"));

  btlang::Loader pack;
  pack.reader([](const std::string& path) -> std::optional<std::string> {
    if (path == "ai/wolf.bt") return "import common\ntest \"wrong\" { expect speed == 3 }";
    if (path == "common.bt")
      return "\xef\xbb\xbf"
             "const speed = 2\r\n";
    if (path == "locked.bt") throw std::runtime_error("the pack is locked");
    return std::nullopt;
  });
  const auto wolf = pack.load("ai/wolf.bt");
  CHECK(wolf.files().size() >= 2);
  CHECK_ERROR(BTL_MISTAKES, "wrong", wolf.run_tests());
  CHECK_ERROR(BTL_MISTAKES, "the pack is locked", pack.load("locked.bt"));
}

TEST_CASE("a table gives the same for a row and for columns") {
  const auto program = btlang::Program::parse(R"(
    enum Gait { walk, run }
    scale Heat 0 .. 40 { cold, hot }
    rules fan(heat: Heat, home: bool, gait: Gait) -> float {
      if heat is cold or home is false then 0
      if heat is hot and home is true and gait is walk then 100
      if heat is hot and home is true and gait is run then 200
    }
    rules pace(heat: Heat) -> Gait { if heat is cold then run; if heat is hot then walk })");
  const auto fan = program.table<double(float, bool, Gait)>("fan");
  CHECK(fan(10, true, Gait::walk) == 25);
  CHECK(std::isnan(fan(std::nanf(""), true, Gait::run)));

  constexpr std::size_t rows = 1000;
  std::array<float, rows> heats{};
  std::array<bool, rows> homes{};
  std::vector<Gait> gaits;
  std::vector<double> one_by_one, together(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    heats[row] = static_cast<float>(row) / 23;
    homes[row] = row % 7 != 0;
    one_by_one.push_back(
        fan(heats[row], homes[row], gaits.emplace_back(row % 3 == 0 ? Gait::run : Gait::walk)));
  }
  fan.evaluate(heats, homes, gaits, together);
  CHECK(together == one_by_one);
  CHECK_ERROR(BTL_MISUSE, "differ in length", fan.evaluate(heats, homes, {gaits.data(), 5}, together));

  const auto pace = program.table<std::optional<Gait>(double)>("pace");
  CHECK(pace(0) == Gait::run);
  CHECK(!pace(std::nan("")));
  CHECK_ERROR(BTL_MISUSE, "ask for a std::optional", program.table<Gait(double)>("pace"));
  CHECK_ERROR(BTL_MISTAKES, "the host's takes 1 argument", program.table<double(double)>("fan"));
}

TEST_CASE("a watcher sees a save") {
  const Folder folder;
  btlang::Watcher watcher;
  for (const auto& file : btlang::Program::load(folder.write("a.bt", "tree main { wait }")).files())
    watcher.watch(file);
  CHECK(!watcher.take_change());
  folder.write("a.bt", "tree main { wait 1s }");
  int tries = 6000;
  while (!watcher.take_change() && --tries > 0) std::this_thread::sleep_for(10ms);
  CHECK(tries > 0);
}
