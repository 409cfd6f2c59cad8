#include "core/string/encodings.h"

#include <langinfo.h>

#include <algorithm>
#include <clocale>

#include "support/ascii.h"
#include "support/unicode/unicode.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

struct Encodings {
  EncodingObject* objects[encoding_count] = {};
  String* names[encoding_count] = {};
  Array* list = nullptr;
  String* charmap = nullptr;
  std::optional<Encoding> external;
  std::optional<Encoding> internal;
};

// Asks a locale of its own, so that a host program's stays as it is.
String& locale_charmap(Context& cx) {
  String*& charmap = cx.state<Encodings>().charmap;
  if (charmap == nullptr) {
    const locale_t locale = newlocale(LC_CTYPE_MASK, "", nullptr);
    charmap = &String::ascii(cx, locale != nullptr ? nl_langinfo_l(CODESET, locale) : "ANSI_X3.4-1968");
    if (locale != nullptr) freelocale(locale);
  }
  return *charmap;
}

constexpr std::string_view role_names[] = {"locale", "external", "filesystem", "internal"};

// Calls `visit(name)` for its name and its aliases, but not for the roles that it has.
template <typename Visit>
void for_each_fixed_name(Encoding encoding, Visit visit) {
  const std::string_view names = all_names_of(encoding);
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    end = std::min(names.find(' ', start), names.size());
    visit(names.substr(start, end - start));
  }
}

String& frozen_name(Context& cx, std::string_view name) { return deduplicate(cx, String::ascii(cx, name)); }

String& name(Context& cx, EncodingObject& self) {
  String*& known = cx.state<Encodings>().names[static_cast<size_t>(self.encoding)];
  return *(known = known != nullptr ? known : &frozen_name(cx, name_of(self.encoding)));
}

bool is_dummy_encoding(Context& /*cx*/, EncodingObject& self) { return is_dummy(self.encoding); }
bool extends_ascii(Context& /*cx*/, EncodingObject& self) { return is_ascii_compatible(self.encoding); }

Array& names(Context& cx, EncodingObject& self) {
  Array& list = Array::create(cx);
  for_each_fixed_name(self.encoding, [&](std::string_view each) { list.push(cx, frozen_name(cx, each)); });
  for (std::string_view role : role_names)
    if (find_encoding(cx, role) == self.encoding) list.push(cx, frozen_name(cx, role));
  return list;
}

String& inspect_encoding(Context& cx, EncodingObject& self) {
  return String::ascii(
      cx,
      join_text(cx, "#<Encoding:", display_name(self.encoding), is_dummy(self.encoding) ? " (dummy)>" : ">").view());
}

String& dump(Context& cx, EncodingObject& self, std::optional<Value> /*depth*/) { return name(cx, self); }
Value load(Context& /*cx*/, Value /*self*/, Value name) { return name; }

Array& list(Context& cx, Value /*self*/) {
  Encodings& encodings = cx.state<Encodings>();
  if (encodings.list == nullptr) {
    encodings.list = &Array::with_capacity(cx, encoding_count);
    for (EncodingObject* object : encodings.objects) encodings.list->push(cx, *object);
    encodings.list->freeze();
  }
  return encodings.list->duplicate(cx);
}

Array& name_list(Context& cx, Value /*self*/) {
  Array& all = Array::create(cx);
  for (EncodingObject* object : cx.state<Encodings>().objects)
    for_each_fixed_name(object->encoding, [&](std::string_view each) { all.push(cx, frozen_name(cx, each)); });
  for (std::string_view role : role_names) all.push(cx, frozen_name(cx, role));
  return all;
}

Hash& aliases(Context& cx, Value /*self*/) {
  Hash& table = Hash::create(cx);
  for (EncodingObject* object : cx.state<Encodings>().objects)
    for (Value alias : names(cx, *object).elements().subspan(1)) table.set(cx, alias, name(cx, *object));
  return table;
}

Value encoding_or_nil(Context& cx, std::optional<Encoding> encoding) {
  return encoding ? Value(encoding_object(cx, *encoding)) : nil;
}

Value find(Context& cx, Value /*self*/, Value name) {
  if (name.is<EncodingObject>()) return name;
  String& text = to_str(cx, name);
  if (ascii::equal_ignoring_case(text.view(), "internal")) return encoding_or_nil(cx, default_internal(cx));
  return encoding_object(cx, to_encoding(cx, text));
}

std::optional<Encoding> encoding_of_object(Context& cx, Value value) {
  if (auto* string = value.try_as<String>()) return string->encoding();
  if (auto* object = value.try_as<EncodingObject>()) return object->encoding;
  if (value.is_symbol()) return encoding_of(Symbol(value));
  Value encoding;
  if (is_kind_of(cx, value, Builtin::Regexp)) encoding = call(cx, value, "encoding"_sym);
  if (is_kind_of(cx, value, Builtin::IO)) {
    encoding = call(cx, value, "internal_encoding"_sym);
    if (encoding.is_nil()) encoding = call(cx, value, "external_encoding"_sym);
  }
  if (auto* object = encoding.try_as<EncodingObject>()) return object->encoding;
  return std::nullopt;
}

std::optional<Encoding> find_compatible(Context& cx, Value left, Value right) {
  auto* left_text = left.try_as<String>();
  auto* right_text = right.try_as<String>();
  if (left_text != nullptr && right_text != nullptr) return compatible_encoding(*left_text, *right_text);
  const std::optional<Encoding> first = encoding_of_object(cx, left);
  const std::optional<Encoding> second = encoding_of_object(cx, right);
  if (!first || !second) return std::nullopt;
  if (first == second || (right_text != nullptr && right_text->empty())) return first;
  if (!is_ascii_compatible(*first) || !is_ascii_compatible(*second)) return std::nullopt;
  if (right_text == nullptr && second == Encoding::UsAscii) return first;
  if (left_text == nullptr && first == Encoding::UsAscii) return second;
  String* text = left_text != nullptr ? left_text : right_text;
  return text != nullptr && text->is_ascii() ? second : std::nullopt;
}

Value compatible(Context& cx, Value /*self*/, Value left, Value right) {
  return encoding_or_nil(cx, find_compatible(cx, left, right));
}

Value get_external(Context& cx, Value /*self*/) { return encoding_object(cx, default_external(cx)); }
Value get_internal(Context& cx, Value /*self*/) { return encoding_or_nil(cx, default_internal(cx)); }
String& get_charmap(Context& cx, Value /*self*/) { return locale_charmap(cx).duplicate(cx); }

Value set_external(Context& cx, Value /*self*/, Value encoding) {
  warn_if_verbose(cx, "setting Encoding.default_external");
  if (encoding.is_nil()) raise(cx, Builtin::ArgumentError, "default external can not be nil");
  set_default_external(cx, to_encoding(cx, encoding));
  return encoding;
}

Value set_internal(Context& cx, Value /*self*/, Value encoding) {
  warn_if_verbose(cx, "setting Encoding.default_internal");
  set_default_internal(cx, encoding.is_nil() ? std::nullopt : std::optional(to_encoding(cx, encoding)));
  return encoding;
}

// "eucJP-ms" is `EucJP_ms` and `EUCJP_MS`.
void define_constants_for(Context& cx, std::string_view name, EncodingObject& object) {
  if (ascii::is_digit(name[0])) return;
  std::string spelling(name);
  auto define = [&] {
    Module& owner = cx.builtin(Builtin::Encoding);
    const Symbol constant = intern(cx, spelling);
    if (owner.constants.find(constant) == nullptr) set_constant(cx, owner, constant, object);
  };
  std::ranges::replace_if(spelling, [](char c) { return !ascii::is_alphanumeric(c); }, '_');
  spelling[0] = ascii::to_upper(spelling[0]);
  define();
  if (std::ranges::none_of(spelling, ascii::is_lower)) return;
  std::ranges::transform(spelling, spelling.begin(), ascii::to_upper);
  define();
}

constexpr MethodDefinition methods[] = {
    method<name>("name", "to_s"),
    method<names>("names"),
    method<inspect_encoding>("inspect"),
    method<is_dummy_encoding>("dummy?"),
    method<extends_ascii>("ascii_compatible?"),
    method<dump>("_dump"),
};

constexpr MethodDefinition singleton_methods[] = {
    method<list>("list"),
    method<name_list>("name_list"),
    method<aliases>("aliases"),
    method<find>("find"),
    method<compatible>("compatible?"),
    method<get_external>("default_external"),
    method<set_external>("default_external="),
    method<get_internal>("default_internal"),
    method<set_internal>("default_internal="),
    method<get_charmap>("locale_charmap"),
    method<load>("_load"),
};

}  // namespace

EncodingObject& encoding_object(Context& cx, Encoding encoding) {
  EncodingObject*& object = cx.state<Encodings>().objects[static_cast<size_t>(encoding)];
  if (object == nullptr) {
    object = &create_object<EncodingObject>(cx, cx.builtin(Builtin::Encoding));
    object->encoding = encoding;
    object->freeze();
  }
  return *object;
}

std::optional<Encoding> find_encoding(Context& cx, std::string_view name) {
  if (const std::optional<Encoding> encoding = find_encoding(name)) return encoding;
  if (ascii::equal_ignoring_case(name, "locale")) return locale_encoding(cx);
  if (ascii::equal_ignoring_case(name, "internal")) return default_internal(cx);
  if (ascii::equal_ignoring_case(name, "external") || ascii::equal_ignoring_case(name, "filesystem"))
    return default_external(cx);
  return std::nullopt;
}

Encoding to_encoding(Context& cx, Value value) {
  if (auto* object = value.try_as<EncodingObject>()) return object->encoding;
  String& name = to_str(cx, value);
  if (!is_ascii_compatible(name.encoding())) raise(cx, Builtin::ArgumentError, "invalid encoding name (non ASCII)");
  if (name.view().contains('\0')) raise(cx, Builtin::ArgumentError, "invalid encoding name (NUL byte)");
  if (const std::optional<Encoding> encoding = find_encoding(cx, name.view())) return *encoding;
  if (ascii::equal_ignoring_case(name.view(), "internal")) return Encoding::Binary;
  raise(cx, Builtin::ArgumentError, "unknown encoding name - ", name);
}

void require_ascii_compatible(Context& cx, const String& string) {
  if (!is_ascii_compatible(string.encoding()))
    raise(cx, Builtin::CompatibilityError, "ASCII incompatible encoding: ", name_of(string.encoding()));
}

Encoding locale_encoding(Context& cx) { return find_encoding(locale_charmap(cx).view()).value_or(Encoding::UsAscii); }

Encoding default_external(Context& cx) {
  std::optional<Encoding>& external = cx.state<Encodings>().external;
  if (!external) external = locale_encoding(cx);
  return *external;
}

std::optional<Encoding> default_internal(Context& cx) { return cx.state<Encodings>().internal; }
void set_default_external(Context& cx, Encoding encoding) { cx.state<Encodings>().external = encoding; }
void set_default_internal(Context& cx, std::optional<Encoding> encoding) { cx.state<Encodings>().internal = encoding; }

String& external_string(Context& cx, std::string_view bytes, Encoding encoding) {
  String& string = String::create(cx, bytes, encoding);
  if (encoding == Encoding::UsAscii && !string.is_ascii()) string.set_encoding(cx, Encoding::Binary);
  const std::optional<Encoding> internal = default_internal(cx);
  return internal && string.encoding() != Encoding::Binary ? try_transcode(cx, string, *internal) : string;
}

void define_encoding(Context& cx) {
  define_methods(cx, Builtin::Encoding, methods);
  define_singleton_methods(cx, Builtin::Encoding, singleton_methods);
  undefine_new(cx, Builtin::Encoding);
  set_constant(cx, cx.builtin(Builtin::Encoding), "UNICODE_VERSION"_sym, frozen_name(cx, unicode::version()));
  for (size_t i = 0; i < encoding_count; ++i) {
    EncodingObject& object = encoding_object(cx, static_cast<Encoding>(i));
    for_each_fixed_name(object.encoding, [&](std::string_view each) { define_constants_for(cx, each, object); });
  }
}

}  // namespace carmine
