// btlang for C++17: behavior trees and fuzzy rule tables. It needs only btlang.h and its library.
//
// In order: errors, your own types, values, leaves, programs and tables, agents, crowds, hosts.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "btlang.h"

namespace btlang {

enum class Status : btl_status { failure = BTL_FAILURE, success = BTL_SUCCESS, running = BTL_RUNNING };

/// What came of sending an event. It is ignored if the entry tree never takes or tests it.
enum class Sent : btl_sent {
  queued = BTL_QUEUED,
  dropped_oldest = BTL_DROPPED_OLDEST,
  ignored = BTL_IGNORED
};

/// Elements that lie side by side, and are someone else's.
template <class T>
class Span {
 public:
  Span(T* data, std::size_t size) : data_(data), size_(size) {}
  // As arrays, since a derived type's elements lie further apart.
  template <class Container,
            class Element = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>,
            class = std::enable_if_t<std::is_convertible_v<Element (*)[], T (*)[]>>>
  Span(Container&& elements) : Span(std::data(elements), std::size(elements)) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  T* data_;
  std::size_t size_;
};

// ---- Errors

/// A stretch of a file. Lines and columns count from 1.
struct Location {
  std::string file;
  std::size_t line, column, end_line, end_column;
};

struct Diagnostic {
  /// As the manual lists it, such as `unknown-name`.
  std::string code;
  /// Otherwise it is a warning.
  bool is_error;
  std::string message, help;
  Location location;
  /// All of it, for people to read.
  std::string text;
};

/// Whatever the library throws. What a leaf throws reaches you as it is.
class Error : public std::runtime_error {
 public:
  Error(btl_error_code kind, const std::string& message) : std::runtime_error(message), code(kind) {}

  /// `BTL_MISTAKES`, `BTL_MISUSE` and so on.
  btl_error_code code;
  /// Of a program that has mistakes, or does not match the host.
  std::vector<Diagnostic> diagnostics;
  /// What a load that failed has read or looked for, which is what to watch.
  std::vector<std::string> files;
};

namespace detail {

template <class>
inline constexpr bool never = false;

struct Free {
  void operator()(const void* handle) const noexcept { btl_free(handle); }
};

template <class T>
using Handle = std::unique_ptr<T, Free>;

template <class T>
void destroy(void* data) noexcept {
  delete static_cast<T*>(data);
}

inline std::vector<std::string> copy(btl_strings strings) {
  return {strings.items, strings.items + strings.count};
}

inline Location copy(const btl_location& it) {
  return {it.file, it.line, it.column, it.end_line, it.end_column};
}

inline std::vector<Diagnostic> copy(const btl_diagnostics& diagnostics) {
  std::vector<Diagnostic> all;
  for (const auto& it : Span<const btl_diagnostic>(diagnostics.items, diagnostics.count)) {
    all.push_back({it.code, it.is_error, it.message, it.help, copy(it.location), it.text});
  }
  return all;
}

/// What a function of an object's type has thrown, until the library has returned.
inline std::exception_ptr& pending() {
  thread_local std::exception_ptr exception;
  return exception;
}

inline void throw_pending() {
  if (pending()) std::rethrow_exception(std::exchange(pending(), nullptr));
}

[[noreturn]] inline void throw_last_error() {
  const btl_error* last = btl_last_error();
  if (last == nullptr) throw Error(BTL_INTERNAL, "btlang was used as its thread ended");
  if (last->payload != nullptr && last->free_payload == destroy<std::exception_ptr>) {
    const std::exception_ptr thrown = *static_cast<std::exception_ptr*>(last->payload);
    btl_clear_error();
    std::rethrow_exception(thrown);
  }
  Error error(last->code, last->message);
  error.diagnostics = copy(last->diagnostics);
  error.files = copy(last->diagnostics.files);
  throw Error(std::move(error));
}

/// Throws for null, false and -1.
template <class T>
T or_throw(T result) {
  if constexpr (std::is_signed_v<T>) {
    if (result < 0) throw_last_error();
  } else {
    if (!result) throw_last_error();
  }
  return result;
}

template <class T>
Handle<T> own(T* handle) {
  return Handle<T>(or_throw(handle));
}

inline std::string take(const btl_bytes* bytes) {
  const auto owned = own(bytes);
  return {owned->data, owned->size};
}

}  // namespace detail

/// A name, a path or a text as an argument: a literal, a `std::string`, a `std::string_view` or a path.
class Text {
 public:
  Text(const char* text) : borrowed_(text) {
    if (text == nullptr) throw Error(BTL_MISUSE, "a name or a text is null");
  }
  Text(const std::string& text) : borrowed_(whole(text)) {}
  Text(std::string_view text) : owned_(text) { whole(owned_); }
  template <class Path, class = decltype(std::declval<const Path&>().u8string())>
  Text(const Path& path) {
    const auto text = path.u8string();
    whole(owned_.assign(text.begin(), text.end()));
  }

  const char* c_str() const { return borrowed_ != nullptr ? borrowed_ : owned_.c_str(); }

 private:
  static const char* whole(const std::string& text) {
    if (text.find('\0') != std::string::npos)
      throw Error(BTL_MISUSE, "a name or a text has a zero byte in it");
    return text.c_str();
  }

  const char* borrowed_ = nullptr;
  std::string owned_;
};

// ---- Your own types

/// Specialize this for each enum, struct and object that trees see. Each has a `name`.
///
///     template <> struct btlang::Type<Gait> {
///       static constexpr auto name = "Gait";
///       static constexpr Member<Gait> members[] = {{"walk", Gait::walk}, {"run", Gait::run}};
///     };
///
/// A struct may have `using Number`, `fields` and `show`. An object's derives from `Object`.
template <class T>
struct Type {};

/// Marks a type whose values are held in a `std::shared_ptr`. It may have `save`, `restore` and `show`.
struct Object {};

/// Marks an action's state that only seems copyable, as a `std::vector` of futures does.
struct Uncopyable {};

template <class Enum>
struct Member {
  const char* name;
  Enum value;
};

namespace detail {

template <template <class> class Use, class T, class = void>
inline constexpr bool has = false;
template <template <class> class Use, class T>
inline constexpr bool has<Use, T, std::void_t<Use<T>>> = true;

template <class T>
using Name = decltype(Type<T>::name);
template <class T>
using Number = typename Type<T>::Number;
template <class T>
using Fields = decltype(Type<T>::fields);
template <class T>
using Show = decltype(&Type<T>::show);
template <class T>
using Save = decltype(&Type<T>::save);
template <class T>
using Restore = decltype(&Type<T>::restore);

template <class T>
inline constexpr bool is_object = std::is_base_of_v<Object, Type<T>>;
template <class T>
inline constexpr bool is_struct = has<Name, T>&& std::is_class_v<T> && !is_object<T>;

/// The library keeps each object as one of these.
using Kept = std::shared_ptr<void>;

template <class T>
T& object_at(void* kept) {
  return *static_cast<T*>(static_cast<Kept*>(kept)->get());
}

template <class T>
constexpr btl_type number_type() {
  if constexpr (std::is_floating_point_v<T>) {
    static_assert(!std::is_same_v<T, long double>, "a `float` of a tree is a double or a float");
    return std::is_same_v<T, float> ? BTL_F32_TYPE : BTL_FLOAT_TYPE;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "this is no number of up to 64 bits");
    constexpr std::array<btl_type, 4> with_sign{BTL_I8_TYPE, BTL_I16_TYPE, BTL_I32_TYPE, BTL_INT_TYPE};
    constexpr std::array<btl_type, 4> without{BTL_U8_TYPE, BTL_U16_TYPE, BTL_U32_TYPE, BTL_U64_TYPE};
    return (std::is_signed_v<T> ? with_sign : without)[sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  }
}

/// A trace is no reason to fail, so after an exception the value keeps its plain name.
template <class T>
bool show(const T& value, btl_sink* sink) noexcept try {
  const std::string name = Type<T>::show(value);
  return btl_write(sink, name.data(), name.size());
} catch (...) {
  return false;
}

template <class Function>
auto or_pending(Function function) noexcept -> decltype(function()) try {
  return function();
} catch (...) {
  if (!pending()) pending() = std::current_exception();
  return {};
}

template <class T>
btl_type define_enum() {
  static_assert(has<Name, T>, "specialize btlang::Type for this enum, with its `name` and its `members`");
  std::vector<const char*> names;
  for (const auto& member : Type<T>::members) names.push_back(member.name);
  return or_throw(btl_define_enum(Type<T>::name, names.data(), names.size()));
}

template <class T>
btl_type define_struct() {
  static_assert(std::is_trivially_copyable_v<T>,
                "this struct is not plain: derive its Type from btlang::Object");
  static_assert(
      has<Number, T> || std::has_unique_object_representations_v<T>,
      "a struct is compared byte for byte. Say in its btlang::Type what it is made of, as in "
      "`using Number = float;`. If it has no padding and mixes numbers, write `using Number = void;`");
  btl_struct_type type{};
  type.name = Type<T>::name;
  type.size = sizeof(T);
  if constexpr (has<Number, T>) {
    if constexpr (!std::is_void_v<Number<T>>) type.number = number_type<Number<T>>();
  }
  if constexpr (has<Fields, T>) {
    type.fields = std::data(Type<T>::fields);
    type.field_count = std::size(Type<T>::fields);
  }
  if constexpr (has<Show, T>) {
    type.show = [](void*, const void* bytes, btl_sink* sink) {
      alignas(T) std::array<unsigned char, sizeof(T)> aligned{};
      std::memcpy(aligned.data(), bytes, sizeof(T));
      return show(*std::launder(reinterpret_cast<const T*>(aligned.data())), sink);
    };
  }
  return or_throw(btl_define_struct(&type));
}

template <class T, bool is_state>
btl_type define_object() {
  btl_object_type type{};
  type.name = "state";
  if constexpr (has<Name, T>) type.name = Type<T>::name;
  type.retain = [](void*, void* kept) -> void* { return new (std::nothrow) Kept(*static_cast<Kept*>(kept)); };
  type.release = [](void*, void* kept) { destroy<Kept>(kept); };
  type.identify = [](void*, void* kept) -> const void* { return static_cast<Kept*>(kept)->get(); };
  static_assert(has<Save, T> == has<Restore, T>,
                "an object's Type has both `save` and `restore`, or neither");
  if constexpr (has<Save, T>) {
    type.save = [](void*, void* kept, btl_sink* sink) {
      return or_pending([&] {
        const std::string bytes = Type<T>::save(object_at<T>(kept));
        return btl_write(sink, bytes.data(), bytes.size());
      });
    };
    type.restore = [](void*, const void* bytes, std::size_t size) {
      return or_pending([&]() -> void* {
        std::shared_ptr<const T> object = Type<T>::restore({static_cast<const char*>(bytes), size});
        return object ? new Kept(std::const_pointer_cast<T>(object)) : nullptr;
      });
    };
  }
  if constexpr (has<Show, T>) {
    type.show = [](void*, void* kept, btl_sink* sink) { return show(object_at<T>(kept), sink); };
  }
  if constexpr (is_state && std::is_copy_constructible_v<T> && !std::is_base_of_v<Uncopyable, Type<T>>) {
    type.copy = [](void*, void* kept) {
      return or_pending([&]() -> void* { return new Kept(std::make_shared<T>(object_at<T>(kept))); });
    };
  }
  return or_throw(btl_define_object(&type));
}

template <btl_type (*define)()>
btl_type once() {
  static const btl_type type = define();
  return type;
}

// ---- Values

/// Saturating, at about 292 years.
template <class Rep, class Period>
std::int64_t nanoseconds(std::chrono::duration<Rep, Period> time) {
  const double about = std::chrono::duration<double, std::nano>(time).count();
  if (!(std::abs(about) < 9.223e18)) {
    if (std::isnan(about)) throw Error(BTL_MISUSE, "a duration is NaN");
    return about > 0 ? INT64_MAX : INT64_MIN;
  }
  if constexpr (std::is_floating_point_v<Rep>) {
    return std::llround(about);
  } else {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
  }
}

/// How a `T` crosses. What `write` gives may point into the `T`, or to the `Kept`.
template <class T, class = void>
struct Codec {
  static_assert(
      never<T>,
      "btlang has no such value. It takes numbers, bool, std::chrono::duration, strings, std::optional, "
      "and the enums, structs and std::shared_ptr of objects that you have given a btlang::Type");
};

struct Scalar {
  static constexpr bool points = false;
  static constexpr btl_passing passing = BTL_REQUIRED;
};

struct Pointing {
  static constexpr bool points = true;
  static constexpr btl_passing passing = BTL_REQUIRED;
};

template <>
struct Codec<bool> : Scalar {
  static btl_type type() { return BTL_BOOL_TYPE; }
  static bool read(btl_value value) { return value.as.boolean != 0; }
  static btl_value write(bool value, Kept&) { return btl_bool(value); }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_arithmetic_v<T> && !std::is_same_v<T, bool>>> : Scalar {
  static btl_type type() { return number_type<T>(); }
  static T read(btl_value value) {
    return std::is_integral_v<T> ? static_cast<T>(value.as.integer) : static_cast<T>(value.as.real);
  }
  // An integer that is too large becomes negative, which its type then refuses.
  static btl_value write(T value, Kept&) {
    return std::is_integral_v<T> ? btl_int(static_cast<std::int64_t>(value))
                                 : btl_float(static_cast<double>(value));
  }
};

template <class Rep, class Period>
struct Codec<std::chrono::duration<Rep, Period>> : Scalar {
  using T = std::chrono::duration<Rep, Period>;
  static btl_type type() { return BTL_DURATION_TYPE; }
  static T read(btl_value value) {
    const std::int64_t least = nanoseconds((T::min)()), greatest = nanoseconds((T::max)());
    return std::chrono::duration_cast<T>(
        std::chrono::nanoseconds(std::clamp(value.as.nanoseconds, least, greatest)));
  }
  static btl_value write(T value, Kept&) { return btl_duration(nanoseconds(value)); }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_enum_v<T>>> : Scalar {
  static btl_type type() { return once<define_enum<T>>(); }
  static T read(btl_value value) { return Type<T>::members[value.as.member].value; }
  static btl_value write(T value, Kept&) {
    std::int64_t place = 0;
    for (const auto& member : Type<T>::members) {
      if (member.value == value) return btl_member(type(), place);
      ++place;
    }
    throw Error(BTL_MISUSE, std::to_string(static_cast<std::int64_t>(value)) +
                                " is not among the members of `" + Type<T>::name + "`");
  }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>>>
    : Pointing {
  static btl_type type() { return BTL_STRING_TYPE; }
  static T read(btl_value value) { return {value.as.string, value.size}; }
  static btl_value write(const T& value, Kept&) { return btl_sized_string(value.data(), value.size()); }
};

template <>
struct Codec<const char*> : Pointing {
  static btl_type type() { return BTL_STRING_TYPE; }
  static const char* read(btl_value value) { return value.as.string; }
  static btl_value write(const char* value, Kept&) { return btl_string(value); }
};

template <class T>
struct Codec<T, std::enable_if_t<is_struct<T>>> : Pointing {
  static_assert(sizeof(T) <= 32,
                "a struct in a tree has at most 32 bytes: derive its Type from btlang::Object");
  static btl_type type() { return once<define_struct<T>>(); }
  static T read(btl_value value) {
    alignas(T) std::array<unsigned char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), value.as.bytes, sizeof(T));
    return *std::launder(reinterpret_cast<T*>(bytes.data()));
  }
  static btl_value write(const T& value, Kept&) { return btl_struct(type(), &value); }
};

/// A leaf may borrow an object, and is then never called with `none`.
template <class T>
struct Codec<T, std::enable_if_t<is_object<T>>> : Pointing {
  static btl_type type() { return once<define_object<T, false>>(); }
  static T& read(btl_value value) { return object_at<T>(value.as.object); }
  static btl_value write(const T&, Kept&) {
    static_assert(never<T>, "give an object as a std::shared_ptr");
    return btl_no_value();
  }
};

template <class T>
struct Codec<std::shared_ptr<T>> : Pointing {
  using Plain = std::remove_const_t<T>;
  static_assert(is_object<Plain>,
                "specialize btlang::Type for this object, and derive that from btlang::Object");
  static constexpr btl_passing passing = BTL_OPTIONAL;
  static btl_type type() { return Codec<Plain>::type(); }
  static std::shared_ptr<T> read(btl_value value) {
    return value.as.object ? std::static_pointer_cast<T>(*static_cast<Kept*>(value.as.object)) : nullptr;
  }
  static btl_value write(const std::shared_ptr<T>& value, Kept& kept) {
    kept = std::const_pointer_cast<Plain>(value);
    return btl_object(type(), value ? &kept : nullptr);
  }
};

/// Empty is a struct's `none`, and for any other type no value, or an argument that is left out.
template <class T>
struct Codec<std::optional<T>> {
  static_assert(Codec<T>::passing == BTL_REQUIRED && !is_object<T>,
                "an object's `none` is a null shared_ptr");
  static constexpr bool points = Codec<T>::points;
  static constexpr btl_passing passing = BTL_OPTIONAL;
  static btl_type type() { return Codec<T>::type(); }
  static std::optional<T> read(btl_value value) {
    if (value.type == BTL_NO_TYPE || (is_struct<T> && value.as.bytes == nullptr)) return std::nullopt;
    return Codec<T>::read(value);
  }
  static btl_value write(const std::optional<T>& value, Kept& kept) {
    if (value) return Codec<T>::write(*value, kept);
    return is_struct<T> ? btl_struct(type(), nullptr) : btl_no_value();
  }
};

template <class T>
using Bare = std::conditional_t<std::is_same_v<std::decay_t<T>, char*>, const char*, std::decay_t<T>>;
template <class T>
using CodecOf = Codec<Bare<T>>;

/// For a variable or an event, whose type the library learns from the value.
template <class T>
btl_value with_type(const T& value, Kept& kept) {
  static_assert(!std::is_null_pointer_v<T> && !std::is_same_v<T, std::nullopt_t>,
                "`none` needs its type: give an empty std::optional<Place>, or std::shared_ptr<Route>");
  btl_value written = CodecOf<const T>::write(value, kept);
  if (written.type == BTL_NO_TYPE) throw Error(BTL_MISUSE, "a variable or an event cannot be given no value");
  written.type = CodecOf<const T>::type();
  return written;
}

template <class T>
inline constexpr bool is_view = std::is_same_v<T, std::string_view> || std::is_pointer_v<T>;
template <class T>
inline constexpr bool is_view<std::optional<T>> = is_view<T>;

/// A write of the same number of seconds could not be told from none.
template <class T>
inline constexpr bool drops_time = false;
template <class Rep, class Period>
inline constexpr bool drops_time<std::chrono::duration<Rep, Period>> =
    std::is_integral_v<Rep> && !std::is_same_v<std::chrono::duration<Rep, Period>, std::chrono::nanoseconds>;

/// A copy that owns what it holds, as whatever outlasts a call must.
template <class T>
T read_owned(btl_value value) {
  static_assert(!is_view<T>, "ask for a std::string");
  static_assert(!is_object<T>, "ask for a std::shared_ptr");
  return Codec<T>::read(value);
}

/// Two arguments may be one variable, and a `T` may be narrower than it, so only what has changed is written.
template <class T>
void write_if_changed(btl_call* call, std::size_t index, const T& value) {
  const T before = Codec<T>::read(call->arguments[index]);
  Kept kept, kept_before;
  const btl_value is = Codec<T>::write(value, kept), was = Codec<T>::write(before, kept_before);
  bool is_same = false;
  if constexpr (!Codec<T>::points) {
    is_same = std::memcmp(&is.as.integer, &was.as.integer, sizeof is.as.integer) == 0;
  } else if constexpr (std::is_trivially_copyable_v<T> && Codec<T>::passing == BTL_OPTIONAL) {
    is_same =
        value && before ? std::memcmp(is.as.bytes, was.as.bytes, sizeof *value) == 0 : !value && !before;
  } else {
    is_same = value == before;
  }
  if (!is_same) btl_set(call, index, is);
}

template <class T>
btl_parameter out_parameter() {
  static_assert(!drops_time<T>, "an `out` duration is a std::chrono::nanoseconds&, or one of floats");
  static_assert(!is_struct<T>, "an `out` variable may hold `none`, so take a std::optional of this struct");
  static_assert(Codec<T>::points || Codec<T>::passing == BTL_REQUIRED,
                "an `out` variable always has a value");
  static_assert(!is_view<T>, "take a std::string&");
  return {Codec<T>::type(), BTL_OUT};
}

/// An input's result. What it points to is copied, since that may be gone when the leaf has returned.
template <class T>
btl_value result(btl_call* call, const T& value) {
  Kept kept;
  const btl_value written = CodecOf<const T>::write(value, kept);
  return CodecOf<const T>::points ? btl_keep(call, written) : written;
}

// ---- Leaves

/// The number that a `T` is made of, if that is all there is to it.
template <class T, class = void>
struct MadeOf {};
template <class T>
struct MadeOf<T, std::enable_if_t<std::is_arithmetic_v<T>>> {
  using type = T;
};
template <class T>
struct MadeOf<T, std::enable_if_t<std::is_enum_v<T>>> : MadeOf<std::underlying_type_t<T>> {};
template <class T, std::size_t size>
struct MadeOf<std::array<T, size>> : MadeOf<T> {};
template <class Rep, class Period>
struct MadeOf<std::chrono::duration<Rep, Period>> : MadeOf<Rep> {};
template <class T>
using NumberIn = typename MadeOf<T>::type;

template <class T>
btl_type define_numbers() {
  btl_struct_type type{};
  type.name = "state";
  type.size = sizeof(T);
  type.number = number_type<NumberIn<T>>();
  return or_throw(btl_define_struct(&type));
}

/// An action's state. Only what is known to hold no pointer lies in the agent, where a save takes its bytes.
template <class T>
struct State {
  static constexpr bool is_flat = has<NumberIn, T> || is_struct<T>;

  static btl_type type() {
    if constexpr (has<NumberIn, T>) {
      return once<define_numbers<T>>();
    } else if constexpr (is_struct<T>) {
      return once<define_struct<T>>();
    } else {
      return once<define_object<T, true>>();
    }
  }

  static T* of(btl_call* call) {
    if constexpr (is_flat) {
      static_assert(alignof(T) <= 8,
                    "an action's state is aligned to at most 8 bytes, unless it is an object");
      return call->is_starting ? new (call->state) T() : static_cast<T*>(call->state);
    } else {
      if (call->state != nullptr) return &object_at<T>(call->state);
      Kept made = std::make_shared<T>();
      or_throw(btl_set(call, BTL_STATE, btl_object(type(), &made)));
      return static_cast<T*>(made.get());
    }
  }
};

template <>
struct State<void> {
  static btl_type type() { return BTL_NO_TYPE; }
  static void* of(btl_call*) { return nullptr; }
};

}  // namespace detail

/// An action's view of its own run, with a `T` that is made at its start and lasts until its ending.
template <class T = void>
class Run {
 public:
  explicit Run(btl_call* call) : state_(detail::State<T>::of(call)), is_starting_(call->is_starting) {}

  /// Whether this call starts the action, rather than resumes or halts it.
  bool is_starting() const { return is_starting_; }
  std::add_lvalue_reference_t<T> operator*() const { return *state_; }
  T* operator->() const { return state_; }

 private:
  T* state_;
  bool is_starting_;
};

/// The contexts of the agents that a batch leaf answers for. It is never empty.
template <class Context>
class Batch {
 public:
  Batch(const btl_call* calls, std::size_t size) : calls_(calls), size_(size) {}

  std::size_t size() const { return size_; }
  Context& operator[](std::size_t index) const { return *Iterator{calls_ + index}; }

  /// For a range-based `for`.
  struct Iterator {
    Context& operator*() const { return *static_cast<Context*>(call->context); }
    void operator++() { ++call; }
    bool operator!=(Iterator other) const { return call != other.call; }

    const btl_call* call;
  };
  Iterator begin() const { return {calls_}; }
  Iterator end() const { return {calls_ + size_}; }

 private:
  const btl_call* calls_;
  std::size_t size_;
};

/// For `Host::list`: a list whose element at an index is worked out when a tree reads it.
template <class Function>
class Computed {
 public:
  Computed(std::size_t size, Function element) : size_(size), element_(std::move(element)) {}

  std::size_t size() const { return size_; }
  decltype(auto) operator[](std::size_t index) const { return element_(index); }

 private:
  std::size_t size_;
  Function element_;
};

/// The world of a host that has none.
struct NoWorld {};

namespace detail {

template <class... T>
struct List {};

template <class Function, class = void>
struct Signature {
  static_assert(never<Function>, "write out the type of each of a leaf's parameters, with no `auto`");
};
template <class R, class... P, bool is_safe>
struct Signature<R (*)(P...) noexcept(is_safe)> {
  using Result = R;
  using Parameters = List<P...>;
};
template <class R, class Owner, class... P, bool is_safe>
struct Signature<R (Owner::*)(P...) noexcept(is_safe)> : Signature<R (*)(Owner&, P...)> {
  using OfLambda = Signature<R (*)(P...)>;
};
template <class R, class Owner, class... P, bool is_safe>
struct Signature<R (Owner::*)(P...) const noexcept(is_safe)> : Signature<R (*)(const Owner&, P...)> {
  using OfLambda = Signature<R (*)(P...)>;
};
template <class R, class Owner>
struct Signature<R Owner::*, std::enable_if_t<!std::is_function_v<R>>>
    : Signature<const R& (*)(const Owner&)> {};
template <class Function>
struct Signature<Function, std::void_t<decltype(&Function::operator())>>
    : Signature<decltype(&Function::operator())>::OfLambda {};

template <class T>
inline constexpr bool is_run = false;
template <class T>
inline constexpr bool is_run<Run<T>> = true;

/// One of a leaf's C++ parameters: what it says of the leaf, and its value for one call.
template <class World, class P, class = void>
struct Argument {
  static constexpr bool is_declared = true, is_out = false;
  static void describe(btl_leaf& leaf, std::size_t index) {
    leaf.parameters[index] = {CodecOf<P>::type(), CodecOf<P>::passing};
  }
  Argument(btl_call* call, std::size_t index) : value(call->arguments[index]) {}
  decltype(auto) get() const { return CodecOf<P>::read(value); }
  void finish(btl_call*, std::size_t) const {}

  btl_value value;
};

template <class World, class T>
struct Argument<
    World, T&,
    std::enable_if_t<!std::is_const_v<T> && !is_object<T> && !is_run<T> && !std::is_same_v<T, World>>> {
  static constexpr bool is_declared = true, is_out = true;
  static void describe(btl_leaf& leaf, std::size_t index) { leaf.parameters[index] = out_parameter<T>(); }
  Argument(btl_call* call, std::size_t index) : value(Codec<T>::read(call->arguments[index])) {}
  T& get() { return value; }
  void finish(btl_call* call, std::size_t index) const { write_if_changed(call, index, value); }

  T value;
};

template <class World, class P>
struct Argument<World, P, std::enable_if_t<std::is_same_v<std::decay_t<P>, World>>> {
  static_assert(std::is_same_v<P, const World&>,
                "a leaf only reads the world, so take it as a const reference");
  static constexpr bool is_declared = false, is_out = false;
  static void describe(btl_leaf&, std::size_t) {}
  Argument(btl_call* call, std::size_t) : world(static_cast<const World*>(call->world)) {}
  const World& get() const { return *world; }
  void finish(btl_call*, std::size_t) const {}

  const World* world;
};

template <class World, class T>
struct Argument<World, Run<T>> {
  static constexpr bool is_declared = false, is_out = false;
  static void describe(btl_leaf& leaf, std::size_t) { leaf.state = State<T>::type(); }
  Argument(btl_call* call, std::size_t) : run(call) {}
  Run<T>& get() { return run; }
  void finish(btl_call*, std::size_t) const {}

  Run<T> run;
};

template <class World, class T>
struct Argument<World, const Run<T>&> : Argument<World, Run<T>> {
  using Argument<World, Run<T>>::Argument;
};

template <class World, class T>
struct Argument<World, Run<T>&> : Argument<World, Run<T>> {
  using Argument<World, Run<T>>::Argument;
};

/// One value for each call of a batch, in memory that the library reuses.
template <class T>
class Cells {
 public:
  template <class Make>
  Cells(Span<btl_call> calls, Make make)
      : Cells(or_throw(btl_allocate(calls.data(), calls.size() * sizeof(T)))) {
    static_assert(alignof(T) <= 16, "a batch's values are aligned to at most 16 bytes");
    for (; size_ < calls.size(); ++size_) new (data_ + size_) T(make(&calls[size_]));
  }
  Cells(Cells&& other) noexcept : data_(other.data_), size_(std::exchange(other.size_, 0)) {}
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  Cells& operator=(Cells&&) = delete;
  ~Cells() { std::destroy_n(data_, size_); }

  Span<T> span() const { return {data_, size_}; }

 private:
  explicit Cells(void* memory) : data_(static_cast<T*>(memory)) {}

  T* data_;
  std::size_t size_ = 0;
};

/// As `Argument`, for a batch leaf.
template <class World, class P>
struct Column {
  static_assert(never<P>, "after its Batch, a batch leaf takes the world and btlang::Spans, each by value");
};

template <class World>
struct Column<World, const World&> : Argument<World, const World&> {
  Column(Span<btl_call> calls, std::size_t index) : Argument<World, const World&>(calls.data(), index) {}
  void finish(Span<btl_call>, std::size_t) const {}
};

template <class World, class P>
struct Column<World, Span<P>> {
  using T = std::remove_const_t<P>;
  static_assert(!is_object<T>, "a batch takes objects as std::shared_ptr");
  using One = Argument<World, std::conditional_t<std::is_const_v<P>, T, T&>>;
  static constexpr bool is_declared = One::is_declared, is_out = One::is_out;
  static void describe(btl_leaf& leaf, std::size_t index) { One::describe(leaf, index); }
  Column(Span<btl_call> calls, std::size_t index)
      : cells(calls, [&](btl_call* call) -> T { return One(call, index).get(); }) {}
  Span<P> get() const { return cells.span(); }
  void finish(Span<btl_call> calls, std::size_t index) const {
    if constexpr (is_out) {
      for (std::size_t row = 0; row < calls.size(); ++row) write_if_changed(&calls[row], index, get()[row]);
    }
  }

  Cells<T> cells;
};

/// The `.bt` parameter of each C++ one.
template <std::size_t count>
using Places = std::array<std::size_t, count + 1>;

/// A function's parameters after the first. `Holders` are `Argument`s or `Column`s.
template <class... Holders>
struct Arguments {
  using Indices = std::index_sequence_for<Holders...>;
  static constexpr std::size_t declared = (0 + ... + Holders::is_declared),
                               outs = (0 + ... + Holders::is_out);
  static_assert(declared <= BTL_MOST_PARAMETERS, "a leaf has at most 32 parameters");

  static constexpr Places<sizeof...(Holders)> places() {
    Places<sizeof...(Holders)> all{};
    std::size_t index = 0;
    ((all[index + 1] = all[index] + Holders::is_declared, ++index), ...);
    return all;
  }

  /// For the halt hook of that action, which has only its `out` parameters.
  static Places<sizeof...(Holders)> places_among_outs(const btl_leaf& action) {
    static_assert(declared == outs,
                  "a halt hook takes only the context, the world, the Run and the `out` parameters");
    std::vector<std::size_t> written;
    for (std::size_t index = 0; index < BTL_MOST_PARAMETERS; ++index) {
      if (action.parameters[index].passing == BTL_OUT) written.push_back(index);
    }
    btl_leaf hook{};
    describe(hook);
    bool agrees =
        (hook.state == BTL_NO_TYPE || hook.state == action.state) && (outs == 0 || outs == written.size());
    for (std::size_t index = 0; agrees && index != outs; ++index) {
      agrees = hook.parameters[index].type == action.parameters[written[index]].type;
    }
    if (!agrees) {
      throw Error(BTL_MISUSE, "`" + std::string(action.heading) +
                                  "`: a halt hook can take only the same Run as " +
                                  "its action, and all of its `out` parameters in their order");
    }
    auto all = places();
    for (auto& place : all) place = place < written.size() ? written[place] : 0;
    return all;
  }

  static void describe([[maybe_unused]] btl_leaf& leaf) {
    [[maybe_unused]] std::size_t index = 0;
    (Holders::describe(leaf, places()[index++]), ...);
  }

  /// Gives the arguments to `use`, and then writes back those that are `out`.
  template <class Call, class Use, std::size_t... index>
  static void with([[maybe_unused]] Call call, [[maybe_unused]] const Places<sizeof...(Holders)>& at, Use use,
                   std::index_sequence<index...>) {
    [[maybe_unused]] std::tuple<Holders...> held{Holders(call, at[index])...};
    use(std::get<index>(held).get()...);
    (std::get<index>(held).finish(call, at[index]), ...);
  }
};

/// For a `catch`.
inline void break_leaf(btl_call* call) noexcept {
  auto* thrown = new (std::nothrow) std::exception_ptr(std::current_exception());
  btl_break(call, "it has thrown an exception", thrown, destroy<std::exception_ptr>);
}

template <class Context, class World, class Function,
          class Parameters = typename Signature<Function>::Parameters>
struct Single {
  static_assert(never<Function>, "a leaf's first parameter is a reference to the host's context");
};

template <class Context, class World, class Function, class First, class... Rest>
struct Single<Context, World, Function, List<First, Rest...>> : Arguments<Argument<World, Rest>...> {
  static_assert(std::is_lvalue_reference_v<First> && std::is_convertible_v<Context&, First>,
                "a leaf's first parameter is a reference to the host's context, which is const for an input");
  using Result = typename Signature<Function>::Result;

  /// `use` is given a function that calls the leaf.
  template <class Use>
  static void call(Function& function, btl_call* call, const Places<sizeof...(Rest)>& at, Use use) noexcept
      try {
    auto& context = *static_cast<Context*>(call->context);
    const auto invoke = [&](auto&&... arguments) {
      use([&]() -> Result {
        return std::invoke(function, context, std::forward<decltype(arguments)>(arguments)...);
      });
    };
    Single::with(call, at, invoke, typename Single::Indices());
  } catch (...) {
    break_leaf(call);
  }
};

template <class Context, class World, class Function,
          class Parameters = typename Signature<Function>::Parameters, class Columns = List<>>
struct Batched {
  static_assert(never<Function>,
                "a batch leaf takes a btlang::Batch first, and last a btlang::Span for its answers");
};

template <class Context, class World, class Function, class First, class Next, class After, class... Rest,
          class... Columns>
struct Batched<Context, World, Function, List<First, Next, After, Rest...>, List<Columns...>>
    : Batched<Context, World, Function, List<First, After, Rest...>, List<Columns..., Column<World, Next>>> {
};

template <class Context, class World, class Function, class Lent, class R, class... Columns>
struct Batched<Context, World, Function, List<Batch<Lent>, Span<R>>, List<Columns...>>
    : Arguments<Columns...> {
  static_assert(std::is_same_v<Lent, Context> || std::is_same_v<Lent, const Context>,
                "a batch leaf takes a btlang::Batch of the host's context, which is const for an input");
  using Result = R;

  /// `use` is given each call with its answer.
  template <class Use>
  static void call(Function& function, Span<btl_call> calls, Use use) noexcept try {
    const Cells<R> answers(calls, [](btl_call*) { return R(); });
    const auto invoke = [&](auto&&... columns) {
      function(Batch<Lent>(calls.data(), calls.size()), columns..., answers.span());
      for (std::size_t row = 0; row < calls.size(); ++row) use(row, answers.span()[row]);
    };
    Batched::with(calls, Batched::places(), invoke, typename Batched::Indices());
  } catch (...) {
    for (auto& call : calls) break_leaf(&call);
  }
};

inline btl_status answer(Status status) { return static_cast<btl_status>(status); }

template <class T>
btl_status answer(T has_succeeded) {
  static_assert(std::is_same_v<T, bool>,
                "an action returns a btlang::Status, a bool, or nothing for success");
  return has_succeeded ? BTL_SUCCESS : BTL_FAILURE;
}

template <class World>
const World& no_world() {
  static_assert(std::is_same_v<World, NoWorld>, "this host has a world: give that as the last argument");
  static const World world{};
  return world;
}

}  // namespace detail

// ---- Programs and tables

template <class Signature>
class Table;

/// One of a program's rule tables, as a function. It serves any threads.
///
/// With no value, a `std::optional` is empty, a float is NaN, and a `bool` is false.
template <class R, class... P>
class Table<R(P...)> {
 public:
  R operator()(P... arguments) const {
    detail::Kept kept;
    const std::array<btl_value, sizeof...(P)> row{detail::Codec<P>::write(arguments, kept)...};
    btl_value result = btl_no_value();
    detail::or_throw(btl_table_evaluate(handle_.get(), row.data(), 1, &result));
    return read(result);
  }

  /// For many rows, given a column for each parameter. It takes them on vector lanes where it can.
  void evaluate(Span<const P>... columns, Span<R> results) const {
    if (((columns.size() != results.size()) || ...)) {
      throw Error(BTL_MISUSE, "a table's columns and its results differ in length");
    }
    constexpr std::size_t at_once = 1024 / sizeof...(P);
    std::array<btl_value, at_once * sizeof...(P)> rows{};
    std::array<btl_value, at_once> values{};
    detail::Kept kept;
    for (std::size_t first = 0; first < results.size(); first += at_once) {
      const std::size_t count = (std::min)(at_once, results.size() - first);
      btl_value* next = rows.data();
      for (std::size_t row = first; row < first + count; ++row) {
        ((*next++ = detail::Codec<P>::write(columns[row], kept)), ...);
      }
      detail::or_throw(btl_table_evaluate(handle_.get(), rows.data(), count, values.data()));
      std::transform(values.data(), values.data() + count, results.data() + first, read);
    }
  }

 private:
  friend class Program;

  Table(const btl_program* program, const char* name) {
    const std::array<btl_type, sizeof...(P)> types{detail::Codec<P>::type()...};
    handle_ = detail::own(btl_table_new(program, name, types.data(), types.size(), detail::Codec<R>::type()));
    const bool can_say_so = std::is_arithmetic_v<R> || detail::Codec<R>::passing == BTL_OPTIONAL;
    if (!can_say_so && btl_table_may_lack_value(handle_.get()) == BTL_SUCCESS) {
      throw Error(BTL_MISUSE, "`" + std::string(name) + "` has no value when it is given NaN: " +
                                  "ask for a std::optional, or end the table with `else`");
    }
  }

  static R read(btl_value value) {
    if constexpr (std::is_floating_point_v<R>) {
      if (value.type == BTL_NO_TYPE) return std::numeric_limits<R>::quiet_NaN();
    }
    return detail::Codec<R>::read(value);
  }

  std::shared_ptr<const btl_table> handle_;
};

/// A checked `.bt` file with its imports. It never changes, and copies share it.
class Program {
 public:
  /// Reads and checks a file. The `Error` has every mistake in it and its imports.
  static Program load(const Text& path) { return Program(btl_load(nullptr, path.c_str())); }
  /// Checks a text that imports no file.
  static Program parse(const Text& source) { return Program(btl_parse(nullptr, source.c_str())); }

  std::vector<Diagnostic> warnings() const { return detail::copy(diagnostics()); }
  /// What was read, which is what to watch.
  std::vector<std::string> files() const { return detail::copy(diagnostics().files); }
  /// Runs its `test` blocks, and says how many there were. It throws if any fails.
  std::int64_t run_tests() const { return detail::or_throw(btl_program_run_tests(get())); }

  /// As in `table<double(float, bool)>("fan")`. Of several results, pick one as in `drive.brake`.
  template <class Signature>
  Table<Signature> table(const Text& name) const {
    return Table<Signature>(get(), name.c_str());
  }

  /// For the C functions.
  const btl_program* get() const { return handle_.get(); }

 private:
  friend class Loader;

  explicit Program(btl_program* program) : handle_(detail::own(program)) {}
  const btl_diagnostics& diagnostics() const { return *detail::or_throw(btl_program_warnings(get())); }

  std::shared_ptr<const btl_program> handle_;
};

/// Loads programs with your own modules and settings, or from your own files.
class Loader {
 public:
  /// Serves `source` to any file that says `import name`. It usually comes from `Host::declarations`.
  Loader& module(const Text& name, const Text& source) {
    return after(btl_loader_module(handle_.get(), name.c_str(), source.c_str()));
  }

  /// Gives a `setting` a value that is written as in a `.bt` file: a member's name, or a string with its quotes.
  Loader& set(const Text& name, const Text& value) {
    return after(btl_loader_set(handle_.get(), name.c_str(), value.c_str()));
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Loader& set(const Text& name, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return set(name, value ? "true" : "false");
    } else {
      std::array<char, 64> text{};
      std::to_chars(text.data(), text.data() + text.size() - 1, value);
      return set(name, text.data());
    }
  }

  template <class Rep, class Period>
  Loader& set(const Text& name, std::chrono::duration<Rep, Period> value) {
    const auto [seconds, rest] = std::lldiv(detail::nanoseconds(value), 1'000'000'000);
    const std::string fraction = std::to_string(1'000'000'000 + std::abs(rest)).substr(1);
    return set(name,
               (value < value.zero() ? "-" : "") + std::to_string(std::abs(seconds)) + "." + fraction + "s");
  }

  /// Says that a file was renamed, so that saves and reloads take the one for the other.
  Loader& renamed(const Text& from, const Text& to) {
    return after(btl_loader_renamed(handle_.get(), from.c_str(), to.c_str()));
  }

  /// Takes files from one folder alone, which `..`, absolute paths and symbolic links cannot leave.
  Loader& folder(const Text& path) { return after(btl_loader_folder(handle_.get(), path.c_str())); }

  /// Takes files from `read` alone, which gives nothing if there is no such file. What it throws becomes a diagnostic.
  Loader& reader(std::function<std::optional<std::string>(const std::string& path)> read) {
    using Read = decltype(read);
    const auto call = [](void* data, const char* path, btl_sink* sink) noexcept -> btl_status {
      try {
        const auto bytes = (*static_cast<Read*>(data))(path);
        return bytes && btl_write(sink, bytes->data(), bytes->size()) ? BTL_SUCCESS : BTL_FAILURE;
      } catch (const std::exception& error) {
        btl_write(sink, error.what(), std::strlen(error.what()));
      } catch (...) {
        const std::string_view reason = "the reader has thrown an exception";
        btl_write(sink, reason.data(), reason.size());
      }
      return BTL_ERROR;
    };
    return after(btl_loader_reader(handle_.get(), call, new Read(std::move(read)), detail::destroy<Read>));
  }

  Program load(const Text& path) const { return Program(btl_load(get(), path.c_str())); }
  Program parse(const Text& source) const { return Program(btl_parse(get(), source.c_str())); }

 private:
  Loader& after(bool has_worked) {
    detail::or_throw(has_worked);
    return *this;
  }

  // Null would stand for the default loader.
  const btl_loader* get() const {
    if (!handle_) throw Error(BTL_MISUSE, "the loader has been moved from");
    return handle_.get();
  }

  detail::Handle<btl_loader> handle_ = detail::own(btl_loader_new());
};

/// Watches files for changes, for hot reload.
class Watcher {
 public:
  /// A file need not exist yet. A folder stands for every `.bt` file in and below it.
  void watch(const Text& path) { detail::or_throw(btl_watcher_watch(handle_.get(), path.c_str())); }
  /// Whether one has been saved, made or removed since this last said so. It never waits.
  bool take_change() { return detail::or_throw(btl_watcher_take_change(handle_.get())) == BTL_SUCCESS; }

 private:
  detail::Handle<btl_watcher> handle_ = detail::own(btl_watcher_new());
};

// ---- Agents

/// One that was running when its agent was saved, and is not resumed. Do what its halt hook would.
struct DroppedAction {
  std::string name;
  /// The bytes of its state, and then zeros. An object has none.
  std::string state;
};

/// A call that a cleanup would have made. Make it after seeing to the dropped actions.
class CleanupAction {
 public:
  CleanupAction(std::shared_ptr<const btl_report> report, std::size_t place)
      : name(report->cleanup_actions[place].name),
        text(report->cleanup_actions[place].text),
        report_(std::move(report)),
        place_(place) {}

  /// Counted from 0. It is empty if the argument is not known, or is no `T`.
  template <class T>
  std::optional<T> argument(std::size_t index) const {
    btl_value value = btl_no_value();
    const btl_status found = detail::or_throw(
        btl_cleanup_argument(report_.get(), place_, index, detail::Codec<T>::type(), &value));
    detail::throw_pending();
    const bool is_none = value.type == BTL_NO_TYPE || (detail::is_struct<T> && value.as.bytes == nullptr);
    if (found != BTL_SUCCESS || (is_none && detail::Codec<T>::passing == BTL_REQUIRED)) return std::nullopt;
    return std::optional<T>(std::in_place, detail::read_owned<T>(value));
  }

  std::string name;
  /// As `.bt` writes it, with `?` for an argument that is not known.
  std::string text;

 private:
  std::shared_ptr<const btl_report> report_;
  std::size_t place_;
};

/// What a reload or a restore could not carry over. `btl_report` says what each part means.
struct Report {
  std::size_t restarted, hurried_cleanups, lost_cleanups;
  std::vector<std::string> dropped_variables, dropped_locals, dropped_cooldowns, dropped_memories,
      dropped_events, skipped_assignments;
  std::vector<DroppedAction> dropped_actions;
  std::vector<CleanupAction> cleanup_actions;
};

struct Node {
  /// The name is an action's or a tree's, and the text is the node's first line.
  std::string kind, name, label, text;
  Location location;
  bool is_stopping, is_held_back;
};

namespace detail {

inline Report take(const btl_report* handle) {
  const std::shared_ptr<const btl_report> it = own(handle);
  Report report{it->restarted,
                it->hurried_cleanups,
                it->lost_cleanups,
                copy(it->dropped_variables),
                copy(it->dropped_locals),
                copy(it->dropped_cooldowns),
                copy(it->dropped_memories),
                copy(it->dropped_events),
                copy(it->skipped_assignments),
                {},
                {}};
  for (const auto& action : Span<const btl_dropped_action>(it->dropped_actions, it->dropped_action_count)) {
    report.dropped_actions.push_back({action.name, {action.state.data, action.state.size}});
  }
  for (std::size_t place = 0; place < it->cleanup_action_count; ++place)
    report.cleanup_actions.emplace_back(it, place);
  return report;
}

}  // namespace detail

template <class Context, class World = NoWorld>
class Behavior;

/// One character's or robot's state. Destroying it halts nothing, so `halt` it first if its actions need their endings.
template <class Context, class World = NoWorld>
class Agent {
 public:
  /// Adds `step` to its clock, and ticks its tree once. If a leaf throws, so does this, when the tick has ended.
  template <class Rep, class Period>
  Status tick(Context& context, std::chrono::duration<Rep, Period> step,
              const World& world = detail::no_world<World>()) {
    return Status(
        detail::or_throw(btl_tick(get(), std::addressof(context), &world, detail::nanoseconds(step))));
  }

  /// Halts what it runs, and gives its slow cleanups their time. Call it in place of `tick` until it answers success.
  template <class Rep, class Period>
  Status stop(Context& context, std::chrono::duration<Rep, Period> step,
              const World& world = detail::no_world<World>()) {
    return Status(
        detail::or_throw(btl_stop(get(), std::addressof(context), &world, detail::nanoseconds(step))));
  }

  /// Halts what it runs, at once. Its variables, cooldowns and clock stay.
  void halt(Context& context, const World& world = detail::no_world<World>()) {
    detail::or_throw(btl_halt(get(), std::addressof(context), &world));
  }

  /// Halts it, and makes it as it was when spawned.
  void reset(Context& context, const World& world = detail::no_world<World>()) {
    detail::or_throw(btl_reset(get(), std::addressof(context), &world));
  }

  /// A top-level `var`. A struct may be `none`, so ask for a `std::optional` of one.
  template <class T>
  T variable(const Text& name) const {
    static_assert(!detail::is_struct<T>,
                  "a variable may hold `none`, so ask for a std::optional of this struct");
    if constexpr (detail::Codec<T>::points) {
      return detail::read_owned<T>(
          *detail::own(btl_copy_variable(get(), name.c_str(), detail::Codec<T>::type())));
    } else {
      btl_value value = btl_no_value();
      detail::or_throw(btl_get_variable(get(), name.c_str(), detail::Codec<T>::type(), &value));
      return detail::Codec<T>::read(value);
    }
  }

  template <class T>
  void set(const Text& variable, const T& value) {
    detail::Kept kept;
    detail::or_throw(btl_set_variable(get(), variable.c_str(), detail::with_type(value, kept)));
  }

  /// Puts an event into its queue, with every one of its values.
  template <class... T>
  Sent send(const Text& event, const T&... values) {
    std::array<detail::Kept, sizeof...(T)> kept;
    [[maybe_unused]] auto* next = kept.data();
    const std::array<btl_value, sizeof...(T)> written{detail::with_type(values, *next++)...};
    return Sent(detail::or_throw(btl_send(get(), event.c_str(), written.data(), written.size())));
  }

  /// The sum of its time steps.
  std::chrono::nanoseconds now() const { return std::chrono::nanoseconds(detail::or_throw(btl_now(get()))); }
  bool is_running() const { return detail::or_throw(btl_is_running(get())) == BTL_SUCCESS; }

  /// If its ticks can only wait, the time on its clock at which that ends: the greatest if only an event can end it.
  std::optional<std::chrono::nanoseconds> asleep_until() const {
    const std::chrono::nanoseconds time(detail::or_throw(btl_asleep_until(get())));
    return time.count() > 0 ? std::optional(time) : std::nullopt;
  }

  /// A snapshot, which shares its objects. It is in no crowd, and records no trace.
  [[nodiscard]] Agent clone() const {
    Agent snapshot(btl_clone(get()));
    detail::throw_pending();
    return snapshot;
  }
  /// Becomes what a snapshot of the same behavior is. It halts nothing.
  void roll_back(const Agent& snapshot) {
    detail::or_throw(btl_roll_back(get(), snapshot.get()));
    detail::throw_pending();
  }

  /// Bytes for `Behavior::restore`, in this or any other language.
  [[nodiscard]] std::string save() const {
    std::string bytes = detail::take(btl_save(get()));
    detail::throw_pending();
    return bytes;
  }

  /// Moves to an edited behavior. What cannot go on is halted under the old one.
  Report reload(const Behavior<Context, World>& edited, Context& context,
                const World& world = detail::no_world<World>()) {
    return detail::take(btl_reload(get(), edited.get(), std::addressof(context), &world));
  }

  /// From now on, writes a trace for `btc view`: of the last so many ticks, or of all if that is 0.
  void start_trace(const Text& path, std::size_t ticks = 0) {
    detail::or_throw(btl_start_trace(get(), path.c_str(), ticks));
  }
  /// Throws any error in writing it. Destroying the agent ends it too.
  void finish_trace() { detail::or_throw(btl_finish_trace(get())); }

  /// The path through the source to each thing that it runs now.
  std::vector<std::vector<Node>> running_paths() const {
    const auto found = detail::own(btl_running_paths(get()));
    std::vector<std::vector<Node>> paths;
    for (const auto& path : Span<const btl_path>(found->items, found->count)) {
      auto& nodes = paths.emplace_back();
      for (const auto& it : Span<const btl_node>(path.nodes, path.count)) {
        nodes.push_back({it.kind, it.name, it.label, it.text, detail::copy(it.location), it.is_stopping,
                         it.is_held_back});
      }
    }
    return paths;
  }

  /// For a member of a crowd: running if it is, and otherwise how its last tick ended, if it has had one.
  std::optional<Status> answer() const {
    const btl_status status = detail::or_throw(btl_member_answer(get()));
    return status == BTL_NO_ANSWER ? std::nullopt : std::optional(Status(status));
  }
  /// From now on, its crowd's ticks `stop` it.
  void stop_in_crowd() { detail::or_throw(btl_member_stop(get())); }
  void start_in_crowd() { detail::or_throw(btl_member_start(get())); }
  /// With whatever it is running.
  void leave_crowd() { detail::or_throw(btl_member_leave(get())); }

  /// For the C functions.
  btl_agent* get() const { return handle_.get(); }

 private:
  friend class Behavior<Context, World>;

  explicit Agent(btl_agent* agent) : handle_(detail::own(agent)) {}

  detail::Handle<btl_agent> handle_;
};

template <class Context, class World = NoWorld>
struct Restored {
  Agent<Context, World> agent;
  Report report;
};

template <class Context, class World = NoWorld>
class Host;

/// One entry tree, linked to a host. It never changes, serves any threads, and copies share it.
template <class Context, class World>
class Behavior {
 public:
  /// Its random choices depend on `seed` alone, so give each agent its own.
  [[nodiscard]] Agent<Context, World> spawn(std::uint64_t seed) const {
    return Agent<Context, World>(btl_spawn(get(), seed));
  }

  /// A new agent from a save. The program may have been edited since.
  [[nodiscard]] Restored<Context, World> restore(std::string_view save) const {
    const btl_report* report = nullptr;
    Agent<Context, World> agent(btl_restore(get(), save.data(), save.size(), &report));
    Restored<Context, World> restored{std::move(agent), detail::take(report)};
    detail::throw_pending();
    return restored;
  }

  /// For the C functions.
  const btl_behavior* get() const { return handle_.get(); }

 private:
  friend class Host<Context, World>;

  explicit Behavior(btl_behavior* behavior) : handle_(detail::own(behavior)) {}

  std::shared_ptr<const btl_behavior> handle_;
};

// ---- Crowds

/// Ticks agents of one behavior together, and passes over those that sleep. You keep the agents and their contexts.
template <class Context, class World = NoWorld>
class Crowd {
 public:
  explicit Crowd(const Behavior<Context, World>& behavior)
      : handle_(detail::own(btl_crowd_new(behavior.get()))) {}

  /// The agent is a member until it leaves or is destroyed. If its context moves meanwhile, add it again.
  void add(Agent<Context, World>& agent, Context& context) {
    detail::or_throw(btl_crowd_add(get(), agent.get(), std::addressof(context)));
  }

  template <class Rep, class Period>
  void tick(std::chrono::duration<Rep, Period> step, const World& world = detail::no_world<World>()) {
    detail::or_throw(btl_crowd_tick(get(), &world, detail::nanoseconds(step)));
  }

  /// On a pool with a thread for each core, unless a member records a trace.
  template <class Rep, class Period>
  void tick_parallel(std::chrono::duration<Rep, Period> step,
                     const World& world = detail::no_world<World>()) {
    detail::or_throw(btl_crowd_tick_parallel(get(), &world, detail::nanoseconds(step)));
  }

  /// Moves with all its members to an edited behavior. The report adds up their counts, and has each name once.
  Report reload(const Behavior<Context, World>& edited, const World& world = detail::no_world<World>()) {
    return detail::take(btl_crowd_reload(get(), edited.get(), &world));
  }

  std::size_t size() const { return static_cast<std::size_t>(detail::or_throw(btl_crowd_size(get()))); }
  /// How many the next tick passes over, unless their time comes with it.
  std::size_t sleepers() const {
    return static_cast<std::size_t>(detail::or_throw(btl_crowd_sleepers(get())));
  }

  /// For the C functions.
  btl_crowd* get() const { return handle_.get(); }

 private:
  detail::Handle<btl_crowd> handle_;
};

// ---- Hosts

/// A leaf's name, perhaps with its parameters' names and defaults, and its comment: `{"honk(times = 1)", "Honks."}`.
struct Heading {
  template <class T, class = std::enable_if_t<std::is_convertible_v<const T&, Text>>>
  Heading(const T& heading) : text(Text(heading).c_str()) {}
  Heading(const Text& heading, const Text& comment) : text(heading.c_str()), doc(comment.c_str()) {}

  std::string text, doc;
};

/// The leaves and events that your program offers to trees.
///
/// A leaf is a lambda, a function or a member of the context. It takes a reference to the context, then its `.bt`
/// parameters in their order, and anywhere among those a `const World&` or an action's `Run`.
template <class Context, class World>
class Host {
 public:
  /// It returns a `Status`, a `bool`, or nothing for success. A parameter that is a plain reference is `out`.
  ///
  /// `on_halt` is called when it has answered running, and will not be resumed. That can take the same `Run`,
  /// and all the `out` parameters.
  template <class Function, class Hook = std::nullptr_t>
  Host& action(const Heading& heading, Function function, Hook on_halt = nullptr) {
    using Leaf = detail::Single<Context, World, Function>;
    btl_leaf leaf = described<Leaf>(heading);
    leaf.action = [](btl_call* call) noexcept { return act<Function, Hook>(call); };
    leaf.action_loop = [](btl_call* call, btl_action_row* rows, std::size_t count) noexcept {
      for (auto& row : Span(rows, count)) {
        call->context = row.context;
        call->state = row.state;
        call->is_starting = row.is_starting;
        row.answer = act<Function, Hook>(call);
      }
    };
    return add(leaf, std::move(function), std::move(on_halt));
  }

  /// It returns a value, or a `std::optional` if it may have none. It may be called any number of times in a tick.
  template <class Function>
  Host& input(const Heading& heading, Function function) {
    using Leaf = detail::Single<const Context, World, Function>;
    btl_leaf leaf = described<Leaf>(heading);
    leaf.result = detail::CodecOf<typename Leaf::Result>::type();
    leaf.input = [](btl_call* call) noexcept { return read<Function>(call); };
    leaf.input_loop = [](btl_call* call, void* const* contexts, std::size_t count, btl_content* results,
                         bool* have_values) noexcept {
      for (std::size_t row = 0; row < count; ++row) {
        call->context = contexts[row];
        const btl_value value = read<Function>(call);
        results[row] = value.as;
        if (value.type == BTL_NO_TYPE) have_values[row] = false;
      }
    };
    return add(leaf, std::move(function));
  }

  /// An input that returns a `bool`.
  template <class Function>
  Host& condition(const Heading& heading, Function function) {
    using Result = std::decay_t<typename detail::Signature<Function>::Result>;
    static_assert(std::is_same_v<Result, bool>, "a condition returns a bool");
    return input(heading, std::move(function));
  }

  /// It returns a reference to something with `size()` and `[]`, or a `Span`, or a `Computed`. It is called for
  /// each element that a tree reads, so it should find the list, not build it.
  template <class Function>
  Host& list(const Heading& heading, Function function) {
    using Leaf = detail::Single<const Context, World, Function>;
    using Element =
        std::decay_t<decltype(std::declval<const std::remove_reference_t<typename Leaf::Result>&>()[0])>;
    btl_leaf leaf = described<Leaf>(heading);
    leaf.result = detail::CodecOf<Element>::type();
    leaf.list = [](btl_call* call, std::size_t index, btl_value* element) noexcept {
      std::size_t size = 0;
      Leaf::call(data<Function>(call).function, call, Leaf::places(), [&](auto invoke) {
        const auto& elements = invoke();
        size = std::size(elements);
        if (index < size) *element = detail::result(call, elements[index]);
      });
      return size;
    };
    return add(leaf, std::move(function));
  }

  /// Answers for many agents at once. It takes a `Batch`, then a `Span<const T>` for each parameter, a `Span<T>` for
  /// each that is `out` and a `Span<const Run<T>>` if it likes, and last a `Span<Status>` to fill.
  template <class Function, class Hook = std::nullptr_t>
  Host& batch_action(const Heading& heading, Function function, Hook on_halt = nullptr) {
    using Leaf = detail::Batched<Context, World, Function>;
    btl_leaf leaf = described<Leaf>(heading);
    leaf.batch_action = [](btl_call* calls, std::size_t count, btl_status* answers) noexcept {
      Leaf::call(data<Function, Hook>(calls).function, {calls, count},
                 [&](std::size_t row, const auto& answer) { answers[row] = detail::answer(answer); });
    };
    return add(leaf, std::move(function), std::move(on_halt));
  }

  /// The same for an input, whose last `Span` is of its results.
  template <class Function>
  Host& batch_input(const Heading& heading, Function function) {
    using Leaf = detail::Batched<const Context, World, Function>;
    btl_leaf leaf = described<Leaf>(heading);
    leaf.result = detail::CodecOf<typename Leaf::Result>::type();
    leaf.batch_input = [](btl_call* calls, std::size_t count, btl_value* results) noexcept {
      Leaf::call(data<Function>(calls).function, {calls, count}, [&](std::size_t row, const auto& value) {
        results[row] = detail::result(calls + row, value);
      });
    };
    return add(leaf, std::move(function));
  }

  /// As in `event<Room, float>("heard(room, loudness) keep 4 for 3s")`.
  template <class... T>
  Host& event(const Heading& heading) {
    btl_leaf leaf = described<detail::Arguments<detail::Argument<World, T>...>>(heading);
    leaf.is_event = true;
    detail::or_throw(btl_host_add(get(), &leaf));
    return *this;
  }

  /// Its leaves, events and types, as `.bt`. Serve that with `Loader::module`, and write it to a file for `btc check`.
  std::string declarations() const { return detail::take(btl_host_declarations(get())); }

  /// The `Error` has a diagnostic for each leaf that the entry can reach, and that this lacks or types differently.
  Behavior<Context, World> link(const Program& program, const Text& entry = "main") const {
    return Behavior<Context, World>(btl_link(get(), program.get(), entry.c_str()));
  }

  /// For the C functions.
  btl_host* get() const { return handle_.get(); }

 private:
  template <class Function, class Hook>
  struct Data {
    Function function;
    Hook hook;
    std::vector<std::size_t> hooks_places;
  };

  template <class Function, class Hook = std::nullptr_t>
  static Data<Function, Hook>& data(const btl_call* call) {
    return *static_cast<Data<Function, Hook>*>(call->data);
  }

  template <class Function, class Hook>
  static btl_status act(btl_call* call) noexcept {
    using Leaf = detail::Single<Context, World, Function>;
    btl_status status = BTL_FAILURE;
    Leaf::call(data<Function, Hook>(call).function, call, Leaf::places(), [&](auto invoke) {
      if constexpr (std::is_void_v<typename Leaf::Result>) {
        invoke();
        status = BTL_SUCCESS;
      } else {
        status = detail::answer(invoke());
      }
    });
    return status;
  }

  template <class Function>
  static btl_value read(btl_call* call) noexcept {
    using Leaf = detail::Single<const Context, World, Function>;
    btl_value value = btl_no_value();
    Leaf::call(data<Function>(call).function, call, Leaf::places(),
               [&](auto invoke) { value = detail::result(call, invoke()); });
    return value;
  }

  template <class Leaf>
  static btl_leaf described(const Heading& heading) {
    btl_leaf leaf{};
    leaf.heading = heading.text.c_str();
    leaf.doc = heading.doc.c_str();
    Leaf::describe(leaf);
    return leaf;
  }

  template <class Function, class Hook = std::nullptr_t>
  Host& add(btl_leaf leaf, Function function, Hook hook = nullptr) {
    std::vector<std::size_t> places;
    if constexpr (!std::is_null_pointer_v<Hook>) {
      using Halt = detail::Single<Context, World, Hook>;
      static_assert(std::is_void_v<typename Halt::Result>, "a halt hook returns nothing");
      const auto among_outs = Halt::places_among_outs(leaf);
      places.assign(among_outs.begin(), among_outs.end());
      leaf.halt = [](btl_call* call) noexcept {
        auto& own = data<Function, Hook>(call);
        auto at = Halt::places();
        std::copy_n(own.hooks_places.begin(), at.size(), at.begin());
        Halt::call(own.hook, call, at, [](auto invoke) { invoke(); });
      };
    }
    leaf.data = new Data<Function, Hook>{std::move(function), std::move(hook), std::move(places)};
    leaf.free_data = detail::destroy<Data<Function, Hook>>;
    detail::or_throw(btl_host_add(get(), &leaf));
    return *this;
  }

  detail::Handle<btl_host> handle_ = detail::own(btl_host_new());
};

}  // namespace btlang
