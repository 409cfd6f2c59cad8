// Calls, `super` and yields of every form, and teaching a site what it has found.
#include <algorithm>
#include <array>

#include "vm/calls/arguments.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/module.h"
#include "vm/classes/refinements.h"
#include "vm/concurrency/isolation.h"
#include "vm/concurrency/thread.h"
#include "vm/errors.h"
#include "vm/interpreter/call_site.h"
#include "vm/interpreter/definitions.h"
#include "vm/interpreter/linker.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

using Kind = CallTarget::Kind;

// The first call, and one change of mind, leave a site monomorphic.
constexpr uint32_t most_monomorphic_misses = 2;
// Beyond this, a site sees more classes than it can keep, and shares the engine's cache.
constexpr uint32_t most_polymorphic_misses = 64;

// Room for the names in a `**` argument that is passed one by one.
using KeywordNames = std::array<Symbol, 8>;

void spread_last_argument(Context& cx, Call& call, const Array& array) {
  if (array.size() > UINT32_MAX / 2) raise_stack_overflow(cx);
  --call.count;
  reserve_stack(cx, call.end() + array.size() + 1);
  for (Value element : array.elements()) call.arguments[call.count++] = element;
}

void add_keywords(Context& cx, Call& call, const Hash& keywords) {
  if (keywords.empty()) return;
  call.arguments[call.count] = keywords.duplicate(cx);
  ++call.count;
  call.has_keyword_hash = true;
}

// Passes them without a Hash, and returns true, if they are a few Symbols.
bool spread_keywords(Context& cx, Call& call, Hash& keywords, KeywordNames& names) {
  if (keywords.size() > names.size() || keywords.has(Hash::ByIdentity)) return false;
  reserve_stack(cx, call.end() + keywords.size());
  uint16_t count = 0;
  for (int64_t i = keywords.next_position(0); i >= 0; i = keywords.next_position(i + 1)) {
    const Hash::Entry& entry = keywords.entry_at(i);
    if (!entry.key.is_symbol()) return false;
    names[count] = Symbol(entry.key);
    call.end()[count++] = entry.value;
  }
  call.count += count;
  call.keyword_count = count;
  call.keyword_names = names.data();
  return true;
}

// The Proc of a Symbol remembers the refinements that count where it was passed.
Value to_refined_block(Context& cx, Value value) {
  if (value.is_frame_block() || value.is_nil() || value.is<Proc>()) return value;
  if (!is_refined_name(cx, value.is_symbol() ? Symbol(value) : "to_proc"_sym)) return value;
  const Vector<Module*> refinements = active_refinements(cx, *cx.frame);
  if (refinements.empty()) return value;
  Method* conversion = find_refined_method(cx, refinements, cx.class_of(value), "to_proc"_sym);
  if (!value.is_symbol()) return conversion != nullptr ? call(cx, *conversion, value) : value;
  Proc& proc = Proc::of_symbol(cx, Symbol(value)).duplicate(cx, cx.builtin(Builtin::Proc));
  proc.refinements = &heap::make<Vector<Module*>>(refinements);
  return proc;
}

// With `names`, the callee is likely to want its keywords one by one.
void expand_arguments(Context& cx, const CallInfo& info, Call& call, KeywordNames* names) {
  const bool has_keywords = info.has(CallDescription::KeywordSplat);
  const Value keywords = has_keywords ? call.arguments[--call.count] : nil;
  const Array* array = info.has(CallDescription::Splat) ? &splat_to_array(cx, call.end()[-1]) : nullptr;
  Hash* hash = keywords.is_nil() ? nullptr : &to_hash(cx, keywords);
  if (info.has(CallDescription::BlockArgument))
    call.block = to_block(cx, cx.has_refinements ? to_refined_block(cx, call.block) : call.block).value();
  if (array != nullptr) spread_last_argument(cx, call, *array);
  if (array != nullptr && !array->empty() && !has_keywords && holds_keywords(call.end()[-1]))
    hash = &call.arguments[--call.count].as<Hash>();
  if (hash != nullptr && (names == nullptr || !spread_keywords(cx, call, *hash, *names))) add_keywords(cx, call, *hash);
}

[[gnu::always_inline]] inline Call gather(Context& cx, const CallInfo& info, KeywordNames* names = nullptr) {
  Frame& frame = *cx.frame;
  const CallDescription& description = *info.description;
  Value* result = frame.sp - description.stack_size();
  const bool on_self = info.has(CallDescription::ImplicitReceiver);
  Call call{.self = on_self ? frame.env->self : *result,
            .arguments = on_self ? result : result + 1,
            .result = result,
            .count = description.argument_count,
            .keyword_count = description.keyword_count,
            .keyword_names = info.keywords};
  if (info.block != nullptr) {
    frame.block_code = info.block;
    call.block = frame_block(frame);
  }
  if (has_plain_arguments(description)) return call;
  if (info.has(CallDescription::BlockArgument)) call.block = frame.sp[-1];
  expand_arguments(cx, info, call, names);
  return call;
}

// `names` is room that outlasts the start of the call.
[[gnu::always_inline]] inline Call gather(Context& cx, const CallSite& site, KeywordNames& names) {
  const Code* last_callee = site.method != nullptr ? site.method->code : nullptr;
  return gather(cx, *site.info, last_callee != nullptr && last_callee->keywords != nullptr ? &names : nullptr);
}

Word* entry_after(const Code& code, uint32_t optional_given) {
  return code.iseq->signature.optional > 0 ? code.address_of(code.iseq->entry_points[optional_given]) : code.words;
}

// Where the method starts if so many arguments are its first locals as they lie, or else null.
Word* direct_entry(const Code& code, const CallInfo& info, uint32_t count) {
  const Signature& signature = code.iseq->signature;
  const uint32_t keyword_count = info.description->keyword_count;
  const uint32_t optional = count - keyword_count - signature.required;
  if (!fits_stack_slack(code) || signature.rest || signature.post > 0 || signature.keyword_rest ||
      optional > signature.optional)
    return nullptr;
  if (!std::equal(info.keywords, info.keywords + keyword_count, code.keywords, code.keywords + signature.keywords))
    return nullptr;
  if (signature.keywords > 0 && optional != signature.optional) return nullptr;
  return entry_after(code, optional);
}

void plan_accessor(Context& cx, CallTarget& target, Value receiver) {
  const bool writes = target.method->kind == Method::Kind::Writer;
  if (!receiver.is_object() || receiver.is<Array>() || (writes && receiver.is_frozen())) return;
  if (has_guarded_fields(cx, receiver)) return;
  Object& object = receiver.as_object();
  const Shape* longer = writes ? shape_after_adding_in_place(cx, object, target.method->field) : nullptr;
  const uint32_t index = longer != nullptr ? longer->count - 1 : field_index(cx, object, target.method->field);
  if (index <= UINT16_MAX)
    target = {target.serial,
              target.method,
              object.header(),
              static_cast<uint16_t>(index),
              writes ? Kind::Writer : Kind::Reader,
              longer != nullptr ? longer->id : object.shape};
}

// Null unless the method takes the call's keywords, and needs no others.
const KeywordPlan* plan_keywords(const Code& code, const CallInfo& info, uint32_t optional_given) {
  const Signature& signature = code.iseq->signature;
  if (signature.optional - optional_given + signature.keywords > KeywordPlan::most_slots) return nullptr;
  const std::span<const Symbol> given(info.keywords, info.description->keyword_count);
  KeywordPlan plan{.slot_count = static_cast<uint8_t>(signature.optional - optional_given)};
  for (uint32_t i = 0; i < signature.keywords; ++i) {
    const size_t index = std::ranges::find(given, code.keywords[i]) - given.begin();
    const bool is_given = index < given.size();
    if (!is_given && code.iseq->locals[signature.keyword_slot() + i].is_required_keyword != 0) return nullptr;
    plan.sources[plan.slot_count++] =
        is_given ? KeywordPlan::FirstKeyword + index : size_t{KeywordPlan::OmittedKeyword};
    plan.keyword_count += is_given ? 1 : 0;
  }
  return plan.keyword_count == given.size() ? &heap::make<KeywordPlan>(plan) : nullptr;
}

void aim(CallTarget& target, Method& method, const Word* entry, Kind kind) {
  target = {target.serial, &method, reinterpret_cast<uint64_t>(entry), static_cast<uint16_t>(method.code->local_count),
            kind};
}

// For a method whose parameters are not just the arguments as they lie.
void plan_rearranging(CallTarget& target, Method& method, CallInfo& info, Kind kind) {
  const Code& code = *method.code;
  const Signature& signature = code.iseq->signature;
  const uint32_t positional = info.description->argument_count - info.description->keyword_count;
  if (!fits_stack_slack(code) || signature.post > 0 || positional < signature.required) return;
  if (signature.rest) {
    if (kind == Kind::Ruby && signature.optional + signature.keywords + info.description->keyword_count == 0)
      aim(target, method, code.words, Kind::RubyWithRest);
    return;
  }
  const uint32_t optional = positional - signature.required;
  if (signature.keywords == 0 || signature.keyword_rest || optional > signature.optional) return;
  info.keyword_plan = plan_keywords(code, info, optional);
  if (info.keyword_plan != nullptr)
    aim(target, method, entry_after(code, optional),
        kind == Kind::Ruby ? Kind::RubyWithKeywords : Kind::ConstructorWithKeywords);
}

void plan_ruby(Context& cx, CallTarget& target, Method& method, CallInfo& info, Kind kind) {
  if (method.kind != Method::Kind::Ruby) return;
  Code& code = *method.code;
  if (!code.is_linked()) link(cx, code);
  if (code.block_offset != 0 && kind != Kind::Ruby && kind != Kind::RubyWithSplat) return;
  Word* entry =
      direct_entry(code, info, kind == Kind::RubyWithSplat ? code.required : info.description->argument_count);
  if (entry != nullptr)
    return aim(target, method, entry,
               code.block_offset != 0 && kind == Kind::Ruby ? Kind::RubyWithBlockParameter : kind);
  // Such a plan serves one class, and is not worth making again and again.
  if ((kind == Kind::Ruby || kind == Kind::Constructor) && info.targets == nullptr &&
      info.misses < most_polymorphic_misses)
    plan_rearranging(target, method, info, kind);
}

void plan_intrinsic(Context& cx, CallTarget& target, Value receiver, CallInfo& info) {
  if (target.method->intrinsic == start_proc && info.description->keyword_count == 0 &&
      info.description->argument_count < 32)
    target.kind = Kind::Closure;
  if (target.method->intrinsic != start_new || receiver.as<Module>().allocator != allocate_plain_object) return;
  if (Method* initialize = find_method(cx, receiver.as<Module>(), "initialize"_sym))
    plan_ruby(cx, target, *initialize, info, Kind::Constructor);
  info.constructed_serial = target.kind != Kind::General ? receiver.as<Module>().serial : 0;
}

CallTarget plan(Context& cx, Method& method, Value receiver, CallInfo& info) {
  CallTarget target{cx.class_of(receiver).serial, &method, 0, 0, Kind::General};
  const CallDescription& call = *info.description;
  const bool is_primitive = info.has(CallDescription::Primitive);
  if (method.visibility == Visibility::Protected && !info.has(CallDescription::MayBePrivate)) return target;
  if (info.has(CallDescription::KeywordSplat) && !info.has(CallDescription::Splat)) return target;
  if (call.argument_count > UINT16_MAX) return target;
  if (info.has(CallDescription::BlockArgument) && cx.has_refinements && !active_refinements(cx, *cx.frame).empty())
    return target;
  if (info.has(CallDescription::Splat)) {
    if (!is_primitive) plan_ruby(cx, target, method, info, Kind::RubyWithSplat);
  } else if (method.kind == Method::Kind::Ruby) {
    plan_ruby(cx, target, method, info, is_primitive ? Kind::RubyPrimitive : Kind::Ruby);
  } else if (method.kind == Method::Kind::Intrinsic) {
    plan_intrinsic(cx, target, receiver, info);
  } else if (call.keyword_count > 0) {
    return target;
  } else if (method.kind == Method::Kind::Native) {
    target = {target.serial, &method, method.body_bits, 0, is_primitive ? Kind::Primitive : Kind::Native};
  } else if (method.kind != Method::Kind::FromProc && call.argument_count == static_cast<uint32_t>(method.arity)) {
    plan_accessor(cx, target, receiver);
  }
  return target;
}

// While its code is traced, a site keeps the handler that it has.
void install(Context& cx, CallSite& site, const CallTarget& target) {
  site = {site.handler, site.argument_count, target.number, target.serial, target.method, target.data, site.info};
  if (cx.frame->env->code().traced == nullptr)
    set_handler(reinterpret_cast<Word*>(&site), quick_handler(target.kind, *site.info));
}

void add_target(Context& cx, CallSite& site, const CallTarget& target) {
  CallInfo& info = *site.info;
  if (info.targets == nullptr) info.targets = heap::allocate_array<CallTarget>(CallInfo::most_targets + 1);
  auto is_free_or_same = [&](const CallTarget& known) {
    return known.serial == 0 || (known.serial == target.serial && known.data == target.data);
  };
  const size_t index =
      std::find_if(info.targets, info.targets + CallInfo::most_targets, is_free_or_same) - info.targets;
  info.targets[index < CallInfo::most_targets ? index : info.misses % CallInfo::most_targets] = target;
  install(cx, site, {0, nullptr, 0, 0, Kind::Polymorphic});
}

void share_target(Context& cx, CallSite& site, const CallTarget& target, Value receiver) {
  if (find_method(cx, cx.class_of(receiver), site.info->name) != target.method) return;  // A refinement's, say.
  if (cx.shared_targets == nullptr)
    cx.shared_targets = new (heap::allocate_bytes(sizeof(SharedTargets))) SharedTargets{};
  if (site.data == 0) install(cx, site, {0, nullptr, ++cx.last_serial, 0, Kind::Megamorphic});
  cx.shared_targets->entry_for(site.data, target.serial, receiver) = {site.data, target};
}

void learn(Context& cx, CallSite& site, Method& method, Value receiver) {
  CallInfo& info = *site.info;
  const bool is_megamorphic = info.targets != nullptr && info.misses >= most_polymorphic_misses;
  if (is_megamorphic && ++info.misses % 4 != 0) return;  // Some callees can never be cached.
  const CallTarget target = plan(cx, method, receiver, info);
  const bool can_be_one_of_many = target.kind <= Kind::Writer;
  if (is_megamorphic) return can_be_one_of_many ? share_target(cx, site, target, receiver) : void();
  const bool is_new = target.serial != site.serial || target.data != site.data;
  // A site has no room of its own for the new shape.
  const bool adds_field = target.kind == Kind::Writer && target.shape_after != receiver.as_object().shape;
  if ((is_new && ++info.misses > most_monomorphic_misses && can_be_one_of_many) || adds_field)
    return add_target(cx, site, target);
  if (info.targets == nullptr) install(cx, site, target);
}

// The prelude counts as C would, whatever a program has done to Integer.
Method* find_callee(Context& cx, const CallInfo& info, Value receiver) {
  if (info.is_in_prelude && receiver.is_integer()) {
    const std::optional<Operator> which = operator_named(info.name);
    if (Method* original = which ? original_integer_operator(cx, *which) : nullptr) return original;
  }
  return find_method_for(cx, *cx.frame, cx.class_of(receiver), info.name);
}

void start_primitive(Context& cx, CallSite& site, Call& call) {
  if (site.method == nullptr) {
    Method* primitive = cx.primitives.get(site.info->name);
    if (primitive == nullptr) raise(cx, Builtin::NotImplementedError, "this build has no primitive ", site.info->name);
    install(cx, site, plan(cx, *primitive, call.self, *site.info));
  }
  if (site.method->kind != Method::Kind::Native) return start_call(cx, *site.method, call);
  finish_call(cx, call, site.method->native(cx, call.self, call.to_arguments(cx), Block(call.block)));
}

MissingReason reason_if_undefined(const CallInfo& info) {
  if (info.has(CallDescription::VariableLike)) return MissingReason::Variable;
  return info.has(CallDescription::MayBePrivate) ? MissingReason::Function : MissingReason::Undefined;
}

void start_site(Context& cx, CallSite& site) {
  const CallInfo& info = *site.info;
  if (!info.is_in_prelude) check_interrupts(cx);
  KeywordNames names;
  Call call = gather(cx, site, names);
  if (info.has(CallDescription::Primitive)) return start_primitive(cx, site, call);
  // A constructor's site remembers `initialize`, not `new`.
  const bool is_known = site.serial == cx.class_of(call.self).serial && info.constructed_serial == 0;
  Method* method = is_known ? site.method : find_callee(cx, info, call.self);
  if (call.self.is_frame_block() && (method == nullptr || !method->is_built_in))
    call.self = *to_proc(cx, Block(call.self));
  if (method == nullptr) return start_method_missing(cx, info.name, reason_if_undefined(info), call);
  if (method->visibility != Visibility::Public && !info.has(CallDescription::MayBePrivate)) {
    if (method->visibility == Visibility::Private)
      return start_method_missing(cx, info.name, MissingReason::Private, call);
    if (!is_kind_of(cx, cx.frame->env->self, method->owner->is_singleton() ? *method->owner : *method->home))
      return start_method_missing(cx, info.name, MissingReason::Protected, call);
  }
  if (!is_known && !call.block.is_nil() && method->kind == Method::Kind::Ruby &&
      !method->code->iseq->signature.uses_block && !info.is_in_prelude)
    warn_of_ignored_block(cx, *method);
  // An accessor also depends on the receiver's shape.
  if (!is_known || method->kind == Method::Kind::Reader || method->kind == Method::Kind::Writer)
    learn(cx, site, *method, call.self);
  start_call(cx, *method, call);
}

// Code that `eval` compiled does not know the method's parameters, which a bare `super` passes on.
void pass_own_parameters(Context& cx, Call& call, Env& home) {
  const Code& code = home.code();
  const Signature& signature = code.iseq->signature;
  const Value* locals = home.locals();
  for (uint32_t slot = 0; slot < signature.keyword_slot(); ++slot) {
    reserve_stack(cx, call.end() + 2);
    call.arguments[call.count++] = locals[slot];
    if (signature.rest && slot == signature.rest_slot())
      spread_last_argument(cx, call, splat_to_array(cx, locals[slot]));
  }
  if (!signature.takes_keywords()) return;
  const Value others = signature.keyword_rest ? locals[signature.keyword_rest_slot()] : nil;
  Hash& keywords = others.is_nil() ? Hash::create(cx) : to_hash(cx, others).duplicate(cx);
  for (uint32_t i = 0; i < signature.keywords; ++i)
    keywords.set(cx, code.keywords[i], locals[signature.keyword_slot() + i]);
  add_keywords(cx, call, keywords);
}

CallTarget find_above(Context& cx, const CallInfo& info, Module& klass, const Method& running) {
  if (running.home->is_class() && !klass.inherits(*running.home))
    raise(cx, Builtin::TypeError, "self has wrong type to call super in this context: ", klass.real_class(),
          " (expected ", *running.home, ")");
  // With the name in the class's cache, any change to a method of that name changes the serial.
  find_method(cx, klass, running.original_name);
  Method* method = find_super_method(running);
  CallTarget target{klass.serial, method, reinterpret_cast<uint64_t>(&running), no_direct_entry, Kind::General};
  if (method == nullptr || method->kind != Method::Kind::Ruby) return target;
  Code& code = *method->code;
  if (!code.is_linked()) link(cx, code);
  if (code.block_offset == 0 && direct_entry(code, info, info.description->argument_count) == code.words)
    target.number = static_cast<uint16_t>(code.local_count);
  return target;
}

// A module's `super` goes to a different place in each class, so the site keeps its earlier targets too.
void aim_above(Context& cx, CallSite& site, Module& klass, const Method& running) {
  CallInfo& info = *site.info;
  if (site.serial != 0 && info.targets == nullptr)
    info.targets = heap::allocate_array<CallTarget>(CallInfo::most_targets);
  CallTarget only{};
  CallTarget& target = info.targets != nullptr ? info.targets[mix(klass.serial) % CallInfo::most_targets] : only;
  if (target.serial != klass.serial || target.data != reinterpret_cast<uint64_t>(&running))
    target = find_above(cx, info, klass, running);
  site = {site.handler, site.argument_count, target.number, target.serial, target.method, target.data, site.info};
}

void start_super(Context& cx, CallSite& site) {
  KeywordNames names;
  Call call = gather(cx, site, names);
  const Method* running = cx.frame->env->running_method();
  if (running == nullptr) raise(cx, Builtin::RuntimeError, "super called outside of method");
  if (running->kind == Method::Kind::FromProc && site.info->has(CallDescription::ImplicitSuper))
    raise(cx, Builtin::RuntimeError,
          "implicit argument passing of super from method defined by define_method() is not supported. Specify all "
          "arguments explicitly.");
  if (site.info->has(CallDescription::ImplicitSuper) && running->code->unit != cx.frame->env->code().unit)
    pass_own_parameters(cx, call, cx.frame->env->nearest(Env::OfMethod));
  Module& klass = cx.class_of(call.self);
  if (site.serial != klass.serial || site.data != reinterpret_cast<uint64_t>(running))
    aim_above(cx, site, klass, *running);
  if (site.method == nullptr) return start_method_missing(cx, running->original_name, MissingReason::Super, call);
  start_call(cx, *site.method, call);
}

void start_yield(Context& cx, const YieldSite& site) {
  check_interrupts(cx);
  Call call = gather(cx, *site.info);
  Env* env = cx.frame->env;
  if (site.info->has(CallDescription::Unpack)) {
    if (env->has(Env::PackedNone)) --call.count;
    if (env->has(Env::PackedSeveral) && call.end()[-1].is<Array>())
      spread_last_argument(cx, call, call.end()[-1].as<Array>());
  }
  start_block(cx, env_at_depth(env, site.depth)->block, call);
}

}  // namespace

void forget_callees(CallSite& site) {
  site = {0, site.argument_count, 0, 0, nullptr, 0, site.info};
  site.info->targets = nullptr;
  site.info->constructed_serial = site.info->misses = 0;
  set_handler(reinterpret_cast<Word*>(&site), call_generally);
}

HANDLER void call_generally(REGISTERS) {
  save(frame, pc + size_of<CallSite>, sp);
  start_site(cx, operands<CallSite>(pc));
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

HANDLER void call_operator_generally(REGISTERS) { TAIL_CALL return call_generally(pc + 1, sp, env, cx, frame); }

HANDLER void call_super(REGISTERS) {
  save(frame, pc + size_of<CallSite>, sp);
  start_super(cx, operands<CallSite>(pc));
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

HANDLER void yield_generally(REGISTERS) {
  save(frame, pc + size_of<YieldSite>, sp);
  start_yield(cx, operands<YieldSite>(pc));
  TAIL_CALL return resume(pc, sp, env, cx, frame);
}

}  // namespace carmine
