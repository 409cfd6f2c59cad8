#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <type_traits>

#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/hash.h"
#include "vm/objects/number.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

// Makes a C++ function `Result function(Context&, Self, Parameters…)` into a Ruby method.
//
//   Self        Value, Symbol, double, or a reference to the object's struct
//   required    Value, bool, int64_t (to_int), double, Symbol, String& (to_str), Array& (to_ary), Hash& (to_hash),
//               or a reference to any other struct that has a `type_name`
//   optional    std::optional of a type above that is no reference; or a pointer, which is null for nil too
//   and then    Arguments (the rest), Keywords, Block
//   Result      void (nil), Value, bool, an integer, double, a reference, a pointer or std::optional (nil if empty)
namespace carmine {

// A built-in method's keyword arguments.
class Keywords {
 public:
  explicit Keywords(Hash* hash = nullptr) : hash_(hash) {}

  Value get(Context& cx, Symbol name, Value otherwise = undefined) const;
  // Raises ArgumentError if any other was given.
  void allow_only(Context& cx, std::initializer_list<Symbol> names) const;
  Hash* hash() const { return hash_; }

 private:
  Hash* hash_;
};

struct MethodDefinition {
  Symbol names[3];
  NativeFunction native;
  IntrinsicFunction intrinsic;
  int16_t arity;
  Visibility visibility;
};

using MethodTable = std::span<const MethodDefinition>;

void define_methods(Context& cx, Module& owner, MethodTable table);
inline void define_methods(Context& cx, Builtin owner, MethodTable table) {
  define_methods(cx, cx.builtin(owner), table);
}
void define_singleton_methods(Context& cx, Value object, MethodTable table);
inline void define_singleton_methods(Context& cx, Builtin owner, MethodTable table) {
  define_singleton_methods(cx, cx.builtin(owner), table);
}
void define_module_functions(Context& cx, Module& module, MethodTable table);
inline void define_module_functions(Context& cx, Builtin module, MethodTable table) {
  define_module_functions(cx, cx.builtin(module), table);
}
// For a class whose instances only the runtime makes.
void undefine_new(Context& cx, Module& klass);
inline void undefine_new(Context& cx, Builtin klass) { undefine_new(cx, cx.builtin(klass)); }
// For the prelude to call as `Primitive.name(…)`. A primitive's self is the calling code's.
void define_primitives(Context& cx, MethodTable table);

// The allocator of a class whose instances are a `T`.
template <typename T>
Value allocate(Context& cx, Module& klass) {
  return create_object<T>(cx, klass);
}

namespace binding {

template <typename T>
inline constexpr bool is_optional = std::is_pointer_v<T>;
template <typename T>
inline constexpr bool is_optional<std::optional<T>> = true;
template <typename T>
inline constexpr bool is_required =
    !is_optional<T> && !std::is_same_v<T, Arguments> && !std::is_same_v<T, Keywords> && !std::is_same_v<T, Block>;

template <typename T>
T convert(Context& cx, Value value) {
  using Struct = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<T, Value>)
    return value;
  else if constexpr (std::is_same_v<T, bool>)
    return value.is_truthy();
  else if constexpr (std::is_same_v<T, int64_t>)
    return to_int64(cx, value);
  else if constexpr (std::is_same_v<T, double>)
    return to_double(cx, value);
  else if constexpr (std::is_same_v<T, Symbol>)
    return value.is_static_symbol() ? Symbol(value) : to_symbol(cx, value);
  else {
    if (value.is<Struct>()) [[likely]]
      return value.as<Struct>();
    if constexpr (std::is_same_v<Struct, String>)
      return to_str(cx, value);
    else if constexpr (std::is_same_v<Struct, Array>)
      return to_ary(cx, value);
    else if constexpr (std::is_same_v<Struct, Hash>)
      return to_hash(cx, value);
    else
      raise_wrong_type(cx, value, Struct::type_name);
  }
}

template <typename T>
T parameter(Context& cx, size_t index, Arguments arguments, Keywords keywords, Block block) {
  if constexpr (is_required<T>)
    return convert<T>(cx, arguments[index]);
  else if constexpr (std::is_same_v<T, Arguments>)
    return arguments.after(index);
  else if constexpr (std::is_same_v<T, Keywords>)
    return keywords;
  else if constexpr (std::is_same_v<T, Block>)
    return block;
  else if constexpr (std::is_pointer_v<T>)
    return index < arguments.size() && !arguments[index].is_nil()
               ? &convert<std::remove_pointer_t<T>&>(cx, arguments[index])
               : nullptr;
  else
    return index < arguments.size() ? T(convert<typename T::value_type>(cx, arguments[index])) : std::nullopt;
}

template <typename T>
T receiver(Value self) {
  if constexpr (std::is_reference_v<T>)
    return self.as<std::remove_cvref_t<T>>();
  else if constexpr (std::is_same_v<T, double>)
    return self.as_float();
  else
    return T(self);
}

template <typename T>
Value to_value(Context& cx, const T& result) {
  if constexpr (std::is_same_v<T, bool>)
    return Value::boolean(result);
  else if constexpr (std::is_same_v<T, uint64_t>)
    return result <= Value::fixnum_max ? Value::fixnum(static_cast<int64_t>(result)) : make_wide_integer(cx, result);
  else if constexpr (std::is_integral_v<T>)
    return make_integer(cx, result);
  else if constexpr (std::is_same_v<T, double>)
    return make_float(cx, result);
  else if constexpr (is_optional<T>)
    return result ? to_value(cx, *result) : nil;
  else
    return result;
}

template <auto Function>
struct Thunk;

template <typename Result, typename Self, typename... Parameters, Result (*Function)(Context&, Self, Parameters...)>
struct Thunk<Function> {
  static constexpr size_t least = (0 + ... + (is_required<Parameters> ? 1 : 0));
  static constexpr size_t most = (std::is_same_v<Parameters, Arguments> || ...)
                                     ? unlimited
                                     : least + (0 + ... + (is_optional<Parameters> ? 1 : 0));
  static constexpr bool takes_keywords = (std::is_same_v<Parameters, Keywords> || ...);
  static constexpr int16_t arity = least == most && !takes_keywords ? static_cast<int16_t>(least) : int16_t{-1};

  static Value call(Context& cx, Value self, Arguments arguments, Block block) {
    Keywords keywords;
    if (takes_keywords && arguments.has_keywords()) {
      keywords = Keywords(&arguments.end()[-1].as<Hash>());
      arguments = {arguments.begin(), arguments.size() - 1};
    }
    if (arguments.size() - least > most - least) [[unlikely]]
      raise_arity_error(cx, arguments.size(), least, most);
    return [&]<size_t... Index>(std::index_sequence<Index...>) {
      // Braces convert the arguments from left to right.
      [[maybe_unused]] std::tuple<Parameters...> converted{
          parameter<Parameters>(cx, Index, arguments, keywords, block)...};
      if constexpr (std::is_void_v<Result>) {
        Function(cx, receiver<Self>(self), std::get<Index>(converted)...);
        return nil;
      } else {
        return to_value(cx, Function(cx, receiver<Self>(self), std::get<Index>(converted)...));
      }
    }(std::index_sequence_for<Parameters...>());
  }
};

consteval Symbol name_or_nil(std::string_view name) { return name.empty() ? Symbol() : Symbol::built_in(name); }

}  // namespace binding

template <auto Function>
consteval MethodDefinition method(std::string_view name, std::string_view alias = {},
                                  std::string_view second_alias = {}) {
  using Thunk = binding::Thunk<Function>;
  return {{Symbol::built_in(name), binding::name_or_nil(alias), binding::name_or_nil(second_alias)},
          Thunk::call,
          nullptr,
          Thunk::arity,
          Visibility::Public};
}

template <auto Function>
consteval MethodDefinition private_method(std::string_view name, std::string_view alias = {}) {
  MethodDefinition definition = method<Function>(name, alias);
  definition.visibility = Visibility::Private;
  return definition;
}

template <IntrinsicFunction Function>
consteval MethodDefinition intrinsic(std::string_view name, std::string_view alias = {},
                                     std::string_view second_alias = {}) {
  return {{Symbol::built_in(name), binding::name_or_nil(alias), binding::name_or_nil(second_alias)},
          nullptr,
          Function,
          -1,
          Visibility::Public};
}

}  // namespace carmine
