// Making enumerators. Their state is in hidden fields, and their methods are in the prelude.
#include "core/enumerator/enumerator.h"

#include <algorithm>

#include "core/core.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

struct EnumeratorClasses {
  Module* lazy;
  Module* arithmetic_sequence;
  uint32_t shape;  // What `create` leaves, once it has run.
};

// As a size, this stands for asking the receiver.
constexpr Symbol size_of_receiver = "size_of_receiver"_sym;

Value create(Context& cx, Module& klass, Value receiver, Symbol name, Arguments arguments, Value size) {
  Object& enumerator = allocate_plain_object(cx, klass).as_object();
  constexpr Symbol names[] = {"receiver"_sym, "method"_sym, "arguments"_sym, "has_keywords"_sym, "size"_sym};
  const Value values[] = {receiver, name, Array::create(cx, arguments), Value::boolean(arguments.has_keywords()), size};
  uint32_t& shape = cx.state<EnumeratorClasses>().shape;
  if (shape != 0 && enumerator.inline_capacity >= std::size(values)) {
    std::ranges::copy(values, enumerator.fields);
    enumerator.shape = shape;
  } else {
    for (size_t i = 0; i < std::size(values); ++i) add_slot(cx, enumerator, names[i], values[i]);
    shape = enumerator.shape;
  }
  return enumerator;
}

Value to_enum(Context& cx, Value self, std::optional<Symbol> name, Arguments arguments, Block size) {
  return create(cx, cx.builtin(Builtin::Enumerator), self, name.value_or("each"_sym), arguments,
                Value::or_nil(to_proc(cx, size)));
}

Value lazy_to_enum(Context& cx, Value self, Symbol name, Arguments arguments, Block size) {
  return create(cx, *cx.state<EnumeratorClasses>().lazy, self, name, arguments, Value::or_nil(to_proc(cx, size)));
}

Value new_lazy(Context& cx, Value /*self*/, Value generator, Value size) {
  return create(cx, *cx.state<EnumeratorClasses>().lazy, generator, "each"_sym, {}, size);
}

// Nil, without running the block, if self is already being inspected.
Value unless_inspecting(Context& cx, Value self, Block block) {
  const RecursionGuard guard(cx, "inspect"_sym, self);
  return guard.is_recursive() ? nil : yield(cx, block);
}

Symbol running_method_name(Context& cx, Value /*self*/) { return cx.frame->env->running_method()->name; }

Value enumerator(Context& cx, Value self, Arguments arguments, Block size) {
  return make_enumerator(cx, self, running_method_name(cx, self), arguments, Value::or_nil(to_proc(cx, size)));
}

Value sized_enumerator(Context& cx, Value self, Arguments arguments) {
  return make_enumerator(cx, self, running_method_name(cx, self), arguments, size_of_receiver);
}

Value size_of(Context& cx, Value /*self*/, Value collection) {
  if (collection.is<Array>()) return make_integer(cx, std::ssize(collection.as<Array>()));
  if (collection.is<Hash>()) return make_integer(cx, std::ssize(collection.as<Hash>()));
  const Value size = try_call(cx, collection, "size"_sym);
  return size.is_undefined() ? nil : size;
}

Value arithmetic_sequence(Context& cx, Value self, Value begin, Value end, Value step, bool excludes_end, Symbol name,
                          Array& arguments) {
  const Value sequence = create(cx, *cx.state<EnumeratorClasses>().arithmetic_sequence, self, name,
                                {arguments.elements().data(), arguments.size(), arguments.at(-1).is<Hash>()}, nil);
  set_field(cx, sequence, "begin"_sym, begin);
  set_field(cx, sequence, "end"_sym, end);
  set_field(cx, sequence, "step"_sym, step);
  set_field(cx, sequence, "excludes_end"_sym, Value::boolean(excludes_end));
  return sequence;
}

bool steps_by_floats(Context& /*cx*/, Value /*self*/, Value first, Value limit, Value step) {
  return first.is_float() || limit.is_float() || step.is_float();
}

constexpr MethodDefinition kernel_methods[] = {method<to_enum>("to_enum", "enum_for")};

constexpr MethodDefinition primitives[] = {
    method<steps_by_floats>("steps_by_floats"),
    method<enumerator>("enumerator"),
    method<sized_enumerator>("sized_enumerator"),
    method<lazy_to_enum>("lazy_to_enum"),
    method<arithmetic_sequence>("arithmetic_sequence"),
    method<size_of>("size_if_known"),
    method<to_enum>("plain_to_enum"),
    method<running_method_name>("running_method_name"),
    method<new_lazy>("new_lazy"),
    method<unless_inspecting>("unless_inspecting"),
};

}  // namespace

std::optional<ArithmeticSequence> as_arithmetic_sequence(Context& cx, Value value) {
  if (!is_kind_of(cx, value, *cx.state<EnumeratorClasses>().arithmetic_sequence)) return std::nullopt;
  return ArithmeticSequence{get_field(cx, value, "begin"_sym), get_field(cx, value, "end"_sym),
                            get_field(cx, value, "step"_sym), get_field(cx, value, "excludes_end"_sym).is_truthy()};
}

Value make_enumerator(Context& cx, Value receiver, Symbol name, Arguments arguments, Value size) {
  Module& lazy = *cx.state<EnumeratorClasses>().lazy;
  return create(cx, is_kind_of(cx, receiver, lazy) ? lazy : cx.builtin(Builtin::Enumerator), receiver, name, arguments,
                size);
}

void define_enumerator(Context& cx) {
  Module& enumerator = cx.builtin(Builtin::Enumerator);
  enumerator.expected_fields = 5;
  include_module(cx, enumerator, cx.builtin(Builtin::Enumerable));
  auto& classes = cx.state<EnumeratorClasses>();
  classes.lazy = &define_class(cx, enumerator, "Lazy"_sym, enumerator);
  classes.arithmetic_sequence = &define_class(cx, enumerator, "ArithmeticSequence"_sym, enumerator);
  undefine_new(cx, *classes.arithmetic_sequence);
  define_methods(cx, Builtin::Kernel, kernel_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
