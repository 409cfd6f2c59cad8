#include <algorithm>

#include "core/array/array.h"
#include "core/core.h"
#include "core/enumerable/contents.h"
#include "core/kernel/kernel.h"
#include "core/struct/record.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

Value is_keyword_init(Context& cx, Module& self) { return find_layout(cx, self)->keyword_init; }

String& inspect_class(Context& cx, Module& self) {
  return join_text(cx, self, is_keyword_init(cx, self).is_truthy() ? "(keyword_init: true)" : "");
}

constexpr MethodDefinition subclass_methods[] = {
    intrinsic<start_new>("new", "[]"),
    method<is_keyword_init>("keyword_init?"),
    method<inspect_class>("inspect"),
};

void name_class(Context& cx, Module& outer, Module& klass, Value given) {
  const Symbol name = intern(cx, to_str(cx, given));
  if (!is_constant_name(name.text()))
    raise_name_error(cx, outer, name, join_text(cx, "identifier ", name, " needs to be constant"));
  if (outer.constants.get(name) != nullptr) {
    warn(cx, "redefining constant ", outer, "::", name);
    call(cx, outer, "remove_const"_sym, {name});
  }
  set_constant(cx, outer, name, klass);
}

Module& define(Context& cx, Module& self, Arguments arguments, Keywords keywords, Block body) {
  keywords.allow_only(cx, {"keyword_init"_sym});
  const bool has_name = !arguments.empty() && !arguments[0].is_symbol();
  Array& members = to_member_names(cx, arguments.after(has_name ? 1 : 0));
  Module& klass = create_class(cx, self);
  RecordLayout& layout = make_record_class(cx, klass, members);
  layout.keyword_init = keywords.get(cx, "keyword_init"_sym, nil);
  if (layout.keyword_init.is_truthy()) layout.keyword_init = true_value;
  define_singleton_methods(cx, klass, subclass_methods);
  for (size_t i = 0; i < members.size(); ++i) {
    Method writer{.kind = Method::Kind::Writer, .arity = 1};
    writer.field = field_of_member(cx, i);
    add_method(cx, klass, intern(cx, join_text(cx, Symbol(members[i]), "=")), writer);
  }
  if (has_name && !arguments[0].is_nil()) name_class(cx, self, klass, arguments[0]);
  return finish_record_class(cx, klass, body);
}

void initialize_by_name(Context& cx, Object& self, const RecordLayout& layout, Hash& values) {
  Array* unknown = nullptr;
  values.for_each([&](Value key, Value value) {
    if (const int64_t index = find_member(cx, layout, key); index >= 0) {
      self.fields[index] = value;
    } else {
      (unknown = unknown != nullptr ? unknown : &Array::create(cx))->push(cx, key);
    }
  });
  if (unknown != nullptr)
    raise(cx, Builtin::ArgumentError, "unknown keywords: ", join_array(cx, *unknown, join_text(cx, ", ")));
}

void initialize(Context& cx, Object& self, Arguments values) {
  check_frozen(cx, self);
  const RecordLayout& layout = layout_of(cx, self);
  const bool is_by_name = layout.keyword_init.is_nil() ? values.size() == 1 && values.has_keywords()
                                                       : layout.keyword_init.is_truthy() && !values.empty();
  if (is_by_name) {
    if (values.size() != 1 || !values[0].is<Hash>()) raise_arity_error(cx, values.size(), 0, 0);
    std::fill_n(self.fields, layout.size(), nil);
    return initialize_by_name(cx, self, layout, values[0].as<Hash>());
  }
  if (values.size() > layout.size()) raise(cx, Builtin::ArgumentError, "struct size differs");
  for (size_t i = 0; i < layout.size(); ++i) self.fields[i] = i < values.size() ? values[i] : nil;
}

size_t existing_member(Context& cx, Object& self, Value key) {
  const RecordLayout& layout = layout_of(cx, self);
  const bool is_name = key.is_symbol() || key.is<String>();
  if (!is_name) key = make_integer(cx, to_int64(cx, key));
  if (const int64_t index = find_member(cx, layout, key); index >= 0) return index;
  if (is_name) {
    const Symbol name = to_symbol(cx, key);
    raise_name_error(cx, self, name, join_text(cx, "no member '", name, "' in struct"));
  }
  const int64_t offset = to_int64(cx, key);
  raise(cx, Builtin::IndexError, "offset ", offset, offset < 0 ? " too small" : " too large",
        " for struct(size:", layout.size(), ")");
}

Value get(Context& cx, Object& self, Value key) {
  const size_t index = existing_member(cx, self, key);
  return self.fields[index];
}

Value set(Context& cx, Object& self, Value key, Value value) {
  const size_t index = existing_member(cx, self, key);
  check_frozen(cx, self);
  return self.fields[index] = value;
}

Value dig(Context& cx, Object& self, Value key, Arguments rest) {
  const int64_t index = find_member(cx, layout_of(cx, self), key);
  return index < 0 ? nil : dig_into(cx, self.fields[index], rest);
}

Array& values_at(Context& cx, Object& self, Arguments selectors) {
  Array& values = Array::with_capacity(cx, selectors.size());
  for (Value selector : selectors) {
    if (const Range* range = selector.try_as<Range>()) {
      append_padded_range(cx, values, Array::create(cx, values_of(cx, self)), *range);
    } else {
      values.push(cx, get(cx, self, make_integer(cx, to_int64(cx, selector))));
    }
  }
  return values;
}

size_t size(Context& cx, Object& self) { return layout_of(cx, self).size(); }

constexpr MethodDefinition class_methods[] = {method<define>("new")};

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<get>("[]"),
    method<set>("[]="),
    method<dig>("dig"),
    method<values_at>("values_at"),
    method<size>("size", "length"),
};

constexpr MethodDefinition primitives[] = {method<size>("record_size")};

}  // namespace

void define_struct(Context& cx) {
  include_module(cx, cx.builtin(Builtin::Struct), cx.builtin(Builtin::Enumerable));
  define_record_methods(cx, Builtin::Struct);
  define_singleton_methods(cx, Builtin::Struct, class_methods);
  define_methods(cx, Builtin::Struct, methods);
  define_primitives(cx, primitives);
  define_data(cx);
}

}  // namespace carmine
