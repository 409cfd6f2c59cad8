#pragma once

#include <sys/stat.h>

#include <string>

#include "core/io/io.h"

namespace carmine {

// By `to_path` and `to_str`. It is a copy, and has no NUL inside.
String& to_path(Context& cx, Value value);
// Raises ArgumentError if there is a NUL inside.
const char* c_string(Context& cx, const String& text);
// Returns a descriptor, or raises.
int open_file(Context& cx, String& path, int flags, mode_t permissions = 0666);
std::string current_directory(Context& cx);
// Of the current user, if `user` is empty.
std::string home_directory(Context& cx, std::string_view user);
// Of an IO or a path. Nothing, and `errno`, if the system gives none.
std::optional<struct stat> status_of(Context& cx, Value file);

// Nothing for nil, too.
inline std::optional<int64_t> optional_integer(Context& cx, std::optional<Value> value) {
  return value && !value->is_nil() ? std::optional(to_int64(cx, *value)) : std::nullopt;
}

struct NamedNumber {
  Symbol name;
  int64_t number;
};
// As constants.
void define_numbers(Context& cx, Module& owner, std::span<const NamedNumber> numbers);

// The flags of `File.fnmatch` and `Dir.glob`.
enum GlobFlag : uint8_t { NoEscape = 1, PathName = 2, DotMatch = 4, CaseFold = 8, ExtendedGlob = 16 };

}  // namespace carmine
