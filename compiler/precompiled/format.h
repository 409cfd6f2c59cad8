#pragma once

#include <optional>

#include "compiler/compile.h"

// A precompiled file is a header, the warnings, and the program's ISeq with its numbers packed. It is a cache, which
// only the front end and compiler that wrote it can read.
namespace carmine {

// Changes with every source file of the front end and the compiler.
extern const uint64_t compiler_fingerprint;

struct PrecompiledHeader {
  uint64_t checksum;  // Of all that follows it.
  char magic[8];
  uint64_t compiler;
  uint64_t source_hash;
  uint64_t source_size;
};

uint64_t checksum_of_precompiled(std::string_view bytes);

// Empty, with an error added to the tree, if it nests too deeply for the stack.
std::string precompile(SyntaxTree& tree, const CompileOptions& options);

struct Precompiled {
  std::string unit;                   // The bytes of a CompiledUnit, whose methods are deferred.
  std::vector<LineWarning> warnings;  // They point into the file's bytes.
};

// Nothing unless the bytes are whole, and are what `precompile` would make of this source with these options.
std::optional<Precompiled> load_precompiled(std::string_view bytes, std::string_view source,
                                            const CompileOptions& options);

// The bytes of a CompiledUnit whose program is the encoded ISeq. Empty if that is damaged or the stack is too small.
std::string decode_unit(std::string_view encoded, const UnitTraits& traits, uintptr_t stack_limit);

}  // namespace carmine
