#pragma once

#include "vm/binding.h"

// What Struct and Data share. An instance of either, a record, is a plain object whose first fields are its members'
// values, in order. They are hidden, and named by their indices, so that no member's name can clash with another field.
namespace carmine {

struct RecordLayout : NativeObject<RecordLayout> {
  size_t size() const { return members->size(); }
  // -1 if there is no such member.
  int64_t index_of(Value name) const;

  Array* members;
  Object* blank;  // Has the fields, all nil.
  Value keyword_init;
};

// Null unless `Struct.new` or `Data.define` made the class or an ancestor.
RecordLayout* find_layout(Context& cx, Module& klass);
RecordLayout& layout_of(Context& cx, Object& record);
inline std::span<Value> values_of(Context& cx, Object& record) { return {record.fields, layout_of(cx, record).size()}; }

// Raises ArgumentError if a name comes twice.
Array& to_member_names(Context& cx, Arguments names);
// Gives a new class its members, their readers, and `members`.
RecordLayout& make_record_class(Context& cx, Module& klass, Array& members);
Symbol field_of_member(Context& cx, size_t index);
// Calls `inherited`, and then runs the block, if there is one, as the class's body.
Module& finish_record_class(Context& cx, Module& klass, Block body);

// A Symbol or a String, which is all that Data takes.
Value to_member_key(Context& cx, Value key);
// The index of the member that a Symbol, a String or an Integer stands for, or -1.
int64_t find_member(Context& cx, const RecordLayout& layout, Value key);

// The methods that both classes have.
void define_record_methods(Context& cx, Builtin klass);
void define_data(Context& cx);

}  // namespace carmine
