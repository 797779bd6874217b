// Crowds, and leaves that answer for many.
#include <atomic>

#include "support.hpp"

namespace {

struct Market {
  int price;
};

struct Shopper {
  int purse = 0;
  std::string said;
};

using Host = btlang::Host<Shopper, Market>;
using Agent = btlang::Agent<Shopper, Market>;

Status shop(Shopper& shopper, const Market& market, Run<int> visits, const std::string& ware,
            std::uint8_t count, std::string& last) {
  shopper.purse -= market.price;
  shopper.said += last + std::to_string(count) + " " + std::to_string(++*visits) + ";";
  last = ware;
  return *visits < count % 4 ? Status::running : Status::success;
}

void give_up(Shopper& shopper, Run<int> visits) { shopper.said += "halt " + std::to_string(*visits) + ";"; }

Host plain_host() {
  Host host;
  host.input("left(share)", [](const Shopper& shopper, int share) { return shopper.purse / share; });
  host.input("wish", [](const Shopper& shopper) { return "ware " + std::to_string(shopper.purse % 5); });
  host.action("shop(ware, count, last)", shop, give_up);
  return host;
}

Host batch_host(std::atomic<std::size_t>& largest) {
  Host host;
  host.batch_input("left(share)",
                   [&](btlang::Batch<const Shopper> all, Span<const int> shares, Span<int> left) {
                     if (all.size() > largest) largest = all.size();
                     for (std::size_t it = 0; it < all.size(); ++it) left[it] = all[it].purse / shares[it];
                   });
  host.batch_input("wish", [](btlang::Batch<const Shopper> all, Span<std::string> wishes) {
    auto* wish = wishes.begin();
    for (const Shopper& shopper : all) *wish++ = "ware " + std::to_string(shopper.purse % 5);
  });
  host.batch_action(
      "shop(ware, count, last)",
      [](btlang::Batch<Shopper> all, const Market& market, Span<const Run<int>> visits,
         Span<const std::string> wares, Span<const std::uint8_t> counts, Span<std::string> lasts,
         Span<Status> answers) {
        for (std::size_t it = 0; it < all.size(); ++it) {
          answers[it] = shop(all[it], market, visits[it], wares[it], counts[it], lasts[it]);
        }
      },
      give_up);
  return host;
}

enum class Way { alone, in_a_crowd, on_threads };

Log play(const Host& host, Way way) {
  const auto behavior =
      linked(host, "var last = \"\"\ntree main { while left(1) > 20 { shop(wish, left(3), last) } }");
  btlang::Crowd crowd(behavior);
  std::vector<Shopper> shoppers(1100);
  std::vector<Agent> agents;
  for (auto& shopper : shoppers) {
    shopper.purse = static_cast<int>(agents.size());
    agents.push_back(behavior.spawn(agents.size()));
    if (way != Way::alone) crowd.add(agents.back(), shopper);
  }
  for (int price = 1; price < 6; ++price) {
    const Market market{price};
    way == Way::on_threads ? crowd.tick_parallel(1s, market) : crowd.tick(1s, market);
    for (std::size_t it = 0; way == Way::alone && it < agents.size(); ++it)
      agents[it].tick(shoppers[it], 1s, market);
  }
  Log log;
  for (std::size_t it = 0; it < agents.size(); ++it) log.push_back(shoppers[it].said + agents[it].save());
  return log;
}

}  // namespace

TEST_CASE("each does in a crowd, on threads and with batch leaves what it does alone") {
  const Log expected = play(plain_host(), Way::alone);
  CHECK(expected[23].find("7 1;ware 37 2;halt 2;") == 0);
  std::atomic<std::size_t> largest = 0;
  CHECK(play(batch_host(largest), Way::alone) == expected);
  CHECK(largest == 1);
  for (const Way way : {Way::in_a_crowd, Way::on_threads}) {
    CHECK(play(plain_host(), way) == expected);
    CHECK(play(batch_host(largest), way) == expected);
  }
  CHECK(largest > 100);
}

TEST_CASE("a member's handle serves as before") {
  btlang::Host<Log> host;
  host.action("note(word)", [](Log& log, const char* word) { log.emplace_back(word); });
  const auto behavior = linked(host, R"(event bell; var rung = 0
    tree main { do { wait until bell; on bell { rung += 1 } } finally within 5s { wait 1s; note("done") } })");
  std::optional crowd = btlang::Crowd(behavior);
  auto agent = behavior.spawn(0);
  Log log, moved;
  CHECK_ERROR(BTL_MISUSE, "in no crowd", agent.answer());
  crowd->add(agent, log);
  CHECK(!agent.answer());
  crowd->tick(1s);
  crowd->tick(1s);
  CHECK(agent.now() == 2s);
  CHECK(crowd->sleepers() == 1);
  CHECK_ERROR(BTL_MISUSE, "in a crowd", agent.tick(log, 1s));
  CHECK_ERROR(BTL_MISUSE, "in another crowd", btlang::Crowd(behavior).add(agent, log));

  agent.send("bell");
  crowd->add(agent, moved);
  crowd->tick(1s);
  crowd->tick(1s);
  CHECK(agent.answer() == Status::success);
  CHECK(agent.variable<int>("rung") == 1);
  CHECK(moved == Log{"done"});
  agent.halt(moved);
  CHECK(!agent.answer());

  crowd->tick(1s);
  agent.stop_in_crowd();
  for (int tick = 0; tick < 4; ++tick) crowd->tick(1s);
  CHECK(moved.size() == 2);
  CHECK(!agent.is_running());
  agent.start_in_crowd();
  crowd->tick(1s);
  crowd.reset();
  CHECK(agent.is_running());
  CHECK(agent.tick(log, 1s) == Status::running);
  CHECK_ERROR(BTL_MISUSE, "another behavior",
              btlang::Crowd(linked(host, "tree main { wait }")).add(agent, log));
}

TEST_CASE("a member that is destroyed leaves, even in the middle of a tick") {
  using Own = std::optional<btlang::Agent<std::function<void()>>>;
  btlang::Host<std::function<void()>> host;
  host.action("work", [](std::function<void()>& work) { work(); });
  const auto behavior = linked(host, "var n = 0\ntree main { work }");
  btlang::Crowd crowd(behavior);
  Own first = behavior.spawn(0), second = behavior.spawn(1), third = behavior.spawn(2);
  std::function<void()> quit = [&] { first.reset(); }, pry = [&] { third->variable<int>("n"); };
  crowd.add(*first, quit);
  crowd.add(*second, pry);
  crowd.add(*third, quit);
  CHECK_ERROR(BTL_BUSY, "the crowd is in the middle", crowd.tick(1s));
  CHECK(crowd.size() == 2);
  second.reset();
  CHECK(crowd.size() == 1);
  crowd.tick(1s);
  CHECK(third->now() == 2s);
}

TEST_CASE("an exception on another thread reaches the caller, and every member has had its tick") {
  btlang::Host<int> host;
  host.action("count", [](int& count) { ++count == 8 ? throw std::range_error("eight") : void(); });
  const auto behavior = linked(host, "tree main { count }");
  btlang::Crowd crowd(behavior);
  std::vector<int> counts(3000, 7);
  std::vector<btlang::Agent<int>> agents;
  for (int& count : counts) crowd.add(agents.emplace_back(behavior.spawn(0)), count);
  CHECK_THROWS_AS(crowd.tick_parallel(1s), std::range_error);
  crowd.tick_parallel(1s);
  CHECK(counts == std::vector<int>(3000, 9));
}

TEST_CASE("a crowd reloads with one report") {
  btlang::Host<Log> host;
  host.action(
      "hold", [](Log&) { return Status::running; }, [](Log& log) { log.emplace_back("halt"); });
  const auto old = linked(host, "var gone = 0; var kept = 0\ntree main { kept = 4; hold }");
  btlang::Crowd crowd(old);
  auto one = old.spawn(0), other = old.spawn(1);
  Log log;
  crowd.add(one, log);
  crowd.add(other, log);
  crowd.tick(1s);
  const auto edited = linked(host, "var kept = 0\ntree main { wait }");
  CHECK_ERROR(BTL_MISUSE, "reload that", one.reload(edited, log));
  const btlang::Report report = crowd.reload(edited);
  CHECK(report.restarted == 2);
  CHECK(report.dropped_variables == Log{"gone"});
  CHECK(log == Log{"halt", "halt"});
  CHECK(other.variable<int>("kept") == 4);
}

TEST_CASE("an object that goes with one member may use another as it goes") {
  btlang::Host<Log> host;
  host.action("keep", [](Log&, const Secret&) { return Status::running; });
  const auto behavior = linked(host, "var secret: Secret = none\ntree main { wait }");
  btlang::Crowd crowd(behavior);
  std::optional holder = behavior.spawn(0);
  auto other = behavior.spawn(1);
  Log log;
  crowd.add(*holder, log);
  crowd.add(other, log);
  crowd.tick(1s);
  Secret secret;
  holder->set("secret", std::shared_ptr<Secret>(&secret, [&](Secret*) { other.halt(log); }));
  holder.reset();
  CHECK(!other.is_running());
}
