#pragma once

#include "vm/objects/string.h"

// What `require` and `load` may read: files, and sources that the host gave.
namespace carmine {

// It then lies at `path` in a folder of its own, at the front of the load path.
void provide_source(Context& cx, std::string_view path, std::string_view text);
// Null unless the host gave it.
const String* provided_source(Context& cx, String& absolute_path);

// From now on the only files are those in the folders that are on the load path now.
void confine_to_load_path(Context& cx);

bool is_loadable(Context& cx, String& path);

}  // namespace carmine
