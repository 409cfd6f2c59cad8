// A string as source code: `inspect`, `dump` and `undump`.

#include <algorithm>
#include <array>

#include "core/string/string.h"
#include "core/string/transcoding/codec.h"
#include "support/ascii.h"
#include "support/unicode/unicode.h"

namespace carmine {
namespace {

constexpr std::string_view named_characters = "\n\r\t\f\v\b\a\x1b\"\\#";
constexpr std::string_view character_names = "nrtfvbae\"\\#";

Encoding display_encoding(Context& cx) {
  const Encoding encoding = default_internal(cx).value_or(default_external(cx));
  return is_ascii_compatible(encoding) ? encoding : Encoding::UsAscii;
}

// `code` is beyond ASCII.
bool is_printable(Context& cx, Encoding encoding, uint32_t code) {
  constexpr uint32_t next_line = 0x85;
  if (is_unicode(encoding)) return code != next_line && unicode::is_printable(code);
  if (!is_single_byte(encoding)) return true;
  const std::optional<uint32_t> unicode = Codec::of(cx, encoding).to_unicode(code);
  return unicode && is_printable(cx, Encoding::Utf8, *unicode);
}

constexpr std::array<bool, 256> needs_no_escape = [] {
  std::array<bool, 256> table{};
  for (char c = ' '; c <= '~'; ++c) table[c] = named_characters.find(c) == not_found;
  return table;
}();

// Likewise in valid UTF-8, where it adds the bytes from U+00C0 to U+033F: those are all printable. A continuation byte
// is met only after one of their first bytes.
constexpr std::array<bool, 256> needs_no_escape_in_utf8 = [] {
  std::array<bool, 256> table = needs_no_escape;
  std::fill(table.begin() + 0x80, table.begin() + 0xc0, true);
  std::fill(table.begin() + 0xc3, table.begin() + 0xcd, true);
  return table;
}();

class Quoter {
 public:
  Quoter(Context& cx, std::string_view text, Encoding result_encoding)
      : rest(text), cx_(cx), result_(String::with_capacity(cx, text.size() + 2, result_encoding)) {
    write("\"");
  }

  void write(std::string_view bytes) { result_.append_bytes(cx_, bytes); }

  // Returns whether any text is left.
  bool copy_plain(const std::array<bool, 256>& is_plain = needs_no_escape) {
    size_t length = 0;
    while (length < rest.size() && is_plain[static_cast<uint8_t>(rest[length])]) ++length;
    write(take(length));
    return !rest.empty();
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(length);
    return taken;
  }

  // Writes an ASCII character that is printable or has a name, and otherwise returns false.
  bool write_ascii(char c, uint32_t following) {
    const bool is_escaped = c != '#' || following == '{' || following == '$' || following == '@';
    const size_t index = named_characters.find(c);
    if (index != not_found && is_escaped) {
      const char escape[] = {'\\', character_names[index]};
      write({escape, sizeof escape});
    } else if (ascii::is_printable(c)) {
      write({&c, 1});
    }
    return index != not_found || ascii::is_printable(c);
  }

  void write_code(uint32_t code, bool is_unicode) {
    const bool has_braces = code > (is_unicode ? 0xffff : 0xff);
    write(is_unicode ? "\\u" : "\\x");
    if (has_braces) write("{");
    for (int digit = has_braces ? (std::bit_width(code) + 3) / 4 : is_unicode ? 4 : 2; digit > 0; --digit)
      write({&"0123456789ABCDEF"[code >> (4 * digit - 4) & 15], 1});
    if (has_braces) write("}");
  }

  String& finish() {
    write("\"");
    return result_;
  }

  std::string_view rest;

 private:
  Context& cx_;
  String& result_;
};

uint32_t first_code(Encoding encoding, std::string_view text) {
  const size_t length = text.empty() ? 0 : character_length(encoding, text);
  return length > 0 ? decode_character(encoding, text.substr(0, length)) : 0;
}

class Undumper {
 public:
  Undumper(Context& cx, String& dump)
      : cx_(cx), rest_(dump.view()), result_(String::with_capacity(cx, dump.size(), dump.encoding())) {}

  String& read() {
    if (rest_.size() < 2 || !accept("\"")) fail(malformed);
    while (!accept("\"")) {
      if (rest_.empty()) fail("unterminated dumped string");
      if (accept("\\"))
        read_escape();
      else
        write(take());
    }
    if (has_unicode_) result_.set_encoding(cx_, Encoding::Utf8);
    if (!rest_.empty()) read_encoding();
    return result_;
  }

 private:
  static constexpr std::string_view malformed =
      R"(invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form)";

  [[noreturn]] void fail(std::string_view message) { raise(cx_, Builtin::RuntimeError, message); }
  void write(char byte) { result_.append_bytes(cx_, {&byte, 1}); }

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  char take() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  uint32_t read_hex(size_t least, size_t most, std::string_view complaint) {
    uint32_t code = 0;
    size_t count = 0;
    for (; count < most && !rest_.empty() && ascii::digit_value(rest_[0]) < 16; ++count)
      code = code << 4 | ascii::digit_value(take());
    if (count < least) fail(complaint);
    return code;
  }

  void write_unicode(uint32_t code) {
    if (code > 0x10ffff) fail("invalid Unicode codepoint (too large)");
    if (!utf8::is_scalar_value(code)) fail("invalid Unicode codepoint");
    char bytes[4];
    result_.append_bytes(cx_, {bytes, static_cast<size_t>(utf8::encode(code, bytes))});
  }

  void read_unicode() {
    has_unicode_ = true;
    if (!accept("{")) return write_unicode(read_hex(4, 4, "invalid Unicode escape"));
    while (!accept("}")) {
      if (rest_.empty()) fail("unterminated Unicode escape");
      if (ascii::is_space(rest_[0]))
        take();
      else
        write_unicode(read_hex(1, 7, "invalid Unicode escape"));
    }
  }

  void read_escape() {
    if (rest_.empty()) fail("invalid escape");
    if (accept("u")) {
      read_unicode();
    } else if (accept("x")) {
      const uint32_t byte = read_hex(2, 2, "invalid hex escape");
      has_high_bytes_ |= byte >= 0x80;
      write(static_cast<char>(byte));
    } else {
      const size_t index = character_names.find(rest_[0]);
      if (index == not_found) write('\\');
      const char c = take();
      write(index != not_found ? named_characters[index] : c);
    }
    if (has_unicode_ && has_high_bytes_) fail("hex escape and Unicode escape are mixed");
  }

  void read_encoding() {
    if (has_unicode_) fail("dumped string contained Unicode escape but used force_encoding");
    accept(".dup");
    if (!accept(".force_encoding(\"") || rest_.find('"') != rest_.size() - 2 || !rest_.ends_with("\")"))
      fail(malformed);
    const std::optional<Encoding> encoding = find_encoding(cx_, rest_.substr(0, rest_.size() - 2));
    if (!encoding) fail("dumped string has unknown encoding name");
    result_.set_encoding(cx_, *encoding);
  }

  Context& cx_;
  std::string_view rest_;
  String& result_;
  bool has_unicode_ = false;
  bool has_high_bytes_ = false;
};

String& undump(Context& cx, String& self) {
  require_ascii_compatible(cx, self);
  if (!self.is_ascii()) raise(cx, Builtin::RuntimeError, "non-ASCII character detected");
  if (self.view().find('\0') != not_found) raise(cx, Builtin::RuntimeError, "string contains null byte");
  return Undumper(cx, self).read();
}

constexpr MethodDefinition methods[] = {
    method<quote_string>("inspect"),
    method<dump_string>("dump"),
    method<undump>("undump"),
};

}  // namespace

String& quote_string(Context& cx, String& string) {
  const Encoding encoding = string.encoding();
  const Encoding shown = display_encoding(cx);
  const bool extends_ascii = is_ascii_compatible(encoding);
  const bool shows_utf8 = encoding == Encoding::Utf8 && shown == encoding && string.is_valid();
  Quoter quoter(cx, string.view(), shown);
  while (extends_ascii ? quoter.copy_plain(shows_utf8 ? needs_no_escape_in_utf8 : needs_no_escape)
                       : !quoter.rest.empty()) {
    const size_t length = character_length(encoding, quoter.rest);
    if (length == 0) {
      for (char byte : quoter.take(character_step(encoding, quoter.rest)))
        quoter.write_code(static_cast<uint8_t>(byte), false);
      continue;
    }
    const std::string_view bytes = quoter.take(length);
    const uint32_t code = decode_character(encoding, bytes);
    const bool is_ascii = code < (is_dummy(encoding) ? ' ' : 0x80);
    if (is_ascii && quoter.write_ascii(static_cast<char>(code), first_code(encoding, quoter.rest))) continue;
    if (!is_ascii && encoding == shown && is_printable(cx, encoding, code))
      quoter.write(bytes);
    else
      quoter.write_code(code, is_unicode(encoding));
  }
  return quoter.finish();
}

String& dump_string(Context& cx, String& string) {
  const Encoding encoding = string.encoding();
  Quoter quoter(cx, string.view(), is_ascii_compatible(encoding) ? encoding : Encoding::Binary);
  while (quoter.copy_plain()) {
    const size_t length = encoding == Encoding::Utf8 ? utf8::character_length(quoter.rest) : 1;
    if (length > 1) {
      quoter.write_code(utf8::decode(quoter.take(length)), true);
      continue;
    }
    const char byte = quoter.take(1)[0];
    if (!quoter.write_ascii(byte, first_code(Encoding::Binary, quoter.rest)))
      quoter.write_code(static_cast<uint8_t>(byte), false);
  }
  String& result = quoter.finish();
  if (!is_ascii_compatible(encoding))
    result.append(cx, join_text(cx, ".dup.force_encoding(\"", name_of(encoding), "\")"));
  return result;
}

bool is_displayable(Context& cx, String& string) {
  if (!string.is_ascii() && (string.encoding() != display_encoding(cx) || !string.is_valid())) return false;
  if (string.is_ascii()) return std::ranges::all_of(string.view(), ascii::is_printable);
  for (size_t offset = 0; offset < string.size();) {
    const auto [code, length] = character_at(cx, string, offset);
    if (code < 0x80 ? !ascii::is_printable(static_cast<int>(code)) : !is_printable(cx, string.encoding(), code))
      return false;
    offset += length;
  }
  return true;
}

void define_string_quoting(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
