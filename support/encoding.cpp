// The table of encodings.
#include "support/encoding.h"

#include <algorithm>
#include <array>

#include "support/ascii.h"

namespace carmine {
namespace {

using enum Scheme;

struct Description {
  std::string_view names;
  Scheme scheme;
  uint8_t name_size = static_cast<uint8_t>(std::min(names.find(' '), names.size()));
};

// In the order of CRuby's `Encoding.list`.
constexpr Description descriptions[] = {
    {"ASCII-8BIT BINARY", SingleByte},
    {"UTF-8 CP65001", Utf8},
    {"US-ASCII ASCII ANSI_X3.4-1968 646", SevenBit},
    {"UTF-16BE UCS-2BE", Utf16Be},
    {"UTF-16LE", Utf16Le},
    {"UTF-32BE UCS-4BE", Utf32Be},
    {"UTF-32LE UCS-4LE", Utf32Le},
    {"UTF-16", Dummy},
    {"UTF-32", Dummy},
    {"UTF8-MAC UTF-8-MAC UTF-8-HFS", Utf8},
    {"EUC-JP eucJP", EucJp},
    {"Windows-31J CP932 csWindows31J SJIS PCK", ShiftJis},
    {"Big5", Big5},
    {"Big5-HKSCS Big5-HKSCS:2008", Big5},
    {"Big5-UAO", Big5},
    {"CESU-8", Cesu8},
    {"CP949", Cp949},
    {"Emacs-Mule", EmacsMule},
    {"EUC-KR eucKR", EucKr},
    {"EUC-TW eucTW", EucTw},
    {"GB18030", Gb18030},
    {"GBK CP936", Gbk},
    {"ISO-8859-1 ISO8859-1", SingleByte},
    {"ISO-8859-2 ISO8859-2", SingleByte},
    {"ISO-8859-3 ISO8859-3", SingleByte},
    {"ISO-8859-4 ISO8859-4", SingleByte},
    {"ISO-8859-5 ISO8859-5", SingleByte},
    {"ISO-8859-6 ISO8859-6", SingleByte},
    {"ISO-8859-7 ISO8859-7", SingleByte},
    {"ISO-8859-8 ISO8859-8", SingleByte},
    {"ISO-8859-9 ISO8859-9", SingleByte},
    {"ISO-8859-10 ISO8859-10", SingleByte},
    {"ISO-8859-11 ISO8859-11", SingleByte},
    {"ISO-8859-13 ISO8859-13", SingleByte},
    {"ISO-8859-14 ISO8859-14", SingleByte},
    {"ISO-8859-15 ISO8859-15", SingleByte},
    {"ISO-8859-16 ISO8859-16", SingleByte},
    {"KOI8-R CP878", SingleByte},
    {"KOI8-U", SingleByte},
    {"Shift_JIS", ShiftJis},
    {"Windows-1250 CP1250", SingleByte},
    {"Windows-1251 CP1251", SingleByte},
    {"Windows-1252 CP1252", SingleByte},
    {"Windows-1253 CP1253", SingleByte},
    {"Windows-1254 CP1254", SingleByte},
    {"Windows-1257 CP1257", SingleByte},
    {"IBM437 CP437", SingleByte},
    {"IBM720 CP720", SingleByte},
    {"IBM737 CP737", SingleByte},
    {"IBM775 CP775", SingleByte},
    {"CP850 IBM850", SingleByte},
    {"IBM852", SingleByte},
    {"CP852", SingleByte},
    {"IBM855", SingleByte},
    {"CP855", SingleByte},
    {"IBM857 CP857", SingleByte},
    {"IBM860 CP860", SingleByte},
    {"IBM861 CP861", SingleByte},
    {"IBM862 CP862", SingleByte},
    {"IBM863 CP863", SingleByte},
    {"IBM864 CP864", SingleByte},
    {"IBM865 CP865", SingleByte},
    {"IBM866 CP866", SingleByte},
    {"IBM869 CP869", SingleByte},
    {"Windows-1258 CP1258", SingleByte},
    {"GB1988", SingleByte},
    {"macCentEuro", SingleByte},
    {"macCroatian", SingleByte},
    {"macCyrillic", SingleByte},
    {"macGreek", SingleByte},
    {"macIceland", SingleByte},
    {"macRoman", SingleByte},
    {"macRomania", SingleByte},
    {"macThai", SingleByte},
    {"macTurkish", SingleByte},
    {"macUkraine", SingleByte},
    {"CP950", Big5},
    {"CP951", Big5},
    {"IBM037 ebcdic-cp-us", Dummy},
    {"stateless-ISO-2022-JP", EmacsMule},
    {"eucJP-ms euc-jp-ms", EucJp},
    {"CP51932", EucJp},
    {"EUC-JIS-2004 EUC-JISX0213", EucJp},
    {"GB2312 EUC-CN eucCN", EucKr},
    {"GB12345", EucKr},
    {"ISO-2022-JP ISO2022-JP", Dummy},
    {"ISO-2022-JP-2 ISO2022-JP2", Dummy},
    {"CP50220", Dummy},
    {"CP50221", Dummy},
    {"Windows-1256 CP1256", SingleByte},
    {"Windows-1255 CP1255", SingleByte},
    {"TIS-620", SingleByte},
    {"Windows-874 CP874", SingleByte},
    {"MacJapanese MacJapan", ShiftJis},
    {"UTF-7 CP65000", Dummy},
    {"UTF8-DoCoMo", Utf8},
    {"SJIS-DoCoMo", ShiftJis},
    {"UTF8-KDDI", Utf8},
    {"SJIS-KDDI", ShiftJis},
    {"ISO-2022-JP-KDDI", Dummy},
    {"stateless-ISO-2022-JP-KDDI", EmacsMule},
    {"UTF8-SoftBank", Utf8},
    {"SJIS-SoftBank", ShiftJis},
};
static_assert(std::size(descriptions) == encoding_count);

// Where a name lies in the descriptions.
struct NameSlot {
  std::string_view name() const { return descriptions[encoding].names.substr(start, size); }

  uint8_t encoding = 0;
  uint8_t start = 0;
  uint8_t size = 0;  // 0 in a free slot.
};

constexpr size_t slot_count = 512;

constexpr size_t first_slot_for(std::string_view name) {
  size_t hash = 0;
  for (const char letter : name) hash = 31 * hash + (letter | 0x20);
  return hash % slot_count;
}

constexpr auto name_slots = [] {
  std::array<NameSlot, slot_count> slots{};
  for (size_t encoding = 0; encoding < encoding_count; ++encoding) {
    const std::string_view names = descriptions[encoding].names;
    for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
      end = std::min(names.find(' ', start), names.size());
      size_t slot = first_slot_for(names.substr(start, end - start));
      while (slots[slot].size != 0) slot = (slot + 1) % slot_count;
      slots[slot] = {static_cast<uint8_t>(encoding), static_cast<uint8_t>(start), static_cast<uint8_t>(end - start)};
    }
  }
  return slots;
}();

}  // namespace

std::string_view all_names_of(Encoding encoding) { return descriptions[static_cast<size_t>(encoding)].names; }
Scheme scheme_of(Encoding encoding) { return descriptions[static_cast<size_t>(encoding)].scheme; }

std::string_view name_of(Encoding encoding) {
  const Description& description = descriptions[static_cast<size_t>(encoding)];
  return {description.names.data(), description.name_size};
}

std::string_view display_name(Encoding encoding) {
  return encoding == Encoding::Binary ? "BINARY (ASCII-8BIT)" : name_of(encoding);
}

std::optional<Encoding> find_encoding(std::string_view name) {
  for (size_t slot = first_slot_for(name); name_slots[slot].size != 0; slot = (slot + 1) % slot_count)
    if (ascii::equal_ignoring_case(name_slots[slot].name(), name))
      return static_cast<Encoding>(name_slots[slot].encoding);
  return std::nullopt;
}

}  // namespace carmine
