// Reading and replacing parts of a string by character index, text or pattern.
#include "core/regexp/regexp.h"
#include "core/string/string.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

struct ByteSpan {
  size_t offset;
  size_t length;
};

// Nothing if `start` lies outside the string. `length` is not negative.
std::optional<ByteSpan> span_of_characters(Context& cx, String& string, int64_t start, int64_t length) {
  if (start < 0) start += static_cast<int64_t>(character_count(cx, string));
  const size_t offset = start < 0 ? not_found : byte_offset_of(cx, string, start);
  if (offset == not_found) return std::nullopt;
  return ByteSpan{offset, skip_characters(string, offset, length) - offset};
}

std::optional<ByteSpan> span_of_range(Context& cx, String& string, const Range& range) {
  const std::optional<Extent> extent = range_extent(cx, range, static_cast<int64_t>(character_count(cx, string)));
  return extent ? span_of_characters(cx, string, extent->start, extent->length) : std::nullopt;
}

std::optional<ByteSpan> span_of_text(Context& cx, String& string, String& text) {
  common_encoding(cx, string, text);
  const size_t offset = text.is_valid() ? find_substring(string, text) : not_found;
  return offset != not_found ? std::optional(ByteSpan{offset, text.size()}) : std::nullopt;
}

std::optional<ByteSpan> span_of_group(Context& cx, String& string, Regexp& regexp, std::optional<Value> group) {
  const MatchData* match = search_forward(cx, regexp, string);
  const std::optional<size_t> index = match == nullptr ? std::nullopt : group ? match->group_index(cx, *group) : 0;
  if (!index || !match->span(*index).matched()) return std::nullopt;
  if (*index == 0 && group && group->is_fixnum() && group->as_fixnum() < 0) return std::nullopt;
  const GroupSpan span = match->span(*index);
  if (static_cast<size_t>(span.end) > string.size()) return std::nullopt;  // `to_int` may shrink it.
  return ByteSpan{static_cast<size_t>(span.begin), span.length()};
}

std::optional<ByteSpan> span_to_read(Context& cx, String& string, Value first, std::optional<Value> second) {
  if (auto* regexp = first.try_as<Regexp>()) return span_of_group(cx, string, *regexp, second);
  if (!second && first.is<Range>()) return span_of_range(cx, string, first.as<Range>());
  if (!second && first.is<String>()) return span_of_text(cx, string, first.as<String>());
  const int64_t start = to_int64(cx, first);
  const int64_t length = second ? to_int64(cx, *second) : 1;
  const std::optional<ByteSpan> span = length < 0 ? std::nullopt : span_of_characters(cx, string, start, length);
  return span && !second && span->length == 0 ? std::nullopt : span;
}

void splice(Context& cx, String& string, ByteSpan span, String& text) {
  const Encoding encoding = common_encoding(cx, string, text);
  string.replace_bytes(cx, span.offset, span.length, text.view(), text.code_range());
  string.set_encoding(cx, encoding);
}

void splice_characters(Context& cx, String& string, int64_t start, int64_t length, Value text) {
  if (length < 0) raise(cx, Builtin::IndexError, "negative length ", length);
  String& replacement = to_str(cx, text);
  common_encoding(cx, string, replacement);
  const std::optional<ByteSpan> span = span_of_characters(cx, string, start, length);
  if (!span) raise(cx, Builtin::IndexError, "index ", start, " out of string");
  const Encoding encoding = string.encoding();
  splice(cx, string, *span, replacement);
  if (start >= 0 && string.encoding() == encoding) bookmark_character(cx, string, start, span->offset);
}

ByteSpan group_to_write(Context& cx, String& string, Regexp& regexp, Value group) {
  const MatchData* match = search_forward(cx, regexp, string);
  if (match == nullptr) raise(cx, Builtin::IndexError, "regexp not matched");
  const bool is_named = group.is_symbol() || group.is<String>();
  const int64_t number =
      is_named ? static_cast<int64_t>(match->group_index(cx, group).value_or(0)) : to_int64(cx, group);
  const auto count = static_cast<int64_t>(match->size());
  if (number >= count || number <= -count) raise(cx, Builtin::IndexError, "index ", number, " out of regexp");
  const int64_t index = number < 0 ? number + count : number;
  const GroupSpan span = match->span(index);
  if (!span.matched()) raise(cx, Builtin::IndexError, "regexp group ", index, " not matched");
  return {static_cast<size_t>(span.begin), span.length()};
}

Value set_slice(Context& cx, String& self, Value first, Value second, std::optional<Value> third) {
  const Value text = third.value_or(second);
  std::optional<ByteSpan> span;
  if (auto* regexp = first.try_as<Regexp>()) {
    span = group_to_write(cx, self, *regexp, third ? second : Value::fixnum(0));
  } else if (!third && first.is<String>()) {
    span = span_of_text(cx, self, first.as<String>());
    if (!span) raise(cx, Builtin::IndexError, "string not matched");
  } else if (!third && first.is<Range>()) {
    span = span_of_range(cx, self, first.as<Range>());
    if (!span) raise(cx, Builtin::RangeError, inspect(cx, first), " out of range");
  } else {
    const int64_t start = to_int64(cx, first);
    splice_characters(cx, self, start, third ? to_int64(cx, second) : 1, text);
    return text;
  }
  String& replacement = to_str(cx, text);
  if (span->offset + span->length > self.size()) raise(cx, Builtin::RuntimeError, "string modified");
  splice(cx, self, *span, replacement);
  return text;
}

String* cut(Context& cx, String& self, Value first, std::optional<Value> second) {
  check_frozen(cx, self);
  const std::optional<ByteSpan> span = span_to_read(cx, self, first, second);
  if (!span) return nullptr;
  String& part = String::create(cx, self.view().substr(span->offset, span->length),
                                (first.is<String>() ? first.as<String>() : self).encoding());
  if (span->offset + span->length == self.size())
    self.keep_only(cx, 0, span->offset);
  else
    self.replace_bytes(cx, span->offset, span->length, {}, CodeRange::Ascii);
  return &part;
}

String& insert(Context& cx, String& self, int64_t index, Value text) {
  if (index == -1)
    self.append(cx, to_str(cx, text));
  else
    splice_characters(cx, self, index < 0 ? index + 1 : index, 0, text);
  return self;
}

String& prepend(Context& cx, String& self, Arguments texts) {
  check_frozen(cx, self);
  String& all = String::with_capacity(cx, 0, self.encoding());
  for (Value text : texts) all.append(cx, to_str(cx, text));
  splice(cx, self, {0, 0}, all);
  return self;
}

constexpr MethodDefinition methods[] = {
    method<slice_string>("[]", "slice"), method<set_slice>("[]="), method<cut>("slice!"), method<insert>("insert"),
    method<prepend>("prepend"),
};

}  // namespace

Value slice_string(Context& cx, String& string, Value first, std::optional<Value> second) {
  if (first.is_fixnum() && !second && string.is_ascii()) {
    const size_t offset = first.as_fixnum() + (first.as_fixnum() < 0 ? string.size() : 0);
    return offset < string.size() ? Value(string.substring(cx, offset, 1)) : nil;
  }
  const std::optional<ByteSpan> span = span_to_read(cx, string, first, second);
  if (!span) return nil;
  return first.is<String>() ? first.as<String>().duplicate(cx) : string.substring(cx, span->offset, span->length);
}

void define_string_slicing(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
