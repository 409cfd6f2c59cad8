#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/coverage.h"
#include "compiler/iseq.h"

namespace carmine {

struct SyntaxTree;

inline LiteralStrings literal_strings(std::optional<bool> frozen, LiteralStrings otherwise = LiteralStrings::Chilled) {
  return !frozen ? otherwise : *frozen ? LiteralStrings::Frozen : LiteralStrings::Mutable;
}

struct CompileOptions {
  // The core's own Ruby: it may call `Primitive`, its instance variables are hidden, and its blocks pack values.
  bool prelude = false;
  LiteralStrings strings = LiteralStrings::Chilled;  // Unless the source says otherwise.
  bool defers_methods = false;                       // Each keeps its source in place of its code.
  uint32_t first_offset = 0;                         // Of the text, in the file that it is a part of.
  uintptr_t stack_limit = 0;
  CoveragePlan* coverage = nullptr;  // It does not reach deferred methods.
};

// The bytes of a CompiledUnit. Empty, with an error added to the tree, if it nests too deeply for the stack.
std::string compile(SyntaxTree& tree, const CompileOptions& options);

// The bytes of a CompiledUnit whose program is the whole of a deferred method. Empty if the stack is too small.
std::string compile_deferred(const UnitTraits& unit, const ISeq& method, uintptr_t stack_limit = 0);

// The VM lays a class's instances out by what its `initialize` assigns, before that first runs.
inline bool may_be_deferred(std::string_view method_name) { return method_name != "initialize"; }

struct LineWarning {
  int line;
  bool is_verbose;
  std::string_view message;
};

std::vector<LineWarning> warnings_of(const SyntaxTree& tree);

}  // namespace carmine
