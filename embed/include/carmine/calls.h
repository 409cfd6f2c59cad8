#pragma once

#include <carmine/conversions.h>

#include <algorithm>

// Calls from C++ to Ruby.
namespace carmine {

namespace detail {

template <size_t Size>
struct Literal {
  constexpr Literal(const char (&letters)[Size]) { std::copy_n(letters, Size, text); }

  char text[Size]{};
};

template <typename Function>
struct PassedBlock {
  Function function;
};

}  // namespace detail

// A keyword argument or parameter. As a parameter it may be left out if `T` is a `std::optional`.
template <detail::Literal Name, typename T>
struct Keyword {
  const T& operator*() const { return value; }
  const T* operator->() const { return &value; }

  T value;
};

template <detail::Literal Name, typename T>
Keyword<Name, T> keyword(T value) {
  return {std::move(value)};
}

// Passes a C++ function, or the handle of a Proc or Symbol, as a call's block.
template <typename Function>
detail::PassedBlock<Function> block(Function function) {
  return {std::move(function)};
}

template <detail::Literal Name, typename T>
struct Converter<Keyword<Name, T>> {
  static Handle to_ruby(Engine& ruby, const Keyword<Name, T>& argument) { return detail::to_ruby(ruby, *argument); }
};

namespace detail {

// Empty for a positional argument, "&" for the block, or else the keyword.
template <typename T>
inline constexpr std::string_view role_of{};
template <Literal Name, typename T>
inline constexpr std::string_view role_of<Keyword<Name, T>> = Name.text;
template <typename Function>
inline constexpr std::string_view role_of<PassedBlock<Function>> = "&";

// `roles` is null if all the arguments are positional.
Handle invoke(const Handle& receiver, const MethodName& name, std::span<const Handle> arguments,
              const std::string_view* roles);

template <typename... Values>
inline Handle send(const Handle& receiver, const MethodName& name, Values&&... arguments) {
  static constexpr std::array<std::string_view, sizeof...(Values)> roles{role_of<std::decay_t<Values>>...};
  constexpr bool has_roles = (!role_of<std::decay_t<Values>>.empty() || ...);
  [[maybe_unused]] Engine& engine = receiver.engine();
  const std::array<Handle, sizeof...(Values)> converted{pass_to_ruby(engine, std::forward<Values>(arguments))...};
  return detail::invoke(receiver, name, converted, has_roles ? roles.data() : nullptr);
}

}  // namespace detail

template <typename T, typename... Values>
Result<T> Handle::call(const MethodName& name, Values&&... arguments) const {
  return detail::result_of<T>([&] { return detail::send(*this, name, std::forward<Values>(arguments)...); });
}

template <typename T, typename... Values>
Result<T> Engine::call(const MethodName& name, Values&&... arguments) {
  return main_.call<T>(name, std::forward<Values>(arguments)...);
}

}  // namespace carmine
