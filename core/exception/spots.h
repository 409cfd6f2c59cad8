#pragma once

#include <optional>

#include "frontend/source.h"

namespace carmine {

struct ISeq;
struct SyntaxTree;

// The part of a call that an error is about.
enum class Culprit : uint8_t { Name, Arguments };

// What to underline in the source of `iseq`, for one of its instructions or for its own definition. There is nothing
// for syntax that has no such part, or if the source has changed.
std::optional<SourceRange> spot_instruction(const SyntaxTree& tree, const ISeq& iseq, uint32_t index, Culprit culprit);
std::optional<SourceRange> spot_definition(const SyntaxTree& tree, const ISeq& iseq);

}  // namespace carmine
