#pragma once

#include "vm/objects/string.h"

namespace carmine {

// One direction of a stream of text. It carries the characters of a stateless encoding, its base. A dummy encoding
// adds a byte order mark to them, or shifts between character sets with escape sequences. UTF8-MAC takes
// letters apart.
class Wire {
 public:
  // What lies at the start of some input.
  struct Reading {
    enum class Kind : uint8_t { Character, Control, Partial, Invalid };

    Kind kind;
    size_t length = 0;
    uint32_t code = 0;      // In the base encoding.
    size_t look_ahead = 0;  // The bytes after an invalid sequence that showed it to be one.
  };

  explicit Wire(Encoding encoding);

  Encoding encoding() const { return encoding_; }
  Encoding base() const { return base_; }
  // Whether ASCII goes over it as it is.
  bool is_plain() const { return is_ascii_compatible(encoding_); }

  bool is_stateless() const { return framing_ == Framing::None; }

  Reading read(std::string_view input, bool is_last);
  // Returns false if it cannot carry this character of its base.
  bool write(Context& cx, String& out, uint32_t code);
  void finish(Context& cx, String& out);

 private:
  enum class Framing : uint8_t { None, Decomposed, ByteOrderMark, Escapes, Prefixes };
  enum class CharacterSet : uint8_t { Ascii, Kanji, Kana };

  Reading read_byte_order_mark(std::string_view input);
  Reading read_decomposed(std::string_view input, bool is_last) const;
  Reading read_escaped(std::string_view input);
  void shift_to(Context& cx, String& out, CharacterSet set);

  Encoding encoding_;
  Encoding base_;
  Framing framing_ = Framing::None;
  CharacterSet set_ = CharacterSet::Ascii;
  bool has_started_ = false;
};

}  // namespace carmine
