#include "vm/calls/frame.h"

#include <algorithm>

#include "vm/classes/constants.h"
#include "vm/concurrency/fiber.h"
#include "vm/interpreter/words.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// A block that lives in a frame must not be reachable from the heap.
void keep_blocks(Context& cx, Env& env) {
  const Code& code = env.code();
  const Value given = env.block;
  if (given.is_frame_block()) env.block = *to_proc(cx, Block(given));
  if (!code.iseq->signature.block) return;
  Value& parameter = env.local(code.offset_of(code.iseq->signature.block_slot()));
  if (parameter.is_frame_block()) parameter = parameter == given ? env.block : Value(*to_proc(cx, Block(parameter)));
}

}  // namespace

Code& Code::create(Unit& unit, const ISeq& iseq, LexicalScope& scope, Code* parent) {
  auto& code = heap::make<Code>();
  code.local_count = iseq.locals.size();
  code.required = iseq.signature.required;
  code.iseq = &iseq;
  code.unit = &unit;
  code.scope = &scope;
  code.parent = parent;
  return code;
}

Word* Code::address_of(uint32_t instruction) const { return words + word_offsets[instruction]; }

uint32_t Code::instruction_at(const Word* pc) const {
  const uint32_t* ends = word_offsets + 1;
  return static_cast<uint32_t>(std::lower_bound(ends, ends + iseq->instructions.size(), pc - words) - ends);
}

Env& move_to_heap(Context& cx, Env& env) {
  if (env.has(Env::OnHeap)) return env;
  check_stack(cx);
  if (env.parent != nullptr) move_to_heap(cx, *env.parent);
  keep_blocks(cx, env);

  // The word after the Env keeps its parent alive.
  const size_t size = env.code().local_count + sizeof(Env) / sizeof(Value);
  Value* block = allocate_values(cx, size + 1);
  std::copy_n(env.locals(), size, block);
  block[size] = Value::from_bits(reinterpret_cast<uint64_t>(env.parent != nullptr ? env.parent->locals() : nullptr));
  auto& moved = *reinterpret_cast<Env*>(block + env.code().local_count);
  moved.flags |= Env::OnHeap;

  Frame* frame = cx.frame;
  for (; frame->env != &env; frame = frame->caller)
    if (!frame->is_boundary() && frame->env->parent == &env) frame->env->parent = &moved;
  frame->env = &moved;
  return moved;
}

Frame* user_frame(Frame* frame) {
  while (frame != nullptr && (frame->is_boundary() || frame->env->code().unit->is_prelude)) frame = frame->caller;
  return frame;
}

SpecialVariables& special_variables(Context& cx) {
  Env* env = user_env(cx);
  if (env == nullptr) return cx.state<SpecialVariables>();
  // The block that a thread runs, and the blocks inside it, have their own.
  while (env->parent != nullptr && &env->code() != cx.fiber->own_block) env = env->parent;
  SpecialVariables*& variables = env->special_variables;
  if (variables == nullptr) variables = new (allocate_values(cx, 2)) SpecialVariables;
  return *variables;
}

Module& default_definee(Context& cx, Env& env) {
  const Env& scope = env.nearest(Env::EvaluatesInstance | Env::EvaluatesModule);
  if (scope.has(Env::EvaluatesInstance)) return singleton_class_of(cx, scope.self);
  if (scope.has(Env::EvaluatesModule)) return scope.self.as<Module>();
  Module* inherited = scope.code().definee;
  return inherited != nullptr ? *inherited : *env.code().scope->module;
}

}  // namespace carmine
