#include "support/encoding.h"

#include "support/ascii.h"
#include "support/utf8.h"

namespace carmine {
namespace {

struct Description {
  std::string_view name;
  std::string_view alias;
};

constexpr Description descriptions[] = {{"ASCII-8BIT", "BINARY"}, {"UTF-8", "CP65001"}, {"US-ASCII", "ASCII"}};

}  // namespace

std::string_view name_of(Encoding encoding) { return descriptions[static_cast<size_t>(encoding)].name; }

std::optional<Encoding> find_encoding(std::string_view name) {
  for (const Description& each : descriptions)
    if (ascii::equal_ignoring_case(name, each.name) || ascii::equal_ignoring_case(name, each.alias))
      return static_cast<Encoding>(&each - descriptions);
  return std::nullopt;
}

bool is_ascii_compatible(Encoding encoding) { return encoding <= Encoding::UsAscii; }

CodeRange scan_code_range(Encoding encoding, std::string_view text) {
  if (ascii::is_ascii(text)) return CodeRange::Ascii;
  if (encoding != Encoding::Utf8) return encoding == Encoding::Binary ? CodeRange::Valid : CodeRange::Broken;
  while (!text.empty()) {
    const int length = utf8::character_length(text);
    if (length == 0) return CodeRange::Broken;
    text.remove_prefix(length);
  }
  return CodeRange::Valid;
}

}  // namespace carmine
