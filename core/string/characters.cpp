#include "core/string/characters.h"

#include <algorithm>
#include <cstdio>

#include "vm/errors.h"

namespace carmine {
namespace {

constexpr size_t shortest_bookmarked = 96;

bool is_valid_utf8(String& string) { return string.encoding() == Encoding::Utf8 && string.is_valid(); }

size_t starts_in_word(const char* bytes) {
  constexpr uint64_t low_bits = 0x0101010101010101;
  const uint64_t word = load_bytes<uint64_t>(bytes);
  return ((~word >> 7 | word >> 6) & low_bits) * low_bits >> 56;
}

size_t count_between(String& string, size_t from, size_t to) {
  size_t count = 0;
  if (is_valid_utf8(string)) {
    for (; from + 8 <= to; from += 8) count += starts_in_word(string.data() + from);
    for (; from < to; ++from) count += utf8::is_continuation(string.data()[from]) ? 0 : 1;
  } else {
    for (; from < to; ++count) from += character_step(string.encoding(), string.view().substr(from));
  }
  return count;
}

// Leaves in `count` how many characters were missing.
size_t advance(String& string, size_t offset, size_t& count) {
  const char* bytes = string.data();
  const size_t size = string.size();
  if (is_valid_utf8(string)) {
    for (; count >= 8 && offset + 8 <= size; offset += 8) count -= starts_in_word(bytes + offset);
    for (; offset < size; ++offset) {
      if (utf8::is_continuation(bytes[offset])) continue;
      if (count == 0) break;
      --count;
    }
  } else {
    for (; count > 0 && offset < size; --count)
      offset += character_step(string.encoding(), {bytes + offset, size - offset});
  }
  return offset;
}

size_t retreat_in_utf8(const char* bytes, size_t offset, size_t count) {
  for (; count > 8; offset -= 8) count -= starts_in_word(bytes + offset - 8);
  while (count > 0) count -= utf8::is_continuation(bytes[--offset]) ? 0 : 1;
  return offset;
}

// The last place looked up in a string. It is stale unless the string is still flagged.
struct Bookmark {
  uint64_t owner = 0;  // The address inverted, so that it keeps nothing alive.
  size_t count = not_found;
  size_t index = 0;
  size_t offset = 0;
};

struct Bookmarks {
  Bookmark recent[4];
  size_t uses = 0;
};

Bookmark& bookmark_in(Context& cx, String& string) {
  auto& bookmarks = cx.state<Bookmarks>();
  const uint64_t owner = ~Value(string).bits();
  Bookmark* bookmark = std::ranges::find(bookmarks.recent, owner, &Bookmark::owner);
  if (bookmark == std::end(bookmarks.recent))
    bookmark = &bookmarks.recent[bookmarks.uses++ % std::size(bookmarks.recent)];
  else if ((string.flags & String::Bookmarked) != 0)
    return *bookmark;
  string.flags |= String::Bookmarked;
  return *bookmark = {owner};
}

uint32_t widest_code(Scheme scheme) {
  if (scheme <= Scheme::Dummy) return 0xff;
  if (scheme == Scheme::Utf8) return 0x10ffff;
  if (scheme == Scheme::EucJp) return 0xffffff;
  return scheme == Scheme::EucKr || (scheme >= Scheme::ShiftJis && scheme <= Scheme::Gbk) ? 0xffff : UINT32_MAX;
}

size_t find_bytes(std::string_view text, std::string_view needle, size_t offset) {
  if (offset > text.size()) return not_found;
  if (needle.size() == 1) return text.find(needle[0], offset);
  // Looking for the first byte wins on short text, where `memmem` would spend its time on a table.
  if (text.size() - offset < 256) return text.find(needle, offset);
  const void* found = memmem(text.data() + offset, text.size() - offset, needle.data(), needle.size());
  return found != nullptr ? static_cast<const char*>(found) - text.data() : not_found;
}

size_t find_last_bytes(std::string_view text, std::string_view needle, size_t offset) {
  if (needle.size() > text.size()) return not_found;
  offset = std::min(offset, text.size() - needle.size());
  if (needle.empty()) return offset;
  for (size_t end = offset + 1; const void* found = memrchr(text.data(), needle[0], end);) {
    end = static_cast<const char*>(found) - text.data();
    if (text[end + needle.size() - 1] == needle.back() && text.substr(end).starts_with(needle)) return end;
  }
  return not_found;
}

}  // namespace

size_t count_multibyte_characters(Context& cx, String& string) {
  if (string.size() < shortest_bookmarked) return count_between(string, 0, string.size());
  Bookmark& mark = bookmark_in(cx, string);
  if (mark.count == not_found) mark.count = count_between(string, 0, string.size());
  return mark.count;
}

size_t find_multibyte_offset(Context& cx, String& string, size_t index) {
  Bookmark unkept;
  Bookmark& mark = string.size() < shortest_bookmarked || index < 16 ? unkept : bookmark_in(cx, string);
  if (is_valid_utf8(string) && mark.count != not_found && index <= mark.count &&
      mark.count - index < index - std::min(index, mark.index))
    mark = {mark.owner, mark.count, mark.count, string.size()};
  if (index < mark.index && index > mark.index / 2 && is_valid_utf8(string)) {
    mark.offset = retreat_in_utf8(string.data(), mark.offset, mark.index - index);
    mark.index = index;
    return mark.offset;
  }
  if (index < mark.index) mark.index = mark.offset = 0;
  size_t missing = index - mark.index;
  mark.offset = advance(string, mark.offset, missing);
  mark.index = index - missing;
  return missing == 0 ? mark.offset : not_found;
}

size_t find_multibyte_index(Context& cx, String& string, size_t offset) {
  if (string.size() < shortest_bookmarked || !is_character_boundary(string, offset))
    return count_between(string, 0, offset);
  Bookmark& mark = bookmark_in(cx, string);
  if (offset < mark.offset / 2) mark.index = mark.offset = 0;
  if (offset < mark.offset)
    mark.index -= count_between(string, offset, mark.offset);
  else
    mark.index += count_between(string, mark.offset, offset);
  mark.offset = offset;
  return mark.index;
}

void bookmark_character(Context& cx, String& string, size_t index, size_t offset) {
  if (string.size() < shortest_bookmarked || string.known_code_range() != CodeRange::Valid) return;
  Bookmark& mark = bookmark_in(cx, string);
  mark.index = index;
  mark.offset = offset;
}

size_t skip_characters(String& string, size_t offset, size_t count) {
  if (count >= string.size() - offset) return string.size();
  return has_single_byte_characters(string) ? offset + count : advance(string, offset, count);
}

void require_character_boundary(Context& cx, String& string, size_t offset) {
  if (!is_character_boundary(string, offset))
    raise(cx, Builtin::IndexError, "offset ", offset, " does not land on character boundary");
}

size_t find_substring(String& string, String& needle, size_t offset) {
  size_t found = find_bytes(string.view(), needle.view(), offset);
  if (has_single_byte_characters(string) || (is_valid_utf8(string) && needle.is_valid())) return found;
  while (found != not_found) {
    while (offset < found) offset += character_length_at(string, offset);
    if (offset == found) break;
    found = find_bytes(string.view(), needle.view(), offset);
  }
  return found;
}

size_t find_last_substring(String& string, String& needle, size_t offset) {
  size_t found = find_last_bytes(string.view(), needle.view(), offset);
  while (found != not_found && !is_character_boundary(string, found))
    found = find_last_bytes(string.view(), needle.view(), found - 1);
  return found;
}

void raise_invalid_bytes(Context& cx, Encoding encoding) {
  raise(cx, Builtin::ArgumentError, "invalid byte sequence in ", name_of(encoding));
}

Character decode_multibyte_character(Context& cx, String& string, size_t offset) {
  const std::string_view rest = string.view().substr(offset);
  const Encoding encoding = string.encoding();
  const size_t length = encoding == Encoding::Utf8 ? utf8::character_length(rest) : character_length(encoding, rest);
  if (length == 0) raise_invalid_bytes(cx, encoding);
  if (length == 1) return {static_cast<uint8_t>(rest[0]), 1};
  return {decode_character(encoding, rest.substr(0, length)), length};
}

void append_repeated(Context& cx, String& string, char byte, size_t count) {
  if (count == 0) return;
  const size_t start = string.size();
  const CodeRange range =
      (byte & 0x80) == 0 && is_ascii_compatible(string.encoding()) ? CodeRange::Ascii : CodeRange::Unknown;
  const CodeRange whole = start == 0 ? range : joined(string.known_code_range(), range);
  string.resize(cx, start + count);
  std::memset(string.mutable_data(cx) + start, byte, count);
  string.set_code_range(whole);
}

void append_code_point(Context& cx, String& string, uint32_t code) {
  const Encoding encoding = string.encoding();
  char bytes[longest_character];
  if (code < 0x80 && is_ascii_compatible(encoding)) {
    bytes[0] = static_cast<char>(code);
    return string.append_bytes(cx, {bytes, 1}, CodeRange::Ascii);
  }
  if (const size_t length = encode_character(encoding, code, bytes); length > 0)
    return string.append_bytes(cx, {bytes, length}, CodeRange::Valid);
  if (code > widest_code(scheme_of(encoding))) raise(cx, Builtin::RangeError, code, " out of char range");
  char hex[16];
  std::snprintf(hex, sizeof hex, "0x%X", code);
  raise(cx, Builtin::RangeError, "invalid codepoint ", static_cast<const char*>(hex), " in ", name_of(encoding));
}

}  // namespace carmine
