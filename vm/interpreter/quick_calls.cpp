// Calls and yields whose site knows what to do. Whatever it does not know goes to general_calls.cpp.
#include "vm/classes/module.h"
#include "vm/interpreter/call_site.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

using Kind = CallTarget::Kind;

// The two things about a call that its handlers are specialised for.
template <bool OnSelf, bool HasBlock>
struct Form {
  static Value receiver(const Env* env, const Value* arguments) { return OnSelf ? env->self : arguments[-1]; }
  static Value* result(Value* arguments) { return OnSelf ? arguments : arguments - 1; }

  static Value block(const CallSite& site, Frame* frame) {
    if constexpr (!HasBlock) return nil;
    frame->block_code = site.info->block;
    return frame_block(*frame);
  }

  // `Target` is the site itself, or one of its CallTargets.
  template <typename Target>
  [[gnu::always_inline]] static Frame* enter_method(Word* pc, Value* sp, Context& cx, Frame* frame,
                                                    const Target& target, Value self, uint64_t flags) {
    const auto& site = operands<CallSite>(pc);
    Value* arguments = sp - site.argument_count;
    auto* callee = reinterpret_cast<Env*>(arguments + target.number);
    fill_with_nil(sp, arguments + target.number);
    frame->pc = pc + size_of<CallSite>;
    *callee = {self, {.method = target.method}, block(site, frame), flags, nullptr, nullptr};
    return enter_frame(cx, callee, frame, result(arguments));
  }

  template <typename Target>
  [[gnu::always_inline]] static Value* run_native(Word* pc, Value* sp, Context& cx, Frame* frame, const Target& target,
                                                  Value self) {
    const auto& site = operands<CallSite>(pc);
    Value* arguments = sp - site.argument_count;
    save(frame, pc + size_of<CallSite>, sp);
    frame->native = target.method;
    *result(arguments) = reinterpret_cast<NativeFunction>(target.data)(cx, self, {arguments, site.argument_count},
                                                                       Block(block(site, frame)));
    cx.frame->native = nullptr;
    return result(arguments) + 1;
  }

  HANDLER static Step call_ruby(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(env, sp - site.argument_count);
    if (cx.class_of(self).serial != site.serial || needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    Word* entry = reinterpret_cast<Word*>(site.data);
    frame = enter_method(pc, sp, cx, frame, site, self, Env::OfMethod);
    TAIL_CALL return next(entry, frame->operands(), reinterpret_cast<Env*>(frame) - 1, cx, frame);
  }

  HANDLER static Step call_native(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(env, sp - site.argument_count);
    if (cx.class_of(self).serial != site.serial) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    sp = run_native(pc, sp, cx, frame, site, self);
    TAIL_CALL return next(pc + size_of<CallSite>, sp, cx.frame->env, cx, cx.frame);
  }

  // A primitive is found when the code is linked, and does not show in backtraces.
  HANDLER static Step call_primitive(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    Value* arguments = sp - site.argument_count;
    save(frame, pc + size_of<CallSite>, sp);
    *arguments = site.method->native(cx, env->self, {arguments, site.argument_count}, Block(block(site, frame)));
    TAIL_CALL return next(pc + size_of<CallSite>, arguments + 1, cx.frame->env, cx, cx.frame);
  }

  template <typename Target>
  static bool fits_accessor(const Target& target, Value self) {
    return self.is_object() && self.as_object().klass->serial == target.serial &&
           self.as_object().header() == target.data;
  }

  HANDLER static Step call_reader(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(env, sp);
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp) = self.as_object().fields[site.number];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp) + 1, env, cx, frame);
  }

  HANDLER static Step call_writer(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(env, sp - 1);
    if (!fits_accessor(site, self)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    *result(sp - 1) = self.as_object().fields[site.number] = sp[-1];
    TAIL_CALL return next(pc + size_of<CallSite>, result(sp - 1) + 1, env, cx, frame);
  }

  HANDLER static Step call_constructor(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value klass = receiver(env, sp - site.argument_count);
    if (cx.class_of(klass).serial != site.serial || klass.as<Module>().serial != site.info->constructed_serial ||
        needs_polling(cx, sp)) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    const uint32_t capacity = klass.as<Module>().expected_fields;
    void* cell = cx.free_lists.try_take(heap::FreeLists::Objects, sizeof(Object) + capacity * sizeof(Value));
    if (cell == nullptr) [[unlikely]]
      TAIL_CALL return call_generally(pc, sp, env, cx, frame);
    Word* entry = reinterpret_cast<Word*>(site.data);
    frame = enter_method(pc, sp, cx, frame, site, embed_plain_object(cell, klass.as<Module>(), capacity),
                         Env::OfMethod | Env::Constructs);
    TAIL_CALL return next(entry, frame->operands(), reinterpret_cast<Env*>(frame) - 1, cx, frame);
  }

  HANDLER static Step call_polymorphic(REGISTERS) {
    const auto& site = operands<CallSite>(pc);
    const Value self = receiver(env, sp - site.argument_count);
    const uint64_t serial = cx.class_of(self).serial;
    for (const CallTarget* target = site.info->targets; target->serial != 0; ++target) {
      if (target->serial != serial) continue;
      if (target->kind == Kind::Ruby && !needs_polling(cx, sp)) {
        Word* entry = reinterpret_cast<Word*>(target->data);
        frame = enter_method(pc, sp, cx, frame, *target, self, Env::OfMethod);
        TAIL_CALL return next(entry, frame->operands(), reinterpret_cast<Env*>(frame) - 1, cx, frame);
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

  // In the order of CallTarget::Kind.
  static constexpr Handler by_kind[] = {call_generally, call_ruby,   call_native,
                                        call_reader,    call_writer, call_constructor};
};

template <typename Choose>
Handler for_form(const CallInfo& info, Choose choose) {
  if (info.has(CallDescription::ImplicitReceiver))
    return info.block != nullptr ? choose(Form<true, true>()) : choose(Form<true, false>());
  return info.block != nullptr ? choose(Form<false, true>()) : choose(Form<false, false>());
}

template <bool InBlock>
HANDLER Step yield_plainly(REGISTERS) {
  const auto& site = operands<YieldSite>(pc);
  const Value block = (InBlock ? env_at_depth(env, site.depth) : env)->block;
  Code* code = nullptr;
  Env* parent = nullptr;
  if (block.is_frame_block()) [[likely]] {
    code = frame_of(block).block_code;
    parent = frame_of(block).env;
  } else if (block.is<Proc>() && !block.as<Proc>().is_lambda) {
    code = block.as<Proc>().code;
    parent = block.as<Proc>().env.get();
  } else {
    TAIL_CALL return yield_generally(pc, sp, env, cx, frame);
  }
  const int32_t count = site.head.head.operand;
  if ((code->plain_yields >> count & 1) == 0 || needs_polling(cx, sp)) [[unlikely]]
    TAIL_CALL return yield_generally(pc, sp, env, cx, frame);
  Value* arguments = sp - count;
  auto* callee = reinterpret_cast<Env*>(arguments + code->local_count);
  fill_with_nil(arguments + code->required, arguments + code->local_count);
  frame->pc = pc + size_of<YieldSite>;
  *callee = {parent->self, {code}, nil, 0, parent, nullptr};
  frame = enter_frame(cx, callee, frame, arguments);
  TAIL_CALL return next(code->words, frame->operands(), callee, cx, frame);
}

HANDLER Step yield_unpacked(REGISTERS) {
  if (env->has(Env::PackedSeveral | Env::PackedNone)) TAIL_CALL
    return yield_generally(pc, sp, env, cx, frame);
  TAIL_CALL return yield_plainly<true>(pc, sp, env, cx, frame);
}

}  // namespace

Handler quick_handler(Kind kind, const CallInfo& info) {
  return for_form(info, [&](auto form) { return form.by_kind[static_cast<size_t>(kind)]; });
}

Handler polymorphic_handler(const CallInfo& info) {
  return for_form(info, [](auto form) -> Handler { return form.call_polymorphic; });
}

Handler initial_call_handler(const CallSite& site) {
  const CallDescription& call = *site.info->description;
  if (!call.has(CallDescription::Primitive) || site.method == nullptr || site.method->kind != Method::Kind::Native ||
      !has_plain_arguments(call) || call.keyword_count > 0 || call.argument_count != site.argument_count)
    return call_generally;
  return for_form(*site.info, [](auto form) -> Handler { return form.call_primitive; });
}

Handler yield_handler(const CallDescription& call, uint32_t depth) {
  if (!has_plain_arguments(call) || call.keyword_count > 0 || call.argument_count >= 32) return yield_generally;
  if (call.has(CallDescription::Unpack)) return yield_unpacked;
  return depth > 0 ? yield_plainly<true> : yield_plainly<false>;
}

}  // namespace carmine
