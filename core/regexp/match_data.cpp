#include <algorithm>

#include "core/regexp/pattern.h"
#include "core/regexp/search.h"
#include "core/string/characters.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

MatchData& initialized(Context& cx, MatchData& match) {
  if (match.subject == nullptr) raise(cx, Builtin::TypeError, "uninitialized MatchData");
  return match;
}

MatchData& initialize_copy(Context& cx, MatchData& self, MatchData& original) {
  check_frozen(cx, self);
  auto* spans = static_cast<GroupSpan*>(heap::allocate_bytes(initialized(cx, original).size() * sizeof(GroupSpan)));
  std::ranges::copy(original.spans(), spans);
  self.pattern = original.pattern;
  self.subject = original.subject;
  self.size_ = original.size_;
  self.spans_ = spans;
  return self;
}

// A match for a String gets its Regexp only if someone asks.
Regexp& regexp_of(Context& cx, MatchData& self) {
  if (!initialized(cx, self).pattern.is<Regexp>())
    self.pattern = Regexp::create(cx, escape_regexp(cx, self.group(cx, 0).as<String>()));
  return self.pattern.as<Regexp>();
}

String& string(Context& cx, MatchData& self) { return *initialized(cx, self).subject; }
size_t size(Context& cx, MatchData& self) { return initialized(cx, self).size(); }
Value to_s(Context& cx, MatchData& self) { return initialized(cx, self).group(cx, 0); }
String& pre_match(Context& cx, MatchData& self) { return initialized(cx, self).pre_match(cx); }
String& post_match(Context& cx, MatchData& self) { return initialized(cx, self).post_match(cx); }
Array& names(Context& cx, MatchData& self) {
  return initialized(cx, self).pattern.is<Regexp>() ? group_names(cx, self.pattern.as<Regexp>()) : Array::create(cx);
}

template <size_t First>
Array& groups_from(Context& cx, MatchData& self) {
  Array& groups = Array::with_capacity(cx, initialized(cx, self).size() - First);
  for (size_t i = First; i < self.size(); ++i) groups.push(cx, self.group(cx, i));
  return groups;
}

bool is_name(Value value) { return value.is_symbol() || value.is<String>(); }

Value group(Context& cx, MatchData& self, Value number_or_name) {
  const std::optional<size_t> index = initialized(cx, self).group_index(cx, number_or_name);
  return index ? self.group(cx, *index) : nil;
}

Value element(Context& cx, MatchData& self, Value index, std::optional<Value> length) {
  if (length && !length->is_nil()) return call(cx, groups_from<0>(cx, self), "[]"_sym, {index, *length});
  if (index.is_fixnum() || is_name(index)) return group(cx, self, index);
  return call(cx, groups_from<0>(cx, self), "[]"_sym, {index});
}

Value values_at(Context& cx, MatchData& self, Arguments arguments) {
  Array& indices = Array::create(cx, {arguments.begin(), arguments.size()});
  for (size_t i = 0; i < indices.size(); ++i)
    if (is_name(indices[i])) indices.set(cx, i, make_integer(cx, *initialized(cx, self).group_index(cx, indices[i])));
  return call(cx, groups_from<0>(cx, self), "values_at"_sym, indices.elements());
}

// Unlike `[]`, this takes no number that is out of range.
GroupSpan existing_span(Context& cx, MatchData& self, Value number_or_name) {
  if (is_name(number_or_name)) return self.span(*initialized(cx, self).group_index(cx, number_or_name));
  const int64_t index = to_int64(cx, number_or_name);
  if (static_cast<uint64_t>(index) >= size(cx, self))
    raise(cx, Builtin::IndexError, "index ", index, " out of matches");
  return self.span(index);
}

enum class Measure : uint8_t { Bytes, Characters };

template <Measure In>
Value position(Context& cx, MatchData& self, int64_t offset) {
  if (offset < 0) return nil;
  return Value::fixnum(In == Measure::Bytes ? offset : character_index_of(cx, *self.subject, offset));
}

template <Measure In, int64_t GroupSpan::* Edge>
Value edge(Context& cx, MatchData& self, Value group) {
  return position<In>(cx, self, existing_span(cx, self, group).*Edge);
}

template <Measure In>
Array& edges(Context& cx, MatchData& self, Value group) {
  const GroupSpan span = existing_span(cx, self, group);
  return Array::of(cx, {position<In>(cx, self, span.begin), position<In>(cx, self, span.end)});
}

Value match(Context& cx, MatchData& self, Value group) {
  const GroupSpan span = existing_span(cx, self, group);
  return text_of(cx, *self.subject, span);
}

Value match_length(Context& cx, MatchData& self, Value group) {
  const Value text = match(cx, self, group);
  return text.is_nil() ? nil : make_integer(cx, character_count(cx, text.as<String>()));
}

Hash& captures_by_name(Context& cx, MatchData& self, bool as_symbols) {
  Hash& captures = Hash::create(cx);
  const Array& all = names(cx, self);
  for (size_t i = 0; i < all.size(); ++i)
    captures.set(cx, as_symbols ? intern(cx, all[i].as<String>()) : all[i], group(cx, self, all[i]));
  return captures;
}

Hash& named_captures(Context& cx, MatchData& self, Keywords keywords) {
  keywords.allow_only(cx, {"symbolize_names"_sym});
  return captures_by_name(cx, self, keywords.get(cx, "symbolize_names"_sym, nil).is_truthy());
}

Hash& deconstruct_keys(Context& cx, MatchData& self, Value wanted) {
  Hash& all = captures_by_name(cx, self, true);
  if (wanted.is_nil()) return all;
  if (!wanted.is<Array>()) raise_wrong_type(cx, wanted, "Array");
  Hash& captures = Hash::create(cx);
  if (wanted.as<Array>().size() > all.size()) return captures;
  for (Value key : wanted.as<Array>().elements()) {
    if (!key.is_symbol()) raise_wrong_type(cx, key, "Symbol");
    const Value text = all.find(cx, key);
    if (text.is_undefined()) break;
    captures.set(cx, key, text);
  }
  return captures;
}

bool is_equal(Context& cx, MatchData& self, Value other) {
  auto* match = other.try_as<MatchData>();
  return match != nullptr && string(cx, self).equals(string(cx, *match)) &&
         std::ranges::equal(self.spans(), match->spans()) && equal(cx, regexp_of(cx, self), regexp_of(cx, *match));
}

uint64_t hash(Context& cx, MatchData& self) {
  const uint64_t code = combine_hashes(string(cx, self).hash(cx), hash_code(cx, regexp_of(cx, self)));
  return to_hash_code(combine_hashes(code, self.span(0).begin));
}

String& inspect_match(Context& cx, MatchData& self) {
  if (self.subject == nullptr) return default_to_string(cx, self);
  std::vector<std::string> labels(self.size());
  if (auto* regexp = self.pattern.try_as<Regexp>())
    for (const regexp::GroupName& entry : regexp->pattern->tree().names)
      for (int group : entry.groups) labels[group] = entry.name;
  String& text = join_text(cx, "#<", real_class_of(cx, self));
  for (size_t i = 0; i < self.size(); ++i) {
    text.append_bytes(cx, i == 0 ? " " : " " + (labels[i].empty() ? std::to_string(i) : labels[i]) + ":");
    text.append(cx, inspect(cx, self.group(cx, i)));
  }
  text.append_bytes(cx, ">");
  return text;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    method<regexp_of>("regexp"),
    method<string>("string"),
    method<size>("size", "length"),
    method<names>("names"),
    method<element>("[]"),
    method<values_at>("values_at"),
    method<groups_from<0>>("to_a"),
    method<groups_from<1>>("captures", "deconstruct"),
    method<named_captures>("named_captures"),
    method<deconstruct_keys>("deconstruct_keys"),
    method<match>("match"),
    method<match_length>("match_length"),
    method<pre_match>("pre_match"),
    method<post_match>("post_match"),
    method<edge<Measure::Characters, &GroupSpan::begin>>("begin"),
    method<edge<Measure::Characters, &GroupSpan::end>>("end"),
    method<edges<Measure::Characters>>("offset"),
    method<edge<Measure::Bytes, &GroupSpan::begin>>("bytebegin"),
    method<edge<Measure::Bytes, &GroupSpan::end>>("byteend"),
    method<edges<Measure::Bytes>>("byteoffset"),
    method<is_equal>("==", "eql?"),
    method<hash>("hash"),
    method<to_s>("to_s"),
    method<inspect_match>("inspect"),
};

}  // namespace

MatchData& MatchData::create(Context& cx, Value pattern, String& subject, std::span<const GroupSpan> groups) {
  auto& match = create_object<MatchData>(cx, cx.builtin(Builtin::MatchData), groups.size_bytes());
  auto* spans = reinterpret_cast<GroupSpan*>(&match + 1);
  std::ranges::copy(groups, spans);
  match.pattern = pattern;
  match.subject = &subject.frozen_copy(cx);
  match.spans_ = spans;
  match.size_ = groups.size();
  return match;
}

std::optional<size_t> MatchData::group_index(Context& cx, Value number_or_name) const {
  if (number_or_name.is_symbol()) return group_named(cx, pattern, spans(), Symbol(number_or_name).text());
  if (auto* name = number_or_name.try_as<String>()) return group_named(cx, pattern, spans(), name->view());
  const int64_t number = to_int64(cx, number_or_name);
  const size_t index = number < 0 ? number + size() : number;
  return index < size() ? std::optional(index) : std::nullopt;
}

void define_match_data(Context& cx) {
  Module& klass = cx.builtin(Builtin::MatchData);
  undefine_new(cx, klass);
  add_method(cx, singleton_class_of(cx, klass), "allocate"_sym, {});
  klass.allocator = allocate<MatchData>;
  define_methods(cx, klass, methods);
}

}  // namespace carmine
