#pragma once

#include <span>
#include <string_view>

#include "vm/evaluation.h"

namespace carmine {

// A library inside the binary. `require` calls `define`, if there is one, and then runs the prelude in its folder.
struct Extension {
  std::string_view feature;
  std::string_view folder;
  void (*define)(Context& cx);
  bool is_of_gem = false;  // It answers only to its name with ".so", so that its gem's Ruby file is found first.
};

void set_extensions(Context& cx, std::span<const Extension> extensions);

// Sets the folder that holds `bin/carmine` and `lib/ruby`, and adds its library to the load path.
void set_installation(Context& cx, std::string_view prefix, bool uses_gems);

// Absolute and without `.` or `..`, but with its symbolic links as they are.
String& expand_path(Context& cx, String& path);
// The whole file, or standard input for "-". Raises LoadError.
std::string read_source(Context& cx, String& path);
// `path` is what `__FILE__` gives.
CompiledSource compile_file(Context& cx, String& path, std::string_view text);

}  // namespace carmine
