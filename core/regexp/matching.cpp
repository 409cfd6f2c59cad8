// `=~`, `match` and their kin, and the variables that tell of the last match.
#include "core/regexp/search.h"
#include "core/string/characters.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/globals.h"

namespace carmine {
namespace {

String& to_subject(Context& cx, Value value) {
  return value.is_symbol() ? to_string(cx, Symbol(value)) : to_str(cx, value);
}

// Of a character index, which counts from the end if it is negative. `not_found` if it lies outside.
size_t offset_of_position(Context& cx, String& subject, int64_t position) {
  if (position < 0) position += static_cast<int64_t>(character_count(cx, subject));
  return position == 0 ? 0 : position < 0 ? not_found : byte_offset_of(cx, subject, position);
}

MatchData* no_match(Context& cx) {
  set_last_match(cx, nullptr);
  return nullptr;
}

MatchData* match(Context& cx, Value /*self*/, Regexp& regexp, Value text, int64_t position) {
  regexp.check_initialized(cx);
  if (text.is_nil()) return no_match(cx);
  String& subject = to_subject(cx, text);
  const size_t offset = offset_of_position(cx, subject, position);
  if (offset == not_found && position < 0) return no_match(cx);
  return search_forward(cx, regexp, subject, std::min(offset, subject.size()));
}

Value match_index(Context& cx, Regexp& self, Value text) {
  const MatchData* found = text.is_nil() ? no_match(cx) : search_forward(cx, self, to_subject(cx, text));
  return found != nullptr ? make_integer(cx, character_index_of(cx, *found->subject, found->span(0).begin)) : nil;
}

bool matches(Context& cx, Regexp& self, Value text, std::optional<int64_t> position) {
  if (text.is_nil()) return false;
  String& subject = to_subject(cx, text);
  const size_t offset = position ? offset_of_position(cx, subject, *position) : 0;
  return offset != not_found && has_match(cx, self, subject, offset);
}

bool case_equal(Context& cx, Regexp& self, Value value) {
  String* subject = value.is_symbol() ? &to_string(cx, Symbol(value)) : try_to_str(cx, value);
  return (subject != nullptr ? search_forward(cx, self, *subject) : no_match(cx)) != nullptr;
}

Value match_last_line(Context& cx, Regexp& self) {
  const Value line = special_variables(cx).last_line;
  return match_index(cx, self, line.is<String>() ? line : nil);
}

Regexp& to_regexp(Context& cx, Value /*self*/, Value value) {
  const Value pattern = to_pattern(cx, value);
  return pattern.is<Regexp>() ? pattern.as<Regexp>() : Regexp::create(cx, pattern.as<String>());
}

// The receivers of these two are Strings and Symbols.
Value text_match_index(Context& cx, Value self, Value other) {
  if (auto* regexp = other.try_as<Regexp>()) return match_index(cx, *regexp, self);
  if (other.is<String>()) raise(cx, Builtin::TypeError, "type mismatch: String given");
  return call(cx, other, "=~"_sym, {to_subject(cx, self)});
}

bool text_matches(Context& cx, Value self, Value pattern, std::optional<int64_t> position) {
  return matches(cx, to_regexp(cx, self, pattern), self, position);
}

Value last_match_or_group(Context& cx, Value /*self*/, std::optional<Value> group) {
  MatchData* match = last_match(cx);
  if (match == nullptr || !group) return Value::or_nil(match);
  const std::optional<size_t> index = match->group_index(cx, *group);
  return index ? match->group(cx, *index) : nil;
}

// `$1`, whose number may be any Integer, and the locals that `=~` assigns.
Value last_match_group(Context& cx, Value self, Value group) {
  return group.is<BigInteger>() ? nil : last_match_or_group(cx, self, group);
}

Value whole_text(Context& cx, MatchData& match) { return match.group(cx, 0); }
Value text_before(Context& cx, MatchData& match) { return match.pre_match(cx); }
Value text_after(Context& cx, MatchData& match) { return match.post_match(cx); }
Value last_group(Context& cx, MatchData& match) {
  size_t index = match.size() - 1;
  while (index > 0 && !match.span(index).matched()) --index;
  return index > 0 ? match.group(cx, index) : nil;
}

template <auto Part>
Value part_of_last_match(Context& cx) {
  MatchData* match = last_match(cx);
  return match != nullptr ? Part(cx, *match) : nil;
}

Value get_last_match(Context& cx) { return special_variables(cx).last_match; }

Value assign_last_match(Context& cx, Symbol /*name*/, Value value) {
  if (!value.is_nil() && binding::convert<MatchData&>(cx, value).subject == nullptr)
    raise(cx, Builtin::TypeError, "uninitialized MatchData");
  special_variables(cx).last_match = value;
  return nil;
}

// As `===`, but it leaves `$~` alone.
bool accepts_quietly(Context& cx, Value /*self*/, Regexp& regexp, Value element) {
  String* text = element.is<String>()  ? &element.as<String>()
                 : element.is_symbol() ? &to_string(cx, Symbol(element))
                                       : try_to_str(cx, element);
  return text != nullptr && has_match(cx, regexp, *text);
}

constexpr MethodDefinition regexp_methods[] = {
    method<match_index>("=~"),
    method<matches>("match?"),
    method<case_equal>("==="),
    method<match_last_line>("~"),
};

constexpr MethodDefinition text_methods[] = {method<text_match_index>("=~"), method<text_matches>("match?")};
constexpr MethodDefinition singleton_methods[] = {method<last_match_or_group>("last_match")};

constexpr MethodDefinition primitives[] = {
    method<match>("regexp_match"),
    method<accepts_quietly>("regexp_accepts_quietly"),
    method<to_regexp>("regexp_of_pattern"),
    method<last_match_group>("last_match_group"),
};

}  // namespace

void define_matching(Context& cx) {
  define_methods(cx, Builtin::Regexp, regexp_methods);
  define_singleton_methods(cx, Builtin::Regexp, singleton_methods);
  for (Builtin klass : {Builtin::String, Builtin::Symbol}) define_methods(cx, klass, text_methods);
  define_primitives(cx, primitives);
  define_computed_global(cx, "$~"_sym, get_last_match, assign_last_match);
  define_computed_global(cx, "$&"_sym, part_of_last_match<whole_text>, read_only);
  define_computed_global(cx, "$`"_sym, part_of_last_match<text_before>, read_only);
  define_computed_global(cx, "$'"_sym, part_of_last_match<text_after>, read_only);
  define_computed_global(cx, "$+"_sym, part_of_last_match<last_group>, read_only);
}

}  // namespace carmine
