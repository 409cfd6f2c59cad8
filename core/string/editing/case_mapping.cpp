#include <algorithm>

#include "core/string/editing/editing.h"
#include "core/string/transcoding/codec.h"
#include "support/ascii.h"
#include "support/unicode/unicode.h"

namespace carmine {
namespace {

using unicode::Case;

struct Options {
  bool only_ascii = false;
  bool turkic = false;
  bool folds = false;
};

Options parse_options(Context& cx, Arguments options, CaseChange change) {
  if (options.empty()) return {};
  if (options.size() > 2) raise(cx, Builtin::ArgumentError, "too many options");
  for (Value option : options)
    if (!option.is_symbol()) raise_wrong_type(cx, option, "Symbol");
  const Value first = options[0];
  if (first == "turkic"_sym || first == "lithuanian"_sym) {
    const Symbol partner = first == "turkic"_sym ? "lithuanian"_sym : "turkic"_sym;
    if (options.size() == 2 && options[1] != partner)
      raise(cx, Builtin::ArgumentError, "invalid second option: ", inspect(cx, options[1]));
    return {.turkic = first == "turkic"_sym || options.size() == 2};
  }
  if (options.size() == 2) raise(cx, Builtin::ArgumentError, "no option after :ascii or :fold");
  if (first == "ascii"_sym) return {.only_ascii = true};
  if (first != "fold"_sym) raise(cx, Builtin::ArgumentError, "invalid option: ", inspect(cx, first));
  if (change != CaseChange::Downcase) raise(cx, Builtin::ArgumentError, "option :fold only allowed for downcasing");
  return {.folds = true};
}

Case case_for(CaseChange change, bool is_first, Options options) {
  if (change == CaseChange::Upcase) return Case::Upper;
  if (change == CaseChange::Swapcase) return Case::Swap;
  if (change == CaseChange::Capitalize && is_first) return Case::Title;
  return options.folds ? Case::Fold : Case::Lower;
}

// Without a branch, so that loops over it are vectorised.
char map_ascii(Case target, char c) {
  const bool raises = target != Case::Lower && target != Case::Fold;
  const bool lowers = target != Case::Upper && target != Case::Title;
  const bool flips = static_cast<uint8_t>((raises && lowers ? c | 0x20 : c) - (raises ? 'a' : 'A')) < 26;
  return static_cast<char>(c ^ (flips ? 0x20 : 0));
}

// Eight bytes, with ASCII's capitals made small.
uint64_t lowered_word(const char* bytes) {
  constexpr uint64_t each = 0x0101010101010101;
  const uint64_t word = load_bytes<uint64_t>(bytes);
  const uint64_t low = word & 0x7f * each;
  const uint64_t capitals = (low + (0x80 - 'A') * each) & ~(low + (0x7f - 'Z') * each) & ~word & 0x80 * each;
  return word | capitals >> 2;
}

void change_ascii_case_in_place(Context& cx, String& string, CaseChange change) {
  const CodeRange range = string.known_code_range();
  const std::span bytes(string.mutable_data(cx), string.size());
  const Case target = case_for(change, false, {});
  for (char& c : bytes) c = map_ascii(target, c);
  if (change == CaseChange::Capitalize && !bytes.empty()) bytes[0] = ascii::to_upper(bytes[0]);
  string.set_code_range(range);
}

String& change_ascii_case(Context& cx, String& string, CaseChange change) {
  String& result = String::create(cx, string.view(), string.encoding());
  result.set_code_range(string.known_code_range());
  change_ascii_case_in_place(cx, result, change);
  return result;
}

bool changes_ascii_case(std::string_view text, CaseChange change) {
  if (text.empty()) return false;
  char flipped = static_cast<char>(map_ascii(case_for(change, true, {}), text[0]) ^ text[0]);
  for (char c : text.substr(1)) flipped = static_cast<char>(flipped | (map_ascii(case_for(change, false, {}), c) ^ c));
  return flipped != 0;
}

unicode::Mapped map_character(Case target, uint32_t code, Options options) {
  constexpr uint32_t dotted_capital_i = 0x130;
  constexpr uint32_t dotless_i = 0x131;
  const uint32_t plain = code < 0x80 ? map_ascii(target, static_cast<char>(code)) : code;
  if (options.turkic && plain != code && (code == 'i' || code == 'I'))
    return {{code == 'i' ? dotted_capital_i : dotless_i}};
  if (options.turkic && code == dotted_capital_i && target != Case::Upper && target != Case::Title) return {{'i'}};
  return code < 0x80 || options.only_ascii ? unicode::Mapped{{plain}} : unicode::map_case(target, code);
}

// Ruby knows the case of letters beyond ASCII only in these, and in Unicode.
bool has_legacy_case(Encoding encoding) {
  const std::string_view name = name_of(encoding);
  return name.starts_with("ISO-8859-") || (name >= "Windows-1250" && name <= "Windows-1254") || name == "Windows-1257";
}

// A letter stays as it is if the encoding lacks its counterpart.
unicode::Mapped map_legacy_character(Codec& codec, Case target, uint32_t code, Options options) {
  const std::optional<uint32_t> original = codec.to_unicode(code);
  const unicode::Mapped mapped = map_character(target, original.value_or(0), options);
  if (!original || !codec.from_unicode(mapped.codes[0])) return {{code}};
  unicode::Mapped result{};
  uint32_t* next = result.codes;
  for (uint32_t each : mapped.view())
    if (const std::optional<uint32_t> native = codec.from_unicode(each)) *next++ = *native;
  return result;
}

String& map_characters(Context& cx, String& string, CaseChange change, Options options) {
  const Encoding encoding = string.encoding();
  Codec* const legacy = !is_unicode(encoding) && !options.only_ascii ? &Codec::of(cx, encoding) : nullptr;
  const bool maps_ascii_bytes = is_ascii_compatible(encoding) && !options.turkic;
  const Case later_target = case_for(change, false, options);
  const std::string_view text = string.view();
  String& result = String::with_capacity(cx, text.size(), encoding);
  Case target = case_for(change, true, options);
  constexpr size_t batch = 256;
  char bytes[batch + sizeof(unicode::Mapped::codes) / sizeof(uint32_t) * longest_character];
  for (size_t offset = 0; offset < text.size();) {
    size_t count = 0;
    for (; offset < text.size() && count < batch; target = later_target) {
      if (maps_ascii_bytes && (text[offset] & 0x80) == 0) {
        bytes[count++] = map_ascii(target, text[offset++]);
        continue;
      }
      const Character character = character_at(cx, string, offset);
      offset += character.length;
      const unicode::Mapped mapped = legacy != nullptr ? map_legacy_character(*legacy, target, character.code, options)
                                                       : map_character(target, character.code, options);
      for (uint32_t code : mapped.view()) count += encode_character(encoding, code, bytes + count);
    }
    result.append_bytes(cx, {bytes, count});
  }
  return result;
}

String& map_string(Context& cx, String& string, CaseChange change, Options options) {
  const Encoding encoding = string.encoding();
  if ((string.is_ascii() && !options.turkic) ||
      (options.only_ascii && encoding == Encoding::Utf8 && (change <= CaseChange::Downcase || string.is_valid())))
    return change_ascii_case(cx, string, change);
  if (is_dummy(encoding))
    raise(cx, Builtin::CompatibilityError, "incompatible encoding with this operation: ", name_of(encoding));
  if (!is_unicode(encoding) && !has_legacy_case(encoding)) options = {.only_ascii = true};
  if (options.only_ascii && is_single_byte(encoding)) return change_ascii_case(cx, string, change);
  if (!string.is_valid()) raise(cx, Builtin::ArgumentError, "input string invalid");
  return map_characters(cx, string, change, options);
}

template <CaseChange Change>
String& changed(Context& cx, String& self, Arguments options) {
  return change_case(cx, self, Change, options);
}

template <CaseChange Change>
String* change_in_place(Context& cx, String& self, Arguments options) {
  if (!options.empty() || !self.is_ascii()) return InPlace<changed<Change>>::call(cx, self, options);
  check_frozen(cx, self);
  if (!changes_ascii_case(self.view(), Change)) return nullptr;
  change_ascii_case_in_place(cx, self, Change);
  return &self;
}

std::optional<int> casecmp(Context& cx, String& self, Value other) {
  String* text = try_to_str(cx, other);
  return text != nullptr ? compare_ignoring_ascii_case(cx, self, *text) : std::nullopt;
}

std::optional<bool> is_casecmp(Context& cx, String& self, Value other) {
  String* text = try_to_str(cx, other);
  return text != nullptr ? equal_ignoring_case(cx, self, *text) : std::nullopt;
}

constexpr MethodDefinition methods[] = {
    method<changed<CaseChange::Upcase>>("upcase"),
    method<change_in_place<CaseChange::Upcase>>("upcase!"),
    method<changed<CaseChange::Downcase>>("downcase"),
    method<change_in_place<CaseChange::Downcase>>("downcase!"),
    method<changed<CaseChange::Capitalize>>("capitalize"),
    method<change_in_place<CaseChange::Capitalize>>("capitalize!"),
    method<changed<CaseChange::Swapcase>>("swapcase"),
    method<change_in_place<CaseChange::Swapcase>>("swapcase!"),
    method<casecmp>("casecmp"),
    method<is_casecmp>("casecmp?"),
};

}  // namespace

String& change_case(Context& cx, String& string, CaseChange change, Arguments options) {
  return map_string(cx, string, change, parse_options(cx, options, change));
}

std::optional<int> compare_ignoring_ascii_case(Context& cx, String& left, String& right) {
  if (!compatible_encoding(left, right)) return std::nullopt;
  // In the others, a byte that looks like a letter may be part of another character.
  auto lowered = [&](String& string) {
    const bool by_bytes =
        string.encoding() == Encoding::Utf8 || has_single_byte_characters(string) || !string.is_valid();
    return by_bytes ? nullptr : &map_string(cx, string, CaseChange::Downcase, {.only_ascii = true});
  };
  String* lower_left = lowered(left);
  String* lower_right = lowered(right);
  if (lower_left != nullptr && lower_right != nullptr) return compare_strings(*lower_left, *lower_right);
  auto key = [](char c) { return static_cast<uint8_t>(ascii::to_lower(c)); };
  size_t same = 0;
  while (same + 8 <= std::min(left.size(), right.size()) &&
         lowered_word(left.data() + same) == lowered_word(right.data() + same))
    same += 8;
  const auto [in_left, in_right] =
      std::ranges::mismatch(left.view().substr(same), right.view().substr(same), {}, key, key);
  if (in_left == left.view().end()) return in_right == right.view().end() ? 0 : -1;
  return in_right == right.view().end() || key(*in_left) > key(*in_right) ? 1 : -1;
}

std::optional<bool> equal_ignoring_case(Context& cx, String& left, String& right) {
  if (left.is_ascii() && right.is_ascii())
    return left.size() == right.size() && compare_ignoring_ascii_case(cx, left, right) == 0;
  if (!compatible_encoding(left, right)) return std::nullopt;
  return map_string(cx, left, CaseChange::Downcase, {.folds = true})
      .equals(map_string(cx, right, CaseChange::Downcase, {.folds = true}));
}

void define_string_case_mapping(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
