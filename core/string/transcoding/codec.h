#pragma once

#include <iconv.h>

#include "support/encoding.h"
#include "vm/context.h"

namespace carmine {

// Between the code points of one stateless encoding and Unicode's, by the C library's tables.
class Codec {
 public:
  static Codec& of(Context& cx, Encoding encoding);
  explicit Codec(Encoding encoding);

  // Whether it knows the encoding. If not, it still maps ASCII.
  bool is_available() const { return is_available_; }
  // Nothing if the other side has no such character.
  std::optional<uint32_t> to_unicode(uint32_t code) { return is_same(code) ? code : look_up(decoding_, code); }
  std::optional<uint32_t> from_unicode(uint32_t code) { return is_same(code) ? code : look_up(encoding_, code); }

 private:
  // A call of `iconv` costs ten times as much as a look at what it said before.
  struct Answer {
    uint32_t question;
    uint32_t result;  // 0 if there is no such character.
  };

  struct Direction {
    Encoding from;
    Encoding to;
    iconv_t descriptor = nullptr;
    std::u16string_view upper_half;  // Of a code page, in place of the descriptor.
    Answer* answers = nullptr;
  };

  bool is_same(uint32_t code) const { return code < first_different_; }
  static bool open(Direction& direction, const char* from, const char* to);
  static std::optional<uint32_t> look_up(Direction& direction, uint32_t code);
  static std::optional<uint32_t> look_up_in_code_page(const Direction& direction, uint32_t code);
  static uint32_t ask(Direction& direction, uint32_t code);

  Direction decoding_;
  Direction encoding_;
  uint32_t first_different_ = 0x80;
  bool is_available_ = true;
};

}  // namespace carmine
