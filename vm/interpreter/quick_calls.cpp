// Calls and yields whose site knows what to do. Whatever it does not know goes to general_calls.cpp.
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

// Runs the first instruction, at `pc`, of the frame that was just pushed.
[[gnu::always_inline]] HANDLER inline Step start_frame(REGISTERS) {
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

  template <typename Target>
  [[gnu::always_inline]] static Frame* enter_method(Word* pc, Value* sp, Context& cx, Frame* frame,
                                                    const Target& target, Value self, uint64_t flags = 0,
                                                    ptrdiff_t spread = 0) {
    Value* first = arguments(pc, sp);
    const Value given = block(pc, sp, frame);
    auto* callee = reinterpret_cast<Env*>(first + target.number);
    fill_with_nil(arguments_end(sp) + spread, first + target.number);
    frame->pc = pc + size_of<CallSite>;
    *callee = {self, {.method = target.method}, given, Env::OfMethod | flags, nullptr, nullptr};
    return enter_frame(cx, callee, frame, result(first));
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
  HANDLER static Step call_ruby(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    const bool fits = Which == Kind::RubyPrimitive ? has_ready_block(sp) : is_expected(pc, sp, cx, self);
    if (!fits || needs_polling(cx, sp) ||
        (Which == Kind::RubyWithBlockParameter && Passes == BlockForm::Passed && sp[-1].is_symbol())) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    Word* entry = reinterpret_cast<Word*>(site.data);
    const int32_t block_offset = Which == Kind::RubyWithBlockParameter ? site.method->code->block_offset : 0;
    frame = enter_method(pc, sp, cx, frame, site, self);
    if (Which == Kind::RubyWithBlockParameter) frame->env->local(block_offset) = frame->env->block;
    TAIL_CALL return start_frame(entry, sp, env, cx, frame);
  }

  // `method(…, *array)`, where the elements are just the arguments that the method still requires.
  HANDLER static Step call_ruby_with_splat(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(pc, sp, env);
    if (Passes == BlockForm::Passed || !is_expected(pc, sp, cx, self) || needs_polling(cx, sp) || !sp[-1].is<Array>())
        [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const std::span<const Value> elements = sp[-1].as<Array>().elements();
    if (elements.size() + site.argument_count - 1 != site.method->code->required || elements.empty() ||
        elements.back().is<Hash>()) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    for (size_t i = 0; i < elements.size(); ++i) sp[i - 1] = elements[i];
    Word* entry = reinterpret_cast<Word*>(site.data);
    TAIL_CALL return start_frame(entry, sp, env, cx,
                                 enter_method(pc, sp, cx, frame, site, self, 0, std::ssize(elements) - 1));
  }

  HANDLER static Step call_native(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    if (!is_expected(pc, sp, cx, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    sp = run_native(pc, sp, cx, frame, operands<CallSite>(pc), self);
    TAIL_CALL return next(pc + size_of<CallSite>, sp, cx.frame->env, cx, cx.frame);
  }

  // A primitive depends on no class, and does not show in backtraces.
  HANDLER static Step call_primitive(REGISTERS) {
    if (!has_ready_block(sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const auto& site = operands<CallSite>(pc);
    Value* first = arguments(pc, sp);
    save(frame, pc + size_of<CallSite>, sp);
    *first = reinterpret_cast<NativeFunction>(site.data)(cx, env->self, {first, site.argument_count},
                                                         Block(block(pc, sp, frame)));
    TAIL_CALL return next(pc + size_of<CallSite>, first + 1, cx.frame->env, cx, cx.frame);
  }

  HANDLER static Step call_reader(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = OnSelf ? env->self : sp[-1];
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp) = self.as_object().fields[site.number];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp) + 1, env, cx, frame);
  }

  HANDLER static Step call_writer(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = OnSelf ? env->self : sp[-2];
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp - 1) = self.as_object().fields[site.number] = sp[-1];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp - 1) + 1, env, cx, frame);
  }

  HANDLER static Step call_constructor(REGISTERS) {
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
    TAIL_CALL return start_frame(
        entry, sp, env, cx,
        enter_method(pc, sp, cx, frame, site, embed_plain_object(cell, klass.as<Module>(), capacity), Env::Constructs));
  }

  HANDLER static Step call_closure(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    const Closure closure(self);
    if (Passes != BlockForm::None || !is_expected(pc, sp, cx, self) ||
        !closure.takes_plainly(operands<CallSite>(pc).argument_count) || needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    frame->pc = pc + size_of<CallSite>;
    TAIL_CALL return start_frame(closure.code->words, sp, env, cx,
                                 closure.enter(cx, frame, arguments(pc, sp), result(arguments(pc, sp))));
  }

  HANDLER static Step call_polymorphic(REGISTERS) {
    const Value self = receiver(pc, sp, env);
    const uint64_t serial = cx.class_of(self).serial;
    for (const CallTarget* target = operands<CallSite>(pc).info->targets; target->serial != 0 && has_ready_block(sp);
         ++target) {
      if (target->serial != serial) continue;
      if (target->kind == Kind::Ruby && !needs_polling(cx, sp)) {
        Word* entry = reinterpret_cast<Word*>(target->data);
        TAIL_CALL return start_frame(entry, sp, env, cx, enter_method(pc, sp, cx, frame, *target, self));
      }
      if (target->kind == Kind::Native) {
        sp = run_native(pc, sp, cx, frame, *target, self);
        TAIL_CALL return next(pc + size_of<CallSite>, sp, cx.frame->env, cx, cx.frame);
      }
      if (target->kind == Kind::Reader && fits_accessor(*target, self)) {
        *result(sp) = self.as_object().fields[target->number];
        TAIL_CALL return next(pc + size_of<CallSite>, result(sp) + 1, env, cx, frame);
      }
      if (target->kind == Kind::Writer && fits_accessor(*target, self)) {
        *result(sp - 1) = self.as_object().fields[target->number] = sp[-1];
        TAIL_CALL return next(pc + size_of<CallSite>, result(sp - 1) + 1, env, cx, frame);
      }
    }
    TAIL_CALL return call_generally(pc, sp, env, cx, frame);
  }

  static Handler handler_for(Kind kind) {
    switch (kind) {
      case Kind::Ruby: return call_ruby<Kind::Ruby>;
      case Kind::Native: return call_native;
      case Kind::Reader: return call_reader;
      case Kind::Writer: return call_writer;
      case Kind::RubyWithBlockParameter: return call_ruby<Kind::RubyWithBlockParameter>;
      case Kind::RubyWithSplat: return call_ruby_with_splat;
      case Kind::Constructor: return call_constructor;
      case Kind::Closure: return call_closure;
      case Kind::Primitive: return call_primitive;
      case Kind::RubyPrimitive: return call_ruby<Kind::RubyPrimitive>;
      case Kind::Polymorphic: return call_polymorphic;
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
[[gnu::noinline]] HANDLER Step yield_with_spreading(REGISTERS) {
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
HANDLER Step yield_plainly(REGISTERS) {
  const Closure closure((InBlock ? env_at_depth(env, operands<YieldSite>(pc).depth) : env)->block);
  const int32_t count = pc->head.operand;
  if (!closure.takes_plainly(count) || needs_polling(cx, sp)) [[unlikely]]
    TAIL_CALL return yield_with_spreading(pc, sp, env, cx, frame);
  frame->pc = pc + size_of<YieldSite>;
  TAIL_CALL return start_frame(closure.code->words, sp, env, cx, closure.enter(cx, frame, sp - count, sp - count));
}

HANDLER Step yield_unpacked(REGISTERS) {
  if (env->has(Env::PackedSeveral | Env::PackedNone)) TAIL_CALL
    return yield_generally(pc, sp, env, cx, frame);
  TAIL_CALL return yield_plainly<true>(pc, sp, env, cx, frame);
}

}  // namespace

Handler quick_handler(Kind kind, const CallInfo& info) {
  return info.has(CallDescription::ImplicitReceiver) ? handler_by_block<true>(kind, info)
                                                     : handler_by_block<false>(kind, info);
}

Handler yield_handler(const CallDescription& call, uint32_t depth) {
  if (!has_plain_arguments(call) || call.keyword_count > 0 || call.argument_count >= 32) return yield_generally;
  if (call.has(CallDescription::Unpack)) return yield_unpacked;
  return depth > 0 ? yield_plainly<true> : yield_plainly<false>;
}

}  // namespace carmine
