#pragma once

#include "core/io/modes.h"
#include "stdlib/zlib/stream.h"

// The gzip file format of RFC 1952: a header, a raw deflate stream, and a footer with its checksum and size.
namespace carmine::gzip {

inline constexpr std::string_view magic = "\x1f\x8b";
enum HeaderFlag : uint8_t { HasChecksum = 2, HasExtra = 4, HasName = 8, HasComment = 16, Reserved = 0xe0 };
enum SpeedFlag : uint8_t { Slowest = 2, Fastest = 4 };

// A GzipWriter or a GzipReader.
struct Gzip : NativeObject<Gzip> {
  bool is_closed() const { return stream == nullptr || !stream->is_open; }
  Gzip& open(Context& cx);
  ZStream& zlib(Context& cx) { return open(cx).stream->ready(cx); }
  // What has been inflated but not read.
  std::string_view buffered(Context& cx) { return zlib(cx).output->view(); }
  bool is_at_end(Context& cx) { return zlib(cx).is_finished && buffered(cx).empty(); }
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

// `error` names a class in GzipFile.
[[noreturn]] void fail(Context& cx, Symbol error, std::string_view message, String* input = nullptr);

void attach(Context& cx, Gzip& self, Value io, Keywords options);
Gzip& create_for_string(Context& cx);
// Writes or checks the footer, closes the stream, and returns the IO, which stays open.
Value finish(Context& cx, Gzip& self);
void write_footer(Context& cx, Gzip& self);
void check_footer(Context& cx, Gzip& self);

void define_files(Context& cx, Module& zlib);
void define_writer(Context& cx, Module& zlib, Module& file);
void define_reader(Context& cx, Module& zlib, Module& file);

}  // namespace carmine::gzip
