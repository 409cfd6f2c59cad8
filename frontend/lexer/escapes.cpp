// What a backslash means in a literal. Each function appends to the buffer what it has read.
#include "frontend/lexer/lexer.h"
#include "support/ascii.h"
#include "support/utf8.h"

namespace carmine {
namespace {

bool is_regexp_operator(char c) { return std::string_view("$*+.?^|)]}>").contains(c); }

}  // namespace

void Lexer::read_character() {
  if (at_end()) return;
  if (at_newline()) {
    buffer_ += '\n';
    return cross_newline();
  }
  const uint32_t start = position_;
  skip_character();
  buffer_ += tree_.source.text({start, position_});
}

void Lexer::read_backslash(Mode& mode) {
  if (mode.kind == Mode::Regexp) return read_regexp_backslash(mode);
  const char following = peek(1);
  const bool is_delimiter = following == mode.closing || (following == mode.opening && following != '\0');
  if (is_delimiter || following == '\\' || (mode.kind == Mode::Words && ascii::is_space(following))) {
    ++position_;
  } else if (mode.interpolates) {
    return read_escape(mode);
  }
  read_character();
}

// The regexp's own parser reads all but these.
void Lexer::read_regexp_backslash(const Mode& mode) {
  const char following = peek(1);
  if (following == 'c' || following == 'C' || following == 'M') {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const int byte = read_byte_escape();
    buffer_ += {'\\', 'x', digits[byte >> 4 & 15], digits[byte & 15]};
    return;
  }
  ++position_;
  if (at_newline()) return cross_newline();
  if (following != mode.closing || is_regexp_operator(following)) buffer_ += '\\';
  read_character();
}

void Lexer::read_escape(Mode& mode) {
  const bool was_mixed = mode.has_unicode_escape && mode.has_byte_escape;
  if (peek(1) == 'u') {
    read_unicode_escape();
    mode.has_unicode_escape = mode.has_unicode_escape || token_.has(Token::UnicodeEscape);
  } else if (at_newline(1)) {
    ++position_;
    cross_newline();
  } else if (static_cast<unsigned char>(peek(1)) >= 0x80) {
    ++position_;
    read_character();
  } else {
    const int byte = read_byte_escape();
    buffer_ += static_cast<char>(byte);
    mode.has_byte_escape = mode.has_byte_escape || byte >= 0x80;
  }
  if (!was_mixed && mode.has_unicode_escape && mode.has_byte_escape && tree_.encoding != Encoding::Utf8)
    report(DiagnosticId::MixedEncodings, name_of(tree_.encoding));
}

int Lexer::read_number_escape(int base, int most_digits) {
  int value = 0;
  for (int i = 0; i < most_digits && ascii::digit_value(peek()) < base; ++i)
    value = value * base + ascii::digit_value(text_[position_++]);
  return value;
}

// `\C-` and `\M-` may each apply once to another escape.
int Lexer::read_byte_escape(bool after_control, bool after_meta) {
  ++position_;
  if (ascii::digit_value(peek()) < 8) return read_number_escape(8, 3) & 0xff;
  if (at_end()) {
    report(DiagnosticId::InvalidEscape, "character");
    return 0;
  }
  const char c = text_[position_++];
  if (const size_t simple = std::string_view("abefnrstv").find(c); simple != std::string_view::npos)
    return std::string_view("\a\b\x1b\f\n\r \t\v")[simple];
  if (c == 'x') {
    if (ascii::digit_value(peek()) >= 16) report(DiagnosticId::InvalidEscape, "hex");
    return read_number_escape(16, 2);
  }
  const bool is_meta = c == 'M';
  if (!is_meta && c != 'c' && c != 'C') return c;
  const bool has_dash = c != 'c' && peek() == '-';
  if (has_dash) ++position_;
  if ((c != 'c' && !has_dash) || (is_meta ? after_meta : after_control) || at_end() || at("\\u") ||
      static_cast<unsigned char>(peek()) >= 0x80) {
    report(DiagnosticId::InvalidEscape, is_meta ? "meta" : "control");
    return 0;
  }
  const int key =
      peek() == '\\' ? read_byte_escape(after_control || !is_meta, after_meta || is_meta) : text_[position_++];
  if (is_meta) return key | 0x80;
  return key == '?' ? 0x7f : key & 0x9f;
}

// Returns how many characters it stands for.
int Lexer::read_unicode_escape() {
  auto read_code_point = [&](uint32_t fewest_digits, int most_digits) {
    const uint32_t start = position_;
    const auto code = static_cast<uint32_t>(read_number_escape(16, most_digits));
    if (position_ - start < fewest_digits || position_ - start > 6 || !utf8::is_scalar_value(code)) {
      report(DiagnosticId::InvalidEscape, "Unicode");
      return false;
    }
    char bytes[4];
    buffer_.append(bytes, utf8::encode(code, bytes));
    if (code >= 0x80) token_.flags |= Token::UnicodeEscape;
    return true;
  };
  position_ += 2;
  if (peek() != '{') return read_code_point(4, 4) ? 1 : 0;
  int count = 0;
  for (++position_;; ++count) {
    while (peek() == ' ' || peek() == '\t') ++position_;
    if (peek() == '}' || !read_code_point(1, 7)) break;
  }
  if (peek() == '}') ++position_;
  return count;
}

}  // namespace carmine
