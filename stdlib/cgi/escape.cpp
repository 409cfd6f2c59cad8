#include "stdlib/cgi/escape.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/string/encodings.h"
#include "stdlib/definitions.h"
#include "support/ascii.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

struct Entity {
  char character;
  std::string_view reference;
};
// Of two for one character, the first is the one that is written.
constexpr Entity entities[] = {{'\'', "&#39;"}, {'&', "&amp;"}, {'"', "&quot;"},
                               {'<', "&lt;"},   {'>', "&gt;"},  {'\'', "&apos;"}};

constexpr auto references = [] {
  std::array<const std::string_view*, 256> table = {};
  for (const Entity& entity : entities)
    if (table[entity.character] == nullptr) table[entity.character] = &entity.reference;
  return table;
}();

const std::string_view* reference_for(char byte) { return references[static_cast<uint8_t>(byte)]; }

String& with_size(Context& cx, size_t size, Encoding encoding) {
  String& string = String::with_capacity(cx, size, encoding);
  string.resize(cx, size);
  return string;
}

// The text itself if it has nothing to escape.
String& with_references(Context& cx, String& text) {
  size_t growth = 0;
  for (const char byte : text.view())
    if (const std::string_view* reference = reference_for(byte)) growth += reference->size() - 1;
  if (growth == 0) return text;
  String& result = with_size(cx, text.size() + growth, text.encoding());
  char* out = result.mutable_data(cx);
  for (const char byte : text.view()) {
    if (const std::string_view* reference = reference_for(byte)) {
      copy_bytes(out, *reference);
      out += reference->size();
    } else {
      *out++ = byte;
    }
  }
  return result;
}

// The primitives give nil unless the text is ASCII-compatible, and leave it to the library's Ruby.

String* escape_html(Context& cx, Value /*self*/, String& text) {
  if (!is_ascii_compatible(text.encoding())) return nullptr;
  String& result = with_references(cx, text);
  return &result != &text ? &result : &text.duplicate(cx);
}

// Appends what the reference at the start of `text` stands for, and returns its size: 0 if there is none.
size_t resolve_reference(Context& cx, std::string_view text, String& out) {
  for (const Entity& entity : entities) {
    if (!text.starts_with(entity.reference)) continue;
    out.append_bytes(cx, {&entity.character, 1});
    return entity.reference.size();
  }
  if (!text.starts_with("&#") || text.size() < 4) return 0;
  const bool is_hexadecimal = ascii::to_lower(text[2]) == 'x';
  uint32_t code = 0;
  const auto [stop, error] = std::from_chars(&text[is_hexadecimal ? 3 : 2], text.end(), code, is_hexadecimal ? 16 : 10);
  const bool is_utf8 = out.encoding() == Encoding::Utf8;
  const uint32_t limit = is_utf8 ? 0x10ffff : name_of(out.encoding()) == "ISO-8859-1" ? 256 : 128;
  if (error != std::errc() || stop == text.end() || *stop != ';' || code >= limit) return 0;
  char bytes[4] = {static_cast<char>(code)};
  out.append_bytes(cx, {bytes, static_cast<size_t>(is_utf8 ? utf8::encode(code, bytes) : 1)});
  return stop + 1 - text.data();
}

String* unescape_html(Context& cx, Value /*self*/, String& text) {
  if (!is_ascii_compatible(text.encoding())) return nullptr;
  String& result = String::with_capacity(cx, text.size(), text.encoding());
  for (std::string_view rest = text.view(); !rest.empty();) {
    size_t size = rest[0] == '&' ? resolve_reference(cx, rest, result) : 0;
    if (size == 0) result.append_bytes(cx, rest.substr(0, size = std::min(rest.find('&', 1), rest.size())));
    rest.remove_prefix(size);
  }
  return &result;
}

bool is_unreserved(char byte) {
  return ascii::is_alphanumeric(byte) || byte == '-' || byte == '.' || byte == '_' || byte == '~';
}

String* escape_url(Context& cx, Value /*self*/, String& text, bool is_form) {
  if (!is_ascii_compatible(text.encoding())) return nullptr;
  auto needs_percent = [&](char byte) { return !is_unreserved(byte) && !(is_form && byte == ' '); };
  String& result = with_size(cx, text.size() + 2 * std::ranges::count_if(text.view(), needs_percent), text.encoding());
  char* out = result.mutable_data(cx);
  for (const char byte : text.view()) {
    if (!needs_percent(byte)) {
      *out++ = byte == ' ' ? '+' : byte;
      continue;
    }
    *out++ = '%';
    *out++ = "0123456789ABCDEF"[byte >> 4 & 15];
    *out++ = "0123456789ABCDEF"[byte & 15];
  }
  return &result;
}

String* unescape_url(Context& cx, Value /*self*/, String& text, Value wanted_encoding, bool is_form) {
  const Encoding encoding = to_encoding(cx, wanted_encoding);
  if (!is_ascii_compatible(text.encoding())) return nullptr;
  String& result = with_size(cx, text.size(), encoding);
  char* const start = result.mutable_data(cx);
  char* out = start;
  for (const char *at = text.data(), *end = at + text.size(); at < end; ++at) {
    if (*at == '%' && ascii::digit_value(at[1]) < 16 && ascii::digit_value(at[2]) < 16) {
      *out++ = static_cast<char>(ascii::digit_value(at[1]) << 4 | ascii::digit_value(at[2]));
      at += 2;
    } else {
      *out++ = is_form && *at == '+' ? ' ' : *at;
    }
  }
  result.resize(cx, out - start);
  if (!result.is_valid()) result.set_encoding(cx, text.encoding());
  return &result;
}

Value escape_for_template(Context& cx, Value /*self*/, Value object) {
  static constexpr Conversion to_s{"to_s"_sym, "String", [](Value result) { return result.is<String>(); }};
  auto& text = (object.is<String>() ? object : convert(cx, object, to_s)).as<String>();
  if (is_ascii_compatible(text.encoding())) return with_references(cx, text);
  require_library(cx, "cgi/escape");
  return call(cx, module_at(cx, {"CGI"_sym}), "escapeHTML"_sym, {text});
}

constexpr MethodDefinition primitives[] = {
    method<escape_html>("cgi_escape_html"), method<unescape_html>("cgi_unescape_html"),
    method<escape_url>("cgi_escape_url"), method<unescape_url>("cgi_unescape_url")};
constexpr MethodDefinition template_functions[] = {method<escape_for_template>("html_escape")};

}  // namespace

void define_cgi_escape(Context& cx) { define_primitives(cx, primitives); }

void define_erb_escape(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  define_class(cx, object, "CGI"_sym, object);
  Module& erb = define_class(cx, object, "ERB"_sym, object);
  define_module_functions(cx, define_module(cx, erb, "Escape"_sym), template_functions);
}

}  // namespace carmine
