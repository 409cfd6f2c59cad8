// The way in, and the handlers of all instructions but calls and those that fusion.cpp covers.
#include "vm/interpreter/interpreter.h"
#include "vm/concurrency/isolation.h"

#include <algorithm>
#include <charconv>

#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/constants.h"
#include "vm/classes/refinements.h"
#include "vm/concurrency/thread.h"
#include "vm/globals.h"
#include "vm/interpreter/definitions.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"
#include "vm/objects/range.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

// Makes a handler of a function that may call or raise, and returns the new `sp`.
template <typename Layout, Value* (*Action)(Context&, Layout&, Value*)>
HANDLER void perform(REGISTERS) {
  save(frame, pc + size_of<Layout>, sp);
  sp = Action(cx, operands<Layout>(pc), sp);
  TAIL_CALL return next(pc + size_of<Layout>, sp, cx.frame->env, cx, cx.frame);
}

Value* pushed(Value* sp, Value value) {
  *sp = value;
  return sp + 1;
}

Value* new_string(Context& cx, With<String*>& literal, Value* sp) {
  String& copy = literal.operand->duplicate(cx);
  copy.take_chill_of(*literal.operand);
  if (literal.operand->shape != 0) [[unlikely]]
    copy_fields(cx, *literal.operand, copy);  // Its origin.
  return pushed(sp, copy);
}

HANDLER void drop(REGISTERS) { TAIL_CALL return next(pc + 1, sp - pc->head.operand, env, cx, frame); }
HANDLER void pop(REGISTERS) { TAIL_CALL return next(pc + 1, sp - 1, env, cx, frame); }

HANDLER void put(REGISTERS) {
  sp[-1 - pc->head.operand] = sp[-1];
  TAIL_CALL return next(pc + 1, sp, env, cx, frame);
}

HANDLER void slide(REGISTERS) {
  sp[-1 - pc->head.operand] = sp[-1];
  TAIL_CALL return next(pc + 1, sp - pc->head.operand, env, cx, frame);
}

HANDLER void reverse(REGISTERS) {
  std::reverse(sp - pc->head.operand, sp);
  TAIL_CALL return next(pc + 1, sp, env, cx, frame);
}

Value* get_block_parameter(Context& cx, OuterLocal& local, Value* sp) {
  auto slot = [&]() -> Value& { return env_at_depth(cx.frame->env, local.depth)->local(local.head.head.operand); };
  if (const Value block = slot(); block.is_frame_block()) {
    const Value proc = *to_proc(cx, Block(block));
    slot() = proc;
    if (Env* home = env_at_depth(cx.frame->env, local.depth); home->block == block) home->block = proc;
  }
  return pushed(sp, slot());
}

HANDLER void pass_block(REGISTERS) {
  TAIL_CALL return next(pc + 1, pushed(sp, env_at_depth(env, pc->head.operand)->block), env, cx, frame);
}

Value* get_global(Context& cx, With<Global*>& global, Value* sp) {
  if (!global.operand->variable->is_defined) [[unlikely]]
    warn_if_verbose(cx, "global variable '", global.operand->name, "' not initialized");
  return pushed(sp, global.operand->get(cx));
}

Value* set_global(Context& cx, With<Global*>& global, Value* sp) {
  global.operand->set(cx, sp[-1]);
  return sp - 1;
}

Value remember_constant(Context& cx, ConstantRead& site, FoundConstant found, Module& module) {
  check_constant_read(cx, found, site.name);
  if (found.constant != nullptr && !found.constant->is_deprecated) {
    site.version = cx.constant_versions[site.head.head.operand];
    site.value = found.constant->value;
    site.owner = module;
  }
  return constant_value(cx, found, module, site.name);
}

Value* look_up_constant(Context& cx, ConstantRead& site, Value* sp) {
  const LexicalScope& scope = *cx.frame->env->code().scope;
  return pushed(sp, remember_constant(cx, site, find_lexical_constant(cx, scope, site.name, true), *scope.module));
}

Value* look_up_scoped_constant(Context& cx, ConstantRead& site, Value* sp) {
  Module& module = as_namespace(cx, sp[-1]);
  return pushed(sp - 1, remember_constant(cx, site, find_public_constant(cx, module, site.name), module));
}

HANDLER void get_constant(REGISTERS) {
  const auto& site = operands<ConstantRead>(pc);
  if (cx.constant_versions[pc->head.operand] != site.version) [[unlikely]]
    TAIL_CALL return perform<ConstantRead, look_up_constant>(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc + size_of<ConstantRead>, pushed(sp, site.value), env, cx, frame);
}

HANDLER void get_scoped_constant(REGISTERS) {
  const auto& site = operands<ConstantRead>(pc);
  if (cx.constant_versions[pc->head.operand] != site.version || sp[-1] != site.owner) [[unlikely]]
    TAIL_CALL return perform<ConstantRead, look_up_scoped_constant>(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc + size_of<ConstantRead>, pushed(sp - 1, site.value), env, cx, frame);
}

Value* new_array(Context& cx, Word& word, Value* sp) {
  return pushed(sp - word.head.operand, Array::create(cx, {sp - word.head.operand, sp}));
}

Value* new_integer_array(Context& cx, With<Array*>& literal, Value* sp) {
  return pushed(sp, literal.operand->duplicate(cx));
}

template <size_t Size>
HANDLER void new_short_array(REGISTERS) {
  void* cell = cx.free_lists.try_take(heap::FreeLists::Objects, Array::cell_size(Size));
  if (cell == nullptr) [[unlikely]]
    TAIL_CALL return perform<Word, new_array>(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc + 1, pushed(sp - Size, Array::embed(cx, cell, Size, {sp - Size, Size})), env, cx, frame);
}

Value* append_to_array(Context& cx, Word& word, Value* sp) {
  Value* first = sp - word.head.operand;
  first[-1].as<Array>().append(cx, {first, sp});
  return first;
}

Value* splat_into_array(Context& cx, Word& /*word*/, Value* sp) {
  sp[-2].as<Array>().append(cx, splat_to_array(cx, sp[-1]).elements());
  return sp - 1;
}

// The first target's value ends on top.
Value* unpack(Context& cx, With<uint64_t>& counts, Value* sp) {
  const Value value = *--sp;
  const Array* array = value.is<Array>() ? &value.as<Array>() : try_to_ary(cx, value);
  const std::span<const Value> values = array != nullptr ? array->elements() : std::span(&value, 1);
  auto value_at = [&](size_t index) { return index < values.size() ? values[index] : nil; };
  const size_t leading = counts.head.head.operand;
  if (counts.operand > 0) {
    const size_t post = counts.operand - 1;
    const size_t splatted = values.size() > leading + post ? values.size() - leading - post : 0;
    const Value rest = Array::create(cx, values.subspan(std::min(leading, values.size()), splatted));
    for (size_t i = post; i-- > 0;) *sp++ = value_at(leading + splatted + i);
    *sp++ = rest;
  }
  for (size_t i = leading; i-- > 0;) *sp++ = value_at(i);
  return sp;
}

Value* new_hash(Context& cx, Word& word, Value* sp) {
  Hash& hash = Hash::create(cx, word.head.operand);
  Value* first = sp - ptrdiff_t{2} * word.head.operand;
  for (const Value* pair = first; pair < sp; pair += 2) hash.set(cx, pair[0], pair[1]);
  return pushed(first, hash);
}

Value* new_range(Context& cx, Word& word, Value* sp) {
  return pushed(sp - 2, Range::create(cx, sp[-2], sp[-1], word.head.operand != 0));
}

Value* convert_to_string(Context& cx, Word& /*word*/, Value* sp) {
  Method* method = cx.has_refinements && !sp[-1].is<String>()
                       ? find_method_for(cx, *cx.frame, cx.class_of(sp[-1]), "to_s"_sym)
                       : nullptr;
  if (method == nullptr) return pushed(sp - 1, stringify(cx, sp[-1]));
  const Value text = call(cx, *method, sp[-1]);
  return pushed(sp - 1, text.is<String>() ? text.as<String>() : default_to_string(cx, sp[-1]));
}

// A fixnum or a built-in Symbol stays as it is, for `concatenate` to write straight into its result.
HANDLER void stringify_top(REGISTERS) {
  if (sp[-1].is<DynamicSymbol>() && cx.is_pristine(Operator::ToString, OfSpecial))
    sp[-1] = *sp[-1].as<DynamicSymbol>().name;
  const Value part = sp[-1];
  const bool is_ready = part.is_fixnum()          ? cx.is_pristine(Operator::ToString, OfInteger)
                        : part.is_static_symbol() ? cx.is_pristine(Operator::ToString, OfSpecial)
                                                  : part.is<String>();
  if (!is_ready) TAIL_CALL
    return perform<Word, convert_to_string>(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc + 1, sp, env, cx, frame);
}

constexpr size_t longest_fixnum = 20;

void append_immediate(Context& cx, String& text, Value part) {
  char digits[longest_fixnum];
  const std::string_view bytes =
      part.is_fixnum() ? std::string_view(digits, std::to_chars(digits, std::end(digits), part.as_fixnum()).ptr)
                       : Symbol(part).text();
  if (!is_ascii_compatible(text.encoding())) return text.append(cx, String::ascii(cx, bytes));
  text.append_bytes(cx, bytes, CodeRange::Ascii);
}

Value* concatenate(Context& cx, With<uint64_t>& encoding, Value* sp) {
  const std::span<Value> parts(sp - encoding.head.head.operand, sp);
  size_t size = 0;
  for (Value part : parts) size += part.is_object() ? part.as<String>().size() : longest_fixnum / 2;
  String& whole = String::with_capacity(cx, size, static_cast<Encoding>(encoding.operand));
  for (Value part : parts) part.is_object() ? whole.append(cx, part.as<String>()) : append_immediate(cx, whole, part);
  return pushed(parts.data(), whole);
}

HANDLER void jump(REGISTERS) { TAIL_CALL return take_jump(pc, sp, env, cx, frame); }

HANDLER void jump_if_nil(REGISTERS) {
  if (sp[-1].is_nil()) TAIL_CALL
    return take_jump(pc, sp - 1, env, cx, frame);
  TAIL_CALL return next(pc + 1, sp - 1, env, cx, frame);
}

HANDLER void jump_if_given(REGISTERS) {
  Value& keyword = env->local(static_cast<int32_t>(operands<With<int64_t>>(pc).operand));
  if (!keyword.is_undefined()) TAIL_CALL
    return next(pc + pc->head.operand, sp, env, cx, frame);
  keyword = nil;
  TAIL_CALL return next(pc + size_of<With<int64_t>>, sp, env, cx, frame);
}

HANDLER void switch_on_literal(REGISTERS) {
  const SwitchTable* table = operands<With<SwitchTable*>>(pc).operand;
  const Value subject = sp[-1];
  int64_t distance = size_of<With<SwitchTable*>>;
  if (table != nullptr && cx.is_pristine(Operator::CaseEqual, OfInteger | OfString | OfSpecial)) {
    if (!subject.is_flonum() && (!subject.is_object() || subject.is_symbol())) {
      distance = table->immediates.get(subject, pc->head.operand);
    } else if (&cx.class_of(subject) == &cx.builtin(Builtin::String)) {
      const Value found = table->strings != nullptr ? table->strings->find(cx, subject) : undefined;
      distance = found.is_undefined() ? pc->head.operand : found.as_fixnum();
    }
  }
  TAIL_CALL return next(pc + distance, sp, env, cx, frame);
}

HANDLER void once(REGISTERS) {
  const Value remembered = operands<With<Value>>(pc).operand;
  if (remembered.is_undefined()) [[unlikely]]
    TAIL_CALL return next(pc + size_of<With<Value>>, sp, env, cx, frame);
  TAIL_CALL return next(pc + pc->head.operand, pushed(sp, remembered), env, cx, frame);
}

HANDLER void remember(REGISTERS) {
  operands<With<Value>>(pc + pc->head.operand).operand = sp[-1];
  TAIL_CALL return next(pc + 1, sp, env, cx, frame);
}

HANDLER void push_resume_point(REGISTERS) {
  TAIL_CALL return next(pc + 1, pushed(sp, Value::fixnum(reinterpret_cast<int64_t>(pc + pc->head.operand))), env, cx,
                        frame);
}

HANDLER void end_ensure(REGISTERS) {
  const Value marker = sp[-1];
  if (marker == false_value) TAIL_CALL
    return next(pc + 1, sp - 1, env, cx, frame);
  if (marker.is_fixnum()) TAIL_CALL
    return next(reinterpret_cast<Word*>(marker.as_fixnum()), sp - 1, env, cx, frame);
  save(frame, pc + 1, sp);
  resume_unwinding(cx, sp[-2], marker);
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

void start_reraise(Context& cx, Value exception) { resume_unwinding(cx, exception, true_value); }

template <void (*Start)(Context&, Value)>
HANDLER void unwind_with_top(REGISTERS) {
  save(frame, pc + 1, sp);
  Start(cx, sp[-1]);
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

Value* define_method(Context& cx, With<Code*>& body, Value* sp) {
  return pushed(sp, define_in_scope(cx, *body.operand));
}
Value* define_singleton_method(Context& cx, With<Code*>& body, Value* sp) {
  return pushed(sp - 1, define_on_object(cx, sp[-1], *body.operand));
}

HANDLER void run_class_body(REGISTERS) {
  save(frame, pc + 1, sp);
  start_class_body(cx, sp - 1, pc->head.operand);
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

// Not inlined, so that the caller's `catch` does not depend on which registers the handlers keep.
[[gnu::noinline]] void run_handlers(Context& cx) {
  Frame* frame = cx.frame;
  handler_at(frame->pc)(frame->pc, frame->sp, frame->env, cx, frame);
}

}  // namespace

HANDLER void leave_interpreter(REGISTERS) {}

// The prelude is as atomic as C would be: it polls only when it yields.
HANDLER void poll_and_continue(REGISTERS) {
  save(frame, pc + 1, sp);
  if (!env->code().unit->is_prelude) poll_interrupts(cx);
  TAIL_CALL return next(pc, sp, cx.frame->env, cx, cx.frame);
}

Word* exit_instruction() {
  static constexpr Word word{};
  return const_cast<Word*>(&word);
}

void interpret(Context& cx) {
  while (!finishes(cx, [&] { run_handlers(cx); })) continue_unwinding(cx);
}

Handler handler_for(const Instruction& instruction) {
  static constexpr Handler short_arrays[] = {new_short_array<0>, new_short_array<1>, new_short_array<2>,
                                             new_short_array<3>, new_short_array<4>};
  switch (instruction.opcode) {
    case Opcode::NewString: return perform<With<String*>, new_string>;
    case Opcode::Pop: return pop;
    case Opcode::Drop: return drop;
    case Opcode::Put: return put;
    case Opcode::Slide: return slide;
    case Opcode::Reverse: return reverse;
    case Opcode::GetBlockParameter: return perform<OuterLocal, get_block_parameter>;
    case Opcode::PassBlock: return pass_block;
    case Opcode::GetGlobal: return perform<With<Global*>, get_global>;
    case Opcode::SetGlobal: return perform<With<Global*>, set_global>;
    case Opcode::GetConstant: return get_constant;
    case Opcode::GetScopedConstant: return get_scoped_constant;
    case Opcode::NewArray:
      return instruction.first < std::size(short_arrays) ? short_arrays[instruction.first] : perform<Word, new_array>;
    case Opcode::NewIntegerArray: return perform<With<Array*>, new_integer_array>;
    case Opcode::AppendToArray: return perform<Word, append_to_array>;
    case Opcode::SplatIntoArray: return perform<Word, splat_into_array>;
    case Opcode::Unpack: return perform<With<uint64_t>, unpack>;
    case Opcode::NewHash: return perform<Word, new_hash>;
    case Opcode::NewRange: return perform<Word, new_range>;
    case Opcode::Stringify: return stringify_top;
    case Opcode::Concatenate: return perform<With<uint64_t>, concatenate>;
    case Opcode::Jump: return jump;
    case Opcode::JumpIfNil: return jump_if_nil;
    case Opcode::JumpIfGiven: return jump_if_given;
    case Opcode::Switch: return switch_on_literal;
    case Opcode::Once: return once;
    case Opcode::Remember: return remember;
    case Opcode::PushResumePoint: return push_resume_point;
    case Opcode::EndEnsure: return end_ensure;
    case Opcode::Reraise: return unwind_with_top<start_reraise>;
    case Opcode::ReturnFromBlock: return unwind_with_top<start_return_from_block>;
    case Opcode::BreakFromBlock: return unwind_with_top<start_break>;
    case Opcode::DefineMethod: return perform<With<Code*>, define_method>;
    case Opcode::DefineSingletonMethod: return perform<With<Code*>, define_singleton_method>;
    case Opcode::RunClassBody: return run_class_body;
    default: return nullptr;
  }
}

}  // namespace carmine
