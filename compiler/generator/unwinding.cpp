// `rescue`, `ensure`, and the jumps that leave them.
//
// An ensure clause is compiled once, as a subroutine. It starts with two values pushed: the result so far, and what
// to do afterwards, which is nothing (false), a resume point, or the unwinding that the VM broke off.
#include "compiler/generator/generator.h"

namespace carmine {

void Generator::generate(BeginNode& node, bool used) {
  if (node.ensure == nullptr) return compile_rescued(node, used);
  compile_ensured(node);
  if (!used) emit(Opcode::Pop);
}

void Generator::generate(RescueModifierNode& node, bool used) {
  Node* clause = make<RescueNode>(node.handler->range, NodeList{}, nullptr, node.handler);
  compile_rescued(*make<BeginNode>(node.range, node.body, list({clause})), used);
}

void Generator::compile_rescued(BeginNode& node, bool used) {
  if (node.rescues.empty()) return compile(node.body, used);
  const uint32_t base = depth();
  const Label retry = bound_label();
  const Label end = new_label();
  const uint32_t begin = here();
  compile(node.body, used && node.else_branch == nullptr);
  const uint32_t body_end = here();
  if (node.else_branch != nullptr) compile(node.else_branch, used);
  emit(Opcode::Jump, end);

  const uint32_t handler = here();
  draft().catch_table.push_back({CatchEntry::Kind::Rescue, begin, body_end, handler, base});
  set_depth(base + 1);
  for (Node* clause : node.rescues) compile_rescue_clause(clause->as<RescueNode>(), retry, end, used);
  draft().catch_table.push_back({CatchEntry::Kind::RescueRunning, handler, here(), 0, base});
  emit(Opcode::Reraise);
  bind(end, base + (used ? 1 : 0));
}

// The exception stays on the stack while the clause runs.
void Generator::compile_rescue_clause(RescueNode& clause, Label retry, Label end, bool used) {
  const uint32_t base = depth() - 1;
  const Label matched = new_label();
  const Label next_clause = new_label();
  auto test = [&](NodeList classes) {
    duplicate();
    if (!classes.empty()) classes[0]->is<SplatNode>() ? push_array(classes) : push(classes[0]);
    locate(clause.range);
    call_primitive(!classes.empty() && classes[0]->is<SplatNode>() ? "any_rescues" : "rescues",
                   classes.empty() ? 1 : 2);
    emit(Opcode::JumpIf, matched);
  };
  if (clause.classes.empty()) test({});
  for (Node*& exception_class : clause.classes) test({&exception_class, 1});
  emit(Opcode::Jump, next_clause);

  bind(matched);
  if (clause.target != nullptr) {
    duplicate();
    store_to(clause.target);
  }
  regions_.push_back({.kind = Region::RescueClause, .depth = base, .start = retry});
  compile(clause.body, used);
  regions_.pop_back();
  used ? slide_to(base) : drop_to(base);
  emit(Opcode::Jump, end);
  bind(next_clause, base + 1);
}

void Generator::compile_ensured(BeginNode& node) {
  const uint32_t base = depth();
  const uint32_t begin = here();
  regions_.push_back({.kind = Region::Ensure, .depth = base, .start = new_label()});
  compile_rescued(node, true);
  const Region region = std::move(regions_.back());
  regions_.pop_back();
  emit(Opcode::PushFalse);

  const uint32_t clause = here();
  draft().catch_table.push_back({CatchEntry::Kind::Ensure, begin, clause, clause, base});
  bind(region.start);
  run(node.ensure);
  draft().catch_table.push_back({CatchEntry::Kind::EnsureRunning, clause, here(), 0, base});
  emit(Opcode::EndEnsure);
  if (region.pending_exits.empty()) return;

  const Label end = new_label();
  emit(Opcode::Jump, end);
  for (const auto& [resume_point, exit] : region.pending_exits) {
    bind(resume_point, base + 1);
    take_exit(exit);
  }
  bind(end, base + 1);
}

std::optional<size_t> Generator::innermost(Region::Kind kind) const {
  for (size_t i = regions_.size(); i-- > 0;)
    if (regions_[i].kind == kind) return i;
  return std::nullopt;
}

// The value is on the stack. An ensure clause on the way runs first, and then takes the exit again.
void Generator::take_exit(const Exit& exit) {
  if (const std::optional<size_t> index = innermost(Region::Ensure); index && *index >= exit.regions_kept) {
    Region& region = regions_[*index];
    region.pending_exits.emplace_back(new_label(), exit);
    slide_to(region.depth);
    emit(Opcode::PushResumePoint, region.pending_exits.back().first);
    return emit(Opcode::Jump, region.start);
  }
  if (!exit.target) return emit(Opcode::Return);
  exit.keeps_value ? slide_to(exit.depth) : drop_to(exit.depth);
  emit(Opcode::Jump, *exit.target);
}

Node* Generator::value_of_jump(NodeList arguments) {
  if (arguments.empty()) return nullptr;
  return arguments.size() == 1 && !arguments[0]->is<SplatNode>() ? arguments[0]
                                                                 : make<ArrayNode>(arguments[0]->range, arguments);
}

// What follows a jump is never reached, but is compiled as if the jump had a value.
void Generator::jump_out(Node* value, const Exit& exit) {
  const uint32_t base = depth();
  const std::optional<size_t> ensure = innermost(Region::Ensure);
  if (exit.target && !exit.keeps_value && (!ensure || *ensure < exit.regions_kept)) {
    run(value);
  } else {
    push(value);
  }
  take_exit(exit);
  set_depth(base + 1);
}

void Generator::throw_out(Node* value, Opcode opcode) {
  push(value);
  emit(opcode);
  set_depth(depth() + 1);
}

void Generator::generate(ReturnNode& node) {
  if (scope_.sees_parent() || scope_.kind == Scope::Kind::SingletonClass)
    return throw_out(value_of_jump(node.arguments), Opcode::ReturnFromBlock);
  jump_out(value_of_jump(node.arguments), {0, std::nullopt});
}

void Generator::generate(BreakNode& node) {
  const std::optional<size_t> loop = innermost(Region::Loop);
  if (!loop) return throw_out(value_of_jump(node.arguments), Opcode::BreakFromBlock);
  jump_out(value_of_jump(node.arguments),
           {*loop + 1, regions_[*loop].end, regions_[*loop].depth, regions_[*loop].keeps_value});
}

void Generator::generate(NextNode& node) {
  const std::optional<size_t> loop = innermost(Region::Loop);
  jump_out(value_of_jump(node.arguments),
           loop ? Exit{*loop + 1, regions_[*loop].next, regions_[*loop].depth, false} : Exit{0, std::nullopt});
}

void Generator::generate(RedoNode& /*node*/) {
  const std::optional<size_t> loop = innermost(Region::Loop);
  jump_out(nullptr, loop ? Exit{*loop + 1, regions_[*loop].start, regions_[*loop].depth, false}
                         : Exit{0, body_start_, 0, false});
}

void Generator::generate(RetryNode& /*node*/) {
  const size_t clause = innermost(Region::RescueClause).value_or(0);
  jump_out(nullptr, {clause + 1, regions_[clause].start, regions_[clause].depth, false});
}

}  // namespace carmine
