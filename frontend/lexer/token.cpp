#include "frontend/lexer/token.h"

namespace carmine {

std::string_view name_of(TokenKind kind) {
  static constexpr std::string_view names[] = {
#define X(kind, ...) #kind,
      CARMINE_TOKENS(X) CARMINE_KEYWORDS(X)
#undef X
  };
  return names[static_cast<size_t>(kind)];
}

std::string_view describe(TokenKind kind) {
  static constexpr std::string_view descriptions[] = {
#define X(kind, description) description,
      CARMINE_TOKENS(X)
#undef X
#define X(kind, spelling, ...) ("'" spelling "'"),
          CARMINE_KEYWORDS(X)
#undef X
  };
  return descriptions[static_cast<size_t>(kind)];
}

}  // namespace carmine
