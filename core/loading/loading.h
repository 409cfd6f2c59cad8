#pragma once

#include <span>
#include <string_view>

#include "vm/evaluation.h"

namespace carmine {

// A library inside the binary. `require` calls `define`, if there is one, and then runs the prelude in its folder.
struct Extension {
  std::string_view feature = {};
  std::string_view folder;
  void (*define)(Context& cx) = nullptr;
  bool is_of_gem = false;  // It answers only to its name with ".so", so that its gem's Ruby file is found first.
};

void set_extensions(Context& cx, std::span<const Extension> extensions);
void load_extension(Context& cx, const Extension& extension);

// Sets the folder that holds `bin/carmine` and `lib/ruby`, and adds its library to the load path.
void set_installation(Context& cx, std::string_view prefix);
// The path of a file in Ruby's library.
String& library_file(Context& cx, std::string_view name);

// Adds to `$LOADED_FEATURES` a file whose work the core does.
void provide_feature(Context& cx, std::string_view file);
// Requires a Ruby file of the load path, unseen by what wraps `require`. False if it is missing or was loaded before.
bool require_if_found(Context& cx, std::string_view file);

// Absolute and without `.` or `..`, but with its symbolic links as they are.
String& expand_path(Context& cx, String& path);
// The whole file, or standard input for "-". Raises LoadError.
std::string read_source(Context& cx, String& path);
bool is_readable_file(const String& path);
// Null if the file is not there.
String* real_path_of(Context& cx, const String& path);

}  // namespace carmine
