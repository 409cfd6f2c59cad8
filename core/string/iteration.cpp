// Cutting a string into bytes, characters, grapheme clusters and lines. iteration.rb yields them.
#include "core/string/string.h"
#include "support/unicode/unicode.h"
#include "vm/globals.h"

namespace carmine {
namespace {

String& character_from(Context& cx, String& string, size_t offset) {
  const size_t length = character_length_at(string, offset);
  String& character = String::create(cx, {string.data() + offset, length}, string.encoding());
  if (string.known_code_range() == CodeRange::Ascii) character.set_code_range(CodeRange::Ascii);
  return character;
}

Character code_point_from(Context& cx, String& string, size_t offset) {
  if (has_single_byte_characters(string)) return {static_cast<uint8_t>(string.data()[offset]), 1};
  return character_at(cx, string, offset);
}

// A malformed byte is a cluster of its own.
String& cluster_from(Context& cx, String& string, size_t offset) {
  const Encoding encoding = string.encoding();
  if (!is_unicode(encoding)) return character_from(cx, string, offset);
  unicode::GraphemeSegmenter segmenter;
  size_t end = offset;
  while (end < string.size()) {
    const std::string_view rest = string.view().substr(end);
    const size_t length = character_length(encoding, rest);
    if (length == 0) break;
    if (segmenter.starts_cluster(decode_character(encoding, rest.substr(0, length))) && end > offset) break;
    end += length;
  }
  return end > offset ? string.substring(cx, offset, end - offset) : character_from(cx, string, offset);
}

// Walks through a copy of a string, so that changes to the original cannot upset it.
struct Cursor : NativeObject<Cursor> {
  static constexpr std::string_view type_name = "string cursor";

  bool is_done() const { return offset >= text->size(); }

  String* text = nullptr;
  size_t offset = 0;
  String* separator = nullptr;  // Of lines. Null if the whole text is one.
  bool is_newline = false;
  bool by_paragraphs = false;
  bool chomps = false;
};

Cursor& cursor(Context& cx, String& self) {
  auto& walk = create_object<Cursor>(cx, cx.builtin(Builtin::Object));
  walk.text = &self.frozen_copy(cx);
  return walk;
}

template <auto PieceFrom>
String* next_piece(Context& cx, Value /*self*/, Cursor& walk) {
  if (walk.is_done()) return nullptr;
  String& piece = PieceFrom(cx, *walk.text, walk.offset);
  walk.offset += piece.size();
  return &piece;
}

Value next_code_point(Context& cx, Value /*self*/, Cursor& walk) {
  if (walk.is_done()) return nil;
  const Character character = code_point_from(cx, *walk.text, walk.offset);
  walk.offset += character.length;
  return Value::fixnum(character.code);
}

Cursor& line_cursor(Context& cx, String& self, Value separator, bool chomps) {
  if (separator.is_nil()) return cursor(cx, self);
  String& given = to_str(cx, separator);
  Cursor& walk = cursor(cx, self);
  const bool is_plain_newline =
      given.is_frozen() && given.view() == "\n" && given.is_ascii() && is_ascii_compatible(self.encoding());
  String& newline = is_plain_newline ? given : ascii_in(cx, "\n", self.encoding());
  walk.chomps = chomps;
  walk.by_paragraphs = given.empty();
  walk.is_newline =
      given.empty() || given.equals(newline) || (given.view() == "\n" && separator == get_global(cx, "$/"_sym));
  walk.separator = walk.is_newline ? &newline : &given.frozen_copy(cx);
  if (!walk.is_newline) common_encoding(cx, self, given);
  if (walk.is_newline && is_dummy(self.encoding()))
    walk.separator = &transcode(cx, newline, Encoding::UsAscii, self.encoding());
  return walk;
}

bool is_return_at(String& text, size_t offset) {
  const size_t unit = unit_length(text.encoding());
  return offset + unit <= text.size() && decode_character(text.encoding(), text.view().substr(offset, unit)) == '\r';
}

// Past the "\n" or "\r\n" at `offset`, or else `offset`.
size_t skip_newline(const Cursor& walk, size_t offset) {
  const size_t start = offset + (is_return_at(*walk.text, offset) ? unit_length(walk.text->encoding()) : 0);
  return walk.text->view().substr(start).starts_with(walk.separator->view()) ? start + walk.separator->size() : offset;
}

String* next_line(Context& cx, Value /*self*/, Cursor& walk) {
  String& text = *walk.text;
  const size_t start = walk.offset;
  if (walk.separator == nullptr) return walk.offset++ == 0 ? &text.duplicate(cx) : nullptr;
  if (walk.is_done()) return nullptr;
  size_t found = find_substring(text, *walk.separator, start);
  auto past = [&](size_t separator_start) { return separator_start + walk.separator->size(); };
  while (walk.by_paragraphs && found != not_found && skip_newline(walk, past(found)) == past(found))
    found = find_substring(text, *walk.separator, past(found));
  if (found == not_found) {
    walk.offset = text.size();
    return &text.substring(cx, start, text.size() - start);
  }
  size_t end = walk.offset = walk.by_paragraphs ? skip_newline(walk, past(found)) : past(found);
  while (walk.by_paragraphs && skip_newline(walk, walk.offset) > walk.offset)
    walk.offset = skip_newline(walk, walk.offset);
  if (walk.chomps) {
    const size_t unit = unit_length(text.encoding());
    end = walk.is_newline && found >= start + unit && is_return_at(text, found - unit) ? found - unit : found;
  }
  return &text.substring(cx, start, end - start);
}

Array& all_lines(Context& cx, Value self, Cursor& walk) {
  Array& lines = Array::create(cx);
  while (String* line = next_line(cx, self, walk)) lines.push(cx, *line);
  return lines;
}

template <auto PieceFrom>
Array& all_pieces(Context& cx, String& self) {
  Array& pieces = Array::with_capacity(cx, character_count(cx, self));
  for (size_t offset = 0; offset < self.size();) {
    String& piece = PieceFrom(cx, self, offset);
    offset += piece.size();
    pieces.push(cx, piece);
  }
  return pieces;
}

Array& all_code_points(Context& cx, String& self) {
  Array& codes = Array::with_capacity(cx, character_count(cx, self));
  for (size_t offset = 0; offset < self.size();) {
    const Character character = code_point_from(cx, self, offset);
    offset += character.length;
    codes.push(cx, Value::fixnum(character.code));
  }
  return codes;
}

Array& all_bytes(Context& cx, String& self) {
  Array& bytes = Array::with_capacity(cx, self.size());
  bytes.resize(cx, self.size());
  const char* next = self.data();
  for (Value& element : bytes.mutable_elements(cx)) element = Value::fixnum(static_cast<uint8_t>(*next++));
  return bytes;
}

Value byte_at(Context& /*cx*/, String& self, int64_t offset) {
  return static_cast<size_t>(offset) < self.size() ? Value::fixnum(static_cast<uint8_t>(self.data()[offset])) : nil;
}

// The self of each is the String whose method calls it.
constexpr MethodDefinition primitives[] = {
    method<byte_at>("string_byte_at"),
    method<cursor>("string_cursor"),
    method<line_cursor>("string_line_cursor"),
    method<next_piece<character_from>>("string_next_character"),
    method<next_piece<cluster_from>>("string_next_cluster"),
    method<next_code_point>("string_next_code_point"),
    method<next_line>("string_next_line"),
    method<all_bytes>("string_bytes"),
    method<all_pieces<character_from>>("string_characters"),
    method<all_pieces<cluster_from>>("string_clusters"),
    method<all_code_points>("string_code_points"),
    method<all_lines>("string_lines"),
};

}  // namespace

void define_string_iteration(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
