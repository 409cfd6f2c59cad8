// What the front end offers to tools.
#include <carmine/frontend.h>
#include <gtest/gtest.h>

namespace carmine {
namespace {

using Texts = std::vector<Text>;

TEST(Tree, IsWalkedParentsFirstByTheTypesThatTheVisitorTakes) {
  const SyntaxTree tree("a(b + c) { d.e }");
  Texts names;
  walk(tree.body, [&](CallNode& call) { names.push_back(call.name); });
  EXPECT_EQ(names, (Texts{"a", "+", "b", "c", "e", "d"}));
}

TEST(Tree, IsNotWalkedUnderANodeThatTheVisitorRefuses) {
  const SyntaxTree tree("a; def b = c");
  Texts kinds;
  walk(tree.body, [&](Node& node) {
    kinds.push_back(name_of(node.kind));
    return !node.is<DefNode>();
  });
  EXPECT_EQ(kinds, (Texts{"Statements", "Call", "Def"}));
}

TEST(Tree, GivesEachNodeItsText) {
  const SyntaxTree tree("x = -a.b(<<C, d: 1) unless e\n  f\nC\n");
  Texts texts;
  walk(tree.body->as<StatementsNode>().statements[0],
       [&](Node& node) { texts.push_back(tree.source.text(node.range)); });
  EXPECT_EQ(texts, (Texts{"x = -a.b(<<C, d: 1) unless e", "e", "x = -a.b(<<C, d: 1)", "x", "-a.b(<<C, d: 1)",
                          "a.b(<<C, d: 1)", "a", "<<C", "d: 1", "d: 1", "d:", "d:", "1"}));
}

TEST(Tree, KeepsTheComments) {
  const SyntaxTree tree("a # b\r\n  # c\n  .d '# e'\n=begin\nf\n=end\n");
  Texts texts;
  for (const SourceRange comment : tree.comments) texts.push_back(tree.source.text(comment));
  EXPECT_EQ(texts, (Texts{"# b", "# c", "=begin\nf\n=end\n"}));
  EXPECT_EQ(tree.source.line_at(tree.comments[1].begin), 2);
  EXPECT_EQ(tree.source.column_at(tree.comments[1].begin), 2U);
}

TEST(Tree, HasWhatLiesAroundAnError) {
  const SyntaxTree tree("def a; 1 + ; end\ndef b; end");
  Texts names;
  walk(tree.body, [&](DefNode& method) { names.push_back(method.name); });
  EXPECT_EQ(names, (Texts{"a", "b"}));
  ASSERT_EQ(tree.diagnostics.errors().size(), 1U);
  EXPECT_EQ(tree.source.text(tree.diagnostics.errors()[0].range), ";");
}

}  // namespace
}  // namespace carmine
