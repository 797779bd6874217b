// Drives a tree from BehaviorTree.CPP with actions that run on threads. After an edit of the XML:
//
//     btc import patrol.xml -o patrol.bt --force
#include <btlang.hpp>
#include <iostream>

#include "navigator.hpp"

using namespace std::chrono_literals;
using btlang::Status;
using GoalHandle = btlang::Run<std::shared_ptr<Navigator::Goal>>;

int main(int count, char** arguments) try {
  btlang::Host<Navigator> host;
  host.condition("BatteryIsFine", &Navigator::battery_is_fine);
  host.condition("wheels_are_idle", &Navigator::is_idle);
  host.action("Say(text)", [](Navigator&, std::string_view text) { std::cout << text << '\n'; });
  host.action(
      "navigate(room)",
      [](Navigator& navigator, GoalHandle goal, const std::string& room) {
        if (goal.is_starting()) *goal = navigator.send_goal(room);
        return (*goal)->is_done() ? Status::success : Status::running;
      },
      [](Navigator&, GoalHandle goal) { (*goal)->is_canceling = true; });

  Navigator navigator;
  auto agent = host.link(btlang::Program::load(count > 1 ? arguments[1] : "patrol.bt")).spawn(0);
  Status answer = Status::running;
  for (auto before = std::chrono::steady_clock::now(); answer == Status::running;) {
    std::this_thread::sleep_for(10ms);
    const auto now = std::chrono::steady_clock::now();
    answer = agent.tick(navigator, now - std::exchange(before, now));
  }
  return answer == Status::success ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
