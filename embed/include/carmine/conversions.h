#pragma once

#include <carmine/engine.h>

#include <array>
#include <concepts>
#include <limits>
#include <span>
#include <tuple>

namespace carmine {

// Specialise it to convert a type of your own. Either function may be left out, and may throw an Error:
//
//   static Handle to_ruby(Engine& ruby, const T& value);
//   static T from_ruby(const Handle& value);
//
// A class without one is taken to be bound by `Engine::define_class`.
template <typename T>
struct Converter;

namespace detail {

Handle make_signed(Engine& engine, int64_t number);
Handle make_unsigned(Engine& engine, uint64_t number);
Handle make_double(Engine& engine, double number);
Handle make_text(Engine& engine, std::string_view text);
Handle make_list(Engine& engine, std::span<const Handle> elements);
Handle make_table(Engine& engine, std::span<const Handle> keys_and_values);

int64_t signed_of(const Handle& value, int64_t least, int64_t most);
uint64_t unsigned_of(const Handle& value, uint64_t most);
double double_of(const Handle& value);
std::string text_of(const Handle& value);
std::vector<Handle> elements_of(const Handle& value, std::optional<size_t> size = std::nullopt);
std::vector<Handle> keys_and_values_of(const Handle& value);

template <typename T>
Handle to_ruby(Engine& engine, T&& value) {
  return Converter<std::decay_t<T>>::to_ruby(engine, std::forward<T>(value));
}

// For a handle that goes straight to Ruby, and so need not know its engine.
template <typename T>
inline Handle pass_to_ruby(Engine& engine, T&& value) {
  using Plain = std::decay_t<T>;
  if constexpr (std::is_integral_v<Plain> && !std::is_same_v<Plain, bool>) {
    if (std::in_range<int32_t>(+value)) return Handle(SmallInteger{static_cast<int64_t>(value)});
  }
  return detail::to_ruby(engine, std::forward<T>(value));
}

template <typename T>
T from_ruby(const Handle& value) {
  if constexpr (!std::is_void_v<T>) return Converter<std::remove_cvref_t<T>>::from_ruby(value);
}

template <typename T, typename Work>
Result<T> result_of(Work work) {
  return Result<T>::of([&]() -> T {
    if constexpr (std::is_same_v<T, Handle>) {
      return work();
    } else {
      return from_ruby<T>(work());
    }
  });
}

template <typename T>
concept Table = requires {
  typename T::key_type;
  typename T::mapped_type;
};

}  // namespace detail

template <>
struct Converter<Handle> {
  static Handle to_ruby(Engine& /*ruby*/, Handle value) { return value; }
  static Handle from_ruby(const Handle& value) { return value; }
};

template <>
struct Converter<std::nullptr_t> {
  static Handle to_ruby(Engine& ruby, std::nullptr_t /*value*/) { return {ruby.anchor(), detail::nil_word}; }
};

template <>
struct Converter<std::nullopt_t> {
  static Handle to_ruby(Engine& ruby, std::nullopt_t /*value*/) { return {ruby.anchor(), detail::nil_word}; }
};

template <>
struct Converter<bool> {
  static Handle to_ruby(Engine& ruby, bool truth) {
    return {ruby.anchor(), truth ? detail::true_word : detail::false_word};
  }
  static bool from_ruby(const Handle& value) { return value.is_truthy(); }
};

template <std::integral T>
struct Converter<T> {
  using Limits = std::numeric_limits<T>;

  static Handle to_ruby(Engine& ruby, T number) {
    if (std::in_range<int32_t>(+number))
      return {ruby.anchor(), detail::word_of_small_integer(static_cast<int64_t>(number))};
    return Limits::is_signed ? detail::make_signed(ruby, static_cast<int64_t>(number))
                             : detail::make_unsigned(ruby, static_cast<uint64_t>(number));
  }

  static T from_ruby(const Handle& value) {
    const int64_t small = detail::small_integer_of(value.word());
    if (detail::is_small_integer(value.word()) && std::cmp_equal(small, +static_cast<T>(small)))
      return static_cast<T>(small);
    if constexpr (Limits::is_signed) {
      return static_cast<T>(detail::signed_of(value, Limits::min(), Limits::max()));
    } else {
      return static_cast<T>(detail::unsigned_of(value, Limits::max()));
    }
  }
};

template <std::floating_point T>
struct Converter<T> {
  static Handle to_ruby(Engine& ruby, T number) { return detail::make_double(ruby, static_cast<double>(number)); }
  static T from_ruby(const Handle& value) { return static_cast<T>(detail::double_of(value)); }
};

template <>
struct Converter<std::string_view> {
  static Handle to_ruby(Engine& ruby, std::string_view text) { return detail::make_text(ruby, text); }
};

template <>
struct Converter<std::string> : Converter<std::string_view> {
  static std::string from_ruby(const Handle& value) { return detail::text_of(value); }
};

template <>
struct Converter<const char*> {
  static Handle to_ruby(Engine& ruby, const char* text) {
    return text != nullptr ? detail::make_text(ruby, text) : detail::to_ruby(ruby, nullptr);
  }
};

template <>
struct Converter<char*> : Converter<const char*> {};

template <typename T>
struct Converter<std::optional<T>> {
  static Handle to_ruby(Engine& ruby, const std::optional<T>& value) {
    return value ? detail::to_ruby(ruby, *value) : detail::to_ruby(ruby, nullptr);
  }
  static std::optional<T> from_ruby(const Handle& value) {
    return value.is_nil() ? std::nullopt : std::optional<T>(detail::from_ruby<T>(value));
  }
};

template <typename T, typename Allocator>
struct Converter<std::vector<T, Allocator>> {
  static Handle to_ruby(Engine& ruby, const std::vector<T, Allocator>& list) {
    std::vector<Handle> elements;
    elements.reserve(list.size());
    for (const T& element : list) elements.push_back(detail::pass_to_ruby(ruby, element));
    return detail::make_list(ruby, elements);
  }
  static std::vector<T, Allocator> from_ruby(const Handle& value) {
    const std::vector<Handle> elements = detail::elements_of(value);
    std::vector<T, Allocator> list;
    list.reserve(elements.size());
    for (const Handle& element : elements) list.push_back(detail::from_ruby<T>(element));
    return list;
  }
};

template <detail::Table T>
struct Converter<T> {
  static Handle to_ruby(Engine& ruby, const T& table) {
    std::vector<Handle> parts;
    parts.reserve(2 * table.size());
    for (const auto& [key, value] : table) {
      parts.push_back(detail::to_ruby(ruby, key));
      parts.push_back(detail::to_ruby(ruby, value));
    }
    return detail::make_table(ruby, parts);
  }
  static T from_ruby(const Handle& value) {
    const std::vector<Handle> parts = detail::keys_and_values_of(value);
    T table;
    for (size_t i = 0; i < parts.size(); i += 2)
      table.emplace(detail::from_ruby<typename T::key_type>(parts[i]),
                    detail::from_ruby<typename T::mapped_type>(parts[i + 1]));
    return table;
  }
};

template <typename... Types>
struct Converter<std::tuple<Types...>> {
  static Handle to_ruby(Engine& ruby, const std::tuple<Types...>& tuple) {
    auto convert = [&](const auto&... each) {
      return std::array<Handle, sizeof...(Types)>{detail::to_ruby(ruby, each)...};
    };
    return detail::make_list(ruby, std::apply(convert, tuple));
  }
  static std::tuple<Types...> from_ruby(const Handle& value) {
    const std::vector<Handle> elements = detail::elements_of(value, sizeof...(Types));
    [[maybe_unused]] auto next = elements.begin();
    return {detail::from_ruby<Types>(*next++)...};
  }
};

template <typename First, typename Second>
struct Converter<std::pair<First, Second>> {
  static Handle to_ruby(Engine& ruby, const std::pair<First, Second>& pair) {
    return detail::to_ruby(ruby, std::tie(pair.first, pair.second));
  }
  static std::pair<First, Second> from_ruby(const Handle& value) {
    return std::make_from_tuple<std::pair<First, Second>>(detail::from_ruby<std::tuple<First, Second>>(value));
  }
};

template <typename T>
Result<T> Handle::as() const {
  return detail::result_of<T>([&]() -> const Handle& { return *this; });
}

template <typename T>
Result<T> CompiledScript::run() const {
  return detail::result_of<T>([&] { return execute(); });
}

template <typename T>
Result<T> Engine::eval(std::string_view source, std::string_view file) {
  return detail::result_of<T>([&] { return evaluate(source, file); });
}

template <typename T>
Result<T> Engine::constant(std::string_view path) {
  return detail::result_of<T>([&] { return read_constant(path); });
}

template <typename T>
void Engine::set_constant(std::string_view path, T&& value) {
  write_constant(path, detail::to_ruby(*this, std::forward<T>(value)));
}

template <typename T>
Result<T> Engine::global(std::string_view name) {
  return detail::result_of<T>([&] { return read_global(name); });
}

template <typename T>
void Engine::set_global(std::string_view name, T&& value) {
  write_global(name, detail::to_ruby(*this, std::forward<T>(value)));
}

template <typename T>
Handle Engine::value(T&& given) {
  return detail::to_ruby(*this, std::forward<T>(given));
}

}  // namespace carmine
