#include <btlang.hpp>

struct Cat {};
struct Yard {};
struct Loose {
  char kind;
  int id;
};
struct Place {
  int x, y;
};
template <>
struct btlang::Type<Loose> {
  static constexpr auto name = "Loose";
};
template <>
struct btlang::Type<Place> {
  static constexpr auto name = "Place";
};

void make(btlang::Host<Cat>& host, btlang::Agent<Cat, Yard>& agent, Cat& cat) {
#if CASE == 1  // write out the type
  host.input("a", [](const auto&) { return 1; });
#elif CASE == 2   // which is const for an input
  host.input("a", [](Cat&) { return 1; });
#elif CASE == 3   // first parameter is a reference
  host.action("a", [](Cat) {});
#elif CASE == 4   // has no such value
  host.action("a", [](Cat&, Yard) {});
#elif CASE == 5   // returns a btlang::Status
  host.action("a", [](Cat&) { return 2; });
#elif CASE == 6   // compared byte for byte
  host.action("a", [](Cat&, Loose) {});
#elif CASE == 7   // take a std::optional
  host.action("a", [](Cat&, Place&) {});
#elif CASE == 8   // a halt hook takes only
  host.action(
      "a", [](Cat&, int) {}, [](Cat&, int) {});
#elif CASE == 9   // this host has a world
  agent.halt(cat);
#elif CASE == 10  // ask for a std::string
  agent.variable<std::string_view>("a");
#elif CASE == 11  // ask for a std::string
  agent.variable<std::optional<std::string_view> >("a");
#elif CASE == 12  // duration is a std::chrono::nanoseconds
  host.action("a", [](Cat&, std::chrono::seconds&) {});
#elif CASE == 13  // needs its type
  agent.set("a", std::nullopt);
#endif
}
