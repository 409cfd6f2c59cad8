#include "core/string/packing/template.h"

#include <array>
#include <cstdio>

#include "core/string/string.h"
#include "support/ascii.h"

namespace carmine::packing {
namespace {

constexpr std::string_view modifiable_types = "sSiIlLqQjJ";

constexpr Layout layout_of(char type) {
  const bool is_lower = ascii::is_lower(type);
  switch (ascii::to_lower(type)) {
    case 'c': return {.size = 1, .is_signed = is_lower};
    case 's': return {.size = 2, .is_signed = is_lower};
    case 'i':
    case 'l': return {.size = 4, .is_signed = is_lower};
    case 'q':
    case 'j': return {.size = 8, .is_signed = is_lower};
    case 'f': return {.size = 4, .is_float = true};
    case 'd': return {.size = 8, .is_float = true};
    case 'n':
    case 'v': return {.size = static_cast<uint8_t>(is_lower ? 2 : 4), .is_big_endian = ascii::to_lower(type) == 'n'};
    case 'e':
    case 'g':
      return {.size = static_cast<uint8_t>(is_lower ? 4 : 8),
              .is_float = true,
              .is_big_endian = ascii::to_lower(type) == 'g'};
    default: return {};
  }
}

constexpr std::array<Layout, 256> layouts = [] {
  std::array<Layout, 256> table;
  for (char type = 'A'; type <= 'z'; ++type) table[type] = layout_of(type);
  return table;
}();

}  // namespace

TemplateReader::TemplateReader(Context& cx, String& text, std::string_view operation)
    : cx_(cx), text_(text), rest_(text_.view()), operation_(operation) {
  require_ascii_compatible(cx, text);
}

std::optional<Directive> TemplateReader::next() {
  while (!rest_.empty() && (ascii::is_space(rest_[0]) || rest_[0] == '#'))
    rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
  if (rest_.empty()) return std::nullopt;
  Directive directive{.type = rest_[0], .layout = layouts[static_cast<uint8_t>(rest_[0])]};
  rest_.remove_prefix(1);
  if (directive.type == 0) raise_unknown(0);
  read_modifiers(directive);
  read_count(directive);
  return directive;
}

void TemplateReader::read_modifiers(Directive& directive) {
  bool has_byte_order = false;
  for (; !rest_.empty(); rest_.remove_prefix(1)) {
    const char modifier = rest_[0];
    const bool is_native = modifier == '_' || modifier == '!';
    if (!is_native && modifier != '<' && modifier != '>') return;
    if (modifiable_types.find(directive.type) == not_found)
      raise(cx_, Builtin::ArgumentError, "'", rest_.substr(0, 1), "' allowed only after types ", modifiable_types);
    if (is_native) {
      if (ascii::to_lower(directive.type) == 'l') directive.layout.size = sizeof(long);
      continue;
    }
    if (has_byte_order) raise(cx_, Builtin::RangeError, "Can't use both '<' and '>'");
    has_byte_order = true;
    directive.layout.is_big_endian = modifier == '>';
  }
}

void TemplateReader::read_count(Directive& directive) {
  directive.has_star = rest_.starts_with('*');
  if (directive.has_star) return rest_.remove_prefix(1);
  int64_t count = 0;
  for (; !rest_.empty() && ascii::is_digit(rest_[0]); rest_.remove_prefix(1)) {
    if (__builtin_mul_overflow(count, 10, &count) || __builtin_add_overflow(count, rest_[0] - '0', &count))
      raise(cx_, Builtin::RangeError, "pack length too big");
    directive.count = count;
  }
}

void TemplateReader::raise_unknown(char type) const {
  if (type == '%') raise(cx_, Builtin::ArgumentError, "% is not supported");
  auto shown = [&](std::string_view text, const char* nul) {
    std::string result;
    for (char c : text) {
      char escape[8];
      std::snprintf(escape, sizeof escape, ascii::is_printable(c) ? "%c" : "\\x%02X", static_cast<uint8_t>(c));
      result += c == 0 ? nul : escape;
    }
    return result;
  };
  raise(cx_, Builtin::ArgumentError, "unknown ", operation_, " directive '", shown({&type, 1}, "\\x00"), "' in '",
        shown(text_.view(), "\\0"), "'");
}

}  // namespace carmine::packing
