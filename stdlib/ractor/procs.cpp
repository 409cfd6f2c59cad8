// Cutting a block off from the code around it.
#include <algorithm>
#include <vector>

#include "compiler/compile.h"
#include "stdlib/ractor/ractor.h"
#include "vm/binding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct Variable {
  bool operator==(const Variable&) const = default;

  uint32_t depth;  // Zero for one of the outermost code that was searched.
  uint32_t slot;
};

// Calls `visit(opcode, variable)` for each instruction, of the code or a block in it, that reaches its Env or beyond.
template <typename Visit>
void for_each_access(Context& cx, const ISeq& iseq, Visit& visit, uint32_t nesting = 0) {
  check_stack(cx);
  if (iseq.is_deferred()) {
    // Only a precompiled file defers blocks.
    const std::string whole = compile_deferred({.is_precompiled = true}, iseq, cx.machine_stack_limit);
    if (whole.empty()) raise_stack_overflow(cx);
    return for_each_access(cx, CompiledUnit::at(whole.data()).program[0], visit, nesting);
  }
  for (const Instruction& instruction : iseq.instructions)
    if (info_of(instruction.opcode).second == OperandKind::Depth && instruction.second >= nesting)
      visit(instruction.opcode, Variable{instruction.second - nesting, instruction.first});
  for (uint32_t i = 0; i < iseq.children.size(); ++i)
    if (iseq.child(i).kind == ISeq::Kind::Block) for_each_access(cx, iseq.child(i), visit, nesting + 1);
}

bool assigns(Opcode opcode) { return opcode == Opcode::SetLocal || opcode == Opcode::SetBlockParameter; }

// What a block uses of the code around it.
struct Captures {
  std::vector<Variable> variables;
  std::vector<Variable> assigned;
  bool yields = false;
};

Captures captures_of(Context& cx, const Proc& proc) {
  Captures captures;
  auto add = [](std::vector<Variable>& list, Variable variable) {
    if (!std::ranges::contains(list, variable)) list.push_back(variable);
  };
  auto visit = [&](Opcode opcode, Variable variable) {
    if (variable.depth == 0) return;
    captures.yields |= opcode == Opcode::Yield;
    if (info_of(opcode).first != OperandKind::Slot) return;
    add(captures.variables, variable);
    if (assigns(opcode)) add(captures.assigned, variable);
  };
  if (proc.code != nullptr) for_each_access(cx, *proc.code->iseq, visit);
  return captures;
}

Env& home_of(const Proc& proc, Variable variable) {
  Env* env = proc.env.get();
  for (uint32_t depth = 1; depth < variable.depth; ++depth) env = env->parent;
  return *env;
}

std::string_view name_of(const Proc& proc, Variable variable) {
  return home_of(proc, variable).code().iseq->local_name(variable.slot);
}

void refuse_captures(Context& cx, const Proc& proc, const std::vector<Variable>& variables, bool yields,
                     std::string_view action) {
  if (variables.empty() && !yields) return;
  String& reason = String::create(cx, variables.empty() ? "" : "accesses outer variables (");
  for (const Variable& variable : variables)
    reason.append(cx, join_text(cx, name_of(proc, variable), &variable == &variables.back() ? ")" : ", "));
  if (yields) reason.append_bytes(cx, variables.empty() ? "uses 'yield'" : " and uses 'yield'");
  raise(cx, Builtin::ArgumentError, "can not ", action, " because it ", reason, ".");
}

bool may_be_reassigned(Context& cx, const ISeq& home, uint32_t slot) {
  const Signature& signature = home.signature;
  const bool has_default = (slot >= signature.required && slot < signature.rest_slot()) ||
                           (slot >= signature.keyword_slot() && slot < signature.keyword_rest_slot());
  size_t assignments = !has_default && slot < signature.block_slot() + (signature.block ? 1 : 0) ? 1 : 0;
  auto count = [&](Opcode opcode, Variable variable) {
    if (assigns(opcode) && variable == Variable{0, slot}) ++assignments;
  };
  for_each_access(cx, home, count);
  return assignments > 1;
}

void check_capture(Context& cx, const Proc& proc, Variable variable) {
  Env& home = home_of(proc, variable);
  const Value value = home.locals()[variable.slot];
  if (may_be_reassigned(cx, *home.code().iseq, variable.slot))
    raise(cx, ractor_class(cx, "IsolationError"_sym), "cannot make a shareable Proc because the outer variable '",
          name_of(proc, variable), "' may be reassigned.");
  if (!is_shareable(cx, value))
    raise(cx, ractor_class(cx, "IsolationError"_sym), "cannot make a shareable Proc because it can refer unshareable",
          " object ", inspect(cx, value), " from variable '", name_of(proc, variable), "'");
}

// Laid out as `move_to_heap` does it. All variables but those that are `kept` are nil.
Env& copy_of(Context& cx, Env& env, Value self, const std::vector<Variable>& kept, uint32_t depth = 1) {
  Env* parent = env.parent != nullptr ? &copy_of(cx, *env.parent, self, kept, depth + 1) : nullptr;
  const uint32_t count = env.code().local_count;
  const size_t size = count + sizeof(Env) / sizeof(Value);
  Value* block = allocate_values(cx, size + 1);
  std::copy_n(env.locals(), size, block);
  block[size] = Value::from_bits(reinterpret_cast<uint64_t>(parent != nullptr ? parent->locals() : nullptr));
  for (uint32_t slot = 0; slot < count; ++slot)
    if (!std::ranges::contains(kept, Variable{depth, slot})) block[slot] = nil;
  auto& copy = *reinterpret_cast<Env*>(block + count);
  copy.parent = parent;
  copy.special_variables = nullptr;
  if (depth == 1) copy.self = self;
  return copy;
}

}  // namespace

void check_self_contained(Context& cx, const Proc& proc) {
  const Captures captures = captures_of(cx, proc);
  refuse_captures(cx, proc, captures.variables, captures.yields, "isolate a Proc");
}

void isolate_proc(Context& cx, Proc& proc) {
  if (!is_shareable(cx, proc.self))
    raise(cx, ractor_class(cx, "IsolationError"_sym), "Proc's self is not shareable: ", inspect(cx, proc));
  const Captures captures = captures_of(cx, proc);
  refuse_captures(cx, proc, captures.assigned, captures.yields, "make a Proc shareable");
  for (const Variable variable : captures.variables) check_capture(cx, proc, variable);
  if (proc.code != nullptr) proc.env = CapturedEnv(copy_of(cx, *proc.env.get(), proc.self, captures.variables));
  force_field(cx, proc, "is_isolated"_sym, true_value);
  proc.freeze();
}

bool is_isolated_proc(Context& cx, const Proc& proc) {
  return proc.is_frozen() && get_field(cx, proc, "is_isolated"_sym).is_truthy();
}

}  // namespace carmine
