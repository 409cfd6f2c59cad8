#pragma once

#include "core/io/stream.h"
#include "vm/binding.h"

// The modes, encodings and options with which streams are opened.
namespace carmine {

struct OpenMode {
  int flags = 0;  // For open(2).
  StreamMode stream;
  StreamEncoding encoding;
  bool is_text = false;
  bool honours_byte_order_mark = false;
  bool names_encoding = false;
  bool was_given = false;
};

// `mode` is nil, a String or an Integer.
OpenMode parse_open_mode(Context& cx, Value mode, Keywords options);
StreamMode stream_mode_of(int flags);
// As `IO#set_encoding` takes them.
StreamEncoding parse_stream_encoding(Context& cx, Value external, Value internal, Keywords options, bool is_binary);

struct ByteOrderMark {
  Encoding encoding;
  size_t size;
};
std::optional<ByteOrderMark> find_byte_order_mark(std::string_view text);
// Takes it from the stream, whose external encoding it becomes.
std::optional<Encoding> read_byte_order_mark(Context& cx, IO& io);
// Gives an open stream what `mode` says of encodings.
void apply_encoding(Context& cx, IO& io, const OpenMode& mode);

// The encoding of the stream's bytes.
Encoding external_encoding_of(Context& cx, const IO& io);
// From the external encoding to the internal one, and from the text's to the external one.
String& decode(Context& cx, const IO& io, String& text);
String& encode(Context& cx, const IO& io, String& text);

}  // namespace carmine
