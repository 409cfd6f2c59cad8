#include "vm/interpreter/fusion.h"
#include "vm/concurrency/isolation.h"

#include <array>

#include "vm/interpreter/call_site.h"
#include "vm/interpreter/operations.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

constexpr int size_of_origin[] = {0, 1, size_of<OuterLocal>, size_of<With<Value>>, size_of<FieldRead>, 1, 1};
template <Origin From>
constexpr int words_of = size_of_origin[static_cast<size_t>(From)];

bool has_only_slots(Context& cx, Value object) {
  return object.is_object() && object.as_object().type == Type::Plain &&
         !cx.shapes[object.as_object().shape]->has_table;
}

HANDLER void look_up_field(REGISTERS) {
  auto& site = operands<FieldRead>(pc);
  const Value self = env->self;
  save(frame, pc + size_of<FieldRead>, sp);
  const uint32_t index = self.is_object() && !self.is<Array>() && !has_guarded_fields(cx, self)
                             ? field_index(cx, self.as_object(), site.name)
                             : no_field;
  if (index != no_field) {
    site.header = self.as_object().header();
    pc->head.operand = static_cast<int32_t>(index);
  }
  if (index == no_field && has_only_slots(cx, self)) site.header_without = self.as_object().header();
  *sp = index != no_field ? self.as_object().fields[index] : get_field(cx, self, site.name);
  TAIL_CALL return next(pc + size_of<FieldRead>, sp + 1, env, cx, frame);
}

HANDLER void read_field_slowly(REGISTERS) {
  if (!env->self.is_object() || env->self.as_object().header() != operands<FieldRead>(pc).header_without) TAIL_CALL
    return look_up_field(pc, sp, env, cx, frame);
  *sp = nil;
  TAIL_CALL return next(pc + size_of<FieldRead>, sp + 1, env, cx, frame);
}

HANDLER void write_field_slowly(REGISTERS) {
  auto& site = operands<FieldWrite>(pc);
  const Value self = env->self;
  save(frame, pc + size_of<FieldWrite>, sp);
  check_frozen(cx, self);
  Object& object = self.as_object();
  const uint64_t header = object.header();
  const Value* fields = object.fields;
  set_field(cx, self, site.name, sp[-1]);
  const uint32_t index = object.type != Type::Array && object.fields == fields && !has_guarded_fields(cx, self)
                             ? field_index(cx, object, site.name)
                             : no_field;
  if (index != no_field) {
    site.header = header;
    site.header_after = object.header();
    pc->head.operand = static_cast<int32_t>(index);
  }
  TAIL_CALL return next(pc + size_of<FieldWrite>, sp - 1, env, cx, cx.frame);
}

inline Value& outer_local(Word* pc, Env* env) {
  uint64_t depth = operands<OuterLocal>(pc).depth;
  do {
    env = env->parent;
  } while (--depth != 0);
  return env->local(pc->head.operand);
}

// Only a field's cache can fail. `top` is what the top of the stack would be by now, had nothing been fused.
template <Origin From>
[[gnu::always_inline]] inline bool fetch(Word* pc, const Value* top, Env* env, Value& value) {
  if constexpr (From == Origin::Field) {
    if (!env->self.is_object() || env->self.as_object().header() != operands<FieldRead>(pc).header) [[unlikely]]
      return false;
    value = env->self.as_object().fields[pc->head.operand];
  } else if constexpr (From == Origin::Stack)
    value = *top;
  else if constexpr (From == Origin::Local)
    value = env->local(pc->head.operand);
  else if constexpr (From == Origin::Outer)
    value = outer_local(pc, env);
  else if constexpr (From == Origin::Constant)
    value = operands<With<Value>>(pc).operand;
  else if constexpr (From == Origin::Self)
    value = env->self;
  else
    value = top[-pc->head.operand];
  return true;
}

// Does the sink's instruction, which is at `pc`, and steps over it. Only a field's cache can fail.
template <Sink To>
[[gnu::always_inline]] inline bool store(Word*& pc, Value*& sp, Env* env, Value value) {
  if constexpr (To == Sink::Push) {
    *sp++ = value;
  } else if constexpr (To == Sink::Local) {
    env->local(pc++->head.operand) = value;
  } else if constexpr (To == Sink::Outer) {
    outer_local(pc, env) = value;
    pc += size_of<OuterLocal>;
  } else if constexpr (To == Sink::Field) {
    const auto& site = operands<FieldWrite>(pc);
    if (!env->self.is_object() || env->self.as_object().header() != site.header) [[unlikely]]
      return false;
    Object& self = env->self.as_object();
    self.fields[pc->head.operand] = value;
    self.header() = site.header_after;
    pc += size_of<FieldWrite>;
  } else {
    ++pc;
  }
  return true;
}

template <Operation Op, Origin Left, Origin Right, Sink To>
HANDLER void fused(REGISTERS);

template <Origin From>
constexpr Handler push_from = fused<Operation::Move, Origin::Stack, From, Sink::Push>;

template <Operation Op>
Value compute_with_calls(Context& cx, Value left, Value right) {
  if constexpr (is_arithmetic(Op)) {
    const bool is_float = left.is_float();
    if ((is_float ? right.is_float() || right.is_fixnum() : left.is_fixnum() && right.is_float()) &&
        is_pristine<Op>(cx, is_float ? OfFloat : OfInteger)) {
      auto number = [](Value value) {
        return value.is_fixnum() ? static_cast<double>(value.as_fixnum()) : value.as_float();
      };
      return make_float(cx, calculate<Op>(number(left), number(right)));
    }
  } else if constexpr (is_equality(Op)) {
    if (is_exactly(cx, left, Builtin::String) && right.is<String>() && is_pristine<Op>(cx, OfString))
      return Value::boolean(left.as<String>().equals(right.as<String>()) != (Op == Operation::NotEqual));
  } else if constexpr (Op == Operation::ShiftLeft) {
    if (is_exactly(cx, left, Builtin::String) && right.is<String>() && is_pristine<Op>(cx, OfString) &&
        left.as<String>().encoding() == right.as<String>().encoding() && !left.is_frozen()) {
      left.as<String>().append(cx, right.as<String>());
      return left;
    }
  } else if constexpr (Op == Operation::Index) {
    if (is_exactly(cx, left, Builtin::Hash) && is_pristine<Op>(cx, OfHash)) return left.as<Hash>().get(cx, right);
  }
  return undefined;
}

// An operator's second chance, with its operands on the stack. The last resort is the call that follows its head.
template <Operation Op>
[[gnu::noinline]] HANDLER void operate_slowly(REGISTERS) {
  if constexpr (is_arithmetic(Op) || is_equality(Op) || Op == Operation::Index || Op == Operation::ShiftLeft) {
    save(frame, pc + operator_size, sp);
    if (const Value result = compute_with_calls<Op>(cx, sp[-2], sp[-1]); !result.is_undefined()) {
      sp[-2] = result;
      TAIL_CALL return next(pc + operator_size, sp - 1, cx.frame->env, cx, cx.frame);
    }
  }
  TAIL_CALL return next(pc + 1, sp, env, cx, frame);
}

// What a fused handler falls back on: its first instruction alone.
template <Operation Op, Origin Left, Origin Right, Sink To>
constexpr Handler first_step() {
  if constexpr (Left != Origin::Stack)
    return push_from<Left>;
  else if constexpr (Op == Operation::Move && To == Sink::Push)
    return read_field_slowly;
  else if constexpr (Right != Origin::Stack)
    return push_from<Right>;
  else
    return operate_slowly<Op>;
}

template <Operation Op, Origin Left, Origin Right, Sink To>
HANDLER void fused(REGISTERS) {
  constexpr bool is_binary = operand_count(Op) == 2;
  constexpr int popped = (is_binary && Left == Origin::Stack ? 1 : 0) + (Right == Origin::Stack ? 1 : 0);
  Value left;
  Value right;
  Value result;
  const bool computed = (!is_binary || fetch<Left>(pc, sp - (Left == Origin::Stack ? popped : 1), env, left)) &&
                        fetch<Right>(pc + words_of<Left>, Left == Origin::Stack ? sp - 1 : sp, env, right) &&
                        (is_binary ? compute_binary<is_binary ? Op : Operation::Add>(cx, left, right, result)
                                   : compute_unary<is_binary ? Operation::Move : Op>(cx, right, result));
  if (!computed) [[unlikely]]
    TAIL_CALL return first_step<Op, Left, Right, To>()(pc, sp, env, cx, frame);
  pc += words_of<Left> + words_of<Right> + (Op == Operation::Move ? 0 : operator_size);
  sp -= popped;
  if constexpr (To == Sink::JumpIf || To == Sink::JumpUnless) {
    if (result.is_truthy() == (To == Sink::JumpIf)) TAIL_CALL
      return take_jump(pc, sp, env, cx, frame);
  } else if constexpr (To == Sink::Return) {
    Value* slot = frame->result;
    *slot = env->has(Env::Constructs) ? env->self : result;
    cx.frame = frame = frame->caller;
    TAIL_CALL return next(frame->pc, slot + 1, frame->env, cx, frame);
  }
  if (!store<To>(pc, sp, env, result)) [[unlikely]] {
    *sp = result;
    TAIL_CALL return write_field_slowly(pc, sp + 1, env, cx, frame);
  }
  TAIL_CALL return next(pc, sp, env, cx, frame);
}

template <Origin First, Origin Second>
HANDLER void push_pair(REGISTERS) {
  if (!fetch<First>(pc, sp - 1, env, sp[0]) || !fetch<Second>(pc + words_of<First>, sp, env, sp[1])) [[unlikely]]
    TAIL_CALL return push_from<First>(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc + words_of<First> + words_of<Second>, sp + 2, env, cx, frame);
}

[[gnu::noinline]] HANDLER void set_index_slowly(REGISTERS) {
  if (!is_exactly(cx, sp[-3], Builtin::Hash) || !is_pristine<Operation::SetIndex>(cx, OfHash) || sp[-3].is_frozen())
      TAIL_CALL
    return next(pc + 1, sp, env, cx, frame);
  save(frame, pc + operator_size, sp);
  sp[-3].as<Hash>().set(cx, sp[-2], sp[-1]);
  sp[-3] = sp[-1];
  TAIL_CALL return next(pc + operator_size, sp - 2, cx.frame->env, cx, cx.frame);
}

// receiver index value -> value
template <Sink To>
HANDLER void set_index(REGISTERS) {
  const Value value = sp[-1];
  if (!is_exactly(cx, sp[-3], Builtin::Array) || !sp[-2].is_fixnum() ||
      !is_pristine<Operation::SetIndex>(cx, OfArray) || !sp[-3].as<Array>().try_set(sp[-2].as_fixnum(), value))
      [[unlikely]]
    TAIL_CALL return set_index_slowly(pc, sp, env, cx, frame);
  pc += operator_size;
  sp -= 3;
  store<To>(pc, sp, env, value);
  TAIL_CALL return next(pc, sp, env, cx, frame);
}

// Which combinations are common enough to be worth their code.
constexpr bool is_worthwhile(Operation operation, Origin left, Origin right, Sink sink) {
  const bool branches = sink == Sink::JumpIf || sink == Sink::JumpUnless;
  if (operation == Operation::ToString || operation == Operation::Compare || operation == Operation::SetIndex)
    return false;
  if (operation == Operation::Move)
    return left == Origin::Stack && sink != Sink::Discard && (right != Origin::Stack || sink != Sink::Push);
  if (operand_count(operation) == 1)
    return left == Origin::Stack && right != Origin::Constant && right != Origin::Pick &&
           (sink == Sink::Push || branches);
  if (operation == Operation::CaseEqual)
    return left == Origin::Stack && (right == Origin::Stack || right == Origin::Pick) &&
           (sink == Sink::Push || branches);
  // As `a[i] += 1` reads.
  if (left == Origin::Pick && right == Origin::Pick) return operation == Operation::Index && sink == Sink::Push;
  const bool is_primitive = operation >= Operation::ArrayHasIndex;
  if (left == Origin::Pick || right == Origin::Pick || right == Origin::Self ||
      (left == Origin::Self && !is_primitive) || (left != Origin::Stack && right == Origin::Stack))
    return false;
  if (left == Origin::Constant && (right == Origin::Constant || !is_arithmetic(operation))) return false;
  if (is_primitive && (left == Origin::Field || right == Origin::Field || right == Origin::Constant)) return false;
  if (sink == Sink::Push) return true;
  if (is_comparison(operation) || operation == Operation::ArrayHasIndex) return branches;
  if (sink == Sink::Discard) return operation == Operation::ShiftLeft || operation == Operation::ArrayAppend;
  if (branches) return operation == Operation::Index;
  if (sink == Sink::Return)
    return left == Origin::Stack || operation == Operation::Index || operation == Operation::Add;
  const bool counts = operation == Operation::Add || operation == Operation::Subtract;
  return sink == Sink::Local || (counts && left != Origin::Constant) || (sink == Sink::Field && left == Origin::Stack);
}

constexpr size_t origin_count = static_cast<size_t>(Origin::Count);
constexpr size_t sink_count = static_cast<size_t>(Sink::Count);
constexpr size_t variant_count = origin_count * origin_count * sink_count;

struct Variant {
  Operation operation;
  Origin left;
  Origin right;
  Sink sink;
};

constexpr Variant variant_at(size_t index) {
  return {static_cast<Operation>(index / variant_count),
          static_cast<Origin>(index / sink_count / origin_count % origin_count),
          static_cast<Origin>(index / sink_count % origin_count), static_cast<Sink>(index % sink_count)};
}

// The worthwhile variants, numbered from 1, and each combination's number or 0.
struct Catalogue {
  std::array<uint16_t, static_cast<size_t>(Operation::Count) * variant_count> numbers{};
  std::array<Variant, 2048> variants{};
  size_t size = 0;
};

constexpr Catalogue catalogue = [] {
  Catalogue result;
  for (size_t index = 0; index < result.numbers.size(); ++index) {
    const Variant variant = variant_at(index);
    if (!is_worthwhile(variant.operation, variant.left, variant.right, variant.sink)) continue;
    result.variants[result.size++] = variant;
    result.numbers[index] = static_cast<uint16_t>(result.size);
  }
  return result;
}();

template <size_t... Index>
constexpr std::array<Handler, sizeof...(Index) + 1> instantiate(std::index_sequence<Index...> /*indices*/) {
  return {nullptr, fused<catalogue.variants[Index].operation, catalogue.variants[Index].left,
                         catalogue.variants[Index].right, catalogue.variants[Index].sink>...};
}

template <size_t... Index>
constexpr std::array<Handler, sizeof...(Index)> instantiate_pairs(std::index_sequence<Index...> /*indices*/) {
  return {push_pair<static_cast<Origin>(Index / (origin_count - 1) + 1),
                    static_cast<Origin>(Index % (origin_count - 1) + 1)>...};
}

}  // namespace

Handler fused_handler(Operation operation, Origin left, Origin right, Sink sink) {
  static constexpr auto handlers = instantiate(std::make_index_sequence<catalogue.size>());
  if (operation == Operation::SetIndex && left == Origin::Stack && right == Origin::Stack)
    return sink == Sink::Push ? set_index<Sink::Push> : sink == Sink::Discard ? set_index<Sink::Discard> : nullptr;
  const size_t origins = static_cast<size_t>(left) * origin_count + static_cast<size_t>(right);
  return handlers[catalogue.numbers[static_cast<size_t>(operation) * variant_count + origins * sink_count +
                                    static_cast<size_t>(sink)]];
}

Handler pair_handler(Origin first, Origin second) {
  static constexpr auto handlers =
      instantiate_pairs(std::make_index_sequence<(origin_count - 1) * (origin_count - 1)>());
  return handlers[(static_cast<size_t>(first) - 1) * (origin_count - 1) + static_cast<size_t>(second) - 1];
}

}  // namespace carmine
