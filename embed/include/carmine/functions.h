#pragma once

#include <carmine/calls.h>

// C++ functions that Ruby calls. A function's parameters say what it takes, in this order: required ones, trailing
// `std::optional` ones, a Rest, any Keywords and a Yield.
namespace carmine {

// As `*rest`.
template <typename T>
struct Rest : std::vector<T> {};

template <typename Signature>
class Yield;

// The call's block. Calling it throws what the block raises, or a LocalJumpError if there is none.
template <typename Returned, typename... Parameters>
class Yield<Returned(Parameters...)> {
 public:
  explicit Yield(Handle proc) : proc_(std::move(proc)) {}

  explicit operator bool() const { return !proc_.is_nil(); }
  Returned operator()(Parameters... arguments) const {
    if (proc_.is_nil()) throw Error("LocalJumpError", "no block given (yield)");
    return detail::from_ruby<Returned>(detail::send(proc_, "call", std::forward<Parameters>(arguments)...));
  }

 private:
  Handle proc_;
};

namespace detail {

// A call from Ruby, whose arguments have been counted.
struct HostCall {
  Handle receiver() const { return {anchor, self}; }
  Handle argument(size_t index) const { return {anchor, index < count ? arguments[index] : nil_word}; }
  Handle keyword(std::string_view name) const;  // Nil if it was not given.
  Handle block() const;

  Anchor& anchor;
  Word self;
  const Word* arguments;
  size_t count;
  Word keywords;
  Word given_block;
};

struct ParameterShape {
  enum class Kind : uint8_t { Required, Optional, Rest, RequiredKeyword, OptionalKeyword, Block };

  Kind kind;
  std::string_view keyword;  // A default here crashes GCC 16.2.
};

class HostFunction {
 public:
  explicit HostFunction(std::span<const ParameterShape> shapes) : parameters(shapes) {}
  HostFunction(const HostFunction&) = delete;
  HostFunction& operator=(const HostFunction&) = delete;
  virtual ~HostFunction() = default;

  virtual Handle operator()(const HostCall& call) = 0;

  std::span<const ParameterShape> parameters;
};

enum class Placement : uint8_t { TopLevel, Singleton, Instances };
void define_method(const Handle& owner, Placement placement, std::string_view name,
                   std::shared_ptr<HostFunction> function);
// One that is no lambda takes its arguments as loosely as a block does.
Handle make_proc(Engine& engine, std::shared_ptr<HostFunction> function, bool is_lambda);

template <typename T>
inline constexpr bool is_optional = false;
template <typename T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <typename T>
struct Parameter {
  static constexpr ParameterShape shape{
      is_optional<T> ? ParameterShape::Kind::Optional : ParameterShape::Kind::Required, {}};
  // A reference, for an object of a bound class.
  static decltype(auto) read(const HostCall& call, size_t index) {
    return Converter<T>::from_ruby(call.argument(index));
  }
};

template <>
struct Parameter<std::string_view> : Parameter<std::string> {};

template <typename T>
struct Parameter<Rest<T>> {
  static constexpr ParameterShape shape{ParameterShape::Kind::Rest, {}};
  static Rest<T> read(const HostCall& call, size_t index) {
    Rest<T> rest;
    for (; index < call.count; ++index) rest.push_back(from_ruby<T>(call.argument(index)));
    return rest;
  }
};

template <Literal Name, typename T>
struct Parameter<Keyword<Name, T>> {
  static constexpr ParameterShape shape{
      is_optional<T> ? ParameterShape::Kind::OptionalKeyword : ParameterShape::Kind::RequiredKeyword, Name.text};
  static Keyword<Name, T> read(const HostCall& call, size_t /*index*/) {
    return {from_ruby<T>(call.keyword(Name.text))};
  }
};

template <typename Signature>
struct Parameter<Yield<Signature>> {
  static constexpr ParameterShape shape{ParameterShape::Kind::Block, {}};
  static Yield<Signature> read(const HostCall& call, size_t /*index*/) { return Yield<Signature>(call.block()); }
};

// `Body` takes the HostCall and then the converted arguments, and returns a Handle.
template <typename Body, typename... Parameters>
class TypedFunction final : public HostFunction {
 public:
  explicit TypedFunction(Body body) : HostFunction(shapes), body_(std::move(body)) {}

  Handle operator()(const HostCall& call) override { return run(call, std::index_sequence_for<Parameters...>()); }

 private:
  static constexpr std::array<ParameterShape, sizeof...(Parameters)> shapes{Parameter<Parameters>::shape...};
  static_assert(std::ranges::is_sorted(shapes, {},
                                       [](ParameterShape shape) {
                                         using enum ParameterShape::Kind;
                                         return shape.kind == Block ? 3 : shape.kind > Rest ? 2 : shape.kind == Rest;
                                       }),
                "Positional parameters come first, and then a Rest, the Keywords and a Yield.");

  template <size_t... Index>
  Handle run(const HostCall& call, std::index_sequence<Index...> /*indices*/) {
    // Braces convert the arguments from left to right.
    std::tuple<decltype(Parameter<Parameters>::read(call, 0))...> arguments{
        Parameter<Parameters>::read(call, Index)...};
    auto pass = [&]<typename... Given>(Given&&... each) { return body_(call, std::forward<Given>(each)...); };
    return std::apply(pass, std::move(arguments));
  }

  Body body_;
};

template <typename... Parameters, typename Body>
std::shared_ptr<HostFunction> make_function(Body body) {
  return std::make_shared<TypedFunction<Body, std::remove_cvref_t<Parameters>...>>(std::move(body));
}

template <typename Work>
Handle convert_returned(Engine& engine, Work&& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return {};
  } else {
    return pass_to_ruby(engine, work());
  }
}

// Carries the signature of a function or lambda.
template <typename Function>
using SignatureOf = decltype(std::function{std::declval<Function>()})*;

template <typename Function, typename Returned, typename... Parameters>
std::shared_ptr<HostFunction> bind_function(Function function, std::function<Returned(Parameters...)>* /*signature*/) {
  return make_function<Parameters...>(
      [function = std::move(function)]<typename... Given>(const HostCall& call, Given&&... arguments) mutable {
        return convert_returned(*call.anchor.engine,
                                [&]() -> Returned { return function(std::forward<Given>(arguments)...); });
      });
}

template <typename Function>
std::shared_ptr<HostFunction> bind_function(Function function) {
  return bind_function(std::move(function), SignatureOf<Function>());
}

template <typename T>
concept Callable = requires { typename SignatureOf<T>; };

}  // namespace detail

// In Ruby it is a lambda.
template <detail::Callable Function>
struct Converter<Function> {
  static Handle to_ruby(Engine& ruby, Function function) {
    return detail::make_proc(ruby, detail::bind_function(std::move(function)), true);
  }
};

// From anything that has a `call` method. Calling it throws what that raises.
template <typename Returned, typename... Parameters>
struct Converter<std::function<Returned(Parameters...)>> {
  using Function = std::function<Returned(Parameters...)>;

  static Handle to_ruby(Engine& ruby, Function function) {
    return function ? detail::make_proc(ruby, detail::bind_function(std::move(function)), true)
                    : detail::to_ruby(ruby, nullptr);
  }
  static Function from_ruby(const Handle& value) {
    if (!detail::send(value, "respond_to?", "call").is_truthy())
      throw Error("TypeError", "wrong argument type (expected something that responds to 'call')");
    return Yield<Returned(Parameters...)>(value);
  }
};

template <typename Function>
struct Converter<detail::PassedBlock<Function>> {
  static Handle to_ruby([[maybe_unused]] Engine& ruby, detail::PassedBlock<Function> block) {
    if constexpr (std::is_same_v<Function, Handle>) {
      return std::move(block.function);
    } else {
      return detail::make_proc(ruby, detail::bind_function(std::move(block.function)), false);
    }
  }
};

template <typename Function>
void Engine::define(std::string_view name, Function function) {
  detail::define_method(main_, detail::Placement::TopLevel, name, detail::bind_function(std::move(function)));
}

template <typename Function>
void Engine::define(const Handle& object, std::string_view name, Function function) {
  detail::define_method(object, detail::Placement::Singleton, name, detail::bind_function(std::move(function)));
}

}  // namespace carmine
