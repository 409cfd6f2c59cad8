#pragma once

#include "frontend/regexp/unicode/properties.h"
#include "support/encoding.h"
#include "support/unicode/unicode.h"
#include "vm/context.h"

struct OnigEncodingTypeST;

namespace carmine {

// An encoding's characters as regexps see them: their classes and their cases.
class Alphabet {
 public:
  enum class Layout : uint8_t {
    SingleByte,
    Utf8,
    Other,  // A byte alone does not tell whether it starts a character.
  };

  // A class of characters, such as `[:alpha:]`.
  struct Class {
    regexp::Property in_unicode;
    int in_oniguruma = 0;
  };

  // It lives as long as the engine.
  static const Alphabet& of(Context& cx, Encoding encoding);
  Alphabet(Context& cx, Encoding encoding);

  Encoding encoding() const { return encoding_; }
  Layout layout() const { return layout_; }
  bool is_unicode() const { return is_unicode_; }
  // Whether characters outside ASCII have no class and no case.
  bool knows_only_ascii() const { return knows_only_ascii_; }
  // One whose characters have the same lengths. Null if there is none.
  OnigEncodingTypeST* for_oniguruma() const { return oniguruma_; }

  Class class_named(std::string_view name) const;
  bool is_in_class(uint32_t code, const Class& which) const;

  // These three are as their namesakes for Unicode.
  uint32_t next_in_case_ring(uint32_t code) const;
  unicode::Mapped fold(uint32_t code) const;
  std::span<const unicode::CaseExpansion> long_foldings() const;

 private:
  uint32_t next_in_code_page(uint32_t code) const;

  Encoding encoding_;
  Layout layout_;
  bool is_unicode_;
  bool knows_only_ascii_;
  OnigEncodingTypeST* oniguruma_;
  uint32_t upper_half_[0x80] = {};  // What the bytes of a code page are in Unicode, or 0.
};

}  // namespace carmine
