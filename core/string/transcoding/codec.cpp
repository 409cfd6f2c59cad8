#include "core/string/transcoding/codec.h"

#include <algorithm>
#include <string>

#include "core/string/transcoding/code_pages.h"

namespace carmine {
namespace {

constexpr size_t answer_count = 4096;

struct Spelling {
  std::string_view ruby;
  std::string_view iconv;  // Empty if Ruby converts nothing to or from it.
};

constexpr Spelling spellings[] = {
    {"Windows-31J", "CP932"},
    {"Windows-874", "CP874"},
    {"IBM737", "CP737"},
    {"IBM775", "CP775"},
    {"eucJP-ms", "EUC-JP-MS"},
    {"CP51932", "EUC-JP-MS"},
    {"EUC-JIS-2004", "EUC-JISX0213"},
    {"macRoman", "MACINTOSH"},
    {"macCentEuro", "MAC-CENTRALEUROPE"},
    {"macCyrillic", "MAC-CYRILLIC"},
    {"macIceland", "MAC-IS"},
    {"macUkraine", "MAC-UK"},
    {"Windows-1258", ""},
    {"ISO-2022-JP-2", ""},
    {"UTF-7", ""},
};

// Where Ruby's tables differ from the C library's.
struct Correction {
  std::string_view encoding;
  uint32_t code;
  uint32_t unicode;
};

constexpr Correction corrections[] = {
    {"EUC-JP", 0xa1bd, 0x2014},    {"Shift_JIS", 0x815c, 0x2014}, {"GB2312", 0xa1a4, 0xb7},
    {"GB2312", 0xa1aa, 0x2014},    {"IBM864", 0x9f, 0xfe73},      {"IBM864", 0xa7, 0x20ac},
    {"Windows-1255", 0xca, 0x5ba}, {"macCyrillic", 0xa2, 0xa2},   {"macCyrillic", 0xb6, 0x2202},
    {"macRoman", 0xbd, 0x2126},    {"macRoman", 0xc6, 0x2206},    {"macRoman", 0xdb, 0xa4},
    {"macIceland", 0xa0, 0xdd},    {"macIceland", 0xbd, 0x2126},  {"macIceland", 0xc6, 0x2206},
    {"macIceland", 0xd0, 0x2013},  {"macIceland", 0xd1, 0x2014},  {"macIceland", 0xd7, 0x25ca},
    {"macIceland", 0xdc, 0xd0},    {"macIceland", 0xdd, 0xf0},    {"macIceland", 0xe0, 0xfd},
    {"macIceland", 0xf6, 0x2c6},   {"macIceland", 0xf7, 0x2dc},
};

struct Codecs {
  Codec* made[encoding_count] = {};
};

}  // namespace

Codec& Codec::of(Context& cx, Encoding encoding) {
  Codec*& codec = cx.state<Codecs>().made[static_cast<size_t>(encoding)];
  if (codec == nullptr) codec = &heap::make<Codec>(encoding);
  return *codec;
}

Codec::Codec(Encoding encoding) : decoding_{encoding, Encoding::Utf8}, encoding_{Encoding::Utf8, encoding} {
  const std::string_view name = name_of(encoding);
  if (is_unicode(encoding) || name == "ISO-8859-1") {
    first_different_ = is_unicode(encoding) ? UINT32_MAX : 0x100;
    is_available_ = !name.starts_with("UTF8-") || name == "UTF8-MAC";  // The carriers have emoji of their own.
  } else if (const CodePage* page = std::ranges::find(code_pages, name, &CodePage::name);
             page != std::end(code_pages)) {
    decoding_.upper_half = encoding_.upper_half = page->upper_half;
  } else if (encoding > Encoding::UsAscii) {
    const Spelling* spelling = std::ranges::find(spellings, name, &Spelling::ruby);
    const std::string known_as(spelling != std::end(spellings) ? spelling->iconv : name);
    is_available_ =
        !known_as.empty() && open(decoding_, known_as.c_str(), "UTF-8") && open(encoding_, "UTF-8", known_as.c_str());
    if (is_dummy(encoding)) first_different_ = 0;
    heap::on_collection(this, [](void* block, void*) {
      auto& codec = *static_cast<Codec*>(block);
      for (iconv_t descriptor : {codec.decoding_.descriptor, codec.encoding_.descriptor})
        if (descriptor != nullptr) iconv_close(descriptor);
    });
  }
}

bool Codec::open(Direction& direction, const char* from, const char* to) {
  const iconv_t descriptor = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(descriptor) == -1) return false;
  direction.descriptor = descriptor;
  direction.answers = static_cast<Answer*>(heap::allocate_bytes(answer_count * sizeof(Answer)));
  std::fill_n(direction.answers, answer_count, Answer{});
  return true;
}

std::optional<uint32_t> Codec::look_up(Direction& direction, uint32_t code) {
  if (direction.descriptor == nullptr) return look_up_in_code_page(direction, code);
  Answer& answer = direction.answers[(code ^ code >> 12) % answer_count];
  if (answer.question != code) answer = {code, ask(direction, code)};
  return answer.result != 0 || code == 0 ? std::optional(answer.result) : std::nullopt;
}

std::optional<uint32_t> Codec::look_up_in_code_page(const Direction& direction, uint32_t code) {
  const std::u16string_view half = direction.upper_half;
  if (half.empty() || code >= CodePage::unassigned) return std::nullopt;
  if (direction.to == Encoding::Utf8)
    return half[code - 0x80] != CodePage::unassigned ? std::optional(half[code - 0x80]) : std::nullopt;
  const size_t index = half.find(static_cast<char16_t>(code));
  return index != half.npos ? std::optional(0x80 + index) : std::nullopt;
}

uint32_t Codec::ask(Direction& direction, uint32_t code) {
  const bool decodes = direction.to == Encoding::Utf8;
  const std::string_view name = name_of(decodes ? direction.from : direction.to);
  for (const Correction& each : corrections)
    if ((decodes ? each.code : each.unicode) == code && each.encoding == name)
      return decodes ? each.unicode : each.code;
  char question[longest_character];
  char answer[4 * longest_character];
  char* in = question;
  char* out = answer;
  size_t in_left = encode_character(direction.from, code, question);
  size_t out_left = sizeof answer;
  const size_t inexact = iconv(direction.descriptor, &in, &in_left, &out, &out_left);
  iconv(direction.descriptor, nullptr, nullptr, &out, &out_left);  // Some hold a letter back to await an accent.
  const std::string_view character(answer, out);
  if (inexact != 0 || character.empty() || character_length(direction.to, character) != character.size()) return 0;
  return decode_character(direction.to, character);
}

}  // namespace carmine
