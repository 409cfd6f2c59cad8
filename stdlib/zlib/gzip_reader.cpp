// Zlib::GzipReader and `Zlib.gunzip`.
#include <algorithm>

#include "core/io/file/file.h"
#include "core/io/lines.h"
#include "core/string/encodings.h"
#include "stdlib/definitions.h"
#include "stdlib/zlib/gzip.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"

namespace carmine::gzip {
namespace {

constexpr size_t header_size = 10;
constexpr size_t footer_size = 8;

uint32_t little_endian(std::string_view bytes) {
  uint32_t number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return number;
}

// Returns false at the end of the file.
bool read_more(Context& cx, Gzip& self) {
  const Value piece = self.io.is_nil() ? nil : call_primitive(cx, "gzip_read_piece"_sym, self, {self.io});
  if (!piece.is_nil()) self.zlib(cx).add_input(cx, to_str(cx, piece));
  return !piece.is_nil();
}

bool has_input(Context& cx, Gzip& self, size_t size) {
  while (self.zlib(cx).input->size() < size) {
    if (self.io.is_nil()) fail(cx, "Error"_sym, "unexpected end of string");
    if (!read_more(cx, self)) return false;
  }
  return true;
}

String& take_front(Context& cx, String& bytes, size_t size) {
  String& front = String::create(cx, bytes.view().substr(0, size), Encoding::Binary);
  bytes.keep_only(cx, front.size(), bytes.size() - front.size());
  return front;
}

String& read_header_part(Context& cx, Gzip& self, size_t size) {
  if (!has_input(cx, self, size)) fail(cx, "Error"_sym, "not in gzip format", self.stream->input);
  return take_front(cx, *self.stream->input, size);
}

String& read_header_text(Context& cx, Gzip& self) {
  size_t end = 0;
  for (size_t searched = 0; (end = self.zlib(cx).input->view().find('\0', searched)) == std::string_view::npos;) {
    searched = self.stream->input->size();
    if (!read_more(cx, self)) fail(cx, "Error"_sym, "not in gzip format");
  }
  return read_header_part(cx, self, end + 1).substring(cx, 0, end);
}

void read_header(Context& cx, Gzip& self) {
  if (has_input(cx, self, header_size) && !self.stream->input->view().starts_with(magic))
    fail(cx, "Error"_sym, "not in gzip format", self.stream->input);
  const std::string header(read_header_part(cx, self, header_size).view());
  const auto flags = static_cast<uint8_t>(header[3]);
  if (header[2] != Z_DEFLATED)
    fail(cx, "Error"_sym, "unsupported compression method " + std::to_string(static_cast<uint8_t>(header[2])));
  if ((flags & Reserved) != 0) fail(cx, "Error"_sym, "unknown flags in gzip header");
  self.modification_time = little_endian(std::string_view(header).substr(4, 4));
  self.level = (header[8] & Fastest) != 0 ? Z_BEST_SPEED : (header[8] & Slowest) != 0 ? Z_BEST_COMPRESSION : 6;
  self.system_code = header[9];
  if ((flags & HasExtra) != 0) read_header_part(cx, self, little_endian(read_header_part(cx, self, 2).view()));
  if ((flags & HasName) != 0) self.name = &read_header_text(cx, self);
  if ((flags & HasComment) != 0) self.comment = &read_header_text(cx, self);
  if ((flags & HasChecksum) != 0) read_header_part(cx, self, 2);
  self.checksum = 0;
  self.has_done_footer = false;
}

void inflate_input(Context& cx, Gzip& self) {
  const size_t old_size = self.buffered(cx).size();
  // An interrupt may end the run early.
  const ScopeExit account([&] {
    const std::string_view output = self.stream->output->view();
    self.add_to_checksum(output.substr(std::min(old_size, output.size())));
  });
  if (!self.stream->input->empty()) self.stream->run(cx, Z_SYNC_FLUSH);
}

// Buffers at least `size` bytes, unless the stream ends first. Returns whether there are any.
bool fill(Context& cx, Gzip& self, size_t size) {
  while (!self.zlib(cx).is_finished && self.buffered(cx).size() < size) {
    if (self.stream->input->empty() && !read_more(cx, self)) fail(cx, "Error"_sym, "unexpected end of file");
    inflate_input(cx, self);
  }
  if (!self.buffered(cx).empty()) return true;
  check_footer(cx, self);
  return false;
}

String& decode(Context& cx, const Gzip& self, String& bytes) {
  bytes.set_encoding(cx, self.encoding);
  if (!self.conversion.internal) return bytes;
  return transcode(cx, bytes, self.encoding, *self.conversion.internal, self.conversion.options);
}

bool is_at_end(Context& cx, Gzip& self) { return self.is_at_end(cx); }

void start_reading(Context& cx, Gzip& self, String* data) {
  self.stream->open_for_inflating(cx, -MAX_WBITS);
  if (data != nullptr) self.stream->add_input(cx, *data);
  read_header(cx, self);
  inflate_input(cx, self);
}

void initialize_reader(Context& cx, Gzip& self, Value io, Keywords options) {
  attach(cx, self, io, options);
  start_reading(cx, self, nullptr);
}

String* deliver(Context& cx, String* bytes, String* buffer) {
  if (buffer != nullptr) buffer->replace_bytes(cx, 0, buffer->size(), bytes != nullptr ? bytes->view() : "");
  return buffer != nullptr && bytes != nullptr ? buffer : bytes;
}

String* read_bytes(Context& cx, Gzip& self, int64_t size, size_t least) {
  if (size < 0) raise(cx, Builtin::ArgumentError, "negative length ", size, " given");
  if (size > 0 && !fill(cx, self, least)) return nullptr;
  return &take_front(cx, *self.zlib(cx).output, size);
}

String* read(Context& cx, Gzip& self, std::optional<Value> length, String* buffer) {
  if (const std::optional<int64_t> size = optional_integer(cx, length))
    return deliver(cx, read_bytes(cx, self, *size, *size), buffer);
  fill(cx, self, SIZE_MAX);
  String& text = decode(cx, self, self.stream->take_output(cx));
  if (buffer != nullptr) buffer->assign(cx, text);
  return buffer != nullptr ? buffer : &text;
}

String* read_partial(Context& cx, Gzip& self, int64_t size, String* buffer) {
  String* bytes = deliver(cx, read_bytes(cx, self, size, 1), buffer);
  if (bytes == nullptr) raise(cx, Builtin::EOFError, "end of file reached");
  return bytes;
}

Value getbyte(Context& cx, Gzip& self) {
  const String* byte = read_bytes(cx, self, 1, 1);
  return byte != nullptr ? Value::fixnum(static_cast<uint8_t>(byte->data()[0])) : nil;
}

String* getc(Context& cx, Gzip& self) {
  if (!fill(cx, self, longest_character)) return nullptr;
  return &decode(cx, self, take_front(cx, *self.stream->output, character_step(self.encoding, self.buffered(cx))));
}

void ungetbyte(Context& cx, Gzip& self, Value byte) {
  const char bytes[] = {byte.is<String>() ? byte.as<String>().data()[0] : static_cast<char>(to_int64(cx, byte))};
  self.zlib(cx).output->replace_bytes(cx, 0, 0, {bytes, 1});
}

void ungetc(Context& cx, Gzip& self, Value character) {
  if (character.is_fixnum()) return ungetbyte(cx, self, character);
  String& text = to_str(cx, character);
  const String& bytes = self.conversion.internal ? try_transcode(cx, text, self.encoding) : text;
  self.zlib(cx).output->replace_bytes(cx, 0, 0, bytes.view());
}

void skip_newlines(Context& cx, Gzip& self) {
  while (fill(cx, self, 1) && self.buffered(cx)[0] == '\n')
    take_front(cx, *self.stream->output, self.buffered(cx).find_first_not_of('\n'));
}

String* read_line(Context& cx, Gzip& self, const LineFormat& format) {
  if (format.limit == 0) return &String::create(cx, "", self.open(cx).encoding);
  if (format.reads_paragraphs) skip_newlines(cx, self);
  if (!fill(cx, self, 1)) return nullptr;
  std::optional<size_t> size;
  for (size_t searched = 0; !(size = format.measure(self.buffered(cx), searched)) && !self.stream->is_finished;) {
    const size_t held = self.buffered(cx).size();
    searched = held - std::min(held, format.separator.size());
    fill(cx, self, held + 1);
  }
  String& line = take_front(cx, *self.stream->output, size.value_or(SIZE_MAX));
  line.resize(cx, format.chomped(line.view()).size());
  if (format.reads_paragraphs) skip_newlines(cx, self);
  ++self.line_number;
  return &decode(cx, self, line);
}

String* gets(Context& cx, Gzip& self, Arguments arguments, Keywords options) {
  const bool chomps = options.get(cx, "chomp"_sym, nil).is_truthy();
  String* line = read_line(cx, self, LineFormat::parse(cx, arguments, chomps, self.encoding));
  if (line != nullptr) special_variables(cx).last_line = *line;
  return line;
}

LineReader& line_reader(Context& cx, Gzip& self, Array& arguments, bool chomps, Symbol method) {
  return LineReader::create(cx, arguments, chomps, self.encoding, method);
}
String* next_line(Context& cx, Gzip& self, LineReader& reader) { return read_line(cx, self, reader.format); }

String* unused(Context& cx, Gzip& self) {
  if (!is_at_end(cx, self)) return nullptr;
  check_footer(cx, self);
  const std::string_view rest = self.zlib(cx).input->view();
  return rest.empty() ? nullptr : &String::create(cx, rest, Encoding::Binary);
}

// Goes back to the start of the deflate stream, after the header.
int rewind(Context& cx, Gzip& self) {
  const size_t read =
      self.zlib(cx).state.total_in + self.stream->input->size() + (self.has_done_footer ? footer_size : 0);
  self.stream->reset(cx);
  self.checksum = 0;
  self.line_number = 0;
  self.has_done_footer = false;
  call(cx, self.io, "seek"_sym, {Value::fixnum(-static_cast<int64_t>(read)), Value::fixnum(SEEK_CUR)});
  return 0;
}

int64_t position(Context& cx, Gzip& self) {
  return static_cast<int64_t>(self.zlib(cx).state.total_out - self.buffered(cx).size());
}
int64_t line_number(Context& cx, Gzip& self) { return self.open(cx).line_number; }
int64_t set_line_number(Context& cx, Gzip& self, int64_t number) { return self.open(cx).line_number = number; }
Value external_encoding(Context& cx, Gzip& self) { return encoding_object(cx, self.open(cx).encoding); }

String& gunzip_string(Context& cx, Value /*self*/, String& data) {
  Gzip& gzip = create_for_string(cx);
  const ScopeExit release([&] { gzip.stream->close(cx); });
  start_reading(cx, gzip, &data);
  fill(cx, gzip, SIZE_MAX);
  if (!gzip.has_done_footer && gzip.stream->input->empty()) fail(cx, "NoFooter"_sym, "footer is not found");
  check_footer(cx, gzip);
  return *gzip.stream->output;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize_reader>("initialize"),
    method<read>("read"),
    method<read_partial>("readpartial"),
    method<getbyte>("getbyte"),
    method<getc>("getc"),
    method<ungetbyte>("ungetbyte"),
    method<ungetc>("ungetc"),
    method<gets>("gets"),
    method<unused>("unused"),
    method<rewind>("rewind"),
    method<is_at_end>("eof?", "eof"),
    method<position>("pos", "tell"),
    method<line_number>("lineno"),
    method<set_line_number>("lineno="),
    method<external_encoding>("external_encoding"),
};

constexpr MethodDefinition functions[] = {method<gunzip_string>("gunzip")};
constexpr MethodDefinition primitives[] = {method<line_reader>("gzip_line_reader"),
                                           method<next_line>("gzip_next_line")};

}  // namespace

void check_footer(Context& cx, Gzip& self) {
  if (std::exchange(self.has_done_footer, true)) return;
  if (!has_input(cx, self, footer_size)) fail(cx, "NoFooter"_sym, "footer is not found", self.stream->input);
  const std::string footer(take_front(cx, *self.stream->input, footer_size).view());
  if (little_endian(footer.substr(0, 4)) != self.checksum)
    fail(cx, "CRCError"_sym, "invalid compressed data -- crc error");
  if (little_endian(footer.substr(4)) != static_cast<uint32_t>(self.stream->state.total_out))
    fail(cx, "LengthError"_sym, "invalid compressed data -- length error");
}

void define_reader(Context& cx, Module& zlib, Module& file) {
  Module& reader = define_class(cx, zlib, "GzipReader"_sym, file);
  reader.allocator = allocate<Gzip>;
  include_module(cx, reader, cx.builtin(Builtin::Enumerable));
  define_methods(cx, reader, methods);
  define_singleton_methods(cx, zlib, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine::gzip
