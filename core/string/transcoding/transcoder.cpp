#include "core/string/transcoding/transcoder.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/string/string.h"
#include "vm/classes/constants.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

using enum TranscodingOptions::Flag;
using Kind = Wire::Reading::Kind;

Module& error_class(Context& cx, Symbol name) {
  return get_constant(cx, cx.builtin(Builtin::Encoding), name).as<Module>();
}

[[noreturn]] void raise_not_found(Context& cx, std::string_view from, std::string_view to, uint32_t flags) {
  String& description =
      from.empty() && to.empty() ? join_text(cx) : join_text(cx, from, from.empty() || to.empty() ? "" : " to ", to);
  const char* separator = description.empty() ? "" : " with ";
  for (const Decorator& decorator : decorators)
    if ((flags & decorator.flag) != 0)
      description.append(cx, join_text(cx, std::exchange(separator, ","), decorator.name));
  raise(cx, error_class(cx, "ConverterNotFoundError"_sym), "code converter not found (", description, ")");
}

// The encodings on the way from this one to UTF-8. Returns how many.
size_t list_way_to_utf8(const Wire& wire, Encoding* way) {
  size_t size = 0;
  way[size++] = wire.encoding();
  if (name_of(wire.encoding()) == "ISO-2022-JP")
    way[size++] = find_encoding("stateless-ISO-2022-JP").value_or(wire.base());
  if (wire.base() != wire.encoding() && !is_unicode(wire.base())) way[size++] = wire.base();
  if (wire.encoding() != Encoding::Utf8) way[size++] = Encoding::Utf8;
  return size;
}

// Ruby converts between these without Unicode.
bool are_siblings(Encoding left, Encoding right) {
  if (scheme_of(left) == Scheme::ShiftJis) std::swap(left, right);
  return name_of(left) == "EUC-JP" && name_of(right) == "Shift_JIS";
}

// Both lay out one grid of 94 rows of 94 cells, so even a cell that Unicode's table leaves empty has a counterpart.
std::optional<uint32_t> code_in_sibling(Encoding from, uint32_t code) {
  const uint32_t lead = code >> 8;
  const uint32_t trail = code & 0xff;
  if (scheme_of(from) == Scheme::ShiftJis) {
    if (lead < 0x81 || lead > 0xef) return std::nullopt;
    const uint32_t cell = (lead - (lead < 0xe0 ? 0x81 : 0xc1)) * 188 + trail - (trail < 0x80 ? 0x40 : 0x41);
    return (0xa1 + cell / 94) << 8 | (0xa1 + cell % 94);
  }
  if (lead < 0xa1 || lead > 0xfe) return std::nullopt;
  const uint32_t cell = (lead - 0xa1) * 94 + trail - 0xa1;
  const uint32_t row = cell / 188;
  const uint32_t column = cell % 188;
  return (row + (row < 31 ? 0x81 : 0xc1)) << 8 | (column + (column < 63 ? 0x40 : 0x41));
}

// Ruby's converters spell Windows' code pages in capitals.
std::string converter_name(Encoding encoding) {
  std::string name(name_of(encoding));
  if (name.starts_with("Windows-") && is_single_byte(encoding)) name.replace(0, name.find('-'), "WINDOWS");
  return name;
}

String& character_in(Context& cx, Encoding encoding, uint32_t code) {
  char bytes[longest_character];
  return String::create(cx, {bytes, encode_character(encoding, code, bytes)}, encoding);
}

std::string hexadecimal(const char* format, uint32_t code) {
  char text[16];
  std::snprintf(text, sizeof text, format, code);
  return text;
}

std::string_view xml_entity(char c, uint32_t flags) {
  if ((flags & (XmlText | XmlAttribute)) == 0) return {};
  if (c == '"' || c == '\'') return (flags & XmlAttribute) == 0 ? "" : c == '"' ? "&quot;" : "&apos;";
  return c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "";
}

}  // namespace

Transcoder::Transcoder(Context& cx, const EncodingRequest& from, const EncodingRequest& to,
                       const TranscodingOptions& options)
    : source_(from.encoding.value_or(Encoding::Binary)),
      target_(to.encoding.value_or(Encoding::Binary)),
      decoder_(&Codec::of(cx, source_.base())),
      encoder_(&Codec::of(cx, target_.base())),
      flags_(options.flags),
      output_(&String::with_capacity(cx, 0, target_.encoding())),
      held_(&String::with_capacity(cx, 0, Encoding::Binary)) {
  const bool only_decorates = from.name.empty() && to.name.empty();
  const bool can_convert = from.encoding && to.encoding && from.encoding != to.encoding && decoder_->is_available() &&
                           encoder_->is_available();
  if ((!only_decorates && !can_convert) || std::popcount(flags_ & Newlines) > 1)
    raise_not_found(cx, from.name, to.name, flags_);
  if (only_decorates) return;
  find_path();
  if (options.replacement != nullptr && rescue(cx, [&] { set_replacement(cx, *options.replacement); }) != nullptr)
    raise_not_found(cx, from.name, to.name, flags_);
}

void Transcoder::find_path() {
  Encoding back[4];
  size_t back_size = list_way_to_utf8(target_, back) - 1;
  path_size_ = list_way_to_utf8(source_, path_);
  for (; path_size_ > 1 && back_size > 0 && path_[path_size_ - 2] == back[back_size - 1]; --back_size) --path_size_;
  if (path_size_ > 1 && back_size > 0 && are_siblings(path_[path_size_ - 2], back[back_size - 1])) --path_size_;
  while (back_size > 0) path_[path_size_++] = back[--back_size];
}

Transcoder::Status Transcoder::convert(Context& cx, std::string_view& input, bool is_last, size_t limit) {
  if (has_finished_) return status_ = output_->size() > limit ? Status::OutputFull : Status::Finished;
  if (!held_->empty()) {
    held_->append_bytes(cx, input);
    input = std::exchange(held_, &String::with_capacity(cx, 0, Encoding::Binary))->view();
  }
  output_->reserve(cx, output_->size() + std::min({input.size(), limit, size_t{1} << 16}));
  return status_ = run(cx, input, is_last, limit);
}

Transcoder::Status Transcoder::run(Context& cx, std::string_view& input, bool is_last, size_t limit) {
  if (!std::exchange(has_started_, true) && (flags_ & XmlQuotes) != 0) write_ascii(cx, "\"");
  const bool is_plain = source_.is_stateless() && target_.is_stateless() && (flags_ & Decorators) == 0;
  while (!input.empty()) {
    if (output_->size() > limit) return Status::OutputFull;
    if (is_plain && convert_plain_stretch(cx, input, limit - output_->size())) continue;
    const Wire::Reading reading = source_.read(input, is_last);
    if (reading.kind == Kind::Partial && !is_last) {
      held_->append_bytes(cx, std::exchange(input, {}));
    } else if (reading.kind >= Kind::Partial) {
      if (!handle_invalid(cx, input, reading))
        return reading.kind == Kind::Partial ? Status::Incomplete : Status::Invalid;
    } else {
      input.remove_prefix(reading.length);
      if (reading.kind == Kind::Character && !convert_character(cx, reading.code)) return Status::Undefined;
    }
  }
  if (is_last && output_->size() <= limit) {
    has_finished_ = true;
    if ((flags_ & XmlQuotes) != 0) write_ascii(cx, "\"");
    target_.finish(cx, *output_);
  }
  return output_->size() > limit ? Status::OutputFull : is_last ? Status::Finished : Status::InputEmpty;
}

// The common case, without a call for ASCII. Stops before any trouble, and returns whether it got anywhere.
bool Transcoder::convert_plain_stretch(Context& cx, std::string_view& input, size_t limit) {
  constexpr size_t stretch = 1024;
  const Encoding from = source_.encoding();
  const Encoding to = target_.encoding();
  const bool has_ascii = source_.is_plain() && !is_dummy(to);
  const size_t unit = unit_length(to);
  const size_t low_byte = to == Encoding::Utf16Be || to == Encoding::Utf32Be ? unit - 1 : 0;
  char buffer[stretch + longest_character];
  size_t used = 0;
  std::string_view rest = input;
  while (!rest.empty() && used <= std::min(limit, stretch)) {
    if (has_ascii && static_cast<uint8_t>(rest[0]) < 0x80) {
      std::memset(buffer + used, 0, 4);
      buffer[used + low_byte] = rest[0];
      used += unit;
      rest.remove_prefix(1);
      continue;
    }
    const size_t length = character_length(from, rest);
    std::optional<uint32_t> code =
        length > 0 ? decoder_->to_unicode(decode_character(from, rest.substr(0, length))) : std::nullopt;
    if (code) code = encoder_->from_unicode(*code);
    if (!code) break;
    used += encode_character(to, *code, buffer + used);
    rest.remove_prefix(length);
  }
  output_->append_bytes(cx, {buffer, used});
  return std::exchange(input, rest).size() > rest.size();
}

bool Transcoder::convert_character(Context& cx, uint32_t code) {
  if ((flags_ & Decorators) != 0) {
    const std::optional<uint32_t> unicode = decoder_->to_unicode(code);
    if (unicode && *unicode < 0x80) {
      write_decorated(cx, static_cast<char>(*unicode));
      return true;
    }
    follows_return_ = false;
  }
  const bool needs_unicode = decoder_ != encoder_;
  const std::optional<uint32_t> unicode = needs_unicode ? decoder_->to_unicode(code) : code;
  std::optional<uint32_t> converted = needs_unicode && unicode ? encoder_->from_unicode(*unicode) : unicode;
  if (!converted && are_siblings(source_.base(), target_.base())) converted = code_in_sibling(source_.base(), code);
  if (converted && target_.write(cx, *output_, *converted)) [[likely]]
    return true;
  // Ruby blames the step that leaves the last encoding which has the character.
  Encoding last = converted ? target_.base() : unicode ? Encoding::Utf8 : source_.base();
  if (!std::ranges::contains(path(), last)) last = source_.base();
  const size_t step = std::min<size_t>(std::ranges::find(path(), last) - path().begin(), path_size_ - 2);
  const uint32_t known_code = last == source_.base() ? code : converted.value_or(unicode.value_or(code));
  return handle_undefined(cx, step, decoder_->to_unicode(code), character_in(cx, last, known_code));
}

bool Transcoder::handle_undefined(Context& cx, size_t step, std::optional<uint32_t> unicode, String& character) {
  if ((flags_ & UndefinedMask) == UndefinedAsReference && unicode) {
    write_ascii(cx, hexadecimal("&#x%X;", *unicode));
  } else if ((flags_ & UndefinedMask) == UndefinedReplace) {
    insert(cx, replacement(cx));
  } else {
    character.set_encoding(cx, Encoding::Binary);
    problem_ = {path_[step], path_[step + 1], &character, &String::create(cx, "", Encoding::Binary)};
    return false;
  }
  return true;
}

bool Transcoder::handle_invalid(Context& cx, std::string_view& input, const Wire::Reading& reading) {
  const std::string_view bytes = reading.kind == Kind::Partial ? input : input.substr(0, reading.length);
  input.remove_prefix(bytes.size());
  if ((flags_ & InvalidMask) == InvalidReplace) {
    insert(cx, replacement(cx));
    return true;
  }
  held_->append_bytes(cx, input.substr(0, reading.look_ahead));
  input.remove_prefix(reading.look_ahead);
  problem_ = {path_[0], path_[1], &String::create(cx, bytes, Encoding::Binary), &held_->duplicate(cx)};
  return false;
}

void Transcoder::write_decorated(Context& cx, char c) {
  const bool normalizes = (flags_ & (UniversalNewline | LfNewline)) != 0;
  if (std::exchange(follows_return_, normalizes && c == '\r') && c == '\n') return;
  if (follows_return_ || c == '\n')
    return write_ascii(cx, (flags_ & CrlfNewline) != 0 ? "\r\n" : (flags_ & CrNewline) != 0 ? "\r" : "\n");
  const std::string_view entity = xml_entity(c, flags_);
  write_ascii(cx, entity.empty() ? std::string_view(&c, 1) : entity);
}

void Transcoder::write_ascii(Context& cx, std::string_view text) {
  if (target_.is_plain()) return output_->append_bytes(cx, text);
  for (char c : text) target_.write(cx, *output_, encoder_->from_unicode(c).value_or(c));
}

String& Transcoder::in_base_encoding(Context& cx, String& text) {
  return path_size_ == 0 ? text : transcode(cx, text, text.encoding(), target_.base());
}

void Transcoder::insert(Context& cx, String& text) {
  if (text.is_ascii()) return write_ascii(cx, text.view());
  String& converted = in_base_encoding(cx, text);
  if (target_.base() == target_.encoding()) return output_->append_bytes(cx, converted.view());
  for (size_t offset = 0; offset < converted.size();) {
    const Character character = character_at(cx, converted, offset);
    target_.write(cx, *output_, character.code);
    offset += character.length;
  }
}

void Transcoder::set_replacement(Context& cx, String& text) {
  String& converted = in_base_encoding(cx, text);
  replacement_ =
      &(is_ascii_compatible(target_.base()) ? converted : try_transcode(cx, text, Encoding::Utf8)).frozen_copy(cx);
}

String& Transcoder::replacement(Context& cx) {
  if (replacement_ == nullptr)
    replacement_ = is_unicode(target_.base()) ? &String::create(cx, "\uFFFD") : &String::ascii(cx, "?");
  return *replacement_;
}

Object& Transcoder::make_failure(Context& cx) const {
  String& bytes = dump_string(cx, *problem_.bytes);
  String& message = String::with_capacity(cx, 64);
  auto say = [&](const auto&... pieces) { message.append(cx, join_text(cx, pieces...)); };
  if (status_ != Status::Undefined) {
    say(status_ == Status::Incomplete ? "incomplete " : "", bytes);
    if (!problem_.look_ahead->empty()) say(" followed by ", dump_string(cx, *problem_.look_ahead));
    say(" on ", name_of(problem_.from));
  } else {
    if (problem_.from == Encoding::Utf8)
      say(hexadecimal("U+%04X", utf8::decode(problem_.bytes->view())));
    else
      say(bytes);
    const auto is_respelled = [](Encoding step) { return converter_name(step) != name_of(step); };
    if (path_size_ > 2 || std::ranges::any_of(path(), is_respelled))
      say(" to ", converter_name(problem_.to), " in conversion");
    say(" from ", name_of(path_[0]));
    for (Encoding step : path().subspan(1)) say(" to ", converter_name(step));
  }
  const Symbol name = status_ == Status::Undefined ? "UndefinedConversionError"_sym : "InvalidByteSequenceError"_sym;
  Object& error = make_error_of(cx, error_class(cx, name), message);
  force_field(cx, error, "source_encoding"_sym, encoding_object(cx, problem_.from));
  force_field(cx, error, "destination_encoding"_sym, encoding_object(cx, problem_.to));
  force_field(cx, error, "error_bytes"_sym, problem_.bytes->duplicate(cx));
  force_field(cx, error, "error_char"_sym, String::create(cx, problem_.bytes->view(), problem_.from));
  force_field(cx, error, "readagain_bytes"_sym,
              problem_.look_ahead->empty() ? nil : problem_.look_ahead->duplicate(cx));
  force_field(cx, error, "incomplete_input"_sym, Value::boolean(status_ == Status::Incomplete));
  return error;
}

}  // namespace carmine
