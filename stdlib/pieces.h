#pragma once

#include "vm/concurrency/thread.h"
#include "vm/objects/string.h"

namespace carmine {

// Gives `visit` all the text, a piece at a time. Between pieces other threads get their turns, and interrupts arrive.
template <typename Visit>
void for_each_piece(Context& cx, String& text, Visit visit) {
  static constexpr size_t piece = size_t{1} << 20;
  if (text.size() <= piece) return visit(text.view());
  const String& fixed = text.frozen_copy(cx);
  for (size_t offset = 0; offset < fixed.size(); offset += piece) {
    visit(fixed.view().substr(offset, piece));
    check_interrupts(cx);
  }
}

}  // namespace carmine
