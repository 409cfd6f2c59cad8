#include <gtest/gtest.h>

#include "frontend/parse.h"

namespace carmine {
namespace {

std::string tree_of(std::string_view source) {
  const SyntaxTree tree(source, {});
  return tree.valid() ? dump(tree.body) : tree.diagnostics.report(tree.source, "test");
}

TEST(Parser, BuildsATree) {
  EXPECT_EQ(tree_of("a = 1; a -1"), R"(Statements
  statements: Assign
    target: Local a
    value: Integer "1" base=10
  statements: Call "-"
    receiver: Local a
    arguments: Integer "1" base=10
)");
}

TEST(Parser, ReadsEachSpellingAsTheOther) {
  const std::pair<const char*, const char*> spellings[] = {
      {"a -1", "a(-1)"},
      {"a [0]", "a([0])"},
      {"a /b/", "a(/b/)"},
      {"a ? b : c", "a ?\n b :\n c"},
      {"a +\n  b", "a + b"},
      {"a\n  .b\n  # why\n  &.c", "a.b&.c"},
      {"a\n  && b", "a && b"},
      {"a b do c end", "a(b) { c }"},
      {"a b { c }", "a(b() { c })"},
      {"x = <<~END\n  one\n    two\nEND", R"(x = "one\n  two\n")"},
      {"a\r\nb", "a; b"},
  };
  for (const auto& [first, second] : spellings) EXPECT_EQ(tree_of(first), tree_of(second)) << first;
}

TEST(Parser, PointsAtAnError) {
  EXPECT_EQ(tree_of("x = (1 + )"), R"(test:1: syntax error found
> 1 | x = (1 + )
    |          ^ unexpected ')'; expected an expression
)");
}

TEST(Parser, RefusesWhatRubyRefuses) {
  for (const char* source :
       {"def a(b, b) end", "1 = 2", "def a; B = 1; end", "'open", "a(&b) { }", "class a; end", "1 == 2 == 3"})
    EXPECT_FALSE(SyntaxTree(source, {}).valid()) << source;
}

TEST(Parser, StopsAtItsStackLimit) {
  const std::string source = std::string(100'000, '[') + std::string(100'000, ']');
  const SyntaxTree tree(source, {.stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - 200'000});
  ASSERT_FALSE(tree.valid());
  EXPECT_EQ(tree.diagnostics.errors()[0].id, DiagnosticId::NestingTooDeep);
}

}  // namespace
}  // namespace carmine
