#include "core/string/string.h"
#include "core/string/transcoding/transcoder.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

using enum TranscodingOptions::Flag;

struct Choice {
  Symbol name;
  uint32_t flags;
};

constexpr Choice xml_choices[] = {{"text"_sym, XmlText | UndefinedAsReference},
                                  {"attr"_sym, XmlAttribute | XmlQuotes | UndefinedAsReference}};
constexpr Choice newline_choices[] = {
    {"universal"_sym, UniversalNewline}, {"crlf"_sym, CrlfNewline}, {"cr"_sym, CrNewline}, {"lf"_sym, LfNewline}};
constexpr Choice newline_switches[] = {{"universal_newline"_sym, UniversalNewline},
                                       {"crlf_newline"_sym, CrlfNewline},
                                       {"cr_newline"_sym, CrNewline},
                                       {"lf_newline"_sym, LfNewline}};

uint32_t choose(Context& cx, Keywords keywords, Symbol option, std::span<const Choice> choices) {
  const Value value = keywords.get(cx, option, nil);
  if (value.is_nil()) return 0;
  for (const Choice& choice : choices)
    if (value == choice.name) return choice.flags;
  if (!value.is_symbol()) raise(cx, Builtin::ArgumentError, "unexpected value for ", option, " option");
  raise(cx, Builtin::ArgumentError, "unexpected value for ", option, " option: ", Symbol(value));
}

bool replaces(Context& cx, Keywords keywords, Symbol option, std::string_view what) {
  const Value value = keywords.get(cx, option, nil);
  if (!value.is_nil() && value != "replace"_sym) raise(cx, Builtin::ArgumentError, "unknown value for ", what);
  return !value.is_nil();
}

}  // namespace

TranscodingOptions TranscodingOptions::parse(Context& cx, Keywords keywords) {
  TranscodingOptions options;
  if (keywords.hash() == nullptr) return options;
  if (replaces(cx, keywords, "invalid"_sym, "invalid byte sequence")) options.flags |= InvalidReplace;
  if (replaces(cx, keywords, "undef"_sym, "undefined character")) options.flags |= UndefinedReplace;
  options.flags |= choose(cx, keywords, "xml"_sym, xml_choices) | choose(cx, keywords, "newline"_sym, newline_choices);
  if (!options.has(Newlines)) {
    for (const Choice& each : newline_switches)
      if (keywords.get(cx, each.name, nil).is_truthy()) options.flags |= each.flags;
  }
  if (const Value replacement = keywords.get(cx, "replace"_sym, nil); !replacement.is_nil()) {
    String& text = to_str(cx, replacement).frozen_copy(cx);
    if (!text.is_valid())
      raise(cx, Builtin::ArgumentError, "replacement string is broken: ", dump_string(cx, text), " as ",
            name_of(text.encoding()));
    options.replacement = &text;
    if (!options.has(InvalidMask | UndefinedMask)) options.flags |= UndefinedReplace;
  }
  if (const Value fallback = keywords.get(cx, "fallback"_sym, nil); !fallback.is_nil()) {
    if (Hash* table = try_to_hash(cx, fallback))
      options.fallback = *table;
    else if (responds_to(cx, fallback, "[]"_sym))
      options.fallback = fallback;
  }
  return options;
}

EncodingRequest EncodingRequest::of(Context& cx, Value encoding_or_name) {
  if (auto* object = encoding_or_name.try_as<EncodingObject>()) return of(object->encoding);
  const std::string_view name = to_str(cx, encoding_or_name).frozen_copy(cx).view();
  const std::optional<Encoding> encoding = find_encoding(cx, name);
  return encoding ? of(*encoding) : EncodingRequest{std::nullopt, name};
}

}  // namespace carmine
