#pragma once

#include <doctest/doctest.h>

#include <btlang.hpp>
#include <filesystem>
#include <fstream>
#include <random>

using namespace std::chrono_literals;
using btlang::Run;
using btlang::Span;
using btlang::Status;

using Log = std::vector<std::string>;

enum class Gait : std::uint8_t { run = 5, walk = 9 };

struct Place {
  float x, y;
};

struct Route {
  std::string way;
};

/// An object that no save holds.
struct Secret {};

template <>
struct btlang::Type<Gait> {
  static constexpr auto name = "Gait";
  static constexpr Member<Gait> members[] = {{"Run", Gait::run}, {"Walk", Gait::walk}};
};

template <>
struct btlang::Type<Place> {
  static constexpr auto name = "Place";
  using Number = float;
  static constexpr const char* fields[] = {"x", "y"};
  static std::string show(const Place& place) { return place.x < 0 ? "the west" : "the east"; }
};

template <>
struct btlang::Type<Route> : btlang::Object {
  static constexpr auto name = "Route";
  static std::string save(const Route& route) {
    if (route.way == "unsavable") throw std::domain_error("no room");
    return route.way;
  }
  static std::shared_ptr<Route> restore(std::string_view bytes) {
    if (bytes == "unreadable") throw std::domain_error("no map");
    return std::make_shared<Route>(Route{std::string(bytes)});
  }
  static std::string show(const Route& route) { return "via " + route.way; }
};

template <>
struct btlang::Type<Secret> : btlang::Object {
  static constexpr auto name = "Secret";
};

inline std::shared_ptr<Route> route(std::string way) {
  return std::make_shared<Route>(Route{std::move(way)});
}

template <class Host>
auto linked(const Host& host, const std::string& text) {
  return host.link(btlang::Program::parse(host.declarations() + text));
}

/// What `work` throws, which must be a `btlang::Error` with that code.
template <class Work>
std::string error_of(btl_error_code code, Work work) {
  try {
    work();
  } catch (const btlang::Error& error) {
    return error.code == code ? error.what() : "another code";
  }
  return "no error";
}

#define CHECK_ERROR(code, words, ...)                                      \
  do {                                                                     \
    const std::string said = error_of(code, [&] { (void)(__VA_ARGS__); }); \
    CHECK_MESSAGE(said.find(words) != std::string::npos, said);            \
  } while (false)

/// It is removed with all that it holds.
struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path write(const std::string& name, const std::string& text) const {
    std::ofstream(path / name, std::ios::binary) << text;
    return path / name;
  }

  std::string read(const std::string& name) const {
    std::ifstream file(path / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("btlang-" + std::to_string(std::random_device()()));
};
