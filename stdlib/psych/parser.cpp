#include <yaml.h>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "stdlib/callbacks.h"
#include "stdlib/definitions.h"
#include "stdlib/psych/psych.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// Loading recurses, and CRuby's stack runs out before this. libyaml's time grows with the square of the depth, too.
constexpr int deepest_nesting = 2000;

// One run of libyaml over a text. It is an object so that a fiber abandoned in a handler leaks nothing.
struct Reading : NativeObject<Reading> {
  void finalize() {
    yaml_event_delete(&event);
    yaml_parser_delete(&parser);
  }

  yaml_parser_t parser = {};
  yaml_event_t event = {};
  Value source;
  int depth = 0;
};

struct Parser : NativeObject<Parser> {
  yaml_mark_t mark = {};
};

std::optional<yaml_encoding_t> yaml_encoding_of(Encoding encoding) {
  switch (encoding) {
    case Encoding::Utf8: return YAML_UTF8_ENCODING;
    case Encoding::Utf16Le: return YAML_UTF16LE_ENCODING;
    case Encoding::Utf16Be: return YAML_UTF16BE_ENCODING;
    case Encoding::Binary: return YAML_ANY_ENCODING;
    default: return std::nullopt;
  }
}

int read_from_io(void* /*data*/, unsigned char* buffer, size_t size, size_t* size_read) {
  return static_cast<int>(Callbacks::run([&](Context& cx, Value source) {
    const Value piece = call(cx, source, "read"_sym, {Value::fixnum(static_cast<int64_t>(size))});
    const std::string_view bytes = piece.is_nil() ? "" : to_str(cx, piece).view();
    if (bytes.size() > size) raise(cx, Builtin::IOError, "read gave more than the ", size, " bytes asked for");
    *size_read = bytes.copy(reinterpret_cast<char*>(buffer), size);
  }));
}

void set_source(Context& cx, Reading& reading, Value source) {
  if (responds_to(cx, source, "read"_sym)) {
    reading.source = source;
    yaml_parser_set_input(&reading.parser, read_from_io, nullptr);
    const auto* named = try_call(cx, source, "external_encoding"_sym).try_as<EncodingObject>();
    const Encoding encoding = named == nullptr                       ? Encoding::Binary
                              : named->encoding == Encoding::UsAscii ? Encoding::Utf8
                                                                     : named->encoding;
    return yaml_parser_set_encoding(&reading.parser, yaml_encoding_of(encoding).value_or(YAML_ANY_ENCODING));
  }
  String& given = to_str(cx, source);
  const std::optional<yaml_encoding_t> encoding = yaml_encoding_of(given.encoding());
  String& text = (encoding ? given : try_transcode(cx, given, Encoding::Utf8)).frozen_copy(cx);
  reading.source = text;
  yaml_parser_set_input_string(&reading.parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  yaml_parser_set_encoding(&reading.parser, encoding.value_or(YAML_UTF8_ENCODING));
}

Value number(size_t count) { return Value::fixnum(static_cast<int64_t>(count)); }

Value text(Context& cx, const yaml_char_t* bytes, size_t size) {
  return external_string(cx, {reinterpret_cast<const char*>(bytes), size}, Encoding::Utf8);
}

Value text(Context& cx, const yaml_char_t* bytes) {
  return bytes != nullptr ? text(cx, bytes, std::strlen(reinterpret_cast<const char*>(bytes))) : nil;
}

[[noreturn]] void raise_syntax_error(Context& cx, const yaml_parser_t& parser, Value path) {
  if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  auto message = [&](const char* words) { return words != nullptr ? String::ascii(cx, words) : nil; };
  raise(cx, call(cx, module_at(cx, {"Psych"_sym, "SyntaxError"_sym}), "new"_sym,
                 {path, number(parser.context_mark.line + 1), number(parser.context_mark.column + 1),
                  number(parser.problem_offset), message(parser.problem), message(parser.context)}));
}

void announce_document(Context& cx, Value handler, const yaml_event_t& event) {
  const auto& [version, tags, implicit] = event.data.document_start;
  Array& directives = Array::create(cx);
  for (const yaml_tag_directive_t& tag : std::span(tags.start, tags.end))
    directives.push(cx, Array::of(cx, {text(cx, tag.handle), text(cx, tag.prefix)}));
  Array& numbers =
      version != nullptr ? Array::of(cx, {number(version->major), number(version->minor)}) : Array::create(cx);
  call(cx, handler, "start_document"_sym, {numbers, directives, Value::boolean(implicit != 0)});
}

void announce(Context& cx, Value handler, const yaml_event_t& event) {
  auto tell = [&](Symbol name, std::initializer_list<Value> arguments) { call(cx, handler, name, arguments); };
  auto tell_of_collection = [&](Symbol name, const auto& start) {
    tell(name, {text(cx, start.anchor), text(cx, start.tag), Value::boolean(start.implicit != 0), number(start.style)});
  };
  tell("event_location"_sym, {number(event.start_mark.line), number(event.start_mark.column),
                              number(event.end_mark.line), number(event.end_mark.column)});
  const auto& scalar = event.data.scalar;
  switch (event.type) {
    case YAML_STREAM_START_EVENT: return tell("start_stream"_sym, {number(event.data.stream_start.encoding)});
    case YAML_STREAM_END_EVENT: return tell("end_stream"_sym, {});
    case YAML_DOCUMENT_START_EVENT: return announce_document(cx, handler, event);
    case YAML_DOCUMENT_END_EVENT:
      return tell("end_document"_sym, {Value::boolean(event.data.document_end.implicit != 0)});
    case YAML_ALIAS_EVENT: return tell("alias"_sym, {text(cx, event.data.alias.anchor)});
    case YAML_SCALAR_EVENT:
      return tell("scalar"_sym, {text(cx, scalar.value, scalar.length), text(cx, scalar.anchor), text(cx, scalar.tag),
                                 Value::boolean(scalar.plain_implicit != 0),
                                 Value::boolean(scalar.quoted_implicit != 0), number(scalar.style)});
    case YAML_SEQUENCE_START_EVENT: return tell_of_collection("start_sequence"_sym, event.data.sequence_start);
    case YAML_SEQUENCE_END_EVENT: return tell("end_sequence"_sym, {});
    case YAML_MAPPING_START_EVENT: return tell_of_collection("start_mapping"_sym, event.data.mapping_start);
    case YAML_MAPPING_END_EVENT: return tell("end_mapping"_sym, {});
    case YAML_NO_EVENT: return tell("empty"_sym, {});
  }
}

// Returns false, with the parser's error set as libyaml would, if the event opens one collection too many.
bool track_depth(Reading& reading) {
  const yaml_event_type_t type = reading.event.type;
  if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --reading.depth;
  if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) ++reading.depth;
  if (reading.depth <= deepest_nesting) return true;
  reading.parser.problem = "exceeded maximum nesting depth";
  reading.parser.context = "while parsing";
  reading.parser.context_mark = reading.event.start_mark;
  return false;
}

Parser& parse(Context& cx, Parser& self, Value handler, Value source, Value path) {
  auto& reading = create_object<Reading>(cx, cx.builtin(Builtin::Object));
  if (yaml_parser_initialize(&reading.parser) == 0) throw std::bad_alloc();
  const ScopeExit release([&] { reading.finalize(); });
  set_source(cx, reading, source);
  while (reading.event.type != YAML_STREAM_END_EVENT) {
    yaml_event_delete(&reading.event);
    bool succeeded = false;
    Callbacks::allow(cx, reading.source, [&] { succeeded = yaml_parser_parse(&reading.parser, &reading.event) != 0; });
    self.mark = reading.parser.mark;
    if (!succeeded || !track_depth(reading)) raise_syntax_error(cx, reading.parser, path);
    announce(cx, handler, reading.event);
  }
  return self;
}

Value mark(Context& cx, Parser& self) {
  return call(cx, module_at(cx, {"Psych"_sym, "Parser"_sym, "Mark"_sym}), "new"_sym,
              {number(self.mark.index), number(self.mark.line), number(self.mark.column)});
}

constexpr MethodDefinition methods[] = {private_method<parse>("_native_parse"), method<mark>("mark")};
constexpr NamedNumber constants[] = {{"ANY"_sym, YAML_ANY_ENCODING},
                                     {"UTF8"_sym, YAML_UTF8_ENCODING},
                                     {"UTF16LE"_sym, YAML_UTF16LE_ENCODING},
                                     {"UTF16BE"_sym, YAML_UTF16BE_ENCODING}};

}  // namespace

void define_yaml_parser(Context& cx, Module& psych) {
  Module& klass = define_class(cx, psych, "Parser"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<Parser>;
  define_methods(cx, klass, methods);
  define_numbers(cx, klass, constants);
}

}  // namespace carmine
