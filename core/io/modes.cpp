#include "core/io/modes.h"

#include <fcntl.h>

#include "core/string/encodings.h"
#include "support/ascii.h"

namespace carmine {
namespace {

// What the program asked for, before the defaults fill the gaps.
struct EncodingRequest {
  std::optional<Encoding> external;
  std::optional<Encoding> internal;
  bool refuses_internal = false;
  bool honours_byte_order_mark = false;
};

StreamEncoding resolve(Context& cx, const EncodingRequest& request) {
  const Encoding external = request.external.value_or(default_external(cx));
  std::optional<Encoding> internal = request.internal ? request.internal : default_internal(cx);
  if (external == Encoding::Binary || request.refuses_internal) internal = std::nullopt;
  if (internal && internal != external) return {external, internal};
  return {internal ? external : request.external};
}

std::optional<Encoding> encoding_named(Context& cx, std::string_view name) {
  const std::optional<Encoding> encoding = find_encoding(cx, name);
  if (!encoding) warn(cx, "Unsupported encoding ", name, " ignored");
  return encoding;
}

// "external", "external:internal", "external:-", and each with "BOM|" before it.
EncodingRequest parse_encoding_names(Context& cx, std::string_view names) {
  EncodingRequest request;
  const size_t colon = names.rfind(':');
  std::string_view external = names.substr(0, colon);
  if (ascii::equal_ignoring_case(external.substr(0, 4), "bom|")) {
    external.remove_prefix(4);
    request.honours_byte_order_mark = ascii::equal_ignoring_case(external.substr(0, 3), "utf");
    if (!request.honours_byte_order_mark) warn(cx, "BOM with non-UTF encoding ", external, " is nonsense");
  }
  request.external = encoding_named(cx, external);
  if (colon == std::string_view::npos) return request;
  if (names.substr(colon + 1) != "-") request.internal = encoding_named(cx, names.substr(colon + 1));
  request.refuses_internal =
      names.substr(colon + 1) == "-" || (request.internal && request.internal == request.external);
  return request;
}

EncodingRequest parse_encoding_value(Context& cx, Value encoding) {
  if (const String* names = try_to_str(cx, encoding); names != nullptr && is_ascii_compatible(names->encoding()))
    return parse_encoding_names(cx, names->view());
  return {to_encoding(cx, encoding)};
}

EncodingRequest parse_encoding_pair(Context& cx, Value external, Value internal) {
  EncodingRequest request;
  if (!external.is_nil()) request.external = to_encoding(cx, external);
  if (internal.is_undefined()) return request;
  if (String* name = try_to_str(cx, internal)) internal = name->view() == "-" ? nil : Value(*name);
  if (!internal.is_nil()) request.internal = to_encoding(cx, internal);
  request.refuses_internal = internal.is_nil() || request.internal == request.external;
  return request;
}

std::optional<EncodingRequest> parse_encoding_options(Context& cx, Keywords options) {
  const Value both = options.get(cx, "encoding"_sym, nil);
  const Value external = options.get(cx, "external_encoding"_sym, nil);
  const Value internal = options.get(cx, "internal_encoding"_sym);
  if (external.is_nil() && internal.is_undefined())
    return both.is_nil() ? std::nullopt : std::optional(parse_encoding_value(cx, both));
  if (!both.is_nil())
    warn(cx, "Ignoring encoding parameter '", stringify(cx, both), "': ", external.is_nil() ? "internal" : "external",
         "_encoding is used");
  return parse_encoding_pair(cx, external, internal);
}

void parse_newline_options(Context& cx, Keywords options, StreamEncoding& encoding) {
  Value style = options.get(cx, "newline"_sym, nil);
  if (style.is_nil() && options.get(cx, "universal_newline"_sym, nil).is_truthy()) style = "universal"_sym;
  if (style.is_nil() && options.get(cx, "crlf_newline"_sym, nil).is_truthy()) style = "crlf"_sym;
  if (style.is_nil() && options.get(cx, "cr_newline"_sym, nil).is_truthy()) style = "cr"_sym;
  encoding.unifies_newlines = style == "universal"_sym;
  encoding.written_newline = style == "crlf"_sym ? "\r\n" : style == "cr"_sym ? "\r" : style == "lf"_sym ? "\n" : "";
  if (style.is_nil() || encoding.unifies_newlines || !encoding.written_newline.empty()) return;
  if (!style.is_symbol()) raise(cx, Builtin::ArgumentError, "unexpected value for newline option");
  raise(cx, Builtin::ArgumentError, "unexpected value for newline option: ", Symbol(style));
}

void parse_conversion_options(Context& cx, Keywords options, bool is_binary, StreamEncoding& encoding) {
  if (options.hash() == nullptr) return;
  parse_newline_options(cx, options, encoding);
  if (is_binary && (encoding.unifies_newlines || !encoding.written_newline.empty()))
    raise(cx, Builtin::ArgumentError, "newline decorator with binary mode");
  for (const Symbol name : {"invalid"_sym, "undef"_sym, "replace"_sym, "fallback"_sym, "xml"_sym}) {
    const Value value = options.get(cx, name, nil);
    if (value.is_nil()) continue;
    if (encoding.options == nullptr) encoding.options = &Hash::create(cx);
    encoding.options->set(cx, name, value);
  }
  if (encoding.options == nullptr) return;
  transcode(cx, String::create(cx, ""), Encoding::Utf8, Encoding::UsAscii, encoding.options);  // Rejects wrong values.
}

std::optional<EncodingRequest> parse_mode_string(Context& cx, String& string, OpenMode& mode) {
  const std::string_view text = string.view();
  const std::string_view letters = text.substr(0, text.find(':'));
  auto has = [&](char letter) { return letters.find(letter, 1) != std::string_view::npos; };
  if (text.contains('\0')) raise(cx, Builtin::ArgumentError, "string contains null byte");
  if (letters.find_first_of("rwa") != 0 || letters.find_first_not_of("+btx", 1) != std::string_view::npos ||
      (has('x') && letters[0] != 'w') || (has('b') && has('t')))
    raise(cx, Builtin::ArgumentError, "invalid access mode ", string);
  mode.flags = has('+') ? O_RDWR : letters[0] == 'r' ? O_RDONLY : O_WRONLY;
  if (letters[0] != 'r') mode.flags |= O_CREAT | (letters[0] == 'w' ? O_TRUNC : O_APPEND) | (has('x') ? O_EXCL : 0);
  mode.stream.is_binary = has('b');
  mode.is_text = has('t');
  if (letters.size() == text.size()) return std::nullopt;
  return parse_encoding_names(cx, text.substr(letters.size() + 1));
}

void parse_text_options(Context& cx, Keywords options, OpenMode& mode) {
  constexpr std::string_view conflict = "both textmode and binmode specified";
  const Value text = options.get(cx, "textmode"_sym, nil);
  const Value binary = options.get(cx, "binmode"_sym, nil);
  if (!text.is_nil() && (mode.is_text || mode.stream.is_binary))
    raise(cx, Builtin::ArgumentError, mode.is_text ? "textmode specified twice" : conflict);
  if (!binary.is_nil() && (mode.is_text || mode.stream.is_binary))
    raise(cx, Builtin::ArgumentError, mode.stream.is_binary ? "binmode specified twice" : conflict);
  if (text.is_truthy() && binary.is_truthy()) raise(cx, Builtin::ArgumentError, conflict);
  mode.is_text |= text.is_truthy();
  mode.stream.is_binary |= binary.is_truthy();
}

String& replace_newlines(Context& cx, String& text, std::string_view newline) {
  String& result = String::with_capacity(cx, text.size(), text.encoding());
  for (const char& byte : text.view()) result.append_bytes(cx, byte == '\n' ? newline : std::string_view(&byte, 1));
  return result;
}

}  // namespace

StreamMode stream_mode_of(int flags) {
  return {(flags & O_ACCMODE) != O_WRONLY, (flags & O_ACCMODE) != O_RDONLY, (flags & O_APPEND) != 0};
}

OpenMode parse_open_mode(Context& cx, Value mode, Keywords options) {
  if (const Value named = options.get(cx, "mode"_sym, nil); !named.is_nil()) {
    if (!mode.is_nil()) raise(cx, Builtin::ArgumentError, "mode specified twice");
    mode = named;
  }
  OpenMode result{.was_given = !mode.is_nil()};
  std::optional<EncodingRequest> request;
  if (const Value number = mode.is_nil() || mode.is<String>() ? nil : try_to_integer(cx, mode); !number.is_nil())
    result.flags = static_cast<int>(to_int64(cx, number));
  else if (!mode.is_nil())
    request = parse_mode_string(cx, to_str(cx, mode), result);
  if (const Value flags = options.get(cx, "flags"_sym, nil); !flags.is_nil())
    result.flags |= static_cast<int>(to_int64(cx, flags));
  parse_text_options(cx, options, result);
  const bool is_binary = result.stream.is_binary;
  result.stream = stream_mode_of(result.flags);
  result.stream.is_binary = is_binary;

  if (const std::optional<EncodingRequest> named = parse_encoding_options(cx, options)) {
    if (request) raise(cx, Builtin::ArgumentError, "encoding specified twice");
    request = named;
  }
  result.names_encoding = request || is_binary;
  if (!request) request = is_binary ? EncodingRequest{Encoding::Binary} : EncodingRequest{};
  result.honours_byte_order_mark = request->honours_byte_order_mark;
  result.encoding = resolve(cx, *request);
  parse_conversion_options(cx, options, is_binary, result.encoding);
  result.encoding.unifies_newlines |= result.is_text && result.encoding.written_newline.empty();
  return result;
}

StreamEncoding parse_stream_encoding(Context& cx, Value external, Value internal, Keywords options, bool is_binary) {
  if (external.is_nil() && !internal.is_nil()) to_str(cx, external);
  StreamEncoding encoding = resolve(cx, external.is_nil()   ? EncodingRequest{}
                                        : internal.is_nil() ? parse_encoding_value(cx, external)
                                                            : parse_encoding_pair(cx, external, internal));
  parse_conversion_options(cx, options, is_binary, encoding);
  return encoding;
}

std::optional<ByteOrderMark> find_byte_order_mark(std::string_view text) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, Encoding> marks[] = {{"\xef\xbb\xbf", Encoding::Utf8},
                                                             {"\xff\xfe\0\0"sv, Encoding::Utf32Le},
                                                             {"\xff\xfe", Encoding::Utf16Le},
                                                             {"\xfe\xff", Encoding::Utf16Be},
                                                             {"\0\0\xfe\xff"sv, Encoding::Utf32Be}};
  for (const auto& [mark, encoding] : marks)
    if (text.starts_with(mark)) return ByteOrderMark{encoding, mark.size()};
  return std::nullopt;
}

std::optional<Encoding> read_byte_order_mark(Context& cx, IO& io) {
  if (!io.mode.readable || !io.for_reading(cx).has_input(cx)) return std::nullopt;
  const auto first = static_cast<unsigned char>(io.input.view()[0]);
  while ((first == 0 || first >= 0xef) && io.input.size() < (first == 0xef ? 3U : 4U) && io.fill(cx)) {
  }
  const std::optional<ByteOrderMark> mark = find_byte_order_mark(io.input.view());
  if (!mark) return std::nullopt;
  io.input.consume(mark->size);
  const StreamEncoding resolved = resolve(cx, {mark->encoding, io.encoding.internal});
  io.encoding.external = resolved.external;
  io.encoding.internal = resolved.internal;
  return mark->encoding;
}

void apply_encoding(Context& cx, IO& io, const OpenMode& mode) {
  io.encoding = mode.encoding;
  if (mode.honours_byte_order_mark) return static_cast<void>(read_byte_order_mark(cx, io));
  if (io.mode.readable && !io.mode.is_binary && !io.encoding.internal &&
      !is_ascii_compatible(external_encoding_of(cx, io)))
    raise(cx, Builtin::ArgumentError, "ASCII incompatible encoding needs binmode");
}

Encoding external_encoding_of(Context& cx, const IO& io) {
  return io.encoding.external ? *io.encoding.external : default_external(cx);
}

String& decode(Context& cx, const IO& io, String& text) {
  return io.encoding.internal ? transcode(cx, text, text.encoding(), *io.encoding.internal, io.encoding.options) : text;
}

String& encode(Context& cx, const IO& io, String& text) {
  const StreamEncoding& encoding = io.encoding;
  String& lines = !encoding.written_newline.empty() ? replace_newlines(cx, text, encoding.written_newline) : text;
  const Encoding target =
      encoding.external && encoding.external != Encoding::Binary ? *encoding.external : text.encoding();
  if (encoding.options == nullptr && (target == text.encoding() || (text.is_ascii() && is_ascii_compatible(target))))
    return lines;
  return transcode(cx, lines, lines.encoding(), target, encoding.options);
}

}  // namespace carmine
