// Between text and a Regexp's source: `escape`, `to_s` and `inspect`.
#include <algorithm>
#include <array>
#include <cstdio>

#include "core/regexp/pattern.h"
#include "core/string/characters.h"
#include "core/string/encodings.h"
#include "support/ascii.h"
#include "vm/errors.h"

namespace carmine {
namespace {

constexpr std::pair<char, unsigned> option_letters[] = {
    {'m', Regexp::Multiline}, {'i', Regexp::IgnoreCase}, {'x', Regexp::Extended}};

std::string letters_of(unsigned options) {
  std::string letters;
  for (auto [letter, option] : option_letters)
    if ((options & option) != 0) letters += letter;
  return letters;
}

// In the string's encoding, which may be a wide one.
void append_ascii(Context& cx, String& string, std::string_view text) {
  if (unit_length(string.encoding()) == 1) return string.append_bytes(cx, text, CodeRange::Ascii);
  for (char letter : text) append_code_point(cx, string, letter);
}

// Calls `visit(bytes, code)` for each character. A malformed one has no code.
template <typename Visit>
void for_each_character(std::string_view text, Encoding encoding, Visit visit) {
  while (!text.empty()) {
    const std::string_view bytes = text.substr(0, character_step(encoding, text));
    const bool is_whole = character_length(encoding, bytes) > 0;
    visit(bytes, is_whole ? std::optional(decode_character(encoding, bytes)) : std::nullopt);
    text.remove_prefix(bytes.size());
  }
}

void append_hexadecimal(Context& cx, String& string, const char* format, uint32_t code) {
  char text[16];
  append_ascii(cx, string, {text, static_cast<size_t>(std::snprintf(text, sizeof text, format, code))});
}

// So that it could stand between slashes. Characters that `result`'s encoding lacks are escaped.
void append_source(Context& cx, String& result, std::string_view source, Encoding encoding) {
  const auto is_plain = [](char byte) { return ascii::is_printable(byte) && byte != '/'; };
  if (unit_length(encoding) == 1 && std::ranges::all_of(source, is_plain))
    return result.append_bytes(cx, source, CodeRange::Ascii);
  bool is_escaped = false;
  for_each_character(source, encoding, [&](std::string_view bytes, std::optional<uint32_t> code) {
    const auto letter = static_cast<char>(code.value_or(0));
    if (is_escaped && code.value_or(0x80) >= 0x80 && is_ascii_compatible(encoding)) {
      result.append_bytes(cx, bytes);
    } else if (!code) {
      for (char byte : bytes) append_hexadecimal(cx, result, "\\x%02X", static_cast<uint8_t>(byte));
    } else if (*code >= 0x80 && encoding == result.encoding()) {
      result.append_bytes(cx, bytes);
    } else if (*code >= 0x80 && is_unicode(encoding)) {
      append_hexadecimal(cx, result, *code > 0xffff ? "\\u{%X}" : "\\u%04X", *code);
    } else if (*code >= 0x80 || (!is_escaped && !ascii::is_printable(letter) && !ascii::is_space(letter))) {
      append_hexadecimal(cx, result, *code > 0xff ? "\\x{%X}" : "\\x%02X", *code);
    } else {
      append_ascii(cx, result, letter == '/' && !is_escaped ? "\\/" : std::string_view(&letter, 1));
    }
    is_escaped = !is_escaped && code == '\\';
  });
}

struct Unwrapped {
  std::string_view source;
  unsigned options;
};

// Takes leading `(?i)`, and a `(?i:…)` around the whole, into the options, so that interpolating does not pile them up.
Unwrapped unwrap(Context& cx, Regexp& regexp) {
  const Unwrapped whole{regexp.source->view(), regexp.options};
  auto [rest, options] = whole;
  while (rest.size() >= 4 && rest.starts_with("(?")) {
    const size_t end = rest.find_first_not_of("mix-", 2);
    if (end == rest.npos) return whole;
    bool enables = true;
    for (char written : rest.substr(2, end - 2)) {
      enables = enables && written != '-';
      for (auto [letter, option] : option_letters)
        if (letter == written) options = enables ? options | option : options & ~option;
    }
    if (rest[end] != ')') {
      if (rest[end] != ':' || rest.back() != ')') return whole;
      const std::string_view inside = rest.substr(end + 1, rest.size() - end - 2);
      const Pattern& pattern = Pattern::parse(cx, String::create(cx, inside), regexp.encoding, options);
      return pattern.tree().error.empty() ? Unwrapped{inside, options} : whole;
    }
    rest.remove_prefix(end + 1);
  }
  return {rest, options};
}

// The letter that follows the backslash, or 0 for a byte that needs none.
constexpr std::array<char, 256> escapes = [] {
  constexpr std::string_view special = "[]{}()|-*.\\?+^$# \t\n\r\f\v";
  constexpr std::string_view spelled = "[]{}()|-*.\\?+^$# tnrfv";
  std::array<char, 256> table{};
  for (size_t i = 0; i < special.size(); ++i) table[special[i]] = spelled[i];
  return table;
}();

// For text in which a byte that looks like ASCII is.
void escape_bytes(Context& cx, String& result, std::string_view text) {
  result.resize(cx, text.size() + std::ranges::count_if(text, [](uint8_t byte) { return escapes[byte] != 0; }));
  char* out = result.mutable_data(cx);
  for (const char byte : text) {
    const char letter = escapes[static_cast<uint8_t>(byte)];
    if (letter != 0) *out++ = '\\';
    *out++ = letter != 0 ? letter : byte;
  }
}

}  // namespace

String& escape_regexp(Context& cx, String& text) {
  String& result =
      String::with_capacity(cx, text.size() + text.size() / 4, text.is_ascii() ? Encoding::UsAscii : text.encoding());
  if (result.encoding() <= Encoding::UsAscii) {
    escape_bytes(cx, result, text.view());
    return result;
  }
  for_each_character(text.view(), text.encoding(), [&](std::string_view bytes, std::optional<uint32_t> code) {
    if (!code || *code >= 0x80 || escapes[*code] == 0) return result.append_bytes(cx, bytes);
    const char escape[] = {'\\', escapes[*code]};
    append_ascii(cx, result, {escape, sizeof escape});
  });
  return result;
}

String& regexp_to_string(Context& cx, Regexp& regexp) {
  regexp.check_initialized(cx);
  const auto [source, options] = unwrap(cx, regexp);
  const std::string disabled = letters_of(~options);
  String& result = String::with_capacity(cx, source.size() + 8, regexp.encoding);
  append_ascii(cx, result, "(?" + letters_of(options) + (disabled.empty() ? "" : "-") + disabled + ":");
  append_source(cx, result, source, regexp.encoding);
  append_ascii(cx, result, ")");
  return result;
}

String& inspect_regexp(Context& cx, String& source, unsigned options) {
  const bool is_shown_as_is = is_ascii_compatible(source.encoding()) && source.encoding() != Encoding::Binary &&
                              source.is_valid() &&
                              source.encoding() == default_internal(cx).value_or(default_external(cx));
  String& result = String::create(cx, "/", is_shown_as_is ? source.encoding() : Encoding::UsAscii);
  append_source(cx, result, source.view(), source.encoding());
  result.append_bytes(cx, "/" + letters_of(options) + ((options & Regexp::NoEncoding) != 0 ? "n" : ""));
  if (is_ascii_compatible(source.encoding())) result.set_encoding(cx, source.encoding());
  return result;
}

}  // namespace carmine
