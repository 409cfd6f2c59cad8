#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace carmine {

// An index into the table of encodings. Only those that C++ code names are listed.
enum class Encoding : uint8_t { Binary, Utf8, UsAscii };

enum class CodeRange : uint8_t { Unknown, Ascii, Valid, Broken };

std::string_view name_of(Encoding encoding);
// By name or alias, in any case.
std::optional<Encoding> find_encoding(std::string_view name);
bool is_ascii_compatible(Encoding encoding);
CodeRange scan_code_range(Encoding encoding, std::string_view text);

}  // namespace carmine
