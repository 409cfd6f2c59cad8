#include <gtest/gtest.h>

#include <random>

#include "test/support/consistency.h"

namespace carmine {
namespace {

std::string repeated(std::string_view text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Limits, RefuseEachKindOfNestingJustPastTheDocumentedDepth) {
  const std::pair<std::string_view, std::string_view> kinds[] = {{"[", "]"},
                                                                 {"(", ")"},
                                                                 {"a(", ")"},
                                                                 {"a { ", " }"},
                                                                 {"{a: ", "}"},
                                                                 {"\"#{", "}\""},
                                                                 {"if a then ", " end"},
                                                                 {"begin ", "; rescue; end"},
                                                                 {"def a; ", " end"},
                                                                 {"class A; ", " end"},
                                                                 {"-> { ", " }"},
                                                                 {"a = ", ""},
                                                                 {"a ? a : ", ""},
                                                                 {"a ** ", ""},
                                                                 {"- ", ""},
                                                                 {"", " if a"}};
  for (const auto& [opening, closing] : kinds) {
    auto nested = [&](int depth) { return repeated(opening, depth) + "a" + repeated(closing, depth); };
    const std::string deep = nested(deepest_nesting - 2);
    SyntaxTree tree(deep);
    ASSERT_TRUE(tree.valid()) << opening;
    EXPECT_EQ(verify(program_in(compile(tree, {}))), "") << opening;
    for (const int depth : {deepest_nesting + 1, 100'000}) {
      const std::string too_deep = nested(depth);
      const SyntaxTree refused(too_deep);
      ASSERT_EQ(refused.diagnostics.errors().size(), 1U) << opening;
      EXPECT_EQ(refused.diagnostics.errors()[0].id, DiagnosticId::NestingTooDeep) << opening;
    }
  }
}

TEST(Limits, DoNotApplyToChains) {
  constexpr int length = 50'000;
  for (const std::string& source :
       {"a" + repeated(" + a", length), "a" + repeated(".b(1)[2]", length), "p(a" + repeated(" && a", length) + ")",
        "b if a" + repeated(" or a and a", length), "if a" + repeated("\nelsif a", length) + "\nend",
        "a in 1" + repeated(" | 1", length), "'a'" + repeated(" 'a'", length)}) {
    SyntaxTree tree(source);
    ASSERT_TRUE(tree.valid()) << source.substr(0, 20);
    EXPECT_FALSE(
        compile(tree, {.stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - 200'000}).empty())
        << source.substr(0, 20);
  }
}

TEST(Limits, RefuseAHugeSourceUnread) {
  const std::string_view source("(", longest_source + 1);  // NOLINT(bugprone-string-constructor)
  EXPECT_EQ(SyntaxTree(source).diagnostics.errors()[0].id, DiagnosticId::SourceTooLong);
}

TEST(Parser, GivesErrorsOrSoundCodeForAnyRunOfTokens) {
  static constexpr std::string_view tokens[] = {
      "a",   "a",     "b",        "A",    "1",   "@a",    ":a",     "a:",     "\n",     "\n",    ";",
      ",",   ".",     "(",        ")",    "[",   "]",     "{",      "}",      "|",      "=",     "+=",
      "=>",  "*",     "**",       "&",    "-",   "?",     ":",      "..",     "->",     "\"",    "'",
      "#{",  "<<A",   "\nA\n",    "/",    "%w[", "do",    "end",    "end",    "if",     "else",  "while",
      "def", "class", "case",     "when", "in",  "begin", "rescue", "ensure", "return", "break", "yield",
      "not", "and",   "defined?", "for",  "_1",  "it"};
  std::mt19937 random(7);
  for (int i = 0; i < 50'000; ++i) {
    std::string source;
    for (size_t count = 1 + random() % 7; count > 0; --count)
      source.append(tokens[random() % std::size(tokens)]).append(random() % 4 > 0 ? " " : "");
    ASSERT_EQ(find_inconsistency(source), "") << source;
  }
}

}  // namespace
}  // namespace carmine
