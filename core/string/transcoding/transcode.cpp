// Converting a whole string: `String#encode`.
#include "core/string/string.h"
#include "core/string/transcoding/transcoder.h"
#include "vm/calls/call.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

using enum TranscodingOptions::Flag;

// Returns whether the fallback had something for the character that stopped the conversion.
bool try_fallback(Context& cx, Transcoder& transcoder, Value fallback) {
  if (fallback.is_nil() || transcoder.status() != Transcoder::Status::Undefined) return false;
  const Transcoder::Problem& problem = transcoder.problem();
  const Value answer = call(cx, fallback, "[]"_sym, {String::create(cx, problem.bytes->view(), problem.from)});
  if (answer.is_nil()) return false;
  String& text = to_str(cx, answer);
  if (rescue(cx, [&] { transcoder.insert(cx, text); }) != nullptr)
    raise(cx, Builtin::ArgumentError, "too big fallback string");
  return true;
}

String& run(Context& cx, String& string, const EncodingRequest& from, const EncodingRequest& to,
            const TranscodingOptions& options) {
  Transcoder transcoder(cx, from, to, options);
  std::string_view input = (options.fallback.is_nil() ? string : string.frozen_copy(cx)).view();
  while (transcoder.convert(cx, input, true) != Transcoder::Status::Finished) {
    if (!try_fallback(cx, transcoder, options.fallback)) raise(cx, transcoder.make_failure(cx));
  }
  return transcoder.output();
}

String& relabeled(Context& cx, String& string, Encoding encoding) {
  String& copy = string.duplicate(cx);
  copy.set_encoding(cx, encoding);
  return copy;
}

String& convert_whole(Context& cx, String& string, const EncodingRequest& from, const EncodingRequest& to,
                      const TranscodingOptions& options) {
  if (!from.encoding || !to.encoding) return run(cx, string, from, to, options);
  const Encoding target = *to.encoding;
  if (from.encoding == target && options.has(Decorators)) {
    const EncodingRequest utf8 = EncodingRequest::of(Encoding::Utf8);
    if (!is_ascii_compatible(target)) return run(cx, run(cx, string, from, utf8, {}), utf8, to, options);
    return relabeled(cx, run(cx, string, {}, {}, options), target);
  }
  if (from.encoding == target) {
    String& same = relabeled(cx, string, target);
    return options.has(InvalidMask) && !same.is_valid() ? scrub_string(cx, same, options.replacement) : same;
  }
  const bool is_plain = !options.has(Decorators) && is_ascii_compatible(*from.encoding) && is_ascii_compatible(target);
  return is_plain && string.is_ascii() ? relabeled(cx, string, target) : run(cx, string, from, to, options);
}

String& encode(Context& cx, String& self, std::optional<Value> to, std::optional<Value> from, Keywords keywords) {
  TranscodingOptions options = TranscodingOptions::parse(cx, keywords);
  const EncodingRequest target =
      to ? EncodingRequest::of(cx, *to) : EncodingRequest::of(default_internal(cx).value_or(self.encoding()));
  const EncodingRequest source = from ? EncodingRequest::of(cx, *from) : EncodingRequest::of(self.encoding());
  if (!to && target.encoding != source.encoding) options.flags |= InvalidReplace | UndefinedReplace;
  String& result = convert_whole(cx, self, source, target, options);
  result.klass = &self.klass->real_class();
  return result;
}

String& encode_in_place(Context& cx, String& self, std::optional<Value> to, std::optional<Value> from,
                        Keywords keywords) {
  check_frozen(cx, self);
  self.assign(cx, encode(cx, self, to, from, keywords));
  return self;
}

constexpr MethodDefinition methods[] = {method<encode>("encode"), method<encode_in_place>("encode!")};

}  // namespace

String& transcode(Context& cx, String& string, Encoding from, Encoding to, Hash* options) {
  return convert_whole(cx, string, EncodingRequest::of(from), EncodingRequest::of(to),
                       TranscodingOptions::parse(cx, Keywords(options)));
}

String& try_transcode(Context& cx, String& string, Encoding to) {
  String* result = &string;
  if (string.encoding() != to) rescue(cx, [&] { result = &transcode(cx, string, string.encoding(), to); });
  return *result;
}

void define_transcoding(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
