#include "core/string/transcoding/wire.h"

#include <span>

#include "support/unicode/decomposition.h"

namespace carmine {
namespace {

using Reading = Wire::Reading;

constexpr uint32_t byte_order_mark = 0xfeff;
constexpr char kanji_prefix = '\x92';
constexpr uint32_t euc_kana = 0x8e00;

Reading read_stateless(Encoding encoding, std::string_view input) {
  if (const size_t length = character_length(encoding, input); length > 0)
    return {Reading::Kind::Character, length, decode_character(encoding, input.substr(0, length))};
  if (is_partial_character(encoding, input)) return {Reading::Kind::Partial};
  const size_t length = malformed_length(encoding, input);
  size_t seen = length;
  while (is_partial_character(encoding, input.substr(0, seen))) ++seen;
  return {Reading::Kind::Invalid, length, 0, seen - length};
}

}  // namespace

Wire::Wire(Encoding encoding) : encoding_(encoding), base_(encoding) {
  if (encoding == Encoding::Utf16 || encoding == Encoding::Utf32) {
    framing_ = Framing::ByteOrderMark;
    base_ = encoding == Encoding::Utf16 ? Encoding::Utf16Be : Encoding::Utf32Be;
  }
  if (encoding <= Encoding::Utf32) return;
  const std::string_view name = name_of(encoding);
  if (name == "UTF8-MAC") framing_ = Framing::Decomposed;
  if (name.ends_with("ISO-2022-JP") || name.starts_with("CP5022")) {
    framing_ = is_dummy(encoding) ? Framing::Escapes : Framing::Prefixes;
    base_ = find_encoding(name.starts_with("CP") ? "CP51932" : "EUC-JP").value_or(encoding);
  }
}

Reading Wire::read(std::string_view input, bool is_last) {
  if (framing_ == Framing::Decomposed) return read_decomposed(input, is_last);
  if (framing_ == Framing::Escapes) return read_escaped(input);
  if (framing_ == Framing::ByteOrderMark && !has_started_) return read_byte_order_mark(input);
  if (framing_ != Framing::Prefixes) return read_stateless(base_, input);
  Reading reading = read_stateless(encoding_, input);
  if (reading.code >= 0x80 && input[0] != kanji_prefix) reading.kind = Reading::Kind::Invalid;
  reading.code &= 0xffff;
  return reading;
}

Reading Wire::read_decomposed(std::string_view input, bool is_last) const {
  Reading reading = read_stateless(base_, input);
  while (reading.kind == Reading::Kind::Character) {
    const std::string_view rest = input.substr(reading.length);
    const Reading next = rest.empty() ? Reading{Reading::Kind::Partial} : read_stateless(base_, rest);
    if (next.kind == Reading::Kind::Partial && !is_last) return next;
    const std::optional<uint32_t> whole = unicode::compose_for_mac(reading.code, next.code);
    if (!whole) break;
    reading = {reading.kind, reading.length + next.length, *whole};
  }
  return reading;
}

Reading Wire::read_byte_order_mark(std::string_view input) {
  const size_t unit = unit_length(base_);
  if (input.size() < unit) return {Reading::Kind::Partial};
  for (Encoding order : {base_, unit == 2 ? Encoding::Utf16Le : Encoding::Utf32Le}) {
    if (decode_character(order, input.substr(0, unit)) != byte_order_mark) continue;
    base_ = order;
    has_started_ = true;
    return {Reading::Kind::Control, unit};
  }
  return {Reading::Kind::Invalid, unit};
}

Reading Wire::read_escaped(std::string_view input) {
  auto byte = [&](size_t i) -> uint32_t { return static_cast<uint8_t>(input[i]); };
  auto is_graphic = [&](size_t i) { return byte(i) > ' ' && byte(i) < 0x7f; };
  if (input[0] == '\x1b') {
    if (input.size() < 3) return {Reading::Kind::Partial};
    const std::string_view name = input.substr(1, 2);
    const bool is_kana = name == "(I" && name_of(encoding_).starts_with("CP");
    if (name != "(B" && name != "(J" && name != "$@" && name != "$B" && !is_kana) return {Reading::Kind::Invalid, 1};
    set_ = is_kana ? CharacterSet::Kana : name[0] == '$' ? CharacterSet::Kanji : CharacterSet::Ascii;
    return {Reading::Kind::Control, 3};
  }
  if (set_ == CharacterSet::Ascii ? byte(0) >= 0x80 || byte(0) == 0x0e || byte(0) == 0x0f : !is_graphic(0))
    return {Reading::Kind::Invalid, 1};
  if (set_ != CharacterSet::Kanji)
    return {Reading::Kind::Character, 1, set_ == CharacterSet::Kana ? euc_kana | 0x80 | byte(0) : byte(0)};
  if (input.size() < 2) return {Reading::Kind::Partial};
  if (!is_graphic(1)) return {Reading::Kind::Invalid, 1, 0, 1};
  return {Reading::Kind::Character, 2, byte(0) << 8 | byte(1) | 0x8080};
}

void Wire::shift_to(Context& cx, String& out, CharacterSet set) {
  if (set != set_)
    out.append_bytes(cx, set == CharacterSet::Ascii ? "\x1b(B" : set == CharacterSet::Kanji ? "\x1b$B" : "\x1b(I");
  set_ = set;
}

bool Wire::write(Context& cx, String& out, uint32_t code) {
  char bytes[longest_character];
  if (framing_ == Framing::Decomposed) {
    for (uint32_t part : unicode::decompose_for_mac(code))
      out.append_bytes(cx, {bytes, encode_character(base_, part, bytes)});
    return true;
  }
  if (framing_ == Framing::ByteOrderMark && !has_started_)
    out.append_bytes(cx, {bytes, encode_character(base_, byte_order_mark, bytes)});
  has_started_ = true;
  std::span<char> character(bytes, encode_character(base_, code, bytes));
  if (framing_ >= Framing::Escapes) {
    const bool is_kana = (code & ~0xffU) == euc_kana;
    if (character.size() > 2 || (is_kana && name_of(encoding_) != "CP50221")) return false;
    if (framing_ == Framing::Escapes) {
      shift_to(cx, out, code < 0x80 ? CharacterSet::Ascii : is_kana ? CharacterSet::Kana : CharacterSet::Kanji);
      character = character.subspan(is_kana ? 1 : 0);
      for (char& byte : character) byte &= 0x7f;
    } else if (code >= 0x80) {
      out.append_bytes(cx, {&kanji_prefix, 1});
    }
  }
  out.append_bytes(cx, {character.data(), character.size()});
  return !character.empty();
}

void Wire::finish(Context& cx, String& out) { shift_to(cx, out, CharacterSet::Ascii); }

}  // namespace carmine
