// Encoding::Converter
#include <algorithm>

#include "core/string/string.h"
#include "core/string/transcoding/transcoder.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

using enum TranscodingOptions::Flag;
using Status = Transcoder::Status;

struct Converter : NativeObject<Converter> {
  Transcoder& get(Context& cx) const {
    if (transcoder == nullptr) raise(cx, Builtin::TypeError, "uninitialized encoding converter");
    return *transcoder;
  }

  Transcoder* transcoder = nullptr;
};

constexpr Symbol status_names[] = {
    "source_buffer_empty"_sym,   "destination_buffer_full"_sym, "finished"_sym,
    "invalid_byte_sequence"_sym, "incomplete_input"_sym,        "undefined_conversion"_sym};

Symbol name_of(Status status) { return status_names[static_cast<size_t>(status)]; }

// The flags may also be an Integer, or a Hash that is not given as keywords.
Keywords keywords_from(std::optional<Value> flags, Keywords keywords) {
  return flags && flags->is<Hash>() ? Keywords(&flags->as<Hash>()) : keywords;
}

Transcoder& open_between(Context& cx, Value from, Value to, std::optional<Value> flags, Keywords keywords) {
  TranscodingOptions options = TranscodingOptions::parse(cx, keywords_from(flags, keywords));
  if (flags && !flags->is_nil() && !flags->is<Hash>()) options.flags = to_int64(cx, *flags);
  const EncodingRequest source = EncodingRequest::of(cx, from);
  return heap::make<Transcoder>(cx, source, EncodingRequest::of(cx, to), options);
}

// Only the ends of the path count: the way between them is always the same.
Transcoder& open_along(Context& cx, Array& path) {
  TranscodingOptions options;
  EncodingRequest from;
  EncodingRequest to;
  for (size_t i = 0; i < path.size(); ++i) {
    if (Array* pair = try_to_ary(cx, path[i])) {
      if (pair->size() != 2) raise(cx, Builtin::ArgumentError, "not a 2-element array");
      if (from.name.empty()) from = EncodingRequest::of(cx, pair->at(0));
      to = EncodingRequest::of(cx, pair->at(1));
      continue;
    }
    String& name = to_str(cx, path.at(static_cast<int64_t>(i)));
    const Decorator* decorator = std::ranges::find(decorators, name.view(), &Decorator::name);
    if (decorator == std::end(decorators)) raise(cx, Builtin::ArgumentError, "decoration failed: ", name);
    options.flags |= decorator->flag;
  }
  return heap::make<Transcoder>(cx, from, to, options);
}

void initialize(Context& cx, Converter& self, Value from, std::optional<Value> to, std::optional<Value> flags,
                Keywords keywords) {
  if (self.transcoder != nullptr) raise(cx, Builtin::TypeError, "already initialized");
  Array* path = to ? nullptr : try_to_ary(cx, from);
  if (!to && path == nullptr) raise_arity_error(cx, 1, 2, 3);
  self.transcoder = to ? &open_between(cx, from, *to, flags, keywords) : &open_along(cx, *path);
}

// Decorators work on ASCII, so they come before a last step that leaves it.
Array& describe_path(Context& cx, const Transcoder& transcoder) {
  const std::span<const Encoding> path = transcoder.path();
  Array& steps = Array::create(cx);
  for (size_t i = 1; i < path.size(); ++i)
    steps.push(cx, Array::of(cx, {encoding_object(cx, path[i - 1]), encoding_object(cx, path[i])}));
  size_t position = steps.size() - (path.empty() || is_ascii_compatible(path.back()) ? 0 : 1);
  for (const Decorator& decorator : decorators) {
    const Value name[] = {String::ascii(cx, decorator.name)};
    if ((transcoder.flags() & decorator.flag) != 0) steps.splice(cx, position++, 0, name);
  }
  return steps;
}

Array& convpath(Context& cx, Converter& self) { return describe_path(cx, self.get(cx)); }

Array& search_convpath(Context& cx, Value /*self*/, Value from, Value to, std::optional<Value> flags,
                       Keywords keywords) {
  return describe_path(cx, open_between(cx, from, to, flags, keywords));
}

Value ascii_compatible_encoding(Context& cx, Value /*self*/, Value given) {
  const std::optional<Encoding> encoding = EncodingRequest::of(cx, given).encoding;
  if (!encoding || is_ascii_compatible(*encoding) || !Codec::of(cx, Wire(*encoding).base()).is_available()) return nil;
  return encoding_object(
      cx, Transcoder(cx, EncodingRequest::of(*encoding), EncodingRequest::of(Encoding::Utf8), {}).path()[1]);
}

template <bool IsSource>
Value end_of_path(Context& cx, Converter& self) {
  const std::span<const Encoding> path = self.get(cx).path();
  return path.empty() ? nil : encoding_object(cx, IsSource ? path.front() : path.back());
}

String& inspect_converter(Context& cx, Converter& self) {
  Module& klass = real_class_of(cx, self);
  if (self.transcoder == nullptr) return join_text(cx, "#<", klass, ": uninitialized>");
  const std::span<const Encoding> path = self.transcoder->path();
  if (path.empty()) return join_text(cx, "#<", klass, ":  to >");
  return join_text(cx, "#<", klass, ": ", name_of(path.front()), " to ", name_of(path.back()), ">");
}

Value is_equal(Context& cx, Converter& self, Value other) {
  if (!other.is<Converter>()) return nil;
  Transcoder& left = self.get(cx);
  Transcoder* right = other.as<Converter>().transcoder;
  return Value::boolean(right != nullptr && std::ranges::equal(left.path(), right->path()) &&
                        left.flags() == right->flags() && left.replacement(cx).view() == right->replacement(cx).view());
}

// Moves converted text from `source`, which may be null, to the end of `destination`.
Status pump(Context& cx, Transcoder& transcoder, String* source, String& destination, size_t limit, bool is_last) {
  std::string_view input = source != nullptr ? source->view() : "";
  const Status status = transcoder.convert(cx, input, is_last, limit);
  if (source != nullptr && input.data() >= source->data() && input.data() < source->data() + source->size())
    source->keep_only(cx, input.data() - source->data(), input.size());
  else if (source != nullptr)
    source->replace_bytes(cx, 0, source->size(), input);
  String& output = transcoder.output();
  const size_t size = std::min(limit, output.size());
  destination.append_bytes(cx, output.view().substr(0, size));
  output.keep_only(cx, size, output.size() - size);
  if (!transcoder.path().empty()) destination.set_encoding(cx, transcoder.path().back());
  return status;
}

Symbol primitive_convert(Context& cx, Converter& self, Value source, Value destination, std::optional<Value> offset,
                         std::optional<Value> size, std::optional<Value> flags, Keywords keywords) {
  auto to_number = [&](std::optional<Value> value) {
    return value && !value->is_nil() ? std::optional(to_int64(cx, *value)) : std::nullopt;
  };
  const std::optional<int64_t> start = to_number(offset);
  const std::optional<int64_t> limit = to_number(size);
  const bool is_partial = flags && flags->is_integer()
                              ? (to_int64(cx, *flags) & PartialInput) != 0
                              : keywords_from(flags, keywords).get(cx, "partial_input"_sym, nil).is_truthy();
  String& output = to_str(cx, destination);
  String* input = source.is_nil() ? nullptr : &to_str(cx, source);
  if (start.value_or(0) < 0) raise(cx, Builtin::ArgumentError, "negative output_byteoffset");
  if (start > static_cast<int64_t>(output.size())) raise(cx, Builtin::ArgumentError, "output_byteoffset too big");
  if (limit.value_or(0) < 0) raise(cx, Builtin::ArgumentError, "negative output_bytesize");
  output.resize(cx, start ? *start : output.size());
  return name_of(pump(cx, self.get(cx), input, output, limit ? *limit : SIZE_MAX, !is_partial));
}

String& convert_or_raise(Context& cx, Transcoder& transcoder, String* source) {
  String& result = String::with_capacity(cx, 0, Encoding::Binary);
  pump(cx, transcoder, source, result, SIZE_MAX, source == nullptr);
  if (transcoder.has_failed()) raise(cx, transcoder.make_failure(cx));
  if (source != nullptr && transcoder.status() == Status::Finished)
    raise(cx, Builtin::ArgumentError, "converter already finished");
  return result;
}

String& convert_part(Context& cx, Converter& self, String& source) {
  return convert_or_raise(cx, self.get(cx), &source.duplicate(cx));
}
String& finish(Context& cx, Converter& self) { return convert_or_raise(cx, self.get(cx), nullptr); }
void insert_output(Context& cx, Converter& self, String& text) { self.get(cx).insert(cx, text); }
String& replacement(Context& cx, Converter& self) { return self.get(cx).replacement(cx).duplicate(cx); }

Value set_replacement(Context& cx, Converter& self, Value given) {
  String& text = to_str(cx, given);
  if (!text.is_valid())
    raise(cx, Builtin::ArgumentError, "replacement string is broken: ", dump_string(cx, text), " as ",
          name_of(text.encoding()));
  self.get(cx).set_replacement(cx, text);
  return given;
}

Object* last_error(Context& cx, Converter& self) {
  return self.get(cx).has_failed() ? &self.get(cx).make_failure(cx) : nullptr;
}

Array& error_information(Context& cx, Converter& self) {
  const Transcoder& transcoder = self.get(cx);
  const Symbol status = name_of(transcoder.status());
  if (!transcoder.has_failed()) return Array::of(cx, {status, nil, nil, nil, nil});
  const Transcoder::Problem& problem = transcoder.problem();
  return Array::of(cx, {status, String::ascii(cx, name_of(problem.from)), String::ascii(cx, name_of(problem.to)),
                        problem.bytes->duplicate(cx), problem.look_ahead->duplicate(cx)});
}

String& put_back(Context& cx, Converter& self, std::optional<Value> most) {
  const size_t wanted = most && !most->is_nil() ? std::max<int64_t>(to_int64(cx, *most), 0) : SIZE_MAX;
  Transcoder& transcoder = self.get(cx);
  String& held = transcoder.held_input();
  const size_t kept = held.size() - (transcoder.status() == Status::Invalid ? std::min(wanted, held.size()) : 0);
  String& bytes =
      String::create(cx, held.view().substr(kept), transcoder.path().empty() ? Encoding::Binary : transcoder.path()[0]);
  held.keep_only(cx, 0, kept);
  return bytes;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<convpath>("convpath"),
    method<end_of_path<true>>("source_encoding"),
    method<end_of_path<false>>("destination_encoding"),
    method<inspect_converter>("inspect"),
    method<is_equal>("=="),
    method<primitive_convert>("primitive_convert"),
    method<convert_part>("convert"),
    method<finish>("finish"),
    method<insert_output>("insert_output"),
    method<replacement>("replacement"),
    method<set_replacement>("replacement="),
    method<last_error>("last_error"),
    method<error_information>("primitive_errinfo"),
    method<put_back>("putback"),
};

constexpr MethodDefinition singleton_methods[] = {
    method<search_convpath>("search_convpath"),
    method<ascii_compatible_encoding>("asciicompat_encoding"),
};

constexpr std::pair<Symbol, uint32_t> constants[] = {
    {"INVALID_MASK"_sym, InvalidMask},
    {"INVALID_REPLACE"_sym, InvalidReplace},
    {"UNDEF_MASK"_sym, UndefinedMask},
    {"UNDEF_REPLACE"_sym, UndefinedReplace},
    {"UNDEF_HEX_CHARREF"_sym, UndefinedAsReference},
    {"PARTIAL_INPUT"_sym, PartialInput},
    {"AFTER_OUTPUT"_sym, AfterOutput},
    {"UNIVERSAL_NEWLINE_DECORATOR"_sym, UniversalNewline},
    {"LF_NEWLINE_DECORATOR"_sym, LfNewline},
    {"CRLF_NEWLINE_DECORATOR"_sym, CrlfNewline},
    {"CR_NEWLINE_DECORATOR"_sym, CrNewline},
    {"XML_TEXT_DECORATOR"_sym, XmlText},
    {"XML_ATTR_CONTENT_DECORATOR"_sym, XmlAttribute},
    {"XML_ATTR_QUOTE_DECORATOR"_sym, XmlQuotes},
};

}  // namespace

void define_converter(Context& cx) {
  Module& klass = define_class(cx, cx.builtin(Builtin::Encoding), "Converter"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<Converter>;
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, singleton_methods);
  for (const auto& [name, flag] : constants) set_constant(cx, klass, name, Value::fixnum(flag));
}

}  // namespace carmine
