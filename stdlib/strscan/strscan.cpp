#include "stdlib/strscan/strscan.h"

#include <algorithm>

#include "core/numeric/numeric.h"
#include "core/regexp/pattern.h"
#include "core/regexp/search.h"
#include "core/string/string.h"
#include "stdlib/definitions.h"
#include "support/ascii.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

// The program may change the string at any time, so every offset is checked against its size before it is used.
struct Scanner : NativeObject<Scanner> {
  static constexpr std::string_view type_name = "StringScanner";

  String& text(Context& cx) const {
    if (string == nullptr) [[unlikely]]
      raise(cx, Builtin::ArgumentError, "uninitialized StringScanner object");
    return *string;
  }
  std::string_view rest(Context& cx) const { return text(cx).view().substr(std::min(position, text(cx).size())); }

  // Nil if it starts past the end.
  String* slice(Context& cx, size_t start, size_t length) const {
    if (start > text(cx).size()) return nullptr;
    return &string->substring(cx, start, std::min(length, string->size() - start));
  }
  String* group(Context& cx, size_t index) const {
    return groups[index].matched() ? slice(cx, origin + groups[index].begin, groups[index].length()) : nullptr;
  }
  size_t match_begin() const { return origin + groups[0].begin; }
  size_t match_end() const { return origin + groups[0].end; }
  size_t group_count() const { return regexp != nullptr ? regexp->pattern->group_count() : 1; }

  void reserve_groups(size_t count) {
    if (count <= group_capacity) return;
    groups = static_cast<GroupSpan*>(heap::allocate_bytes(count * sizeof(GroupSpan)));
    group_capacity = count;
  }
  void forget_match() {
    has_match = false;
    regexp = nullptr;
  }
  void record_match(size_t start, size_t length) {
    regexp = nullptr;
    has_match = true;
    previous_position = position;
    origin = start;
    groups[0] = {0, static_cast<int64_t>(length)};
  }
  // Matches the next `length` bytes, and moves past them.
  void take(size_t length) {
    record_match(position, length);
    position += length;
  }

  String* string = nullptr;
  Regexp* regexp = nullptr;  // Of the latest attempt, even if it failed.
  const double* default_timeout = nullptr;
  size_t position = 0;
  size_t previous_position = 0;
  size_t origin = 0;  // What the groups' offsets count from.
  GroupSpan* groups = first_groups;
  size_t group_capacity = std::size(first_groups);
  bool has_match = false;
  bool has_fixed_anchor = false;
  GroupSpan first_groups[4];
};

// Raises if the two do not suit each other.
Encoding matching_encoding(Context& cx, Regexp& regexp, String& string) {
  regexp.check_initialized(cx);
  if (string.is_ascii() && is_ascii_compatible(regexp.encoding)) [[likely]]
    return Encoding::UsAscii;
  const Search checked(cx, regexp, string);
  return string.encoding();
}

bool search_regexp(Context& cx, Scanner& self, Regexp& regexp, bool is_anchored) {
  String& string = *self.string;
  Encoding encoding = matching_encoding(cx, regexp, string);
  size_t start = self.position;
  // A matcher takes only whole characters.
  if (encoding != Encoding::UsAscii && !is_character_boundary(string, start)) [[unlikely]] {
    if (!regexp.has(Regexp::FixedEncoding))
      encoding = Encoding::Binary;
    else if (is_anchored)
      return false;
    else
      while (!is_character_boundary(string, start)) ++start;
  }
  const size_t origin = self.has_fixed_anchor ? 0 : start;
  const size_t size = string.size();
  self.reserve_groups(regexp.pattern->group_count());
  self.regexp = &regexp;
  const double timeout = regexp.timeout != 0 ? regexp.timeout : *self.default_timeout;
  const SearchRequest request{
      string.view().substr(origin), start - origin, start - origin, is_anchored, timeout, self.groups};
  if (!regexp.pattern->matcher_for(cx, encoding).search(cx, request)) return false;
  // Other threads get their turns during a long search.
  if (string.size() != size) raise(cx, Builtin::RuntimeError, "string modified");
  self.origin = origin;
  self.previous_position = self.position;
  return self.has_match = true;
}

bool search_text(Context& cx, Scanner& self, String& needle, bool is_anchored) {
  if (needle.encoding() != self.string->encoding()) common_encoding(cx, *self.string, needle);
  const size_t start = !is_anchored                               ? find_substring(*self.string, needle, self.position)
                       : self.rest(cx).starts_with(needle.view()) ? self.position
                                                                  : not_found;
  if (start != not_found) self.record_match(start, needle.size());
  return self.has_match;
}

Value search(Context& cx, Scanner& self, Value pattern, bool is_anchored, bool advances, bool gives_text) {
  auto* regexp = pattern.try_as<Regexp>();
  String* needle = regexp == nullptr ? &to_str(cx, pattern) : nullptr;
  self.forget_match();
  if (self.position > self.text(cx).size()) return nil;
  if (!(regexp != nullptr ? search_regexp(cx, self, *regexp, is_anchored)
                          : search_text(cx, self, *needle, is_anchored)))
    return nil;
  const size_t length = self.match_end() - self.previous_position;
  if (advances) self.position = self.match_end();
  return gives_text ? Value::or_nil(self.slice(cx, self.previous_position, length))
                    : Value::fixnum(static_cast<int64_t>(length));
}

enum Manner : uint8_t { Anchored = 1, Advances = 2, GivesText = 4 };

template <unsigned How>
Value scan(Context& cx, Scanner& self, Value pattern) {
  return search(cx, self, pattern, (How & Anchored) != 0, (How & Advances) != 0, (How & GivesText) != 0);
}

template <bool IsAnchored>
Value scan_as_told(Context& cx, Scanner& self, Value pattern, bool advances, bool gives_text) {
  return search(cx, self, pattern, IsAnchored, advances, gives_text);
}

// Returns whether there was anything to take.
bool take_next(Context& cx, Scanner& self, bool takes_character) {
  self.forget_match();
  if (self.rest(cx).empty()) return false;
  self.take(takes_character ? character_length_at(*self.string, self.position) : 1);
  return true;
}

String* next_character(Context& cx, Scanner& self) { return take_next(cx, self, true) ? self.group(cx, 0) : nullptr; }
String* next_byte(Context& cx, Scanner& self) { return take_next(cx, self, false) ? self.group(cx, 0) : nullptr; }

Value peek_byte(Context& cx, Scanner& self) {
  return self.rest(cx).empty() ? nil : Value::fixnum(static_cast<uint8_t>(self.rest(cx)[0]));
}

Value scan_byte(Context& cx, Scanner& self) {
  const Value byte = peek_byte(cx, self);
  take_next(cx, self, false);
  return byte;
}

String& peek(Context& cx, Scanner& self, int64_t length) {
  const std::string_view rest = self.rest(cx);
  if (length < 0 && !rest.empty()) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  return self.string->substring(cx, rest.data() - self.string->data(), std::min<size_t>(length, rest.size()));
}

template <int Base>
Value scan_digits(Context& cx, Scanner& self) {
  self.forget_match();
  require_ascii_compatible(cx, self.text(cx));
  const std::string_view rest = self.rest(cx);
  auto is_digit_at = [&](size_t index) { return index < rest.size() && ascii::digit_value(rest[index]) < Base; };
  size_t start = rest.starts_with('-') || rest.starts_with('+') ? 1 : 0;
  if (Base == 16 && rest.substr(start).starts_with("0x") && is_digit_at(start + 2)) start += 2;
  size_t end = start;
  while (is_digit_at(end)) ++end;
  if (end == start) return nil;
  self.take(end);
  const Value magnitude = integer_from_digits(cx, rest.substr(start, end - start), Base);
  return rest.starts_with('-') ? number_negate(cx, magnitude) : magnitude;
}

Value scan_integer(Context& cx, Scanner& self, Keywords options) {
  options.allow_only(cx, {"base"_sym});
  const Value base = options.get(cx, "base"_sym, Value::fixnum(10));
  if (base == Value::fixnum(10)) return scan_digits<10>(cx, self);
  if (base == Value::fixnum(16)) return scan_digits<16>(cx, self);
  raise(cx, Builtin::ArgumentError, "Unsupported integer base: ", inspect(cx, base), ", expected 10 or 16");
}

Scanner& unscan(Context& cx, Scanner& self) {
  self.text(cx);
  if (!self.has_match)
    raise(cx, module_at(cx, {"StringScanner"_sym, "Error"_sym}), "unscan failed: previous match record not exist");
  self.position = self.previous_position;
  self.forget_match();
  return self;
}

Scanner& initialize(Context& cx, Scanner& self, String& string, std::optional<Value> options) {
  Hash* table = options ? try_to_hash(cx, *options) : nullptr;
  self.has_fixed_anchor = Keywords(table).get(cx, "fixed_anchor"_sym, nil).is_truthy();
  self.default_timeout = &default_regexp_timeout(cx);
  self.string = &string;
  return self;
}

Scanner& initialize_copy(Context& /*cx*/, Scanner& self, Scanner& other) {
  self.string = other.string;
  self.regexp = other.regexp;
  self.default_timeout = other.default_timeout;
  self.position = other.position;
  self.previous_position = other.previous_position;
  self.origin = other.origin;
  self.has_match = other.has_match;
  self.has_fixed_anchor = other.has_fixed_anchor;
  self.reserve_groups(other.group_count());
  std::memmove(self.groups, other.groups, other.group_count() * sizeof(GroupSpan));
  return self;
}

Scanner& reset(Context& cx, Scanner& self) {
  self.text(cx);
  self.position = 0;
  self.forget_match();
  return self;
}

Scanner& terminate(Context& cx, Scanner& self) {
  self.position = self.text(cx).size();
  self.forget_match();
  return self;
}

String& set_string(Context& cx, Scanner& self, String& string) {
  self.string = &string;
  self.default_timeout = &default_regexp_timeout(cx);
  return *reset(cx, self).string;
}

Scanner& append(Context& cx, Scanner& self, String& more) {
  self.text(cx).append(cx, more);
  return self;
}

size_t position(Context& cx, Scanner& self) {
  self.text(cx);
  return self.position;
}

size_t set_position(Context& cx, Scanner& self, int64_t wanted) {
  const size_t size = self.text(cx).size();
  const size_t offset = wanted < 0 ? wanted + size : wanted;
  if (offset > size) raise(cx, Builtin::RangeError, "index out of range");
  return self.position = offset;
}

size_t character_position(Context& cx, Scanner& self) {
  return character_index_of(cx, self.text(cx), std::min(self.position, self.text(cx).size()));
}

std::optional<bool> is_at_line_start(Context& cx, Scanner& self) {
  if (self.position > self.text(cx).size()) return std::nullopt;
  return self.position == 0 || self.string->data()[self.position - 1] == '\n';
}

String& string_of(Context& cx, Scanner& self) { return self.text(cx); }
bool is_at_end(Context& cx, Scanner& self) { return self.position >= self.text(cx).size(); }
bool has_rest(Context& cx, Scanner& self) { return !is_at_end(cx, self); }
size_t rest_size(Context& cx, Scanner& self) { return self.rest(cx).size(); }
String& rest(Context& cx, Scanner& self) { return peek(cx, self, INT64_MAX); }
bool has_fixed_anchor(Context& /*cx*/, Scanner& self) { return self.has_fixed_anchor; }

bool has_match(Context& cx, Scanner& self) {
  self.text(cx);
  return self.has_match;
}

String* matched(Context& cx, Scanner& self) { return has_match(cx, self) ? self.group(cx, 0) : nullptr; }
String* pre_match(Context& cx, Scanner& self) {
  return has_match(cx, self) ? self.slice(cx, 0, self.match_begin()) : nullptr;
}
String* post_match(Context& cx, Scanner& self) {
  return has_match(cx, self) ? self.slice(cx, self.match_end(), SIZE_MAX) : nullptr;
}
std::optional<size_t> matched_size(Context& cx, Scanner& self) {
  return has_match(cx, self) ? std::optional(self.groups[0].length()) : std::nullopt;
}
std::optional<size_t> group_count(Context& cx, Scanner& self) {
  return has_match(cx, self) ? std::optional(self.group_count()) : std::nullopt;
}

String* group(Context& cx, Scanner& self, Value which) {
  if (!has_match(cx, self)) return nullptr;
  if (which.is_symbol() || which.is<String>()) {
    const std::string_view name = which.is_symbol() ? Symbol(which).text() : which.as<String>().view();
    return self.group(cx, group_named(cx, Value::or_nil(self.regexp), {self.groups, self.group_count()}, name));
  }
  const int64_t number = to_int64(cx, which);
  const size_t index = number < 0 ? number + self.group_count() : number;
  return self.has_match && index < self.group_count() ? self.group(cx, index) : nullptr;
}

Array* captures(Context& cx, Scanner& self) {
  if (!has_match(cx, self)) return nullptr;
  Array& result = Array::with_capacity(cx, self.group_count() - 1);
  for (size_t i = 1; i < self.group_count(); ++i) result.push(cx, Value::or_nil(self.group(cx, i)));
  return &result;
}

Array* values_at(Context& cx, Scanner& self, Arguments indices) {
  if (!has_match(cx, self)) return nullptr;
  Array& result = Array::with_capacity(cx, indices.size());
  for (const Value index : indices) result.push(cx, Value::or_nil(group(cx, self, index)));
  return &result;
}

Hash& named_captures(Context& cx, Scanner& self) {
  Hash& result = Hash::create(cx);
  if (self.regexp == nullptr) return result;
  for (const Value name : group_names(cx, *self.regexp).elements())
    result.set(cx, name, Value::or_nil(group(cx, self, name)));
  return result;
}

String& describe(Context& cx, Scanner& self) {
  static constexpr size_t shown = 5;
  Module& klass = real_class_of(cx, self);
  if (self.string == nullptr) return join_text(cx, "#<", klass, " (uninitialized)>");
  const std::string_view rest = self.rest(cx);
  if (rest.empty()) return join_text(cx, "#<", klass, " fin>");
  auto quote = [&](const std::string& bytes) -> String& {
    return dump_string(cx, String::create(cx, bytes, Encoding::Binary));
  };
  const size_t skipped = self.position - std::min(self.position, shown);
  const std::string before(self.string->view().substr(skipped, self.position - skipped));
  String& past = self.position == 0 ? join_text(cx) : join_text(cx, quote((skipped > 0 ? "..." : "") + before), " ");
  return join_text(cx, "#<", klass, " ", self.position, "/", self.string->size(), " ", past, "@ ",
                   quote(std::string(rest.substr(0, shown)) + (rest.size() > shown ? "..." : "")), ">");
}

Value itself(Context& /*cx*/, Value self) { return self; }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<scan<Anchored | Advances | GivesText>>("scan"),
    method<scan<Anchored | Advances>>("skip"),
    method<scan<Anchored | GivesText>>("check"),
    method<scan<Anchored>>("match?"),
    method<scan<Advances | GivesText>>("scan_until"),
    method<scan<Advances>>("skip_until"),
    method<scan<GivesText>>("check_until"),
    method<scan<0>>("exist?"),
    method<scan_as_told<true>>("scan_full"),
    method<scan_as_told<false>>("search_full"),
    method<next_character>("getch"),
    method<next_byte>("get_byte"),
    method<scan_byte>("scan_byte"),
    method<peek_byte>("peek_byte"),
    method<peek>("peek"),
    method<scan_integer>("scan_integer"),
    private_method<scan_digits<10>>("scan_base10_integer"),
    private_method<scan_digits<16>>("scan_base16_integer"),
    method<unscan>("unscan"),
    method<reset>("reset"),
    method<terminate>("terminate"),
    method<string_of>("string"),
    method<set_string>("string="),
    method<append>("concat", "<<"),
    method<position>("pos", "pointer"),
    method<set_position>("pos=", "pointer="),
    method<character_position>("charpos"),
    method<is_at_line_start>("beginning_of_line?", "bol?"),
    method<is_at_end>("eos?"),
    method<has_rest>("rest?"),
    method<rest>("rest"),
    method<rest_size>("rest_size"),
    method<has_fixed_anchor>("fixed_anchor?"),
    method<has_match>("matched?"),
    method<matched>("matched"),
    method<matched_size>("matched_size"),
    method<pre_match>("pre_match"),
    method<post_match>("post_match"),
    method<group>("[]"),
    method<group_count>("size"),
    method<captures>("captures"),
    method<values_at>("values_at"),
    method<named_captures>("named_captures"),
    method<describe>("inspect"),
};

constexpr MethodDefinition functions[] = {method<itself>("must_C_version")};

}  // namespace

void define_string_scanner(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  Module& klass = define_class(cx, object, "StringScanner"_sym, object);
  klass.allocator = allocate<Scanner>;
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, functions);
  define_text_constant(cx, klass, "Version"_sym, "3.1.6");
  define_text_constant(cx, klass, "Id"_sym, "$Id$");
  Module& error = define_class(cx, klass, "Error"_sym, cx.builtin(Builtin::StandardError));
  if (object.constants.get("ScanError"_sym) != nullptr) return;
  set_constant(cx, object, "ScanError"_sym, error);
  object.constants.get("ScanError"_sym)->is_deprecated = true;
}

}  // namespace carmine
