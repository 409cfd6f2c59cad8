#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include "vm/binding.h"

namespace carmine {

// A zlib stream with the bytes that wait on either side of it.
struct ZStream : NativeObject<ZStream> {
  static constexpr std::string_view type_name = "zstream";

  struct Settings {
    int level = Z_DEFAULT_COMPRESSION;
    int window_bits = MAX_WBITS;
    int memory_level = 8;
    int strategy = Z_DEFAULT_STRATEGY;
  };

  // One that no program sees.
  static ZStream& create(Context& cx) { return create_object<ZStream>(cx, cx.builtin(Builtin::Object)); }

  void open_for_deflating(Context& cx, const Settings& settings);
  void open_for_inflating(Context& cx, int window_bits);
  // Raises unless it is open, and no other thread is running it.
  ZStream& ready(Context& cx);
  void reset(Context& cx);
  // Makes it a copy of the other, which deflates.
  void open_as_copy(Context& cx, ZStream& other);
  // Does nothing if it is closed.
  void close(Context& cx);
  void finalize();

  void add_input(Context& cx, String& bytes);
  // Processes all the input. If a block is given, it takes each full chunk of the output.
  void run(Context& cx, int flush, Block block = {});
  String& take_input(Context& cx);
  String& take_output(Context& cx);
  // Raises the error for zlib's `status`, unless that is `Z_OK`.
  void check(Context& cx, int status) const;

  z_stream state = {};
  String* input = nullptr;
  String* output = nullptr;
  Hash* dictionaries = nullptr;  // By their Adler-32 checksums.
  bool is_open = false;
  bool deflates = false;
  bool is_finished = false;
  bool is_running = false;

 private:
  void prepare(Context& cx, bool for_deflating);
  void finish_opening(Context& cx, int status);
  int step(Context& cx, int flush, size_t room);
  bool supply_dictionary(Context& cx);
};

inline String& empty_bytes(Context& cx) { return String::create(cx, "", Encoding::Binary); }
inline const Bytef* bytes_of(const String& string) { return reinterpret_cast<const Bytef*>(string.data()); }

// Nil gives `otherwise`.
int int_option(Context& cx, std::optional<Value> value, int otherwise);

void define_errors(Context& cx, Module& zlib);
void define_streams(Context& cx, Module& zlib);

}  // namespace carmine
