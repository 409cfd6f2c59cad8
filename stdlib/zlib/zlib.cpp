#include "core/io/file/file.h"
#include "stdlib/definitions.h"
#include "stdlib/pieces.h"
#include "stdlib/zlib/gzip.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

template <uLong (*Update)(uLong, const Bytef*, z_size_t)>
uint64_t checksum(Context& cx, Value /*self*/, std::optional<Value> given_data, std::optional<Value> start) {
  const Value data = given_data.value_or(nil);
  if (data.is_nil()) return Update(0, nullptr, 0);
  uLong sum = start.value_or(nil).is_nil() ? Update(0, nullptr, 0) : static_cast<uint32_t>(to_int64(cx, *start));
  auto add = [&](String& text) {
    for_each_piece(cx, text, [&](std::string_view piece) {
      sum = Update(sum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    });
  };
  if (data.is<String>() || !is_kind_of(cx, data, Builtin::IO)) {
    add(to_str(cx, data));
    return sum;
  }
  for (Value piece; !(piece = call(cx, data, "read"_sym, {Value::fixnum(65536)})).is_nil();) add(to_str(cx, piece));
  return sum;
}

template <uLong (*Combine)(uLong, uLong, z_off_t)>
uint64_t combine(Context& cx, Value /*self*/, int64_t first, int64_t second, int64_t second_length) {
  if (second_length < 0) raise(cx, Builtin::ArgumentError, "negative length ", second_length, " given");
  return Combine(first, second, second_length);
}

Array& crc_table(Context& cx, Value /*self*/) {
  Array& table = Array::create(cx);
  for (const z_crc_t entry : std::span(get_crc_table(), 256)) table.push(cx, Value::fixnum(entry));
  return table;
}

String& version(Context& cx, Value /*self*/) { return String::ascii(cx, zlibVersion()); }

constexpr MethodDefinition functions[] = {
    method<checksum<adler32_z>>("adler32"),
    method<checksum<crc32_z>>("crc32"),
    method<combine<adler32_combine>>("adler32_combine"),
    method<combine<crc32_combine>>("crc32_combine"),
    method<crc_table>("crc_table"),
    method<version>("zlib_version"),
};

// clang-format off
constexpr NamedNumber constants[] = {
    {"BINARY"_sym, Z_BINARY}, {"ASCII"_sym, Z_ASCII}, {"TEXT"_sym, Z_TEXT}, {"UNKNOWN"_sym, Z_UNKNOWN},
    {"NO_COMPRESSION"_sym, Z_NO_COMPRESSION}, {"BEST_SPEED"_sym, Z_BEST_SPEED},
    {"BEST_COMPRESSION"_sym, Z_BEST_COMPRESSION}, {"DEFAULT_COMPRESSION"_sym, Z_DEFAULT_COMPRESSION},
    {"FILTERED"_sym, Z_FILTERED}, {"HUFFMAN_ONLY"_sym, Z_HUFFMAN_ONLY}, {"RLE"_sym, Z_RLE}, {"FIXED"_sym, Z_FIXED},
    {"DEFAULT_STRATEGY"_sym, Z_DEFAULT_STRATEGY}, {"MAX_WBITS"_sym, MAX_WBITS},
    {"DEF_MEM_LEVEL"_sym, ZStream::Settings().memory_level}, {"MAX_MEM_LEVEL"_sym, MAX_MEM_LEVEL},
    {"NO_FLUSH"_sym, Z_NO_FLUSH}, {"SYNC_FLUSH"_sym, Z_SYNC_FLUSH}, {"FULL_FLUSH"_sym, Z_FULL_FLUSH},
    {"FINISH"_sym, Z_FINISH},
    {"OS_MSDOS"_sym, 0}, {"OS_AMIGA"_sym, 1}, {"OS_VMS"_sym, 2}, {"OS_UNIX"_sym, 3}, {"OS_CODE"_sym, 3},
    {"OS_VMCMS"_sym, 4}, {"OS_ATARI"_sym, 5}, {"OS_OS2"_sym, 6}, {"OS_MACOS"_sym, 7}, {"OS_ZSYSTEM"_sym, 8},
    {"OS_CPM"_sym, 9}, {"OS_TOPS20"_sym, 10}, {"OS_WIN32"_sym, 11}, {"OS_QDOS"_sym, 12}, {"OS_RISCOS"_sym, 13},
    {"OS_UNKNOWN"_sym, 255},
};
// clang-format on

}  // namespace

extern "C" void define_zlib(Context& cx) {
  Module& zlib = define_module(cx, cx.builtin(Builtin::Object), "Zlib"_sym);
  define_text_constant(cx, zlib, "VERSION"_sym, "3.2.3");
  define_text_constant(cx, zlib, "ZLIB_VERSION"_sym, ZLIB_VERSION);
  define_numbers(cx, zlib, constants);
  define_module_functions(cx, zlib, functions);
  define_errors(cx, zlib);
  define_streams(cx, zlib);
  gzip::define_files(cx, zlib);
}

}  // namespace carmine
