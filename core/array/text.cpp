// Array#inspect and #join.
#include "core/array/array.h"
#include "core/enumerable/contents.h"
#include "vm/globals.h"

namespace carmine {
namespace {

String& inspect_array(Context& cx, Array& self) {
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return String::ascii(cx, "[...]");
  String& text = String::ascii(cx, "[");
  for (size_t i = 0; i < self.size(); ++i) {
    if (i > 0) append_ascii(cx, text, ", ");
    append_inspected(cx, text, self[i], i == 0);
  }
  append_ascii(cx, text, "]");
  return text;
}

class Joiner {
 public:
  Joiner(Context& cx, String* separator, size_t capacity)
      : cx_(cx), separator_(separator), text_(String::with_capacity(cx, capacity, Encoding::UsAscii)) {}

  String& join(Array& array, Value original) {
    const RecursionGuard guard(cx_, "join"_sym, original);
    if (guard.is_recursive()) raise(cx_, Builtin::ArgumentError, "recursive array join");
    for (size_t i = 0; i < array.size(); ++i) {
      if (i > 0 && separator_ != nullptr) text_.append(cx_, *separator_);
      add(array[i]);
    }
    return text_;
  }

 private:
  void add(Value element) {
    if (element.is<String>()) return add_text(element.as<String>());
    if (!element.is_object()) return add_text(stringify(cx_, element));
    if (String* text = element.is<Array>() ? nullptr : try_to_str(cx_, element)) return add_text(*text);
    Array* nested = try_to_ary(cx_, element);
    nested != nullptr ? void(join(*nested, element)) : add_text(stringify(cx_, element));
  }

  void add_text(String& piece) {
    if (std::exchange(is_first_, false) && text_.empty()) text_.set_encoding(cx_, piece.encoding());
    text_.append(cx_, piece);
  }

  Context& cx_;
  String* separator_;
  String& text_;
  bool is_first_ = true;
};

String& join(Context& cx, Array& self, std::optional<Value> separator) {
  return join_array(cx, self, separator.value_or(nil));
}

constexpr MethodDefinition methods[] = {
    method<inspect_array>("inspect", "to_s"),
    method<join>("join"),
};

}  // namespace

String& join_array(Context& cx, Array& array, Value separator) {
  if (separator.is_nil()) {
    separator = get_global(cx, "$,"_sym);
    if (!separator.is_nil()) warn_deprecated(cx, join_text(cx, "$, is set to non-nil value"));
  }
  if (array.empty()) return String::ascii(cx, "");
  String* between = separator.is_nil() ? nullptr : &to_str(cx, separator);
  size_t capacity = between != nullptr ? between->size() * array.size() : 0;
  for (Value element : array.elements()) capacity += element.is<String>() ? element.as<String>().size() : 4;
  return Joiner(cx, between, capacity).join(array, array);
}

void define_array_text(Context& cx) { define_methods(cx, Builtin::Array, methods); }

}  // namespace carmine
