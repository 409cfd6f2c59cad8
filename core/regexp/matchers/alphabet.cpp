#include "core/regexp/matchers/alphabet.h"

#include <oniguruma.h>

#include <algorithm>
#include <utility>

#include "core/string/transcoding/codec.h"
#include "support/ascii.h"

namespace carmine {
namespace {

// The letters of the Japanese encodings that have cases: full-width Latin, Greek and Cyrillic.
struct CasedRun {
  Scheme scheme;
  uint32_t upper;
  uint32_t lower;
  uint32_t length;
};

constexpr CasedRun cased_runs[] = {
    {Scheme::EucJp, 0xa3c1, 0xa3e1, 26},    {Scheme::EucJp, 0xa6a1, 0xa6c1, 24},
    {Scheme::EucJp, 0xa7a1, 0xa7d1, 33},    {Scheme::ShiftJis, 0x8260, 0x8281, 26},
    {Scheme::ShiftJis, 0x839f, 0x83bf, 24}, {Scheme::ShiftJis, 0x8440, 0x8470, 15},
    {Scheme::ShiftJis, 0x844f, 0x8480, 18},
};

constexpr unicode::CaseExpansion sharp_s[] = {{0xdf, {{'s', 's'}}}};

// The older multibyte encodings put all that is not ASCII in the same few classes.
bool is_class_of_wide_characters(OnigCtype type) {
  return type == ONIGENC_CTYPE_WORD || type == ONIGENC_CTYPE_GRAPH || type == ONIGENC_CTYPE_PRINT;
}

// Oniguruma puts the half-width katakana in no class.
int is_shift_jis_of_type(OnigCodePoint code, OnigCtype type) {
  if (code < 0xa1 || code > 0xdf) return ONIG_ENCODING_SJIS->is_code_ctype(code, type);
  return is_class_of_wide_characters(type) ? 1 : 0;
}

OnigEncoding shift_jis() {
  static OnigEncodingType mended = [] {
    OnigEncodingType copy = *ONIG_ENCODING_SJIS;
    copy.is_code_ctype = is_shift_jis_of_type;
    return copy;
  }();
  return &mended;
}

OnigEncoding single_byte_encoding(Encoding encoding) {
  for (OnigEncoding candidate :
       {ONIG_ENCODING_ISO_8859_1, ONIG_ENCODING_ISO_8859_2, ONIG_ENCODING_ISO_8859_3, ONIG_ENCODING_ISO_8859_4,
        ONIG_ENCODING_ISO_8859_5, ONIG_ENCODING_ISO_8859_6, ONIG_ENCODING_ISO_8859_7, ONIG_ENCODING_ISO_8859_8,
        ONIG_ENCODING_ISO_8859_9, ONIG_ENCODING_ISO_8859_10, ONIG_ENCODING_ISO_8859_11, ONIG_ENCODING_ISO_8859_13,
        ONIG_ENCODING_ISO_8859_14, ONIG_ENCODING_ISO_8859_15, ONIG_ENCODING_ISO_8859_16, ONIG_ENCODING_KOI8_R,
        ONIG_ENCODING_CP1251})
    if (find_encoding(candidate->name) == encoding) return candidate;
  return ONIG_ENCODING_ASCII;
}

OnigEncoding matching_encoding(Encoding encoding) {
  if (encoding == Encoding::Binary || encoding == Encoding::UsAscii) return ONIG_ENCODING_ASCII;
  switch (scheme_of(encoding)) {
    case Scheme::Utf8: return ONIG_ENCODING_UTF8;
    case Scheme::Utf16Be: return ONIG_ENCODING_UTF16_BE;
    case Scheme::Utf16Le: return ONIG_ENCODING_UTF16_LE;
    case Scheme::Utf32Be: return ONIG_ENCODING_UTF32_BE;
    case Scheme::Utf32Le: return ONIG_ENCODING_UTF32_LE;
    case Scheme::EucJp: return ONIG_ENCODING_EUC_JP;
    case Scheme::EucKr: return ONIG_ENCODING_EUC_KR;
    case Scheme::EucTw: return ONIG_ENCODING_EUC_TW;
    case Scheme::ShiftJis: return shift_jis();
    case Scheme::Big5:
    case Scheme::Cp949:
    case Scheme::Gbk:
    case Scheme::Gb18030: return ONIG_ENCODING_GB18030;
    case Scheme::Cesu8:
    case Scheme::EmacsMule: return nullptr;
    default: return single_byte_encoding(encoding);
  }
}

Alphabet::Layout layout_of(Encoding encoding) {
  if (is_single_byte(encoding)) return Alphabet::Layout::SingleByte;
  return scheme_of(encoding) == Scheme::Utf8 ? Alphabet::Layout::Utf8 : Alphabet::Layout::Other;
}

// Ruby knows the letters of only these single-byte encodings.
bool is_known_code_page(Encoding encoding) {
  const std::string_view name = name_of(encoding);
  return name.starts_with("ISO-8859-") || name.starts_with("KOI8-") || name == "TIS-620" || name == "Windows-874" ||
         (name >= "Windows-1250" && name <= "Windows-1257");
}

int oniguruma_class(OnigEncoding encoding, std::string_view name) {
  // In the order of its numbers.
  constexpr std::string_view names[] = {"",      "alpha", "blank", "cntrl",  "digit", "graph", "lower", "print",
                                        "punct", "space", "upper", "xdigit", "word",  "alnum", "ascii"};
  if (const auto* found = std::ranges::find(names, name == "xposixpunct" ? "punct" : name); found != std::end(names))
    return static_cast<int>(found - names);
  std::string script(name);
  script[0] = ascii::to_upper(script[0]);
  auto* text = reinterpret_cast<OnigUChar*>(script.data());
  return encoding->property_name_to_ctype(encoding, text, text + script.size());
}

struct Alphabets {
  const Alphabet* made[encoding_count] = {};
};

}  // namespace

const Alphabet& Alphabet::of(Context& cx, Encoding encoding) {
  const Alphabet*& alphabet = cx.state<Alphabets>().made[static_cast<size_t>(encoding)];
  if (alphabet == nullptr) alphabet = &heap::make<Alphabet>(cx, encoding);
  return *alphabet;
}

Alphabet::Alphabet(Context& cx, Encoding encoding)
    : encoding_(encoding),
      layout_(layout_of(encoding)),
      is_unicode_(carmine::is_unicode(encoding)),
      knows_only_ascii_(is_single_byte(encoding) && !is_known_code_page(encoding)),
      oniguruma_(matching_encoding(encoding)) {
  if (!is_known_code_page(encoding)) return;
  Codec& codec = Codec::of(cx, encoding);
  for (uint32_t code = 0x80; code <= 0xff; ++code) upper_half_[code - 0x80] = codec.to_unicode(code).value_or(0);
}

Alphabet::Class Alphabet::class_named(std::string_view name) const {
  return {*regexp::Property::find(name), is_unicode_ || knows_only_ascii_ ? 0 : oniguruma_class(oniguruma_, name)};
}

// Ruby's tables for the older encodings are not Unicode's, and Oniguruma has most of them.
bool Alphabet::is_in_class(uint32_t code, const Class& which) const {
  if (is_unicode_ || code < 0x80) return which.in_unicode.contains(code);
  if (oniguruma_ == nullptr) return is_class_of_wide_characters(which.in_oniguruma);
  if (oniguruma_ != ONIG_ENCODING_ASCII) return oniguruma_->is_code_ctype(code, which.in_oniguruma) != 0;
  return upper_half_[code - 0x80] != 0 && which.in_unicode.contains(upper_half_[code - 0x80]);
}

uint32_t Alphabet::next_in_code_page(uint32_t code) const {
  const uint32_t original = upper_half_[code - 0x80];
  for (uint32_t other = original; (other = unicode::next_in_case_ring(other)) != original;)
    if (const uint32_t* found = std::ranges::find(upper_half_, other); found != std::end(upper_half_))
      return 0x80 + static_cast<uint32_t>(found - upper_half_);
  return code;
}

uint32_t Alphabet::next_in_case_ring(uint32_t code) const {
  if (is_unicode_) return unicode::next_in_case_ring(code);
  if (code < 0x80) return ascii::is_alpha(static_cast<int>(code)) ? code ^ ('a' - 'A') : code;
  if (layout_ == Layout::SingleByte) return next_in_code_page(code);
  for (const CasedRun& run : cased_runs)
    for (const auto& [from, to] : {std::pair(run.upper, run.lower), std::pair(run.lower, run.upper)})
      if (run.scheme == scheme_of(encoding_) && code - from < run.length) return to + code - from;
  return code;
}

unicode::Mapped Alphabet::fold(uint32_t code) const {
  if (is_unicode_) return unicode::map_case(unicode::Case::Fold, code);
  if (code == sharp_s->code && !long_foldings().empty()) return sharp_s->mapped;
  uint32_t highest = code;
  for (uint32_t other = code; (other = next_in_case_ring(other)) != code;) highest = std::max(highest, other);
  return {{highest}};
}

std::span<const unicode::CaseExpansion> Alphabet::long_foldings() const {
  if (is_unicode_) return unicode::long_foldings();
  return {sharp_s, upper_half_[sharp_s->code - 0x80] == sharp_s->code ? 1U : 0U};
}

}  // namespace carmine
