#pragma once

#include <bit>

#include "vm/objects/array.h"
#include "vm/objects/string.h"

// The templates of `Array#pack` and `String#unpack`.
namespace carmine::packing {

// How a directive lays out a number of fixed size.
struct Layout {
  uint8_t size = 0;  // 0 if the directive is of another kind.
  bool is_signed = false;
  bool is_float = false;
  bool is_big_endian = std::endian::native == std::endian::big;
};

struct Directive {
  char type;
  bool has_star = false;
  std::optional<size_t> count;
  Layout layout;
};

class TemplateReader {
 public:
  // `text` must not change meanwhile. `operation` is "pack" or "unpack", for errors.
  TemplateReader(Context& cx, String& text, std::string_view operation);

  std::optional<Directive> next();
  bool is_finished() const { return rest_.empty(); }
  [[noreturn]] void raise_unknown(char type) const;

 private:
  void read_modifiers(Directive& directive);
  void read_count(Directive& directive);

  Context& cx_;
  String& text_;
  std::string_view rest_;
  std::string_view operation_;
};

inline constexpr std::string_view base64_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Keeps alive the Strings that `p` and `P` point to, and lets `unpack` follow no other pointer.
inline constexpr Symbol pointees_field = "packed_pointees"_sym;

}  // namespace carmine::packing
