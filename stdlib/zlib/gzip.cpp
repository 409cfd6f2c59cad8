// The gzip file format of RFC 1952: a header, a raw deflate stream, and a footer with its checksum and size.
#include <algorithm>

#include "core/io/file/file.h"
#include "core/io/io.h"
#include "core/io/lines.h"
#include "core/io/modes.h"
#include "core/string/encodings.h"
#include "core/time/time.h"
#include "stdlib/definitions.h"
#include "stdlib/zlib/stream.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

constexpr std::string_view magic = "\x1f\x8b";
constexpr size_t header_size = 10;
constexpr size_t footer_size = 8;
enum HeaderFlag : uint8_t { HasChecksum = 2, HasExtra = 4, HasName = 8, HasComment = 16, Reserved = 0xe0 };
enum SpeedFlag : uint8_t { Slowest = 2, Fastest = 4 };

struct Gzip : NativeObject<Gzip> {
  bool is_closed() const { return stream == nullptr || !stream->is_open; }
  Gzip& open(Context& cx);
  ZStream& zlib(Context& cx) { return open(cx).stream->ready(cx); }
  // What has been inflated but not read.
  std::string_view buffered(Context& cx) { return zlib(cx).output->view(); }
  void add_to_checksum(std::string_view bytes) {
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }

  ZStream* stream = nullptr;
  Value io;  // Nil when the data is a String.
  String* name = nullptr;
  String* comment = nullptr;
  Encoding encoding = Encoding::Binary;
  StreamEncoding conversion;
  std::optional<uint32_t> modification_time;
  uint32_t checksum = 0;
  int64_t line_number = 0;
  int level = Z_DEFAULT_COMPRESSION;
  uint8_t system_code = 3;
  bool is_synchronous = false;
  bool has_done_header = false;
  bool has_done_footer = false;
};

[[noreturn]] void fail(Context& cx, Symbol error, std::string_view message, String* input = nullptr) {
  Object& exception = make_error_of(cx, module_at(cx, {"Zlib"_sym, "GzipFile"_sym, error}), join_text(cx, message));
  if (input != nullptr && !input->empty()) set_field(cx, exception, "input"_sym, *input);
  raise(cx, exception);
}

Gzip& Gzip::open(Context& cx) {
  if (is_closed()) fail(cx, "Error"_sym, "closed gzip stream");
  return *this;
}

void attach(Context& cx, Gzip& self, Value io, Keywords options) {
  self.conversion = parse_open_mode(cx, nil, options).encoding;
  self.encoding = self.conversion.external.value_or(default_external(cx));
  self.io = io;
  self.stream = &ZStream::create(cx);
  call_primitive(cx, "gzip_inherit_path"_sym, self, {io});
}

uint32_t little_endian(std::string_view bytes) {
  uint32_t number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return number;
}

void append_little_endian(Context& cx, String& out, uint32_t number) {
  const char bytes[] = {static_cast<char>(number), static_cast<char>(number >> 8), static_cast<char>(number >> 16),
                        static_cast<char>(number >> 24)};
  out.append_bytes(cx, {bytes, sizeof bytes});
}

// Writing

void write_header(Context& cx, Gzip& self) {
  if (std::exchange(self.has_done_header, true)) return;
  if (!self.modification_time) self.modification_time = std::time(nullptr);
  String& out = *self.zlib(cx).output;
  const char flags = (self.name != nullptr ? HasName : 0) | (self.comment != nullptr ? HasComment : 0);
  const char speed = self.level == Z_BEST_SPEED ? Fastest : self.level == Z_BEST_COMPRESSION ? Slowest : 0;
  out.append_bytes(cx, std::string(magic) + char{Z_DEFLATED} + flags);
  append_little_endian(cx, out, *self.modification_time);
  out.append_bytes(cx, std::string{speed, static_cast<char>(self.system_code)});
  for (const String* text : {self.name, self.comment})
    if (text != nullptr) out.append_bytes(cx, {text->data(), text->size() + 1});
}

void flush_io(Context& cx, Gzip& self) {
  if (responds_to(cx, self.io, "flush"_sym)) call(cx, self.io, "flush"_sym);
}

void write_out(Context& cx, Gzip& self) {
  if (self.io.is_nil() || self.zlib(cx).output->empty()) return;
  call(cx, self.io, "write"_sym, {self.stream->take_output(cx)});
  if (self.is_synchronous) flush_io(cx, self);
}

void compress(Context& cx, Gzip& self, String& data) {
  write_header(cx, self);
  self.add_to_checksum(data.view());
  self.zlib(cx).add_input(cx, data);
  if (!data.empty() || self.is_synchronous) self.stream->run(cx, self.is_synchronous ? Z_SYNC_FLUSH : Z_NO_FLUSH);
  write_out(cx, self);
}

void write_footer(Context& cx, Gzip& self) {
  write_header(cx, self);
  ZStream& stream = self.zlib(cx);
  stream.run(cx, Z_FINISH);
  append_little_endian(cx, *stream.output, self.checksum);
  append_little_endian(cx, *stream.output, stream.state.total_in);
  write_out(cx, self);
}

void start_writing(Context& cx, Gzip& self, std::optional<Value> level, std::optional<Value> strategy) {
  self.level = int_option(cx, level, Z_DEFAULT_COMPRESSION);
  self.stream->open_for_deflating(
      cx, {.level = self.level, .window_bits = -MAX_WBITS, .strategy = int_option(cx, strategy, Z_DEFAULT_STRATEGY)});
}

void initialize_writer(Context& cx, Gzip& self, Value io, std::optional<Value> level, std::optional<Value> strategy,
                       Keywords options) {
  attach(cx, self, io, options);
  start_writing(cx, self, level, strategy);
}

size_t write(Context& cx, Gzip& self, Arguments objects) {
  size_t count = 0;
  for (const Value object : objects) {
    String& text = stringify(cx, object);
    const bool converts = self.open(cx).conversion.internal && self.encoding != Encoding::Binary;
    String& data = converts ? try_transcode(cx, text, self.encoding) : text;
    count += data.size();
    compress(cx, self, data);
  }
  return count;
}

Gzip& flush(Context& cx, Gzip& self, std::optional<Value> manner) {
  const int flush = int_option(cx, manner, Z_SYNC_FLUSH);
  write_header(cx, self.open(cx));
  if (flush != Z_NO_FLUSH) self.stream->run(cx, flush);
  write_out(cx, self);
  flush_io(cx, self);
  return self;
}

Gzip& before_header(Context& cx, Gzip& self) {
  if (self.open(cx).has_done_header) fail(cx, "Error"_sym, "header is already written");
  return self;
}

Value set_modification_time(Context& cx, Gzip& self, Value time) {
  before_header(cx, self);
  self.modification_time = to_int64(cx, call(cx, cx.main_object, "Integer"_sym, {time}));
  return time;
}

template <String* Gzip::* Field>
String& set_header_text(Context& cx, Gzip& self, String& text) {
  before_header(cx, self).*Field = &text.substring(cx, 0, std::strlen(text.data()));
  return text;
}

size_t bytes_written(Context& cx, Gzip& self) { return self.zlib(cx).state.total_in; }

// Reading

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

void check_footer(Context& cx, Gzip& self) {
  if (std::exchange(self.has_done_footer, true)) return;
  if (!has_input(cx, self, footer_size)) fail(cx, "NoFooter"_sym, "footer is not found", self.stream->input);
  const std::string footer(take_front(cx, *self.stream->input, footer_size).view());
  if (little_endian(footer.substr(0, 4)) != self.checksum)
    fail(cx, "CRCError"_sym, "invalid compressed data -- crc error");
  if (little_endian(footer.substr(4)) != static_cast<uint32_t>(self.stream->state.total_out))
    fail(cx, "LengthError"_sym, "invalid compressed data -- length error");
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

bool is_at_end(Context& cx, Gzip& self) { return self.zlib(cx).is_finished && self.buffered(cx).empty(); }

String& decode(Context& cx, const Gzip& self, String& bytes) {
  bytes.set_encoding(cx, self.encoding);
  if (!self.conversion.internal) return bytes;
  return transcode(cx, bytes, self.encoding, *self.conversion.internal, self.conversion.options);
}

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

// Either direction

Value finish(Context& cx, Gzip& self) {
  ZStream& stream = self.zlib(cx);
  const ScopeExit release([&] {
    if (!stream.is_running) stream.close(cx);
  });
  if (stream.deflates)
    write_footer(cx, self);
  else if (is_at_end(cx, self))
    check_footer(cx, self);
  return self.io;
}

Value close(Context& cx, Gzip& self) {
  const Value io = finish(cx, self);
  if (responds_to(cx, io, "close"_sym)) call(cx, io, "close"_sym);
  return io;
}

template <String* Gzip::* Field>
String* header_text(Context& cx, Gzip& self) {
  String* text = self.open(cx).*Field;
  return text != nullptr ? &text->duplicate(cx) : nullptr;
}

bool is_closed(Context& /*cx*/, Gzip& self) { return self.is_closed(); }
Value io_of(Context& cx, Gzip& self) { return self.open(cx).io; }
int64_t checksum(Context& cx, Gzip& self) { return self.open(cx).checksum; }
int level(Context& cx, Gzip& self) { return self.open(cx).level; }
int system_code(Context& cx, Gzip& self) { return self.open(cx).system_code; }
bool is_synchronous(Context& cx, Gzip& self) { return self.open(cx).is_synchronous; }
bool set_synchronous(Context& cx, Gzip& self, bool wanted) { return self.open(cx).is_synchronous = wanted; }
Value modification_time(Context& cx, Gzip& self) {
  return make_time(cx, {self.open(cx).modification_time.value_or(0), 0});
}

Gzip& create_for_string(Context& cx) {
  auto& gzip = create_object<Gzip>(cx, cx.builtin(Builtin::Object));
  gzip.stream = &ZStream::create(cx);
  return gzip;
}

String& gzip_string(Context& cx, Value /*self*/, String& data, Keywords options) {
  options.allow_only(cx, {"level"_sym, "strategy"_sym});
  Gzip& gzip = create_for_string(cx);
  start_writing(cx, gzip, options.get(cx, "level"_sym, nil), options.get(cx, "strategy"_sym, nil));
  compress(cx, gzip, data);
  finish(cx, gzip);
  return *gzip.stream->output;
}

String& gunzip_string(Context& cx, Value /*self*/, String& data) {
  Gzip& gzip = create_for_string(cx);
  const ScopeExit release([&] { gzip.stream->close(cx); });
  start_reading(cx, gzip, &data);
  fill(cx, gzip, SIZE_MAX);
  if (!gzip.has_done_footer && gzip.stream->input->empty()) fail(cx, "NoFooter"_sym, "footer is not found");
  check_footer(cx, gzip);
  return *gzip.stream->output;
}

constexpr MethodDefinition file_methods[] = {
    method<close>("close"),
    method<finish>("finish"),
    method<is_closed>("closed?"),
    method<io_of>("to_io"),
    method<checksum>("crc"),
    method<level>("level"),
    method<system_code>("os_code"),
    method<modification_time>("mtime"),
    method<header_text<&Gzip::name>>("orig_name"),
    method<header_text<&Gzip::comment>>("comment"),
    method<is_synchronous>("sync"),
    method<set_synchronous>("sync="),
};

constexpr MethodDefinition writer_methods[] = {
    private_method<initialize_writer>("initialize"),
    method<write>("write"),
    method<flush>("flush"),
    method<set_modification_time>("mtime="),
    method<set_header_text<&Gzip::name>>("orig_name="),
    method<set_header_text<&Gzip::comment>>("comment="),
    method<bytes_written>("pos", "tell"),
};

constexpr MethodDefinition reader_methods[] = {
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

constexpr MethodDefinition functions[] = {method<gzip_string>("gzip"), method<gunzip_string>("gunzip")};
constexpr MethodDefinition primitives[] = {method<line_reader>("gzip_line_reader"),
                                           method<next_line>("gzip_next_line")};

}  // namespace

void define_gzip(Context& cx, Module& zlib) {
  Module& file = define_class(cx, zlib, "GzipFile"_sym, cx.builtin(Builtin::Object));
  Module& error = define_class(cx, file, "Error"_sym, module_at(cx, {"Zlib"_sym, "Error"_sym}));
  for (const Symbol name : {"NoFooter"_sym, "CRCError"_sym, "LengthError"_sym}) define_class(cx, file, name, error);
  Module& writer = define_class(cx, zlib, "GzipWriter"_sym, file);
  Module& reader = define_class(cx, zlib, "GzipReader"_sym, file);
  file.allocator = nullptr;
  writer.allocator = reader.allocator = allocate<Gzip>;
  include_module(cx, reader, cx.builtin(Builtin::Enumerable));
  define_methods(cx, file, file_methods);
  define_methods(cx, writer, writer_methods);
  define_printing_methods(cx, writer);
  define_methods(cx, reader, reader_methods);
  define_singleton_methods(cx, zlib, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
