// The guard's work through btlang.hpp, as npc.rs, hosts.rs and mod.rs do it in Rust.
//
// It is given the tree, and `alone` or `crowd`. It prints its checksum, and then for each line that it
// reads, it plays some frames and prints how many ticks that was.
#include <btlang.hpp>
#include <iostream>

using namespace std::chrono_literals;

namespace {

constexpr std::uint32_t agent_count = 10'000, stirs_one_in = 16, first_frames = 800, frames_at_once = 40;

struct Npc {
  explicit Npc(std::uint32_t index) : rng((index + 1) * 2'654'435'761U | 1U), sum(index) {
    for (std::size_t slot = 0; slot < 8; ++slot) values[slot] = unit(xorshift());
  }

  std::uint32_t xorshift() {
    rng ^= rng << 13U;
    rng ^= rng >> 17U;
    return rng ^= rng << 5U;
  }

  static float unit(std::uint32_t random) { return static_cast<float>(random >> 8U) / (1U << 24U); }

  void stir() {
    const std::uint32_t random = xorshift();
    values[std::min(random & 31U, 8U)] = unit(random);
  }

  void mix(std::uint16_t id) { sum = sum * 31 + id; }

  bool work(std::uint16_t id, std::uint16_t ticks) {
    mix(id);
    left = static_cast<std::uint16_t>((current == id ? left : ticks) - 1);
    current = left == 0 ? 0 : id;
    return left == 0;
  }

  std::array<float, 9> values{};
  std::uint32_t rng, sum;
  std::uint16_t current = 0, left = 0;
};

btlang::Behavior<Npc> link(const std::string& tree) {
  btlang::Host<Npc> host;
  host.input("health", [](const Npc& npc) { return npc.values[0]; });
  host.input("sees_enemy", [](const Npc& npc) { return npc.values[1] > 0.875F; });
  host.input("noise", [](const Npc& npc) { return npc.values[2]; });
  host.input("fatigue", [](const Npc& npc) { return npc.values[3]; });
  const auto work = [](Npc& npc, std::uint16_t id, std::uint16_t ticks) {
    return npc.work(id, ticks) ? btlang::Status::success : btlang::Status::running;
  };
  host.action("work", work);
  host.action("haltable_work", work, [](Npc& npc) {
    npc.mix(0);
    npc.current = 0;
  });
  return host.link(btlang::Program::parse(host.declarations() + tree));
}

}  // namespace

int main(int, char** arguments) try {
  const auto behavior = link(arguments[1]);
  const bool is_crowd = arguments[2] == std::string("crowd");
  std::vector<Npc> npcs;
  std::vector<btlang::Agent<Npc>> agents;
  for (std::uint32_t index = 0; index < agent_count; ++index) {
    npcs.emplace_back(index);
    agents.push_back(behavior.spawn(index));
  }
  btlang::Crowd crowd(behavior);
  for (std::size_t index = 0; is_crowd && index < agent_count; ++index) crowd.add(agents[index], npcs[index]);

  std::uint32_t frame = 0;
  const auto play = [&](std::uint32_t frames) {
    for (const std::uint32_t end = frame + frames; frame < end; ++frame) {
      for (auto index = frame % stirs_one_in; index < agent_count; index += stirs_one_in) npcs[index].stir();
      if (is_crowd) {
        crowd.tick(16ms);
      } else {
        for (std::size_t index = 0; index < agent_count; ++index) agents[index].tick(npcs[index], 16ms);
      }
    }
  };

  play(first_frames);
  std::uint64_t checksum = 0;
  for (const Npc& npc : npcs) checksum = checksum * 1'000'003 + npc.sum;
  std::cout << checksum << std::endl;
  for (std::string line; std::getline(std::cin, line);) {
    play(frames_at_once);
    std::cout << frames_at_once * agent_count << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
