#pragma once

#include <cstdint>
#include <string>

namespace carmine {

struct SyntaxTree;

struct CompileOptions {
  // The core's own Ruby: it may call `Primitive`, its instance variables are hidden, and its blocks pack values.
  bool prelude = false;
  bool frozen_string_literals = false;  // Unless the source says otherwise.
  uintptr_t stack_limit = 0;
};

// The bytes of a CompiledUnit. Empty, with an error added to the tree, if it nests too deeply.
std::string compile(SyntaxTree& tree, const CompileOptions& options);

}  // namespace carmine
