#pragma once

#include "stdlib/ripper/scanner.h"

namespace carmine {

// Walks the tree in the order of the source, and sends the parser events of CRuby's grammar. What the tree does not
// record, such as a trailing comma or the pieces of a string, it reads from the tokens as it passes them.
class Replay : private Scanner {
 public:
  Replay(Context& cx, Ripper& ripper, const SyntaxTree& tree) : Scanner(cx, ripper, tree), cx_(cx), tree_(tree) {}

  // Returns what `on_program` did. A source with errors has only scanner events.
  Value run();

 private:
  using Kind = TokenKind;

  // Nil for null.
  Value value_of(Node* node);
  // Sends the event once the node's last token has gone.
  template <typename... Values>
  Value conclude(const Node& node, Symbol handler, Values... values) {
    pass(node.range.end);
    return send(handler, values...);
  }
  template <typename Each>
  Value array_of(NodeList nodes, Each each) {
    if (nodes.empty()) return nil;
    Array& values = Array::create(cx_);
    for (Node* node : nodes) values.push(cx_, each(node));
    return values;
  }

  // statements.cpp
  Value statements(Node* body);
  Value body(Node* body);
  Value clauses(BeginNode& node);
  Value rescue_clauses(NodeList clauses);
  Value clause(Symbol handler, Node* body);
  Value after_then(Node* body);
  Value loop_body(Node* body);
  Value case_clauses(NodeList clauses, Node* else_branch);
  Value jump(const Node& node, Symbol handler, NodeList arguments);
  Value replay(ParenthesesNode& node);
  Value replay(BeginNode& node);
  Value replay(RescueModifierNode& node);
  Value replay(IfNode& node);
  Value replay(WhileNode& node);
  Value replay(ForNode& node);
  Value replay(CaseNode& node);
  Value replay(CaseInNode& node);
  Value replay(ReturnNode& node);
  Value replay(BreakNode& node);
  Value replay(NextNode& node);
  Value replay(RedoNode& node);
  Value replay(RetryNode& node);
  Value replay(AliasNode& node);
  Value replay(UndefNode& node);
  Value replay(AtStartNode& node);
  Value replay(AtExitNode& node);

  // expressions.cpp
  Value variable(const Node& node);
  Value binary(Node* left, Node* right);
  Value range(const Node& node, Node* left, Node* right, bool exclusive);
  Value operand_of_keyword(Node* operand);
  Value scoped_constant(ScopedConstantNode& node, Symbol scoped_handler, Symbol top_handler);
  Value target(Node* node);
  Value targets(TargetsNode& node, bool are_parameters = false);
  Value value_list(NodeList values);
  Value replay(LocalNode& node);
  Value replay(MatchReferenceNode& node);
  Value replay(ScopedConstantNode& node);
  Value replay(AssignNode& node);
  Value replay(OperatorAssignNode& node);
  Value replay(MatchAssignNode& node);
  Value replay(LastLineMatchNode& node);
  Value replay(AndNode& node);
  Value replay(OrNode& node);
  Value replay(RangeNode& node);
  Value replay(FlipFlopNode& node);
  Value replay(DefinedNode& node);

  // calls.cpp
  Value operator_call(CallNode& node);
  Value function_call(CallNode& node);
  Value member_call(CallNode& node);
  Value index(CallNode& node, Symbol handler);
  Value with_block(Value call, Node* block);
  Value prefixed_value(const Node& prefix, Node* value);
  Value list(NodeList elements);
  Value arguments(NodeList list, Node* block);
  Value enclosed_arguments(NodeList list, Node* block, Kind closing);
  Value parenthesized_arguments(NodeList list, Node* block);
  Value replay(CallNode& node);
  Value replay(SuperNode& node);
  Value replay(YieldNode& node);

  // definitions.cpp
  Value parameters(Node* parameters);
  Value enclosed_parameters(Node* parameters);
  Value constant_path(Node* path);
  Value replay(DefNode& node);
  Value replay(ClassNode& node);
  Value replay(ModuleNode& node);
  Value replay(SingletonClassNode& node);
  Value replay(BlockNode& node);
  Value replay(LambdaNode& node);

  // literals.cpp
  class Embeddings;
  Value number();
  Value strings(Node& text);
  Value contents(Embeddings& embeddings, Symbol start_handler, Symbol add_handler);
  Value quoted(Embeddings& embeddings, Symbol start_handler, Symbol add_handler);
  Value words(ArrayNode& node);
  Value replay(IntegerNode& /*node*/) { return number(); }
  Value replay(FloatNode& /*node*/) { return number(); }
  Value replay(RationalNode& /*node*/) { return number(); }
  Value replay(ImaginaryNode& /*node*/) { return number(); }
  Value replay(StringNode& node) { return strings(node); }
  Value replay(InterpolationNode& node) { return strings(node); }
  Value replay(EmbeddedNode& node);
  Value replay(SymbolNode& node);
  Value replay(CommandNode& node);
  Value replay(RegexpNode& node);
  Value replay(ArrayNode& node);
  Value replay(HashNode& node);
  Value replay(PairNode& node);
  Value replay(DoubleSplatNode& node);
  Value key_text(SymbolNode& key);

  // patterns.cpp
  Value pattern(Node* node);
  Value pattern_splat(SplatNode& node);
  Value replay(MatchNode& node);
  Value replay(ArrayPatternNode& node);
  Value replay(HashPatternNode& node);
  Value replay(AlternativePatternNode& node);
  Value replay(CapturePatternNode& node);
  Value replay(PinNode& node);

  Context& cx_;
  const SyntaxTree& tree_;
};

}  // namespace carmine
