#pragma once

#include "vm/binding.h"

// Encodings as Ruby sees them: their objects, the defaults, and conversion between them.
namespace carmine {

struct EncodingObject : NativeObject<EncodingObject> {
  static constexpr std::string_view type_name = "Encoding";

  Encoding encoding = Encoding::Binary;
};

EncodingObject& encoding_object(Context& cx, Encoding encoding);
// By name or alias, or as "external", "internal", "locale" or "filesystem".
std::optional<Encoding> find_encoding(Context& cx, std::string_view name);
// Of an Encoding, or of a name by `to_str`. Raises ArgumentError if there is no such encoding.
Encoding to_encoding(Context& cx, Value value);
// Raises Encoding::CompatibilityError unless its encoding is ASCII-compatible.
void require_ascii_compatible(Context& cx, const String& string);

// The first use of these reads the environment.
Encoding locale_encoding(Context& cx);
Encoding default_external(Context& cx);
std::optional<Encoding> default_internal(Context& cx);
void set_default_external(Context& cx, Encoding encoding);
void set_default_internal(Context& cx, std::optional<Encoding> encoding);

// A new String, as `string.encode(to, from, **options)`, raising as that does. Keys that are not its own are ignored.
String& transcode(Context& cx, String& string, Encoding from, Encoding to, Hash* options = nullptr);
// In `to` if it can be converted, and otherwise itself.
String& try_transcode(Context& cx, String& string, Encoding to);
// Text from outside the process: in `encoding`, and converted to the default internal encoding if there is one.
String& external_string(Context& cx, std::string_view bytes, Encoding encoding);

void define_encoding(Context& cx);

}  // namespace carmine
