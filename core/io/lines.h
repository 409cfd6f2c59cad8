#pragma once

#include "vm/binding.h"

// How `gets` and its kin cut text into lines, whatever it is read from.
namespace carmine {

struct LineFormat {
  // From the arguments of `gets`, for text in `encoding`.
  static LineFormat parse(Context& cx, Arguments arguments, bool chomps, Encoding encoding);

  // The size of the first line of `text`, or nothing if that depends on what follows it. No separator starts
  // before `searched`.
  std::optional<size_t> measure(std::string_view text, size_t searched = 0) const;
  std::string_view chomped(std::string_view line) const;

  Encoding encoding;
  const String* separator_string = nullptr;  // Keeps `separator` alive.
  std::string_view separator;                // Empty if there is none.
  size_t limit = SIZE_MAX;
  bool reads_paragraphs = false;
  bool chomps = false;
};

// What an iterator in the prelude keeps between lines.
struct LineReader : NativeObject<LineReader> {
  static constexpr std::string_view type_name = "line reader";

  // Raises for a limit of 0, with which `method` would never end.
  static LineReader& create(Context& cx, Array& arguments, bool chomps, Encoding encoding, Symbol method);

  LineFormat format;
};

// The size of the first character of `text`, which is not empty, or nothing if it may be cut short.
std::optional<size_t> measure_character(Encoding encoding, std::string_view text);

}  // namespace carmine
