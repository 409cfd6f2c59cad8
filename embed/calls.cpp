// Calls from the host to Ruby, and from Ruby to the host's functions.
#include "embed/runtime.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

using Kind = detail::ParameterShape::Kind;

Value call_with_roles(Context& cx, Value receiver, Symbol name, std::span<const Handle> arguments,
                      const std::string_view* roles) {
  Vector<Value> values;
  Hash& keywords = Hash::create(cx);
  Block block;
  for (const Handle& argument : arguments) {
    const Value value = Value::from_bits(argument.word());
    const std::string_view role = roles != nullptr ? *roles++ : "";
    if (role.empty()) {
      values.push_back(value);
    } else if (role == "&") {
      block = to_block(cx, value);
    } else {
      keywords.set(cx, intern(cx, role), value);
    }
  }
  if (!keywords.empty()) values.push_back(keywords);
  return call(cx, receiver, name, {values.data(), values.size(), !keywords.empty()}, block);
}

// A host calls the same few methods again and again, and interning takes the collector's lock.
Symbol symbol_for(Runtime& runtime, std::string_view name) {
  const size_t index = name.empty() ? 0 : 31 * name.size() + 7 * name.front() + name.back();
  Symbol& recent = runtime.recent_names[index % runtime.recent_names.size()];
  return !recent.is_nil() && recent.text() == name ? recent : recent = intern(runtime.cx, name);
}

// A method's closure.
struct BoundFunction {
  static BoundFunction& create(Runtime& runtime, std::shared_ptr<detail::HostFunction> function, bool is_strict) {
    auto count = [&](Kind kind) -> size_t {
      return std::ranges::count(function->parameters, kind, &detail::ParameterShape::kind);
    };
    auto& bound = heap::make<BoundFunction>(&runtime, function.get());
    // An optional parameter before a required one takes nil, but cannot be left out.
    for (size_t i = 0; i < function->parameters.size(); ++i)
      if (function->parameters[i].kind == Kind::Required) bound.least = i + 1;
    bound.most = count(Kind::Rest) > 0 ? unlimited : count(Kind::Required) + count(Kind::Optional);
    bound.takes_keywords = count(Kind::RequiredKeyword) + count(Kind::OptionalKeyword) > 0;
    bound.is_strict = is_strict;
    runtime.possessions.add(&bound, std::move(function));
    return bound;
  }

  void check_keywords(Context& cx, Hash& given) const {
    Hash& unknown = given.duplicate(cx);
    Vector<Value> names;
    for (const auto [kind, keyword] : function->parameters)
      if (!keyword.empty() && unknown.remove(cx, intern(cx, keyword)).is_undefined() && kind == Kind::RequiredKeyword)
        names.push_back(intern(cx, keyword));
    if (!names.empty()) raise(cx, Builtin::ArgumentError, keywords_message(cx, "missing", names));
    unknown.for_each([&](Value key, Value /*value*/) { names.push_back(key); });
    if (!names.empty()) raise(cx, Builtin::ArgumentError, keywords_message(cx, "unknown", names));
  }

  // As a block does, it spreads a lone Array over several parameters.
  Arguments loosely(Context& cx, Arguments arguments) const {
    const bool spreads = arguments.size() == 1 && most > 1 && (least > 0 || most != unlimited);
    const Array* array = spreads ? try_to_ary(cx, arguments[0]) : nullptr;
    return array != nullptr ? Arguments(Array::create(cx, array->elements()).elements()) : arguments;
  }

  Runtime* runtime;
  detail::HostFunction* function;
  size_t least = 0;
  size_t most = 0;
  bool takes_keywords = false;
  bool is_strict = true;
};

Value call_host(Context& cx, Value self, Arguments arguments, Block block) {
  const auto& bound = *static_cast<BoundFunction*>(cx.frame->native->closure);
  Value keywords;
  if (bound.takes_keywords) {
    keywords = arguments.has_keywords() ? arguments.end()[-1] : Value(Hash::create(cx));
    if (arguments.has_keywords()) arguments = {arguments.begin(), arguments.size() - 1};
    bound.check_keywords(cx, keywords.as<Hash>());
  }
  if (!bound.is_strict) [[unlikely]] {
    arguments = bound.loosely(cx, arguments);
  } else if (arguments.size() - bound.least > bound.most - bound.least) [[unlikely]] {
    raise_arity_error(cx, arguments.size(), bound.least, bound.most);
  }
  Runtime& runtime = *bound.runtime;
  const detail::HostCall call{
      runtime,          self.bits(),     reinterpret_cast<const detail::Word*>(arguments.begin()),
      arguments.size(), keywords.bits(), block.value().bits()};
  Value result;
  runtime.leave([&] { result = runtime.value_of((*bound.function)(call)); });
  return result;
}

Method method_for(BoundFunction& bound) {
  const bool is_fixed = bound.least == bound.most && !bound.takes_keywords;
  Method method{.kind = Method::Kind::Native, .arity = static_cast<int16_t>(is_fixed ? bound.least : -1)};
  method.native = call_host;
  method.closure = &bound;
  return method;
}

}  // namespace

namespace detail {

Handle invoke(const Handle& receiver, const MethodName& name, std::span<const Handle> arguments,
              const std::string_view* roles) {
  Runtime& runtime = Runtime::of(receiver);
  Context& cx = runtime.cx;
  const Value given_name = name.symbol != nullptr ? runtime.value_of(*name.symbol) : undefined;
  Value few[6];
  for (size_t i = 0; i < arguments.size(); ++i) few[std::min(i, std::size(few) - 1)] = runtime.value_of(arguments[i]);
  return runtime.produce([&] {
    const Value self = Value::from_bits(receiver.word());
    const Symbol symbol = given_name.is_undefined() ? symbol_for(runtime, name.text)
                          : given_name.is_symbol()  ? Symbol(given_name)
                                                    : to_symbol(cx, given_name);
    if (roles != nullptr || arguments.size() > std::size(few))
      return call_with_roles(cx, self, symbol, arguments, roles);
    Method* method = find_method(cx, cx.class_of(self), symbol);
    return method != nullptr ? call(cx, *method, self, {few, arguments.size()})
                             : call(cx, self, symbol, {few, arguments.size()});
  });
}

Handle HostCall::keyword(std::string_view name) const {
  Value found;
  Value::from_bits(keywords).as<Hash>().for_each([&](Value key, Value value) {
    if (Symbol(key).text() == name) found = value;
  });
  return {anchor, found.bits()};
}

Handle HostCall::block() const {
  auto& runtime = static_cast<Runtime&>(anchor);
  return runtime.produce([&] { return Value::or_nil(to_proc(runtime.cx, Block(Value::from_bits(given_block)))); });
}

void define_method(const Handle& owner, Placement placement, std::string_view name,
                   std::shared_ptr<HostFunction> function) {
  Runtime& runtime = Runtime::of(owner);
  Context& cx = runtime.cx;
  runtime.enter([&] {
    const Value object = runtime.value_of(owner);
    Module& module = placement == Placement::TopLevel    ? cx.builtin(Builtin::Object)
                     : placement == Placement::Singleton ? singleton_class_of(cx, object)
                                                         : binding::convert<Module&>(cx, object);
    check_modifiable(cx, module);
    Method method = method_for(BoundFunction::create(runtime, std::move(function), true));
    if (placement == Placement::TopLevel) method.visibility = Visibility::Private;
    add_method(cx, module, intern(cx, name), method);
    announce_method(cx, module, intern(cx, name), MethodEvent::Added);
  });
}

Handle make_proc(Engine& engine, std::shared_ptr<HostFunction> function, bool is_lambda) {
  Runtime& runtime = Runtime::of(engine);
  Context& cx = runtime.cx;
  return runtime.produce([&] {
    auto& method = heap::make<Method>(method_for(BoundFunction::create(runtime, std::move(function), is_lambda)));
    method.name = method.original_name = "call"_sym;
    method.owner = method.home = &cx.builtin(Builtin::Proc);
    return Value(Proc::of_method(cx, method, nil));
  });
}

}  // namespace detail
}  // namespace carmine
