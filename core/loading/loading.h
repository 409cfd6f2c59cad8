#pragma once

#include <span>
#include <string_view>

#include "vm/context.h"

namespace carmine {

struct String;
struct Unit;

// A library inside the binary. `require` calls `define`, if there is one, and then runs the prelude in its folder.
struct Extension {
  std::string_view feature;
  std::string_view folder;
  void (*define)(Context& cx);
};

void set_extensions(Context& cx, std::span<const Extension> extensions);

}  // namespace carmine
