// `String#unpack` and `unpack1`
#include <algorithm>
#include <array>
#include <bit>

#include "core/arity.h"
#include "core/string/packing/template.h"
#include "core/string/string.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

using packing::Directive;
using packing::Layout;

constexpr std::array<int8_t, 256> base64_values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < packing::base64_alphabet.size(); ++i)
    values[packing::base64_alphabet[i]] = static_cast<int8_t>(i);
  return values;
}();

int base64_value(char c) { return base64_values[static_cast<uint8_t>(c)]; }

class Unpacker {
 public:
  Unpacker(Context& cx, String& source, String& format, int64_t offset)
      : cx_(cx), source_(source), reader_(cx, format, "unpack") {
    if (offset < 0) raise(cx, Builtin::ArgumentError, "offset can't be negative");
    if (static_cast<size_t>(offset) > source.size()) raise(cx, Builtin::ArgumentError, "offset outside of string");
    rest_ = source.view().substr(offset);
  }

  // Runs no Ruby code, so the source stays as it is. Missing numbers are nil if `pads`.
  Array& read_all(bool pads) {
    values_ = &Array::with_capacity(cx_, 4);
    pads_ = pads;
    while (const std::optional<Directive> directive = reader_.next()) unpack(*directive);
    return *values_;
  }

  Value read_first() {
    for (std::optional<Directive> directive; first_.is_undefined() && (directive = reader_.next());) unpack(*directive);
    return first_.is_undefined() ? nil : first_;
  }

 private:
  [[noreturn]] void fail(std::string_view message) { raise(cx_, Builtin::ArgumentError, message); }

  void emit(Value value) {
    if (values_ != nullptr)
      values_->push(cx_, value);
    else
      first_ = value;
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  String& binary(std::string_view bytes) { return String::create(cx_, bytes, Encoding::Binary); }

  // `fill` writes at most `most` bytes through the pointer that it gets, and returns their end.
  template <typename Fill>
  String& produce(size_t most, Encoding encoding, Fill fill) {
    String& result = String::with_capacity(cx_, most, encoding);
    result.resize(cx_, fill(result.mutable_data(cx_)) - result.data());
    return result;
  }

  void unpack(const Directive& directive) {
    const size_t count = directive.has_star ? rest_.size() : directive.count.value_or(1);
    auto repeat = [&](size_t size, auto read) {
      size_t done = 0;
      for (; done < count && rest_.size() >= size && first_.is_undefined(); ++done) emit(read());
      return done;
    };
    if (const Layout layout = directive.layout; layout.size > 0) {
      if (values_ != nullptr) values_->reserve(cx_, values_->size() + std::min(count, rest_.size() / layout.size));
      const size_t done = repeat(layout.size, [&] { return read_number(layout); });
      if (pads_ && !directive.has_star && done < count) values_->resize(cx_, values_->size() + count - done);
      return;
    }
    const size_t position = source_.size() - rest_.size();
    switch (directive.type) {
      case 'a': return emit(binary(take(count)));
      case 'A': return emit(read_space_padded(count));
      case 'Z': return emit(read_terminated(directive, count));
      case 'b':
      case 'B': return emit(read_digits<1>(directive));
      case 'h':
      case 'H': return emit(read_digits<4>(directive));
      case 'm': return emit(directive.count == 0 ? read_strict_base64() : read_base64());
      case 'u': return emit(read_uuencoded());
      case 'M': return emit(read_quoted_printable());
      case 'U': repeat(1, [&] { return read_utf8(); }); return;
      case 'w': return read_compressed(count);
      case 'p': repeat(sizeof(void*), [&] { return read_pointer(std::nullopt); }); return;
      case 'P': return rest_.size() >= sizeof(void*) ? emit(read_pointer(count)) : void();
      case 'x': return move_to(position + count, "x outside of string");
      case 'X': return move_to(position - count, "X outside of string");
      // Ruby counts 1 for a bare `@` at the very end, and otherwise 0.
      case '@':
        return move_to(directive.has_star ? count : directive.count.value_or(reader_.is_finished() ? 1 : 0),
                       "@ outside of string");
      default: reader_.raise_unknown(directive.type);
    }
  }

  void move_to(size_t position, std::string_view complaint) {
    if (position > source_.size()) fail(complaint);
    rest_ = source_.view().substr(position);
  }

  uint64_t read_bits(Layout layout) {
    const char* bytes = take(layout.size).data();
    const uint64_t bits = layout.size == 1   ? load_bytes<uint8_t>(bytes)
                          : layout.size == 2 ? load_bytes<uint16_t>(bytes)
                          : layout.size == 4 ? load_bytes<uint32_t>(bytes)
                                             : load_bytes<uint64_t>(bytes);
    return layout.is_big_endian == Layout().is_big_endian ? bits : std::byteswap(bits) >> (64 - 8 * layout.size);
  }

  Value read_number(Layout layout) {
    const uint64_t bits = read_bits(layout);
    if (layout.is_float)
      return make_float(
          cx_, layout.size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<uint32_t>(bits)));
    const int unused = 64 - 8 * layout.size;
    return layout.is_signed ? make_integer(cx_, static_cast<int64_t>(bits << unused) >> unused)
                            : binding::to_value(cx_, bits);
  }

  String& read_space_padded(size_t count) {
    const std::string_view field = take(count);
    return binary(field.substr(0, field.find_last_not_of(std::string_view(" \0", 2)) + 1));
  }

  String& read_terminated(const Directive& directive, size_t count) {
    const std::string_view field = rest_.substr(0, count);
    const std::string_view text = field.substr(0, field.find('\0'));
    take(directive.has_star ? text.size() + 1 : count);
    return binary(text);
  }

  template <size_t Bits>
  String& read_digits(const Directive& directive) {
    constexpr size_t per_byte = 8 / Bits;
    const size_t count = std::min(directive.has_star ? SIZE_MAX : directive.count.value_or(1), rest_.size() * per_byte);
    const std::string_view bytes = take((count + per_byte - 1) / per_byte);
    return produce(bytes.size() * per_byte, Encoding::UsAscii, [&](char* out) {
      const bool is_high_first = ascii::is_upper(directive.type);
      char* next = out;
      for (char byte : bytes)
        for (size_t bit = 0; bit < 8; bit += Bits)
          *next++ = "0123456789abcdef"[byte >> (is_high_first ? 8 - Bits - bit : bit) & ((1 << Bits) - 1)];
      return out + count;
    });
  }

  // Decodes groups of four for as long as they hold nothing else.
  char* decode_base64_groups(char* out) {
    std::string_view text = rest_;
    for (; text.size() >= 4; text.remove_prefix(4)) {
      const int group = base64_value(text[0]) << 18 | base64_value(text[1]) << 12 | base64_value(text[2]) << 6 |
                        base64_value(text[3]);
      if (group < 0) break;
      for (int shift : {16, 8, 0}) *out++ = static_cast<char>(group >> shift);
    }
    rest_ = text;
    return out;
  }

  // One group, which may be cut short or have other characters among its own. Sets `ended` at padding.
  char* decode_base64_group(char* out, bool& ended) {
    uint32_t group = 0;
    int count = 0;
    while (count < 4 && !rest_.empty() && !(ended = rest_[0] == '=' && count >= 2))
      if (const int value = base64_value(take(1)[0]); value >= 0) group |= value << (18 - 6 * count++);
    for (int i = 0; i < count - 1; ++i) *out++ = static_cast<char>(group >> (16 - 8 * i));
    return out;
  }

  String& read_base64() {
    return produce((rest_.size() + 3) / 4 * 3, Encoding::Binary, [&](char* out) {
      for (bool ended = false; !ended && !rest_.empty();) out = decode_base64_group(decode_base64_groups(out), ended);
      return out;
    });
  }

  String& read_strict_base64() {
    return produce((rest_.size() + 3) / 4 * 3, Encoding::Binary, [&](char* out) {
      out = decode_base64_groups(out);
      if (rest_.empty()) return out;
      const size_t digits = rest_.ends_with("==") ? 2 : 3;
      const bool is_padded = rest_.size() == 4 && rest_[3] == '=' &&
                             std::ranges::all_of(rest_.substr(0, digits), [](char c) { return base64_value(c) >= 0; });
      if (!is_padded || (base64_value(rest_[digits - 1]) & (digits == 2 ? 15 : 3)) != 0) fail("invalid base64");
      bool ended = false;
      out = decode_base64_group(out, ended);
      take(rest_.size());
      return out;
    });
  }

  String& read_uuencoded() {
    String& result = binary("");
    const size_t most = rest_.size() * 3 / 4;
    auto is_digit = [&] { return !rest_.empty() && rest_[0] >= ' ' && rest_[0] < 'a'; };
    auto sextet = [&]() -> uint32_t { return is_digit() ? (take(1)[0] - ' ') & 63 : 0; };
    while (is_digit() && rest_[0] != ' ') {
      for (size_t missing = std::min<size_t>(sextet(), most - result.size()); missing > 0 && !rest_.empty();
           missing -= std::min<size_t>(missing, 3)) {
        uint32_t group = 0;
        for (int i = 0; i < 4; ++i) group = group << 6 | sextet();
        const char bytes[] = {static_cast<char>(group >> 16), static_cast<char>(group >> 8), static_cast<char>(group)};
        result.append_bytes(cx_, {bytes, std::min<size_t>(missing, 3)});
      }
      if (!rest_.starts_with('\r') && !rest_.starts_with('\n')) take(1);  // A checksum.
      for (char ending : {'\r', '\n'}) take(rest_.starts_with(ending) ? 1 : 0);
    }
    return result;
  }

  // From a malformed escape on, the text is taken as it is, and left for the next directive too.
  String& read_quoted_printable() {
    String& result = binary("");
    while (true) {
      result.append_bytes(cx_, take(rest_.find('=')));
      if (rest_.starts_with("=\n") || rest_.starts_with("=\r\n")) {
        take(rest_.find('\n') + 1);
        continue;
      }
      if (rest_.size() < 3 || ascii::digit_value(rest_[1]) >= 16 || ascii::digit_value(rest_[2]) >= 16) break;
      const auto byte = static_cast<char>(ascii::digit_value(rest_[1]) << 4 | ascii::digit_value(rest_[2]));
      result.append_bytes(cx_, {&byte, 1});
      take(3);
    }
    result.append_bytes(cx_, rest_);
    take(rest_.size() >= 2 && ascii::digit_value(rest_[1]) < 16 ? 2 : 1);
    return result;
  }

  Value read_utf8() {
    const auto lead = static_cast<uint8_t>(rest_[0]);
    const size_t length = lead < 0x80 ? 1 : std::countl_one(lead);
    if (lead >= 0x80 && (length < 2 || length > 6)) fail("malformed UTF-8 character");
    if (length > rest_.size())
      raise(cx_, Builtin::ArgumentError, "malformed UTF-8 character (expected ", length, " bytes, given ", rest_.size(),
            " bytes)");
    const std::string_view bytes = take(length);
    if (!std::ranges::all_of(bytes.substr(1), utf8::is_continuation)) fail("malformed UTF-8 character");
    const uint32_t code = utf8::decode(bytes);
    if (length > 1 && code < (length == 2 ? 0x80U : 1U << (5 * length - 4))) fail("redundant UTF-8 sequence");
    return Value::fixnum(code);
  }

  void read_compressed(size_t count) {
    for (; count > 0 && first_.is_undefined(); --count) {
      const auto* last = std::ranges::find_if(rest_, [](char byte) { return (byte & 0x80) == 0; });
      const bool is_cut_short = last == rest_.end();
      const std::string_view bytes = take(last - rest_.begin() + 1);
      if (is_cut_short) break;
      IntegerResult number;
      mpz_import(number, bytes.size(), 1, 1, 0, 1, bytes.data());
      emit(number.to_value(cx_));
    }
  }

  Value read_pointer(std::optional<size_t> size) {
    const uint64_t address = read_bits({.size = sizeof(void*)});
    if (address == 0) return nil;
    auto* pointees = get_field(cx_, source_, packing::pointees_field).try_as<Array>();
    if (pointees == nullptr) fail("no associated pointer");
    for (Value each : pointees->elements()) {
      const std::string_view bytes = each.as<String>().view();
      if (reinterpret_cast<uint64_t>(bytes.data()) == address)
        return size && *size < bytes.size() ? Value(binary(bytes.substr(0, *size))) : each;
    }
    fail("non associated pointer");
  }

  Context& cx_;
  String& source_;
  packing::TemplateReader reader_;
  std::string_view rest_;
  Array* values_ = nullptr;  // Null if only the first is wanted.
  Value first_ = undefined;
  bool pads_ = false;
};

int64_t offset_from(Context& cx, Keywords keywords) {
  if (keywords.hash() == nullptr) return 0;
  keywords.allow_only(cx, {"offset"_sym});
  return to_int64(cx, keywords.get(cx, "offset"_sym));
}

Array* unpack(Context& cx, String& self, String& format, Keywords keywords, Block block) {
  Array& values = Unpacker(cx, self, format, offset_from(cx, keywords)).read_all(!block.given());
  if (!block.given()) return &values;
  for (Value value : values.elements()) yield(cx, block, {value});
  return nullptr;
}

Value unpack_first(Context& cx, String& self, String& format, Keywords keywords) {
  return Unpacker(cx, self, format, offset_from(cx, keywords)).read_first();
}

constexpr MethodDefinition methods[] = {requiring_one(method<unpack>("unpack")),
                                        requiring_one(method<unpack_first>("unpack1"))};

}  // namespace

void define_unpacking(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
