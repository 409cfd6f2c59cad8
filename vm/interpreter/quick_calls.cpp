// Calls and yields whose site knows what to do. Whatever it does not know goes to general_calls.cpp.
#include "vm/calls/arguments.h"
#include "vm/classes/module.h"
#include "vm/interpreter/call_site.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

using Kind = CallTarget::Kind;

enum class BlockForm : uint8_t { None, Literal, Passed };

// What it takes to run a block in a frame, or a Proc. `code` is null for any other value.
struct Closure {
  explicit Closure(Value block) {
    if (block.is_frame_block()) [[likely]] {
      code = frame_of(block).block_code;
      parent = frame_of(block).env;
    } else if (block.is<Proc>()) {
      code = block.as<Proc>().code;
      parent = block.as<Proc>().env.get();
      flags = block.as<Proc>().is_lambda ? uint64_t{Env::Lambda} : 0;
    }
  }

  bool takes_plainly(uint32_t count) const {
    return code != nullptr && (code->plain_yields >> count & 1) != 0 && (flags == 0 || count == code->required);
  }

  [[gnu::always_inline]] Frame* enter(Context& cx, Frame* caller, Value* arguments, Value* result) const {
    auto* callee = reinterpret_cast<Env*>(arguments + code->local_count);
    fill_with_nil(arguments + code->required, arguments + code->local_count);
    *callee = {parent->self, {code}, nil, flags, parent, nullptr};
    return enter_frame(cx, callee, caller, result);
  }

  Code* code = nullptr;
  Env* parent = nullptr;
  uint64_t flags = 0;
};

bool has_no_keywords(Value splatted) {
  return splatted.is_nil() || (splatted.is<Hash>() && splatted.as<Hash>().empty());
}

// The arguments end at `end`. Returns where they end afterwards.
[[gnu::always_inline]] inline Value* arrange_keywords(const KeywordPlan& plan, Value* end) {
  uint64_t sources[KeywordPlan::FirstKeyword + KeywordPlan::most_slots];
  sources[KeywordPlan::OmittedOptional] = nil.bits();
  sources[KeywordPlan::OmittedKeyword] = undefined.bits();
  Value* slots = end - plan.keyword_count;
  for (size_t i = 0; i < plan.keyword_count; ++i) sources[KeywordPlan::FirstKeyword + i] = slots[i].bits();
  for (size_t i = 0; i < plan.slot_count; ++i) slots[i] = Value::from_bits(sources[plan.sources[i]]);
  return slots + plan.slot_count;
}

// Runs the first instruction, at `pc`, of the frame that was just pushed.
[[gnu::always_inline]] HANDLER inline void start_frame(REGISTERS) {
  TAIL_CALL return next(pc, frame->operands(), reinterpret_cast<Env*>(frame) - 1, cx, frame);
}

// The two things about a call that its handlers are specialised for. A `Target` is the site, or one of its CallTargets.
template <bool OnSelf, BlockForm Passes>
struct Form {
  static Value* arguments_end(Value* sp) { return Passes == BlockForm::Passed ? sp - 1 : sp; }
  static Value* arguments(Word* pc, Value* sp) { return arguments_end(sp) - operands<CallSite>(pc).argument_count; }
  static Value receiver(Word* pc, Value* sp, const Env* env) { return OnSelf ? env->self : arguments(pc, sp)[-1]; }
  static Value* result(Value* first_argument) { return OnSelf ? first_argument : first_argument - 1; }

  // A block argument of any other class needs `to_proc`.
  static bool has_ready_block(const Value* sp) {
    return Passes != BlockForm::Passed || sp[-1].is_frame_block() || sp[-1].is_nil() || sp[-1].is<Proc>() ||
           sp[-1].is_static_symbol();
  }

  static bool is_expected(Word* pc, const Value* sp, const Context& cx, Value self) {
    return cx.class_of(self).serial == operands<CallSite>(pc).serial && has_ready_block(sp);
  }

  static Value block(Word* pc, const Value* sp, Frame* frame) {
    if constexpr (Passes != BlockForm::Literal) return Passes == BlockForm::Passed ? sp[-1] : nil;
    frame->block_code = operands<CallSite>(pc).info->block;
    return frame_block(*frame);
  }

  // The callee's first locals are in place, from `first` up to `end`.
  template <typename Target>
  [[gnu::always_inline]] static Frame* enter_method(Word* pc, Context& cx, Frame* frame, const Target& target,
                                                    Value self, Value* first, Value* end, Value given,
                                                    uint64_t flags = 0) {
    auto* callee = reinterpret_cast<Env*>(first + target.number);
    fill_with_nil(end, first + target.number);
    frame->pc = pc + size_of<CallSite>;
    *callee = {self, {.method = target.method}, given, Env::OfMethod | flags, nullptr, nullptr};
    return enter_frame(cx, callee, frame, result(first));
  }

  template <typename Target>
  [[gnu::always_inline]] static Frame* enter_method(Word* pc, Value* sp, Context& cx, Frame* frame,
                                                    const Target& target, Value self) {
    return enter_method(pc, cx, frame, target, self, arguments(pc, sp), arguments_end(sp), block(pc, sp, frame));
  }

  // A block parameter holds a Proc for a Symbol, which the general path makes.
  static bool passes_symbol(const Value* sp) { return Passes == BlockForm::Passed && sp[-1].is_symbol(); }

  static void fill_block_parameter(Frame& frame, const Code& code) {
    if (code.block_offset != 0) frame.env->local(code.block_offset) = frame.env->block;
  }

  template <typename Target>
  [[gnu::always_inline]] static Value* run_native(Word* pc, Value* sp, Context& cx, Frame* frame, const Target& target,
                                                  Value self) {
    Value* first = arguments(pc, sp);
    save(frame, pc + size_of<CallSite>, sp);
    frame->native = target.method;
    *result(first) = reinterpret_cast<NativeFunction>(target.data)(
        cx, self, {first, operands<CallSite>(pc).argument_count}, Block(block(pc, sp, frame)));
    cx.frame->native = nullptr;
    return result(first) + 1;
  }

  template <typename Target>
  static bool fits_accessor(const Target& target, Value self) {
    return Passes == BlockForm::None && self.is_object() && self.as_object().klass->serial == target.serial &&
           self.as_object().header() == target.data;
  }

  template <Kind Which>
  HANDLER static void call_ruby(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    const bool fits = Which == Kind::RubyPrimitive ? has_ready_block(sp) : is_expected(pc, sp, cx, self);
    if (!fits || needs_polling(cx, sp) || (Which == Kind::RubyWithBlockParameter && passes_symbol(sp))) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    Word* entry = reinterpret_cast<Word*>(site.data);
    const int32_t block_offset = Which == Kind::RubyWithBlockParameter ? site.method->code->block_offset : 0;
    frame = enter_method(pc, sp, cx, frame, site, self);
    if (Which == Kind::RubyWithBlockParameter) frame->env->local(block_offset) = frame->env->block;
    TAIL_CALL return start_frame(entry, sp, env, cx, frame);
  }

  HANDLER static void call_ruby_with_keywords(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    if (!is_expected(pc, sp, cx, self) || needs_polling(cx, sp) || passes_symbol(sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const Value given = block(pc, sp, frame);
    Value* end = arrange_keywords(*site.info->keyword_plan, arguments_end(sp));
    frame = enter_method(pc, cx, frame, site, self, arguments(pc, sp), end, given);
    fill_block_parameter(*frame, *site.method->code);
    TAIL_CALL return start_frame(reinterpret_cast<Word*>(site.data), sp, env, cx, frame);
  }

  // `method(…, *array)`, perhaps with a `**` that adds nothing, to a method with no rest or keyword parameters.
  HANDLER static void call_ruby_with_splat(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    const bool splats_keywords = site.info->has(CallDescription::KeywordSplat);
    Value* splat = arguments_end(sp) - (splats_keywords ? 2 : 1);
    if (!is_expected(pc, sp, cx, self) || needs_polling(cx, sp) || passes_symbol(sp) || !splat->is<Array>() ||
        (splats_keywords && !has_no_keywords(splat[1]))) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const Code& code = *site.method->code;
    const std::span<const Value> elements = splat->as<Array>().elements();
    Value* first = arguments(pc, sp);
    const size_t optional = (splat - first) + elements.size() - code.required;
    if (optional > code.iseq->signature.optional || (!elements.empty() && holds_keywords(elements.back()))) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const Value given = block(pc, sp, frame);
    for (const Value element : elements) *splat++ = element;
    Word* entry =
        optional > 0 ? code.address_of(code.iseq->entry_points[optional]) : reinterpret_cast<Word*>(site.data);
    frame = enter_method(pc, cx, frame, site, self, first, splat, given);
    fill_block_parameter(*frame, code);
    TAIL_CALL return start_frame(entry, sp, env, cx, frame);
  }

  // To `method(…, *rest, **keywords, &block)`, with no keywords.
  HANDLER static void call_ruby_with_rest(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    if (!is_expected(pc, sp, cx, self) || needs_polling(cx, sp) || passes_symbol(sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    save(frame, pc + size_of<CallSite>, sp);
    const Code& code = *site.method->code;
    Value* first = arguments(pc, sp);
    Value* rest = first + code.required;
    const Value given = block(pc, sp, frame);
    const Value keywords = code.iseq->signature.keyword_rest ? empty_keyword_rest(cx, code) : nil;
    rest[0] = Array::create(cx, {rest, arguments_end(sp)});
    rest[1] = keywords;
    frame = enter_method(pc, cx, frame, site, self, first, rest + (keywords.is_nil() ? 1 : 2), given);
    fill_block_parameter(*frame, code);
    TAIL_CALL return start_frame(code.words, sp, env, cx, frame);
  }

  HANDLER static void call_ruby_above(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    if (reinterpret_cast<uint64_t>(env->method) != site.data || site.number == no_direct_entry ||
        !is_expected(pc, sp, cx, env->self) || needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_super(pc, sp, env, cx, frame);
    TAIL_CALL return start_frame(site.method->code->words, sp, env, cx,
                                 enter_method(pc, sp, cx, frame, site, env->self));
  }

  HANDLER static void call_native(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    if (!is_expected(pc, sp, cx, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    sp = run_native(pc, sp, cx, frame, operands<CallSite>(pc), self);
    TAIL_CALL return next(pc + size_of<CallSite>, sp, cx.frame->env, cx, cx.frame);
  }

  // A primitive depends on no class, and does not show in backtraces.
  HANDLER static void call_primitive(REGISTERS) {
    if (!has_ready_block(sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const auto& site = operands<CallSite>(pc);
    Value* first = arguments(pc, sp);
    save(frame, pc + size_of<CallSite>, sp);
    *first = reinterpret_cast<NativeFunction>(site.data)(cx, env->self, {first, site.argument_count},
                                                         Block(block(pc, sp, frame)));
    TAIL_CALL return next(pc + size_of<CallSite>, first + 1, cx.frame->env, cx, cx.frame);
  }

  HANDLER static void call_reader(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = OnSelf ? env->self : sp[-1];
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp) = self.as_object().fields[site.number];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp) + 1, env, cx, frame);
  }

  HANDLER static void call_writer(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = OnSelf ? env->self : sp[-2];
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp - 1) = self.as_object().fields[site.number] = sp[-1];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp - 1) + 1, env, cx, frame);
  }

  template <bool ArrangesKeywords>
  HANDLER static void call_constructor(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value klass = receiver(pc, sp, env);
    if (!is_expected(pc, sp, cx, klass) || klass.as<Module>().serial != site.info->constructed_serial ||
        needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const uint32_t capacity = klass.as<Module>().expected_fields;
    void* cell = cx.free_lists.try_take(heap::FreeLists::Objects, sizeof(Object) + capacity * sizeof(Value));
    if (cell == nullptr) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    Word* entry = reinterpret_cast<Word*>(site.data);
    const Value self = embed_plain_object(cell, klass.as<Module>(), capacity);
    const Value given = block(pc, sp, frame);
    Value* end = ArrangesKeywords ? arrange_keywords(*site.info->keyword_plan, arguments_end(sp)) : arguments_end(sp);
    TAIL_CALL return start_frame(
        entry, sp, env, cx, enter_method(pc, cx, frame, site, self, arguments(pc, sp), end, given, Env::Constructs));
  }

  HANDLER static void call_closure(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    const Closure closure(self);
    if (Passes != BlockForm::None || !is_expected(pc, sp, cx, self) ||
        !closure.takes_plainly(operands<CallSite>(pc).argument_count) || needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    frame->pc = pc + size_of<CallSite>;
    TAIL_CALL return start_frame(closure.code->words, sp, env, cx,
                                 closure.enter(cx, frame, arguments(pc, sp), result(arguments(pc, sp))));
  }

  template <bool IsMegamorphic>
  [[gnu::always_inline]] static const CallTarget* find_target(Word* pc, const Context& cx, Value self) {
    const uint64_t serial = cx.class_of(self).serial;
    const auto& site = operands<CallSite>(pc);
    auto fits = [&](const CallTarget& known) {
      return known.serial == serial && (known.kind < Kind::Reader || fits_accessor(known, self));
    };
    if constexpr (IsMegamorphic) {
      const SharedTargets::Entry& entry = cx.shared_targets->entry_for(site.data, serial, self);
      return entry.site == site.data && fits(entry.target) ? &entry.target : nullptr;
    }
    for (const CallTarget* target = site.info->targets; target->serial != 0; ++target)
      if (fits(*target)) return target;
    return nullptr;
  }

  template <bool IsMegamorphic>
  HANDLER static void call_polymorphic(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    const CallTarget* target = find_target<IsMegamorphic>(pc, cx, self);
    if (target == nullptr || !has_ready_block(sp) || needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    if (target->kind == Kind::Ruby) {
      Word* entry = reinterpret_cast<Word*>(target->data);
      TAIL_CALL return start_frame(entry, sp, env, cx, enter_method(pc, sp, cx, frame, *target, self));
    }
    if (target->kind == Kind::Native) {
      sp = run_native(pc, sp, cx, frame, *target, self);
      TAIL_CALL return next(pc + size_of<CallSite>, sp, cx.frame->env, cx, cx.frame);
    }
    if (target->kind == Kind::Reader) {
      *result(sp) = self.as_object().fields[target->number];
      TAIL_CALL return next(pc + size_of<CallSite>, result(sp) + 1, env, cx, frame);
    }
    *result(sp - 1) = self.as_object().fields[target->number] = sp[-1];
    self.as_object().shape = target->shape_after;
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp - 1) + 1, env, cx, frame);
  }

  static Handler handler_for(Kind kind) {
    switch (kind) {
      case Kind::Ruby: return call_ruby<Kind::Ruby>;
      case Kind::Native: return call_native;
      case Kind::Reader: return call_reader;
      case Kind::Writer: return call_writer;
      case Kind::RubyWithBlockParameter: return call_ruby<Kind::RubyWithBlockParameter>;
      case Kind::RubyWithSplat: return call_ruby_with_splat;
      case Kind::RubyWithRest: return call_ruby_with_rest;
      case Kind::RubyWithKeywords: return call_ruby_with_keywords;
      case Kind::Constructor: return call_constructor<false>;
      case Kind::ConstructorWithKeywords: return call_constructor<true>;
      case Kind::Closure: return call_closure;
      case Kind::Primitive: return call_primitive;
      case Kind::RubyPrimitive: return call_ruby<Kind::RubyPrimitive>;
      case Kind::Polymorphic: return call_polymorphic<false>;
      case Kind::Megamorphic: return call_polymorphic<true>;
      default: return call_generally;
    }
  }
};

template <bool OnSelf>
Handler handler_by_block(Kind kind, const CallInfo& info) {
  if (info.block != nullptr) return Form<OnSelf, BlockForm::Literal>::handler_for(kind);
  return info.has(CallDescription::BlockArgument) ? Form<OnSelf, BlockForm::Passed>::handler_for(kind)
                                                  : Form<OnSelf, BlockForm::None>::handler_for(kind);
}

// `yield [key, value]` to `|key, value|` is common enough to be spread here.
[[gnu::noinline]] HANDLER void yield_with_spreading(REGISTERS) {
  const Closure closure(env_at_depth(env, operands<YieldSite>(pc).depth)->block);
  Code* code = closure.code;
  if (code == nullptr || pc->head.operand != 1 || closure.flags != 0 || code->required < 2 ||
      !closure.takes_plainly(code->required) || !sp[-1].is<Array>() || needs_polling(cx, sp)) TAIL_CALL
    return yield_generally(pc, sp, env, cx, frame);
  const auto& array = sp[-1].as<Array>();
  for (uint32_t i = 0; i < code->required; ++i) (sp - 1)[i] = array.at(i);
  frame->pc = pc + size_of<YieldSite>;
  TAIL_CALL return start_frame(code->words, sp, env, cx, closure.enter(cx, frame, sp - 1, sp - 1));
}

template <bool InBlock>
HANDLER void yield_plainly(REGISTERS) {
  const Closure closure((InBlock ? env_at_depth(env, operands<YieldSite>(pc).depth) : env)->block);
  const int32_t count = pc->head.operand;
  if (!closure.takes_plainly(count) || needs_polling(cx, sp)) [[unlikely]]
    TAIL_CALL return yield_with_spreading(pc, sp, env, cx, frame);
  frame->pc = pc + size_of<YieldSite>;
  TAIL_CALL return start_frame(closure.code->words, sp, env, cx, closure.enter(cx, frame, sp - count, sp - count));
}

HANDLER void yield_unpacked(REGISTERS) {
  if (env->has(Env::PackedSeveral | Env::PackedNone)) TAIL_CALL
    return yield_generally(pc, sp, env, cx, frame);
  TAIL_CALL return yield_plainly<true>(pc, sp, env, cx, frame);
}

}  // namespace

Handler quick_handler(Kind kind, const CallInfo& info) {
  return info.has(CallDescription::ImplicitReceiver) ? handler_by_block<true>(kind, info)
                                                     : handler_by_block<false>(kind, info);
}

Handler super_handler(const CallInfo& info) {
  if (info.has(CallDescription::Splat) || info.has(CallDescription::KeywordSplat)) return call_super;
  return info.block != nullptr ? Form<true, BlockForm::Literal>::call_ruby_above
                               : Form<true, BlockForm::Passed>::call_ruby_above;
}

Handler yield_handler(const CallDescription& call, uint32_t depth) {
  if (!has_plain_arguments(call) || call.keyword_count > 0 || call.argument_count >= 32) return yield_generally;
  if (call.has(CallDescription::Unpack)) return yield_unpacked;
  return depth > 0 ? yield_plainly<true> : yield_plainly<false>;
}

}  // namespace carmine
