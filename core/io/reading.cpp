// IO's methods that read.
#include <fcntl.h>
#include <unistd.h>

#include "core/fiber/scheduler.h"
#include "core/io/io.h"
#include "core/io/lines.h"
#include "core/io/modes.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"

namespace carmine {
namespace {

[[noreturn]] void raise_end_of_file(Context& cx) { raise(cx, Builtin::EOFError, "end of file reached"); }

bool unifies_newlines(Context& cx, const IO& io) {
  return io.encoding.unifies_newlines && is_ascii_compatible(external_encoding_of(cx, io));
}

void unify_newlines(Context& cx, IO& io) {
  while (io.input.view().ends_with('\r') && io.fill(cx)) {
  }
  io.input.unify_newlines();
}

// As `IO::for_reading` and `IO::fill`, for reading characters. Reading bytes may have left some that are unconverted.
IO& for_reading_text(Context& cx, IO& io) {
  if (unifies_newlines(cx, io.for_reading(cx)) && io.input.has_unconverted_newlines()) unify_newlines(cx, io);
  return io;
}

bool fill_with_text(Context& cx, IO& io) {
  const bool grew = io.fill(cx);
  if (grew) for_reading_text(cx, io);
  return grew;
}

String& take_text(Context& cx, IO& io, std::string_view part, size_t consumed, Encoding encoding) {
  String& text = String::create(cx, part, encoding);
  io.input.consume(consumed);
  return decode(cx, io, text);
}

String& read_all(Context& cx, IO& io) {
  String& text = String::create(cx, "", external_encoding_of(cx, io));
  io.read_into(cx, text);
  if (unifies_newlines(cx, io)) {
    ByteQueue bytes;
    bytes.append(text.view());
    bytes.unify_newlines();
    text.replace_bytes(cx, 0, text.size(), bytes.view());
  }
  return decode(cx, io, text);
}

void skip_blank_lines(Context& cx, IO& io, std::string_view newline) {
  while ((io.input.size() >= newline.size() || fill_with_text(cx, io)) && io.input.view().starts_with(newline))
    io.input.consume(newline.size());
}

String* read_line(Context& cx, IO& io, const LineFormat& format) {
  for_reading_text(cx, io);
  if (format.limit == 0) return &take_text(cx, io, "", 0, format.encoding);
  const std::string_view newline = format.separator.substr(format.separator.size() / 2);
  if (format.reads_paragraphs) skip_blank_lines(cx, io, newline);
  std::optional<size_t> measured = format.measure(io.input.view());
  while (!measured) {
    const size_t searched = io.input.size() - std::min(io.input.size(), format.separator.size() + 1);
    if (!fill_with_text(cx, io)) break;
    measured = format.measure(io.input.view(), searched);
  }
  if (io.input.empty()) return nullptr;
  const std::string_view bytes = io.input.view().substr(0, measured.value_or(SIZE_MAX));
  if (bytes.size() < format.limit || (!format.separator.empty() && bytes.ends_with(format.separator)))
    cx.state<Streams>().last_line_number = Value::fixnum(++io.line_number);
  String& line = take_text(cx, io, format.chomped(bytes), bytes.size(), format.encoding);
  if (format.reads_paragraphs) skip_blank_lines(cx, io, newline);
  return &line;
}

LineFormat line_format(Context& cx, IO& io, Arguments arguments, Keywords options) {
  return LineFormat::parse(cx, arguments, options.get(cx, "chomp"_sym, nil).is_truthy(), external_encoding_of(cx, io));
}

Value gets(Context& cx, IO& self, Arguments arguments, Keywords options) {
  const Value line = Value::or_nil(read_line(cx, self, line_format(cx, self, arguments, options)));
  return special_variables(cx).last_line = line;
}

Value readline(Context& cx, IO& self, Arguments arguments, Keywords options) {
  const Value line = gets(cx, self, arguments, options);
  if (line.is_nil()) raise_end_of_file(cx);
  return line;
}

Array& readlines(Context& cx, IO& self, Arguments arguments, Keywords options) {
  const LineFormat format = line_format(cx, self, arguments, options);
  if (format.limit == 0) raise(cx, Builtin::ArgumentError, "invalid limit: 0 for readlines");
  Array& lines = Array::create(cx);
  while (String* line = read_line(cx, self, format)) lines.push(cx, *line);
  return lines;
}

LineReader& line_reader(Context& cx, Value /*self*/, IO& io, Array& arguments, bool chomps, Symbol method) {
  return LineReader::create(cx, arguments, chomps, external_encoding_of(cx, io), method);
}

String* next_line(Context& cx, Value /*self*/, IO& io, LineReader& reader) { return read_line(cx, io, reader.format); }

String* getc(Context& cx, IO& self) {
  const Encoding encoding = external_encoding_of(cx, for_reading_text(cx, self));
  if (self.input.empty() && !fill_with_text(cx, self)) return nullptr;
  std::optional<size_t> measured = measure_character(encoding, self.input.view());
  while (!measured && fill_with_text(cx, self)) measured = measure_character(encoding, self.input.view());
  const std::string_view bytes = self.input.view().substr(0, measured.value_or(SIZE_MAX));
  return &take_text(cx, self, bytes, bytes.size(), encoding);
}

Value getbyte(Context& cx, IO& self) {
  if (!self.for_reading(cx).has_input(cx)) return nil;
  const auto byte = static_cast<unsigned char>(self.input.view()[0]);
  self.input.consume(1);
  return Value::fixnum(byte);
}

template <auto Read>
Value read_or_raise(Context& cx, IO& self) {
  const Value result = binding::to_value(cx, Read(cx, self));
  if (result.is_nil()) raise_end_of_file(cx);
  return result;
}

void ungetbyte(Context& cx, IO& self, Value bytes) {
  self.for_reading(cx);
  if (bytes.is_nil()) return;
  const char byte = bytes.is_integer() ? lowest_byte(cx, bytes) : '\0';
  self.input.prepend(bytes.is_integer() ? std::string_view(&byte, 1) : to_str(cx, bytes).view());
}

void ungetc(Context& cx, IO& self, Value character) {
  const Encoding external = external_encoding_of(cx, self.for_reading(cx));
  if (character.is_integer())
    character = call(cx, character, "chr"_sym, {encoding_object(cx, self.encoding.internal.value_or(external))});
  String* text = &to_str(cx, character);
  if (self.encoding.internal == text->encoding()) text = &try_transcode(cx, *text, external);
  self.input.prepend(text->view());
}

size_t to_length(Context& cx, int64_t length) {
  if (length < 0) raise(cx, Builtin::ArgumentError, "negative length ", length, " given");
  return length;
}

// These two read `limit` bytes, unless the stream ends first.
String& read_little(Context& cx, IO& io, size_t limit, String* buffer) {
  const Scratch scratch(limit);
  size_t size = 0;
  for (size_t count = 1; size < limit && count > 0; size += count) {
    const std::span<char> room = scratch.bytes().subspan(size);
    io.input.consume(count = io.input.view().copy(room.data(), room.size()));
    if (count == 0) count = io.read_directly(cx, room);
  }
  return deliver(cx, scratch.first(size), buffer);
}

String& read_much(Context& cx, IO& io, size_t limit, String* buffer) {
  String& bytes = String::create(cx, "", Encoding::Binary);
  io.read_into(cx, bytes, limit);
  const bool is_mostly_empty = bytes.size() < std::min(limit / 2, Scratch::nearby_size);
  return buffer != nullptr || is_mostly_empty ? deliver(cx, bytes.view(), buffer) : bytes;
}

String* read(Context& cx, IO& self, std::optional<Value> length, String* buffer) {
  const bool reads_all = length.value_or(nil).is_nil();
  const size_t limit = reads_all ? SIZE_MAX : to_length(cx, to_int64(cx, length.value_or(nil)));
  if (buffer != nullptr) check_frozen(cx, *buffer);
  self.for_reading(cx);
  if (reads_all) {
    String& text = read_all(cx, self);
    if (buffer != nullptr) buffer->assign(cx, text);
    return buffer != nullptr ? buffer : &text;
  }
  if (limit <= self.input.size()) {
    String& bytes = deliver(cx, self.input.view().substr(0, limit), buffer);
    self.input.consume(limit);
    return &bytes;
  }
  // A file nearly always fills the String, so its bytes go straight there.
  const bool is_little = limit <= Scratch::nearby_size && (buffer != nullptr || !self.is_regular_file());
  String& bytes = is_little ? read_little(cx, self, limit, buffer) : read_much(cx, self, limit, buffer);
  return bytes.empty() ? nullptr : &bytes;
}

// What is buffered, or else what one call of `read_once` gives. Null if that gives nothing, or fails.
template <typename Read>
String* read_some(Context& cx, IO& io, size_t limit, String* buffer, Read read_once) {
  if (buffer != nullptr) check_frozen(cx, *buffer);
  if (limit == 0 || !io.input.empty()) {
    String& bytes = deliver(cx, io.input.view().substr(0, limit), buffer);
    io.input.consume(bytes.size());
    return &bytes;
  }
  Scratch scratch(limit);
  const ssize_t count = read_once(scratch.bytes());
  if (count < 0) return nullptr;
  String& bytes = deliver(cx, scratch.first(count), buffer);
  return bytes.empty() ? nullptr : &bytes;
}

String& readpartial(Context& cx, IO& self, int64_t length, String* buffer) {
  const size_t limit = to_length(cx, length);
  String* bytes = read_some(cx, self.for_reading(cx), limit, buffer,
                            [&](std::span<char> room) { return static_cast<ssize_t>(self.read_directly(cx, room)); });
  if (bytes == nullptr) raise_end_of_file(cx);
  return *bytes;
}

String& sysread(Context& cx, IO& self, int64_t length, String* buffer) {
  if (length < 0) raise(cx, Builtin::ArgumentError, "negative length");
  if (length == 0) return buffer != nullptr ? *buffer : deliver(cx, "", nullptr);
  if (!self.for_reading(cx).input.empty()) raise(cx, Builtin::IOError, "sysread for buffered IO");
  return readpartial(cx, self, length, buffer);
}

Value read_without_waiting(Context& cx, IO& self, int64_t length, Value target, bool raises) {
  String* buffer = target.is_nil() ? nullptr : &to_str(cx, target);
  const size_t limit = to_length(cx, length);
  ssize_t count = 0;
  const String* bytes = read_some(cx, self.for_reading(cx), limit, buffer,
                                  [&](std::span<char> room) { return count = self.read_at_once(room); });
  if (count < 0 && errno == EAGAIN) return would_block(cx, POLLIN, raises, "read would block");
  if (count < 0) self.raise_error(cx, "io_read_nonblock");
  if (bytes == nullptr && raises) raise_end_of_file(cx);
  return Value::or_nil(bytes);
}

Value read_nonblock(Context& cx, IO& self, int64_t length, String* buffer, Keywords options) {
  options.allow_only(cx, {"exception"_sym});
  return read_without_waiting(cx, self, length, Value::or_nil(buffer), wants_exception(cx, options));
}

String& pread(Context& cx, IO& self, int64_t length, int64_t offset, String* buffer) {
  if (length < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  if (length == 0) return buffer != nullptr ? *buffer : deliver(cx, "", nullptr);
  const int descriptor = self.for_reading(cx).descriptor;
  auto* room = static_cast<char*>(heap::allocate_bytes(length));
  const ssize_t count = has_scheduler_hook(cx, "io_pread"_sym)
                            ? read_by_scheduler(cx, self, {room, static_cast<size_t>(length)}, offset)
                            : blocking_call(cx, [&] { return ::pread(descriptor, room, length, offset); });
  if (count < 0) self.raise_error(cx, "rb_io_pread");
  if (count == 0) raise_end_of_file(cx);
  return deliver(cx, {room, static_cast<size_t>(count)}, buffer);
}

bool is_at_end(Context& cx, IO& self) { return self.for_reading(cx).input.empty() && !fill_with_text(cx, self); }
int64_t line_number(Context& cx, IO& self) { return self.for_reading(cx).line_number; }
Value set_line_number(Context& cx, IO& self, Value number) {
  self.for_reading(cx).line_number = to_int32(cx, number);
  return number;
}

Value next_byte(Context& cx, Value /*self*/, IO& io) { return getbyte(cx, io); }
String* next_character(Context& cx, Value /*self*/, IO& io) { return getc(cx, io); }

constexpr MethodDefinition methods[] = {
    method<gets>("gets"),
    method<readline>("readline"),
    method<readlines>("readlines", "to_a"),
    method<getc>("getc"),
    method<getbyte>("getbyte"),
    method<read_or_raise<getc>>("readchar"),
    method<read_or_raise<getbyte>>("readbyte"),
    method<ungetbyte>("ungetbyte"),
    method<ungetc>("ungetc"),
    method<read>("read"),
    method<readpartial>("readpartial"),
    method<sysread>("sysread"),
    method<read_nonblock>("read_nonblock"),
    method<pread>("pread"),
    method<is_at_end>("eof?", "eof"),
    method<line_number>("lineno"),
    method<set_line_number>("lineno="),
};

constexpr MethodDefinition primitives[] = {
    method<line_reader>("io_line_reader"),       method<read_without_waiting>("io_read_nonblock"),
    method<next_line>("io_next_line"),           method<next_byte>("io_next_byte"),
    method<next_character>("io_next_character"),
};

}  // namespace

String& deliver(Context& cx, std::string_view bytes, String* buffer) {
  if (buffer == nullptr) return String::create(cx, bytes, Encoding::Binary);
  buffer->replace_bytes(cx, 0, buffer->size(), bytes);
  return *buffer;
}

void define_reading(Context& cx) {
  define_methods(cx, Builtin::IO, methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
