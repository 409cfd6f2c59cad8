#include "vm/objects/proc.h"

#include <algorithm>

#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

int arity_of(const ISeq& iseq, bool is_lambda) {
  const Signature& signature = iseq.signature;
  const auto* keywords = iseq.locals.begin() + signature.keyword_slot();
  const bool needs_keywords = std::any_of(keywords, keywords + signature.keywords,
                                          [](LocalVariable local) { return local.is_required_keyword != 0; });
  const int least = static_cast<int>(signature.required + signature.post) + (needs_keywords ? 1 : 0);
  const bool has_optional = signature.optional > 0 || (signature.takes_keywords() && !needs_keywords);
  return signature.rest || (has_optional && is_lambda) ? -least - 1 : least;
}

// So that `&:name` need not allocate each time.
struct RecentSymbolProcs {
  Proc* procs[64];
};

}  // namespace

Proc& Proc::of_symbol(Context& cx, Symbol name) {
  Proc*& recent = cx.state<RecentSymbolProcs>().procs[mix(name.bits()) % 64];
  if (recent == nullptr || recent->self != name) {
    recent = &create(cx);
    recent->self = name;
    recent->is_lambda = true;
  }
  return *recent;
}

Proc& Proc::of_method(Context& cx, Method& method, Value receiver) {
  Proc& proc = create(cx);
  proc.method = &method;
  proc.self = receiver;
  proc.is_lambda = true;
  return proc;
}

Proc& Proc::duplicate(Context& cx, Module& of_class) const {
  auto& copy = create_object<Proc>(cx, of_class);
  copy.code = code;
  copy.env = env;
  copy.method = method;
  copy.self = self;
  copy.refinements = refinements;
  copy.is_lambda = is_lambda;
  copy.borrowed_arity = borrowed_arity;
  return copy;
}

Proc* to_proc(Context& cx, Block block) {
  const Value value = block.value();
  if (value.is_symbol()) return &Proc::of_symbol(cx, Symbol(value));
  if (!value.is_frame_block()) return value.try_as<Proc>();
  const Frame& frame = frame_of(value);
  Env& env = move_to_heap(cx, *frame.env);
  Proc& proc = Proc::create(cx);
  proc.code = frame.block_code;
  proc.env = CapturedEnv(env);
  proc.self = env.self;
  return &proc;
}

Block to_block(Context& cx, Value value) {
  if (value.is_frame_block() || value.is_nil() || value.is_symbol() || value.is<Proc>()) return Block(value);
  return Block(convert(cx, value, {"to_proc"_sym, "Proc", [](Value result) { return result.is<Proc>(); }}));
}

int arity_of(const Method& method) {
  if (method.code != nullptr) return arity_of(*method.code->iseq, true);
  return method.kind == Method::Kind::FromProc ? arity_of(*method.proc) : method.arity;
}

int arity_of(const Proc& proc) {
  if (proc.borrowed_arity != 0) return proc.borrowed_arity;
  if (proc.code != nullptr) return arity_of(*proc.code->iseq, proc.is_lambda);
  return proc.method != nullptr ? arity_of(*proc.method) : -2;
}

int arity_of(Block block) {
  const Value value = block.value();
  if (value.is_frame_block()) return arity_of(*frame_of(value).block_code->iseq, false);
  return value.is_symbol() ? -2 : arity_of(value.as<Proc>());
}

}  // namespace carmine
