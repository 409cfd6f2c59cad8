// `Array#pack`
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "core/arity.h"
#include "core/string/packing/template.h"
#include "core/string/string.h"
#include "support/ascii.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

using packing::Directive;
using packing::Layout;

constexpr std::string_view uuencode_alphabet = R"(`!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_)";

class Packer {
 public:
  Packer(Context& cx, Array& items, String& format, String& out)
      : cx_(cx), items_(items), reader_(cx, format.frozen_copy(cx), "pack"), out_(out) {}

  // Returns the encoding that the directives call for.
  Encoding run() {
    Encoding encoding = Encoding::UsAscii;
    while (const std::optional<Directive> directive = reader_.next()) {
      const char type = directive->type;
      if (encoding != Encoding::Binary && type != 'm' && type != 'M' && type != 'u')
        encoding = type == 'U' ? Encoding::Utf8 : Encoding::Binary;
      pack(*directive);
    }
    return encoding;
  }

 private:
  Value take() {
    if (next_ >= items_.size()) raise(cx_, Builtin::ArgumentError, "too few arguments");
    return items_[next_++];
  }

  std::string_view take_text_or_nil() {
    const Value item = take();
    return item.is_nil() ? "" : to_str(cx_, item).view();
  }

  void write(std::string_view bytes) { out_.append_bytes(cx_, bytes); }
  void write(char byte) { write({&byte, 1}); }

  // Room for so many more bytes, all `filler`.
  char* extend(size_t count, char filler = 0) {
    const size_t start = out_.size();
    out_.resize(cx_, start + count);
    return static_cast<char*>(std::memset(out_.mutable_data(cx_) + start, filler, count));
  }

  void pack(const Directive& directive) {
    const size_t repeats =
        directive.has_star ? items_.size() - std::min(next_, items_.size()) : directive.count.value_or(1);
    auto repeat = [&](auto step) {
      for (size_t i = 0; i < repeats; ++i) step(take());
    };
    if (directive.layout.size > 0) return repeat([&](Value item) { write_number(directive.layout, item); });
    const size_t distance = directive.has_star ? 0 : directive.count.value_or(1);
    switch (directive.type) {
      case 'a':
      case 'A':
      case 'Z': return write_text(directive, take_text_or_nil());
      case 'b':
      case 'B': return write_digits(directive, take_text_or_nil(), 1);
      case 'h':
      case 'H': return write_digits(directive, take_text_or_nil(), 4);
      case 'm':
      case 'u': return write_sextet_lines(directive, to_str(cx_, take()).view());
      case 'M': return write_quoted_printable(stringify(cx_, take()).view(), distance <= 1 ? 72 : distance);
      case 'U': return repeat([&](Value item) { write_utf8(to_int64(cx_, to_integer(cx_, item))); });
      case 'w': return repeat([&](Value item) { write_compressed(to_integer(cx_, item)); });
      case 'p': return repeat([&](Value item) { write_pointer(item, std::nullopt); });
      case 'P': return write_pointer(take(), directive.has_star ? 1 : distance);
      case 'x': return move_to(out_.size() + distance);
      case '@': return move_to(distance);
      case 'X':
        if (distance > out_.size()) raise(cx_, Builtin::ArgumentError, "X outside of string");
        return move_to(out_.size() - distance);
      default: reader_.raise_unknown(directive.type);
    }
  }

  void move_to(size_t size) {
    if (size > out_.size())
      extend(size - out_.size());
    else
      out_.resize(cx_, size);
  }

  uint64_t float_bits(Value item, size_t size) {
    if (!item.is_float() && !is_kind_of(cx_, item, Builtin::Numeric))
      raise(cx_, Builtin::TypeError, "can't convert ", type_name(cx_, item), " into Float");
    const double number = to_double(cx_, item);
    if (size == sizeof(double)) return std::bit_cast<uint64_t>(number);
    return std::bit_cast<uint32_t>(static_cast<float>(std::abs(number) > FLT_MAX ? number * INFINITY : number));
  }

  void write_bits(Layout layout, uint64_t bits) {
    if (layout.is_big_endian) bits = std::byteswap(bits) >> (64 - 8 * layout.size);
    char bytes[8];
    for (size_t i = 0; i < sizeof bytes; ++i) bytes[i] = static_cast<char>(bits >> (8 * i));
    write({bytes, layout.size});
  }

  void write_number(Layout layout, Value item) {
    write_bits(layout, layout.is_float ? float_bits(item, layout.size)
                                       : low_bits(item.is_fixnum() ? item : to_integer(cx_, item)));
  }

  void write_text(const Directive& directive, std::string_view text) {
    const size_t width =
        directive.has_star ? text.size() + (directive.type == 'Z' ? 1 : 0) : directive.count.value_or(1);
    write(text.substr(0, width));
    if (width > text.size()) extend(width - text.size(), directive.type == 'A' ? ' ' : '\0');
  }

  // Each character gives `bits` bits. An upper-case directive fills a byte from its high end.
  void write_digits(const Directive& directive, std::string_view text, size_t bits) {
    const size_t wanted = directive.has_star ? text.size() : directive.count.value_or(1);
    const std::string digits(text.substr(0, wanted));  // The text may be the buffer, which is about to grow.
    const size_t per_byte = 8 / bits;
    const size_t padding = bits == 1 ? (wanted - digits.size() + 1) / 2 : (wanted + 1) / 2 - (digits.size() + 1) / 2;
    char* bytes = extend((digits.size() + per_byte - 1) / per_byte + padding);
    for (size_t i = 0; i < digits.size(); ++i) {
      const int digit = bits == 1 ? digits[i] & 1 : (digits[i] + (ascii::is_alpha(digits[i]) ? 9 : 0)) & 15;
      const size_t shift = i % per_byte * bits;
      bytes[i / per_byte] = static_cast<char>(bytes[i / per_byte] |
                                              digit << (ascii::is_upper(directive.type) ? 8 - bits - shift : shift));
    }
  }

  // `text` itself, unless writing could move it.
  std::string_view stable(std::string_view text) {
    return text.data() == out_.data() ? String::create(cx_, text).view() : text;
  }

  void write_sextets(std::string_view text, std::string_view alphabet, char padding) {
    char* out = extend((text.size() + 2) / 3 * 4, padding);
    auto byte = [&](size_t i) -> uint32_t { return static_cast<uint8_t>(text[i]); };
    auto put = [&](uint32_t group, size_t count) {
      for (size_t i = 0; i < count; ++i) *out++ = alphabet[group >> (18 - 6 * i) & 63];
    };
    for (; text.size() >= 3; text.remove_prefix(3)) put(byte(0) << 16 | byte(1) << 8 | byte(2), 4);
    if (!text.empty()) put(byte(0) << 16 | (text.size() > 1 ? byte(1) << 8 : 0), text.size() + 1);
  }

  void write_sextet_lines(const Directive& directive, std::string_view text) {
    const bool is_base64 = directive.type == 'm';
    text = stable(text);
    if (is_base64 && directive.count == 0) return write_sextets(text, packing::base64_alphabet, '=');
    const size_t wanted = directive.count.value_or(1);
    const size_t width = wanted <= 2 ? 45 : (is_base64 ? wanted : std::min<size_t>(wanted, 63)) / 3 * 3;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, width);
      text.remove_prefix(line.size());
      if (!is_base64) write(static_cast<char>(' ' + line.size()));
      write_sextets(line, is_base64 ? packing::base64_alphabet : uuencode_alphabet, is_base64 ? '=' : '`');
      write('\n');
    }
  }

  void write_quoted_printable(std::string_view text, size_t width) {
    size_t column = 0;
    bool follows_blank = false;
    for (char c : stable(text)) {
      if (c == '\n') {
        write(follows_blank ? "=\n\n" : "\n");
        column = 0;
      } else if (c == '=' || (!ascii::is_printable(c) && c != '\t')) {
        const char escape[] = {'=', "0123456789ABCDEF"[c >> 4 & 15], "0123456789ABCDEF"[c & 15]};
        write({escape, sizeof escape});
        column += sizeof escape;
      } else {
        write(c);
        ++column;
      }
      follows_blank = (c == ' ' || c == '\t') && column <= width;
      if (column <= width) continue;
      write("=\n");
      column = 0;
    }
    if (column > 0) write("=\n");
  }

  // The first form of UTF-8, which reaches to 31 bits.
  void write_utf8(int64_t code) {
    if (code < 0 || code > INT32_MAX) raise(cx_, Builtin::RangeError, "pack(U): value out of range");
    if (code < 0x80) return write(static_cast<char>(code));
    const size_t length = (std::bit_width<uint64_t>(code) + 3) / 5;
    char bytes[6];
    for (size_t i = length - 1; i > 0; --i, code >>= 6) bytes[i] = static_cast<char>(0x80 | (code & 0x3f));
    bytes[0] = static_cast<char>(0xff00 >> length | code);
    write({bytes, length});
  }

  // Seven bits to a byte, with the high bit set on all but the last.
  void write_compressed(Value integer) {
    const IntegerView number(integer);
    if (mpz_sgn(number) < 0) raise(cx_, Builtin::ArgumentError, "can't compress negative numbers");
    const std::span bytes(extend((mpz_sizeinbase(number, 2) + 6) / 7), (mpz_sizeinbase(number, 2) + 6) / 7);
    mpz_export(bytes.data(), nullptr, 1, 1, 0, 1, number);
    for (char& byte : bytes.first(bytes.size() - 1)) byte = static_cast<char>(byte | 0x80);
  }

  void write_pointer(Value item, std::optional<size_t> least_size) {
    if (item.is_nil()) return write_bits({.size = sizeof(void*)}, 0);
    String& pointee = to_str(cx_, item);
    if (pointee.size() < least_size)
      raise(cx_, Builtin::ArgumentError, "too short buffer for P(", pointee.size(), " for ", *least_size, ")");
    if (!least_size && pointee.view().find('\0') != not_found)
      raise(cx_, Builtin::ArgumentError, "string contains null byte");
    if (!get_field(cx_, out_, packing::pointees_field).is<Array>())
      set_field(cx_, out_, packing::pointees_field, Array::create(cx_));
    get_field(cx_, out_, packing::pointees_field).as<Array>().push(cx_, pointee);
    write_bits({.size = sizeof(void*)}, reinterpret_cast<uint64_t>(pointee.data()));
  }

  Context& cx_;
  Array& items_;
  size_t next_ = 0;
  packing::TemplateReader reader_;
  String& out_;
};

String& pack(Context& cx, Array& self, String& format, Keywords keywords) {
  keywords.allow_only(cx, {"buffer"_sym});
  const Value buffer = keywords.get(cx, "buffer"_sym, nil);
  if (!buffer.is_nil() && !buffer.is<String>())
    raise(cx, Builtin::TypeError, "buffer must be String, not ", real_class_of(cx, buffer));
  String& out = buffer.is_nil() ? String::with_capacity(cx, 15, Encoding::Binary) : buffer.as<String>();
  const Encoding encoding = Packer(cx, self, format, out).run();
  if (encoding != Encoding::Binary) out.set_encoding(cx, encoding);
  return out;
}

constexpr MethodDefinition methods[] = {requiring_one(method<pack>("pack"))};

}  // namespace

void define_packing(Context& cx) { define_methods(cx, Builtin::Array, methods); }

}  // namespace carmine
