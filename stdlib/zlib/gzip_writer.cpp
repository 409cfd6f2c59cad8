// Zlib::GzipWriter and `Zlib.gzip`.
#include <cstring>
#include <ctime>

#include "core/io/io.h"
#include "core/string/encodings.h"
#include "stdlib/zlib/gzip.h"
#include "vm/calls/call.h"

namespace carmine::gzip {
namespace {

void append_little_endian(Context& cx, String& out, uint32_t number) {
  const char bytes[] = {static_cast<char>(number), static_cast<char>(number >> 8), static_cast<char>(number >> 16),
                        static_cast<char>(number >> 24)};
  out.append_bytes(cx, {bytes, sizeof bytes});
}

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

String& gzip_string(Context& cx, Value /*self*/, String& data, Keywords options) {
  options.allow_only(cx, {"level"_sym, "strategy"_sym});
  Gzip& gzip = create_for_string(cx);
  start_writing(cx, gzip, options.get(cx, "level"_sym, nil), options.get(cx, "strategy"_sym, nil));
  compress(cx, gzip, data);
  finish(cx, gzip);
  return *gzip.stream->output;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize_writer>("initialize"),
    method<write>("write"),
    method<flush>("flush"),
    method<set_modification_time>("mtime="),
    method<set_header_text<&Gzip::name>>("orig_name="),
    method<set_header_text<&Gzip::comment>>("comment="),
    method<bytes_written>("pos", "tell"),
};

constexpr MethodDefinition functions[] = {method<gzip_string>("gzip")};

}  // namespace

void write_footer(Context& cx, Gzip& self) {
  write_header(cx, self);
  ZStream& stream = self.zlib(cx);
  stream.run(cx, Z_FINISH);
  append_little_endian(cx, *stream.output, self.checksum);
  append_little_endian(cx, *stream.output, stream.state.total_in);
  write_out(cx, self);
}

void define_writer(Context& cx, Module& zlib, Module& file) {
  Module& writer = define_class(cx, zlib, "GzipWriter"_sym, file);
  writer.allocator = allocate<Gzip>;
  define_methods(cx, writer, methods);
  define_printing_methods(cx, writer);
  define_singleton_methods(cx, zlib, functions);
}

}  // namespace carmine::gzip
