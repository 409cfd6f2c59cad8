// The rule of docs/newlines.md, and each of its exceptions.
#include <gtest/gtest.h>

#include "frontend/parse.h"

namespace carmine {
namespace {

std::string tree_of(std::string_view before, std::string_view between, std::string_view after) {
  const std::string source = std::string(before).append(between).append(after);
  const SyntaxTree tree(source);
  return tree.valid() ? dump(tree.body) : "error";
}

struct Halves {
  std::string_view before;
  std::string_view after;
};

// However the line ends, it reads as `meaning` would.
void expect_newline_to_mean(std::string_view meaning, std::initializer_list<Halves> cases) {
  for (const auto& [before, after] : cases) {
    const std::string expected = tree_of(before, meaning, after);
    EXPECT_NE(expected, "error") << before << meaning << after;
    for (const std::string_view ending : {"\n", "\r\n", " # comment\n", "\n  # comment\n  "})
      EXPECT_EQ(tree_of(before, ending, after), expected) << before << ending << after;
  }
}

TEST(Newline, EndsAStatementThatCanBeComplete) {
  expect_newline_to_mean(";", {{"a", "b"},
                               {"a", "-1"},
                               {"a", "(b)"},
                               {"a", "[b]"},
                               {"a", "{}"},
                               {"a", "::B"},
                               {"a", "..b"},
                               {"a.b", "c"},
                               {"return", "1"},
                               {"def a() yield", "1 end"},
                               {"super", "1"},
                               {"a", "if b then end"},
                               {"a", "android"},
                               {"a", "or?"},
                               {"def a", "(b) end"},
                               {"class A", "::B end"}});
}

TEST(Newline, IsSkippedWhereTheStatementCannotEnd) {
  expect_newline_to_mean(
      " ", {{"a +", "b"},     {"a =", "b"},   {"a.", "b"},       {"a&.", "b"},   {"a::", "B"},      {"a b,", "c"},
            {"a(", "b)"},     {"a(b", ")"},   {"[a", "]"},       {"{a: 1", "}"}, {"a ?", "b : c"},  {"a ? b", ": c"},
            {"a and", "b"},   {"not", "a"},   {"defined?", "a"}, {"a if", "b"},  {"def", "a; end"}, {"class", "A; end"},
            {"alias a", "b"}, {"undef", "a"}, {"a, b", "= c"},   {"a in", "b"}});
}

TEST(Newline, IsSkippedAfterWhatCouldEndButUsuallyGoesOn) {
  expect_newline_to_mean(" ", {{"a..", "b"},
                               {"(a...", "b)"},
                               {"a b:", "c"},
                               {"def a(*) b(*", "c) end"},
                               {"def a(**) b(**", "c) end"},
                               {"def a(&) b(&", "c) end"},
                               {"a in *", "b"}});
}

TEST(Newline, IsSkippedBeforeALineThatContinues) {
  expect_newline_to_mean(" ", {{"a", ".b"}, {"a", "&.b"}, {"a", "&& b"}, {"a", "|| b"}, {"a", "and b"}, {"a", "or b"}});
  EXPECT_EQ(tree_of("a", "\n\n", ".b"), "error");
}

TEST(Newline, CountsAfterALabelInBareParametersOrAPatternAndAfterForwarding) {
  expect_newline_to_mean(";",
                         {{"def a b:", "c end"}, {"a in b:", "c"}, {"case a; in b:", "c end"}, {"def a ...", "b end"}});
  expect_newline_to_mean(" ", {{"def a(b:", "c) end"}, {"a in {b:", "c}"}});
}

TEST(Newline, IsAnErrorInAGlobalAliasAndAfterAHook) {
  for (const auto& [before, after] : {Halves{"alias $a", "$b"}, Halves{"BEGIN", "{}"}, Halves{"END", "{}"}}) {
    EXPECT_NE(tree_of(before, " ", after), "error");
    EXPECT_EQ(tree_of(before, "\n", after), "error");
  }
}

}  // namespace
}  // namespace carmine
