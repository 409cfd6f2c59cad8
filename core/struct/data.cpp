#include <algorithm>

#include "core/struct/record.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"

namespace carmine {
namespace {

void initialize(Context& cx, Object& self, std::optional<Value> given) {
  check_frozen(cx, self);
  if (given && !given->is<Hash>()) raise_arity_error(cx, 1, 0, 0);
  const RecordLayout& layout = layout_of(cx, self);
  Hash& values = given ? given->as<Hash>() : Hash::create(cx);
  Vector<Value> unknown;
  std::vector<bool> is_set(layout.size());
  values.for_each([&](Value key, Value value) {
    key = to_member_key(cx, key);
    const int64_t index = find_member(cx, layout, key);
    if (index < 0) return unknown.push_back(key);
    self.fields[index] = value;
    is_set[index] = true;
  });
  self.freeze();
  Vector<Value> missing;
  for (size_t i = 0; i < layout.size(); ++i)
    if (!is_set[i]) missing.push_back((*layout.members)[i]);
  if (!missing.empty() && (unknown.empty() || values.size() < layout.size()))
    raise(cx, Builtin::ArgumentError, keywords_message(cx, "missing", missing));
  if (!unknown.empty()) raise(cx, Builtin::ArgumentError, keywords_message(cx, "unknown", unknown));
}

// Whether the call has each member's value, in their order, and they need not pass through `initialize`.
bool can_fill_directly(Context& cx, Module& klass, const RecordLayout& layout, const Call& call) {
  if (call.count != layout.size() || call.has_keyword_hash) return false;
  if (call.keyword_count > 0 && !std::ranges::equal(std::span(call.keyword_names, call.keyword_count),
                                                    layout.members->elements(), std::equal_to<Value>()))
    return false;
  const Method* method = find_method(cx, klass, "initialize"_sym);
  return method != nullptr && method->is_built_in && method->home == &cx.builtin(Builtin::Data);
}

// `initialize` always gets keywords.
void start_new_data(Context& cx, Call& call) {
  auto& klass = call.self.as<Module>();
  const RecordLayout& layout = *find_layout(cx, klass);
  if (can_fill_directly(cx, klass, layout, call)) {
    Object& data = allocate_instance(cx, klass).as_object();
    std::copy_n(call.arguments, call.count, data.fields);
    data.freeze();
    return finish_call(cx, call, data);
  }
  const Arguments given = call.to_arguments(cx);
  if (given.has_keywords() && given.size() > 1) raise_arity_error(cx, given.size(), 0, 0);
  if (!given.has_keywords() && !given.empty()) {
    if (given.size() > layout.size()) raise_arity_error(cx, given.size(), 0, layout.size());
    Hash& keywords = Hash::create(cx, given.size());
    for (size_t i = 0; i < given.size(); ++i) keywords.set(cx, (*layout.members)[i], given[i]);
    call.arguments[0] = keywords;
    call.count = 1;
    call.has_keyword_hash = true;
  }
  start_new(cx, call);
}

constexpr MethodDefinition subclass_methods[] = {intrinsic<start_new_data>("new", "[]")};

Module& define(Context& cx, Module& self, Arguments names, Block body) {
  Array& members = to_member_names(cx, names);
  for (Value name : members.elements())
    if (Symbol(name).text().ends_with('=')) raise(cx, Builtin::ArgumentError, "invalid data member: ", Symbol(name));
  Module& klass = create_class(cx, self);
  make_record_class(cx, klass, members);
  define_singleton_methods(cx, klass, subclass_methods);
  add_method(cx, singleton_class_of(cx, klass), "define"_sym, {});
  return finish_record_class(cx, klass, body);
}

Value with(Context& cx, Object& self, Keywords changes) {
  if (changes.hash() == nullptr) return self;
  const Array& members = *layout_of(cx, self).members;
  Hash& values = Hash::create(cx, members.size());
  for (size_t i = 0; i < members.size(); ++i) values.set(cx, members[i], self.fields[i]);
  changes.hash()->for_each([&](Value key, Value value) { values.set(cx, key, value); });
  const Value copy = allocate_instance(cx, real_class_of(cx, self));
  const Value keywords = values;
  call(cx, copy, "initialize"_sym, {&keywords, 1, true});
  return copy;
}

constexpr MethodDefinition class_methods[] = {method<define>("define")};
constexpr MethodDefinition methods[] = {private_method<initialize>("initialize"), method<with>("with")};

}  // namespace

void define_data(Context& cx) {
  undefine_new(cx, Builtin::Data);
  define_record_methods(cx, Builtin::Data);
  define_singleton_methods(cx, Builtin::Data, class_methods);
  define_methods(cx, Builtin::Data, methods);
}

}  // namespace carmine
