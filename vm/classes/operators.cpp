#include "vm/classes/operators.h"

#include <algorithm>

#include "vm/classes/module.h"

namespace carmine {
namespace {

struct Receiver {
  Builtin klass;
  Operand operand;
};

constexpr Receiver receivers[] = {
    {Builtin::Integer, OfInteger},  {Builtin::Float, OfFloat},       {Builtin::Array, OfArray},
    {Builtin::Hash, OfHash},        {Builtin::String, OfString},     {Builtin::Symbol, OfSpecial},
    {Builtin::NilClass, OfSpecial}, {Builtin::TrueClass, OfSpecial}, {Builtin::FalseClass, OfSpecial}};

struct Originals {
  Method* methods[std::size(operator_methods)][std::size(receivers)];
  bool is_withdrawn[std::size(operator_methods)];
  bool are_sealed;
};

Method* current_method(Context& cx, size_t operator_index, size_t receiver) {
  return find_method(cx, cx.builtin(receivers[receiver].klass), operator_methods[operator_index].name);
}

uint8_t changed_operands(Context& cx, size_t operator_index) {
  if (cx.state<Originals>().is_withdrawn[operator_index]) return UINT8_MAX;
  uint8_t changed = 0;
  for (size_t i = 0; i < std::size(receivers); ++i) {
    const Method* original = cx.state<Originals>().methods[operator_index][i];
    const Method* now = current_method(cx, operator_index, i);
    if (original == nullptr || now == nullptr || !now->has_same_body(*original) ||
        now->visibility != Visibility::Public)
      changed |= receivers[i].operand;
  }
  return changed;
}

}  // namespace

void seal_operators(Context& cx) {
  auto& originals = cx.state<Originals>();
  originals.are_sealed = true;
  for (size_t i = 0; i < std::size(operator_methods); ++i)
    for (size_t receiver = 0; receiver < std::size(receivers); ++receiver)
      originals.methods[i][receiver] = current_method(cx, i, receiver);
}

void withdraw_operator(Context& cx, Operator which) {
  cx.state<Originals>().is_withdrawn[static_cast<size_t>(which)] = true;
}

void review_operator(Context& cx, Operator changed) {
  if (!cx.state<Originals>().are_sealed) return;
  uint8_t& redefined = cx.redefined_operators[static_cast<size_t>(changed)];
  if (changed == Operator::Not || changed == Operator::IsNil) {
    redefined = OfAnything;
    return;
  }
  redefined = changed_operands(cx, static_cast<size_t>(changed));
  // `!=`, and `===` for some classes, work by calling `==`.
  if (changed == Operator::NotEqual || changed == Operator::CaseEqual)
    redefined |= cx.redefined_operators[static_cast<size_t>(Operator::Equal)];
  if (changed != Operator::Equal) return;
  review_operator(cx, Operator::NotEqual);
  review_operator(cx, Operator::CaseEqual);
}

bool is_computed_in_place(Context& cx, const Module& owner, Symbol name) {
  return operator_named(name) &&
         std::ranges::any_of(receivers, [&](Receiver receiver) { return &cx.builtin(receiver.klass) == &owner; });
}

Method* original_integer_operator(Context& cx, Operator wanted) {
  return cx.state<Originals>().methods[static_cast<size_t>(wanted)][0];
}

}  // namespace carmine
