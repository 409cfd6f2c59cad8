// Pattern matching. Each `match` pops the value, whether it falls through or jumps to `mismatch`.
#include <algorithm>

#include "compiler/generator/generator.h"

namespace carmine {

// If several clauses want the subject as an array, that lies under it, once it is known.
void Generator::generate(CaseInNode& node, bool used) {
  const uint32_t base = depth();
  const Label end = new_label();
  auto wants_array = [](Node* clause) { return clause->as<InNode>().pattern->is<ArrayPatternNode>(); };
  const bool keeps_array = std::ranges::count_if(node.clauses, wants_array) > 1;
  if (keeps_array) emit(Opcode::PushNil);
  push(node.subject);
  const uint32_t with_subject = depth();
  const bool is_lone =
      node.clauses.size() == 1 && node.else_branch == nullptr && node.clauses[0]->as<InNode>().guard == nullptr;
  const bool is_implied = node.clauses[0]->range.begin == node.range.begin;
  const Choice counted = is_implied ? std::nullopt : open_choice("case", node.range);
  for (Node* each : node.clauses) {
    auto& clause = each->as<InNode>();
    const Label next_clause = new_label();
    duplicate();
    const bool explained = std::exchange(explains_mismatch_, is_lone);
    match(clause.pattern, next_clause, keeps_array ? std::optional(base) : std::nullopt);
    explains_mismatch_ = explained;
    if (clause.guard != nullptr) branch(clause.guard, clause.unless, next_clause);
    drop_to(base);
    count_branch(counted, "in", clause.body, clause.range);
    compile(clause.body, used);
    emit(Opcode::Jump, end);
    bind(next_clause, with_subject);
  }
  count_branch(counted, "else", node.else_branch, node.range);
  if (node.else_branch == nullptr) {
    locate(node.range);
    push_boolean(is_lone);
    call_primitive("raise_no_matching_pattern", 2);
    used ? slide_to(base) : drop_to(base);
  } else {
    drop_to(base);
    compile(node.else_branch, used);
  }
  bind(end);
}

// It is a `case` with one clause, and for `in`, an `else`.
void Generator::generate(MatchNode& node, bool used) {
  Node* clause =
      make<InNode>(node.range, node.pattern, nullptr, false, node.raises ? nullptr : make<TrueNode>(node.range));
  generate(
      *make<CaseInNode>(node.range, node.subject, list({clause}), node.raises ? nullptr : make<FalseNode>(node.range)),
      used);
}

void Generator::match(Node* pattern, Label mismatch, std::optional<uint32_t> kept_array) {
  if (too_deep(*pattern)) return emit(Opcode::Pop);
  if (pattern->is<LocalNode>()) return store_to(pattern);
  const uint32_t base = depth() - 1;
  const Label failed = new_label();  // With a value still pushed.
  const Label end = new_label();
  locate(pattern->range);
  if (auto* alternative = node_cast<AlternativePatternNode>(pattern)) {
    for (Node* each : alternative->alternatives.first(alternative->alternatives.size() - 1)) {
      const Label next = new_label();
      duplicate();
      match(each, next);
      emit(Opcode::Pop);
      emit(Opcode::Jump, end);
      bind(next, base + 1);
    }
    match(alternative->alternatives.back(), mismatch);
    return bind(end);
  }
  if (auto* capture = node_cast<CapturePatternNode>(pattern)) {
    duplicate();
    match(capture->pattern, failed);
    duplicate();
    store_to(capture->target);
  } else if (auto* array = node_cast<ArrayPatternNode>(pattern)) {
    match_array(*array, failed, kept_array);
  } else if (auto* hash = node_cast<HashPatternNode>(pattern)) {
    match_hash(*hash, failed);
  } else {
    push(pattern->is<PinNode>() ? pattern->as<PinNode>().value : pattern);
    emit(Opcode::Reverse, 2);
    if (explains_mismatch_) {
      emit(Opcode::Pick, 0);
      push_symbol("===");
      emit(Opcode::Pick, 3);
      call_primitive("note_mismatch", 3);
      emit(Opcode::Pop);
    }
    call_method("===", 1, CallDescription::MayBePrivate);
    return emit(Opcode::JumpUnless, mismatch);
  }
  emit(Opcode::Pop);
  emit(Opcode::Jump, end);
  bind(failed, base + 1);
  emit(Opcode::Pop);
  emit(Opcode::Jump, mismatch);
  bind(end);
}

// Pops a test of the value under it.
void Generator::require(Text reason, Label mismatch, Node* detail) {
  if (!explains_mismatch_) return emit(Opcode::JumpUnless, mismatch);
  const Label passed = new_label();
  emit(Opcode::JumpIf, passed);
  duplicate();
  push_symbol(reason);
  push(detail);
  call_primitive("note_mismatch", 3);
  emit(Opcode::Pop);
  emit(Opcode::Jump, mismatch);
  bind(passed);
}

// The functions below leave one value pushed on either path.
void Generator::require_constant(Node* constant, Label mismatch) {
  if (constant == nullptr) return;
  duplicate();
  match(constant, mismatch);
}

void Generator::require_deconstructible(Text method, Label mismatch) {
  duplicate();
  push_symbol(method);
  call_method("respond_to?", 1);
  require(method, mismatch);
}

void Generator::match_array(ArrayPatternNode& pattern, Label mismatch, std::optional<uint32_t> kept_array) {
  const Label known = new_label();
  require_constant(pattern.constant, mismatch);
  if (kept_array) {
    pick(*kept_array);
    emit(Opcode::JumpIf, known);
  }
  require_deconstructible("deconstruct", mismatch);
  call_method("deconstruct", 0);
  call_primitive("check_deconstructed", 1);
  if (kept_array) {
    emit(Opcode::Put, depth() - 1 - *kept_array);
    bind(known);
    emit(Opcode::Pop);
    pick(*kept_array);
  }
  const auto splats = std::ranges::count_if(pattern.elements, &Node::is<SplatNode>);
  duplicate();
  call_method("length", 0);
  push_integer(std::ssize(pattern.elements) - splats);
  call_method(splats == 0 ? "==" : ">=", 1);
  require(splats == 0 ? "length" : "least_length", mismatch,
          make<IntegerNode>(pattern.range, keep(std::to_string(std::ssize(pattern.elements) - splats)), 10));
  splats == 2 ? find_elements(pattern.elements, mismatch) : match_elements(pattern.elements, mismatch);
}

void Generator::match_elements(NodeList elements, Label mismatch) {
  bool after_splat = false;
  for (int64_t i = 0; i < std::ssize(elements); ++i) {
    auto* splat = node_cast<SplatNode>(elements[i]);
    after_splat = after_splat || splat != nullptr;
    if (splat != nullptr && splat->value == nullptr) continue;
    duplicate();
    if (splat != nullptr) push_integer(i);
    push_integer(after_splat ? i - std::ssize(elements) : i);
    if (splat != nullptr) emit(Opcode::NewRange, 0);
    call_method("[]", 1);
    match(splat != nullptr ? splat->value : elements[i], mismatch);
  }
}

// [*before, a, b, *after] tries each index in turn.
void Generator::find_elements(NodeList elements, Label mismatch) {
  const NodeList wanted = elements.subspan(1, elements.size() - 2);
  const uint32_t array = depth() - 1;
  const Label try_next = new_label();
  const Label exhausted = new_label();
  const Label found = new_label();
  auto push_index = [&](int64_t offset) {
    pick(array + 1);
    push_integer(offset);
    call_method("+", 1);
  };
  push_integer(-1);
  bind(try_next);
  push_integer(1);
  call_method("+", 1);
  push_index(std::ssize(wanted));
  pick(array);
  call_method("length", 0);
  call_method("<=", 1);
  emit(Opcode::JumpUnless, exhausted);
  for (int64_t i = 0; i < std::ssize(wanted); ++i) {
    pick(array);
    push_index(i);
    call_method("[]", 1);
    match(wanted[i], try_next);
  }
  auto bind_rest = [&](Node* splat, Text method, int64_t offset) {
    if (splat->as<SplatNode>().value == nullptr) return;
    pick(array);
    push_index(offset);
    call_method(method, 1);
    store_to(splat->as<SplatNode>().value);
  };
  bind_rest(elements.front(), "take", 0);
  bind_rest(elements.back(), "drop", std::ssize(wanted));
  emit(Opcode::Jump, found);
  bind(exhausted);
  emit(Opcode::Pop);
  emit(Opcode::Jump, mismatch);
  bind(found, array + 2);
  emit(Opcode::Pop);
}

void Generator::match_hash(HashPatternNode& pattern, Label mismatch) {
  require_constant(pattern.constant, mismatch);
  require_deconstructible("deconstruct_keys", mismatch);
  if (pattern.rest != nullptr || pattern.pairs.empty()) {
    emit(Opcode::PushNil);
  } else {
    for (Node* pair : pattern.pairs) push(pair->as<PairNode>().key);
    emit(Opcode::NewArray, static_cast<uint32_t>(pattern.pairs.size()));
  }
  call_method("deconstruct_keys", 1);
  call_primitive("check_deconstructed_keys", 1);
  const bool removes_keys = pattern.rest != nullptr || pattern.exact;
  if (removes_keys) call_method("dup", 0);
  for (Node* each : pattern.pairs) {
    auto& pair = each->as<PairNode>();
    duplicate();
    push(pair.key);
    call_method("key?", 1);
    require("key", mismatch, pair.key);
    duplicate();
    push(pair.key);
    call_method(removes_keys ? "delete" : "[]", 1);
    match(pair.value, mismatch);
  }
  if (!removes_keys) return;
  duplicate();
  if (pattern.rest != nullptr) return store_to(pattern.rest);
  call_method("empty?", 0);
  require(pattern.pairs.empty() ? "empty" : "rest", mismatch);
}

}  // namespace carmine
