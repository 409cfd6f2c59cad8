#pragma once

#include "vm/context.h"

namespace carmine {

struct Range : ObjectOfType<Type::Range> {
  static constexpr std::string_view type_name = "Range";

  static Range& create(Context& cx, Value begin, Value end, bool excludes_end);
  // Raises unless the bounds can be compared. Freezes a plain Range.
  void initialize(Context& cx, Value first, Value last, bool exclusive);

  Value begin;
  Value end;
  bool excludes_end = false;
  bool initialized = false;
};

}  // namespace carmine
