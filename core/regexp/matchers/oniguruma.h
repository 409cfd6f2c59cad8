#pragma once

#include <memory>

#include "core/regexp/matchers/matcher.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// It takes every pattern. `tree` must outlive it. Null, with the reason in `error`, if Oniguruma refuses this one.
std::unique_ptr<Matcher> compile_with_oniguruma(const regexp::Tree& tree, Encoding encoding, std::string& error);

// A set of characters, such as `\p{Greek}`, from Oniguruma's tables.
class CharacterProperty {
 public:
  // `name` is as the parser gives it.
  static std::optional<CharacterProperty> find(Encoding encoding, std::string_view name);
  bool contains(uint32_t code) const;

 private:
  const void* encoding_ = nullptr;
  int type_ = 0;
  bool has_ascii_symbols_ = false;
};

// Outside Unicode, Oniguruma minds the case of a property's name.
std::string spell_property(std::string_view name);

struct PrintOptions {
  // Each loop calls out to us, which is the only way to stop Oniguruma.
  bool has_callouts = false;
  // Whether a letter of ASCII has other cases outside it, as `k` has in Unicode.
  bool folds_beyond_ascii = false;
};

// The tree in Oniguruma's own dialect, in ASCII.
std::string print_for_oniguruma(const regexp::Tree& tree, const PrintOptions& options);

}  // namespace carmine
