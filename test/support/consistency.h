#pragma once

#include <algorithm>

#include "compiler/precompiled/format.h"
#include "frontend/parse.h"

namespace carmine {

inline const ISeq& program_in(const std::string& bytes) { return CompiledUnit::at(bytes.data()).program[0]; }

// Whether the two are the same code from the same places, once the second's deferred methods are compiled.
inline bool is_same_code(const ISeq& eager, const ISeq& other, const UnitTraits& traits) {
  if (other.is_deferred()) {
    const std::string method = compile_deferred(traits, other);
    return !method.empty() && other.name() == eager.name() && other.locals.size() == eager.signature.slot_count() &&
           is_same_code(eager, program_in(method), traits);
  }
  auto same_instruction = [](const Instruction& left, const Instruction& right) {
    return left.opcode == right.opcode && left.starts_line == right.starts_line &&
           left.wide_operand() == right.wide_operand();
  };
  auto same_position = [](const Position& left, const Position& right) {
    return left.line == right.line && left.range == right.range;
  };
  auto same_bytes = [](const auto& left, const auto& right) {
    return std::ranges::equal(std::as_bytes(std::span(left.begin(), left.end())),
                              std::as_bytes(std::span(right.begin(), right.end())));
  };
  return std::ranges::equal(eager.instructions, other.instructions, same_instruction) &&
         std::ranges::equal(eager.positions, other.positions, same_position) &&
         std::ranges::equal(eager.texts, other.texts, same_bytes) && same_bytes(eager.calls, other.calls) &&
         same_bytes(eager.locals, other.locals) && same_bytes(eager.catch_table, other.catch_table) &&
         std::ranges::equal(eager.children, other.children, [&](const auto& left, const auto& right) {
           return is_same_code(left[0], right[0], traits);
         });
}

// Takes the source through every route to an ISeq. Returns the first way in which they fail or disagree, or nothing.
inline std::string find_inconsistency(std::string_view source) {
  SyntaxTree tree(source, {.keeps_tokens = true});
  bool has_bad_range = false;
  walk(tree.body,
       [&](Node& node) { has_bad_range |= node.range.begin > node.range.end || node.range.end > source.size(); });
  if (has_bad_range) return "a node's range is not in the source";
  if (!tree.valid()) return tree.diagnostics.report(tree.source, "").empty() ? "there is no report" : "";
  const std::string eager = compile(tree, {});
  if (eager.empty()) return "only the compiler refuses it: " + tree.diagnostics.report(tree.source, "");
  if (std::string fault = verify(program_in(eager)); !fault.empty()) return fault;

  SyntaxTree second(source);
  const std::string lazy = compile(second, {.defers_methods = true});
  if (!is_same_code(program_in(eager), program_in(lazy), CompiledUnit::at(lazy.data()).traits))
    return "a deferred method differs";

  SyntaxTree third(source);
  const std::string file = precompile(third, {});
  const std::optional<Precompiled> loaded = load_precompiled(file, source, {});
  if (!loaded || loaded->warnings.size() != tree.diagnostics.warnings().size())
    return "its precompiled form does not load";
  return is_same_code(program_in(eager), program_in(loaded->unit), CompiledUnit::at(loaded->unit.data()).traits)
             ? ""
             : "its precompiled form differs";
}

}  // namespace carmine
