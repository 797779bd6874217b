// Stands for a ROS 2 action server: a goal runs on a thread of its own, and takes time to cancel.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

class Navigator {
 public:
  struct Goal {
    std::atomic<bool> is_canceling{false};
    std::shared_future<void> result;

    bool is_done() const { return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  };

  Navigator() = default;
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;
  ~Navigator() {
    if (!current_) return;
    current_->is_canceling = true;
    current_->result.wait();
  }

  bool is_idle() const { return !current_ || current_->is_done(); }
  bool battery_is_fine() const { return battery_is_fine_; }

  std::shared_ptr<Goal> send_goal(const std::string& room) {
    if (!is_idle()) throw std::logic_error("a goal was sent while the wheels still turned");
    std::cout << "driving to the " << room << '\n';
    current_ = std::make_shared<Goal>();
    current_->result =
        std::async(std::launch::async, [this, goal = current_.get(), room] { drive(*goal, room); });
    return current_;
  }

 private:
  void drive(const Goal& goal, const std::string& room) {
    constexpr std::chrono::milliseconds per_meter(10), braking(200);
    // The way to the cellar is too long for the battery.
    const int meters = room == "cellar" ? 10'000 : 20;
    for (int meter = 0; meter < meters; ++meter) {
      if (goal.is_canceling) {
        std::this_thread::sleep_for(braking);
        std::cout << "stopped on the way to the " << room << '\n';
        return;
      }
      std::this_thread::sleep_for(per_meter);
      if (meter == 30) battery_is_fine_ = false;
    }
    std::cout << "arrived at the " << room << '\n';
  }

  std::atomic<bool> battery_is_fine_{true};
  std::shared_ptr<Goal> current_;
};
