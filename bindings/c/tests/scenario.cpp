// Plays the scenario that every binding plays, from the folder that it is given. It must say what Rust says.
#include <btlang.hpp>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

using namespace std::chrono_literals;
using btlang::Run;
using btlang::Status;

// In another order than the trees will have, in C++.
enum class Gait { run = 5, walk = 9 };

struct Place {
  float x, y;
};

struct Route {
  std::string way;
};

template <>
struct btlang::Type<Gait> {
  static constexpr auto name = "Gait";
  static constexpr Member<Gait> members[] = {{"walk", Gait::walk}, {"run", Gait::run}};
};

template <>
struct btlang::Type<Place> {
  static constexpr auto name = "Place";
  using Number = float;
  static constexpr const char* fields[] = {"x", "y"};
};

template <>
struct btlang::Type<Route> : btlang::Object {
  static constexpr auto name = "Route";
  static std::string save(const Route& route) { return route.way; }
  static std::shared_ptr<Route> restore(std::string_view bytes) {
    return std::make_shared<Route>(Route{std::string(bytes)});
  }
};

namespace {

constexpr auto step = 100ms;

struct Guard {
  float health = 1;
  std::vector<Place> covers{{9, 1}, {-2, 1.5}, {4, 4}};
  std::ostringstream said;
};

const char* name_of(Gait gait) { return gait == Gait::run ? "run" : "walk"; }
Status until(bool has_ended) { return has_ended ? Status::success : Status::running; }

btlang::Host<Guard> make_host() {
  btlang::Host<Guard> host;
  host.input({"health", "From 0 to 1."}, &Guard::health);
  host.input("patience", [](const Guard&) { return 1500ms; });
  host.input("password",
             [](const Guard&) { return std::string("a word that is too long to be held in place"); });
  host.input("distance(to)",
             [](const Guard&, Place to) { return std::sqrt(double{to.x * to.x + to.y * to.y}); });
  host.input("route_to(town)", [](const Guard&, const std::string& town) {
    return std::make_shared<Route>(Route{"road to " + town});
  });
  host.list("covers", &Guard::covers);
  host.action("say(text, times)", [](Guard& guard, std::string_view text, std::optional<std::uint8_t> times) {
    guard.said << "say " << text << " x" << int{times.value_or(1)} << '\n';
  });
  host.action(
      "walk_to(place, gait)",
      [](Guard& guard, Run<std::uint32_t> steps, Place to, Gait gait) {
        guard.said << name_of(gait) << std::setprecision(1) << " to " << to.x << ' ' << to.y << ", step "
                   << ++*steps << '\n';
        return until(*steps == 3);
      },
      [](Guard& guard, Run<std::uint32_t> steps) { guard.said << "halt walk_to after " << *steps << '\n'; });
  host.action(
      "follow(route, stops)",
      [](Guard& guard, Run<> run, const Route& route, std::int64_t& stops) {
        ++stops;
        guard.said << (run.is_starting() ? "take " : "follow ") << route.way << '\n';
        return Status::running;
      },
      [](Guard&, std::int64_t& stops) { stops += 100; });
  host.action("brake(time)",
              [](Guard& guard, Run<std::chrono::milliseconds> spent, std::chrono::milliseconds time) {
                *spent += step;
                guard.said << "brake " << spent->count() << " of " << time.count() << '\n';
                return until(*spent >= time);
              });
  host.event<Place, float>("heard(at, loudness) keep 2");
  return host;
}

std::string read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

struct Game {
  explicit Game(std::string from) : folder(std::move(from)) { guard.said << std::fixed; }

  btlang::Behavior<Guard> link(const std::string& file) const {
    btlang::Loader loader;
    loader.folder(folder).module("game", host.declarations()).set("bravery", 0.75);
    return host.link(loader.renamed("before.bt", "after.bt").load(file));
  }

  void tick() {
    const Status answer = agent.tick(guard, step);
    const char* ending = answer == Status::success ? "success" : "failure";
    guard.said << (answer == Status::running ? "running" : ending) << " at " << agent.now() / 1ms << '\n';
  }

  void show_variables() {
    guard.said << name_of(agent.variable<Gait>("gait")) << ' ' << std::setprecision(15)
               << agent.variable<double>("pace") << ' ' << agent.variable<int>("stops") << ' '
               << agent.variable<std::string>("town") << ' '
               << agent.variable<std::shared_ptr<Route>>("route")->way << '\n';
  }

  void reload(const std::string& file) {
    behavior = link(file);
    const btlang::Report report = agent.reload(behavior, guard);
    guard.said << "restarted " << report.restarted << ", dropped";
    for (const auto& name : report.dropped_variables) guard.said << ' ' << name;
    guard.said << '\n';
  }

  void save() {
    const std::string of_rust = read(folder + "/guard.agent");
    if (agent.save() != of_rust) throw std::runtime_error("the save differs from Rust's");
    auto restored = behavior.restore(of_rust);
    guard.said << "restarted " << restored.report.restarted << '\n';
    agent = std::move(restored.agent);
  }

  void obey(std::istringstream words) {
    std::string command, word;
    words >> command;
    if (command == "declarations") {
      guard.said << host.declarations();
    } else if (command == "health") {
      words >> guard.health;
    } else if (command == "town" && words >> word) {
      agent.set("town", word);
    } else if (command == "gait" && words >> word) {
      agent.set("gait", word == "run" ? Gait::run : Gait::walk);
    } else if (command == "variables") {
      show_variables();
    } else if (command == "heard") {
      Place at{};
      float loudness = 0;
      words >> at.x >> at.y >> loudness;
      guard.said << (agent.send("heard", at, loudness) == btlang::Sent::queued ? "queued\n"
                                                                               : "dropped the oldest\n");
    } else if (command == "tick" && words >> word) {
      for (int left = std::stoi(word); left > 0; --left) tick();
    } else if (command == "stop") {
      while (agent.stop(guard, step) == Status::running) {
      }
    } else if (command == "reload" && words >> word) {
      reload(word);
    } else if (command == "save") {
      save();
    } else {
      throw std::runtime_error(command + " is no command");
    }
  }

  std::string folder;
  btlang::Host<Guard> host = make_host();
  btlang::Behavior<Guard> behavior = link("before.bt");
  btlang::Agent<Guard> agent = behavior.spawn(7);
  Guard guard;
};

}  // namespace

int main(int count, char** arguments) try {
  Game game(count > 1 ? arguments[1] : ".");
  const std::string script = read(game.folder + "/script.txt");
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind("> ", 0) != 0) continue;
    game.guard.said << line << '\n';
    game.obey(std::istringstream(line.substr(2)));
  }
  if (game.guard.said.str() != script)
    throw std::runtime_error("it differs from script.txt:\n" + game.guard.said.str());
  std::cout << "the scenario is as recorded\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
