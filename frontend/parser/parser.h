#pragma once

#include <initializer_list>
#include <vector>

#include "frontend/parse.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Sets a variable until the end of the block.
template <typename T>
class [[nodiscard]] Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

enum class Precedence : uint8_t {
  None,
  Assignment,
  Defined,
  Ternary,
  Range,
  LogicalOr,
  LogicalAnd,
  Equality,
  Comparison,
  BitwiseOr,
  BitwiseAnd,
  Shift,
  Additive,
  Multiplicative,
  UnaryMinus,
  Power,
  Unary,
};

// Recursive descent with one token of lookahead. An error that leaves the structure unclear stops the lexer, so
// every rule sees the end of the input and returns what it has: no rule returns null unless it says so.
class Parser {
 public:
  Parser(SyntaxTree& tree, const ParseOptions& options);
  void parse_program();

 private:
  using Nodes = std::vector<Node*>;
  using Kind = TokenKind;

  struct Arguments {
    NodeList list;
    Node* block = nullptr;
  };

  // What the code being parsed is inside of. Each body starts with its own.
  struct Surroundings {
    bool leaves_do = false;    // A `do` belongs to a loop, a lambda or a command further out.
    bool leaves_pipe = false;  // A `|` ends the block's parameters.
    bool leaves_in = false;    // An `in` belongs to `case` or `for`.
  };

  // A `break`, `next`, `redo` or `retry` that has yet to find the construct it belongs to.
  struct Jump {
    Kind kind;
    SourceRange range;
  };

  class BodyScope;

  // parser.cpp
  Token advance();
  bool at(Kind kind) const { return token_.kind == kind; }
  bool at(Kind kind, Text value) const { return at(kind) && token_.value == value; }
  bool at_terminator() const { return at(Kind::Newline) || at(Kind::Semicolon); }
  bool at_adjacent(Kind kind) const { return at(kind) && !token_.has(Token::SpaceBefore); }
  bool at_value() const;
  bool accept(Kind kind);
  Token expect(Kind kind);
  void expect_closing(Kind kind, const Token& opening);
  void open_statements();
  void skip_newlines();
  void skip_terminators();
  bool too_deep();
  Node* fail_expecting(Text expected);
  Node* fail(DiagnosticId id, SourceRange range, Text first = {}, Text second = {}, Text third = {});
  void complain(DiagnosticId id, SourceRange range, Text first = {}, Text second = {});
  std::string describe_token() const;
  Variable* declare(Text name, SourceRange range);
  Variable* declare_hidden(Scope& scope);
  void resolve_jumps(size_t first, bool retries);
  void reject_jumps(size_t first);

  // checks.cpp
  void warn(DiagnosticId id, SourceRange range, Text first = {}, Text second = {});

  const Node* void_jump_in(Node* node);
  Node* require_value(Node* node);
  regexp::Tree parse_regexp_text(const RegexpNode& node) const;
  void check(const HashNode& node);
  void check(const CaseNode& node);
  void check(const SymbolNode& node);
  void check(const RegexpNode& node);
  void check(const StatementsNode& node);
  void check(const ReturnNode& node);
  void check(const AtExitNode& node);
  void check_index_target(const CallNode& node);

  // statements.cpp
  Node* parse_statements();
  Node* parse_statement();
  Node* parse_unmodified_statement();
  Node* parse_modifier(Node* statement, size_t first_jump);
  Node* parse_rescue_modifier(Node* body, bool takes_statement);
  Node* parse_alias();
  Node* parse_undef();
  Node* parse_method_item();
  Node* parse_hook();
  Node* parse_condition();
  Node* as_condition(Node* node);
  void parse_then();
  Node* parse_if(const Token& opening);
  Node* parse_unless();
  Node* parse_while();
  Node* parse_loop_header();
  Node* parse_for();
  Node* parse_case();
  Node* parse_when();
  Node* parse_else();
  Node* parse_begin();
  Node* parse_body(bool keyword = false);
  Node* parse_rescue();
  Node* parse_jump();

  // expressions.cpp
  Node* parse_expression();
  Node* parse_negation();
  Node* parse_argument(Precedence lowest = Precedence::Assignment);
  Node* parse_value(Precedence lowest = Precedence::Assignment);
  Node* parse_command_or_value();
  Node* parse_operators(Node* left, Precedence lowest);
  Node* parse_binary(Node* left, Precedence precedence);
  Node* parse_ternary(Node* condition);
  Node* parse_unary();
  Node* parse_negative_number();
  Node* parse_defined();
  Node* parse_primary();
  Node* parse_parentheses();
  Node* make_operator(Node* receiver, Text name, uint32_t name_offset, Node* argument = nullptr);
  Node* make_not(Node* operand, uint32_t begin);
  Node* with_named_captures(Node* call);

  // assignments.cpp
  Node* parse_assignment(Node* left, bool is_statement, bool may_be_command);
  Node* parse_assigned_value(bool takes_list, bool may_be_command, bool is_multiple);
  Node* parse_multiple_assignment(Node* first);
  Node* parse_targets(Node* first);
  Node* parse_target();
  Node* as_target(Node* node);
  bool could_be_target(Node* node) const;

  // calls.cpp
  Node* parse_postfix(Node* node, bool may_be_command);
  Node* parse_name(bool may_be_command);
  Node* read_variable(const Token& name);
  Node* read_implicit_parameter(const Token& name);
  Node* parse_member(Node* receiver, bool may_be_command);
  Node* parse_index(Node* receiver);
  Node* parse_super(bool may_be_command);
  Node* parse_yield(bool may_be_command);
  CallStyle parse_call_arguments(Arguments& arguments, bool may_be_command);
  void parse_attached_block(Node*& block, CallStyle style);
  bool at_command_argument() const;
  Arguments parse_enclosed_arguments(Kind closing);
  Arguments parse_arguments(Kind closing);
  Node* parse_list_element(bool first);
  Node* parse_splat();
  Node* parse_pair(Node* key);
  Node* parse_labeled_value(Node* key);
  Node* anonymous_argument(Text name, SourceRange range);
  void forward_all_arguments(Nodes& list, Arguments& arguments, SourceRange range);

  // definitions.cpp
  Node* parse_def();
  Text parse_method_name(Node*& receiver);
  Node* parse_endless_body(Text name, SourceRange name_range);
  Node* parse_class();
  Node* parse_module();
  Node* parse_constant_path(const Token& keyword);
  Node* parse_block();
  Node* parse_lambda();
  Node* finish_block(const Token& opening, ParametersNode* parameters, BodyScope& scope);
  ParametersNode* parse_parameters(Kind closing);
  Node* parse_parameter_default(Kind closing);
  Node* parse_prefixed_parameter(Text anonymous_name);
  Node* parse_parameter_targets();
  void parse_block_locals();
  Variable* declare_parameter(const Token& name);
  ParametersNode* implicit_parameters(SourceRange range);

  // literals.cpp
  Node* parse_number(bool negative, uint32_t begin);
  Node* parse_strings();
  Node* parse_quoted(bool* is_label = nullptr);
  bool parse_string_part(Nodes& parts, std::vector<StringNode*>& line_starts);
  void remove_indentation(const std::vector<StringNode*>& line_starts);
  Node* join_parts(const Nodes& parts, SourceRange range);
  Node* parse_regexp();
  Node* parse_words();
  Node* parse_array();
  Node* parse_hash();
  Node* make_symbol(Text name, SourceRange range);

  // patterns.cpp
  Node* parse_in_clause();
  Node* parse_one_line_match(Node* subject);
  Node* parse_top_pattern();
  Node* parse_pattern_list(Node* constant, Kind closing, bool may_be_single);
  Node* parse_hash_pattern(Node* constant, Node* first_key, uint32_t begin);
  Node* parse_pattern_key();
  Node* parse_pattern();
  Node* parse_primary_pattern();
  Node* parse_enclosed_pattern(Node* constant, Kind closing);
  Node* parse_constant_pattern();
  Node* parse_value_pattern();
  Node* parse_pin();
  Node* bind_in_pattern(Text name, SourceRange range);

  template <typename T, typename... Fields>
  T* make(SourceRange range, Fields&&... fields) {
    T* node = tree_.arena.make<T>(Node{T::node_kind, range}, std::forward<Fields>(fields)...);
    if constexpr (requires { this->check(*node); }) check(*node);
    return node;
  }
  NodeList list(const Nodes& nodes) { return tree_.arena.copy(std::span<Node* const>(nodes)); }
  NodeList list(std::initializer_list<Node*> nodes) {
    return tree_.arena.copy(std::span<Node* const>(nodes.begin(), nodes.size()));
  }
  // From the start of something to the end of the last token taken.
  SourceRange since(uint32_t begin) const { return {begin, std::max(begin, previous_end_)}; }
  SourceRange since(const Token& token) const { return since(token.range.begin); }
  SourceRange since(const Node* node) const { return since(node->range.begin); }
  // A call without parentheses may start at the current token.
  void allow_command() { command_offset_ = token_.range.begin; }

  SyntaxTree& tree_;
  const ParseOptions& options_;
  Scope* scope_;
  Lexer lexer_;
  Token token_;
  uint32_t previous_end_ = 0;
  uint32_t command_offset_ = UINT32_MAX;
  uint32_t statement_offset_ = UINT32_MAX;
  Surroundings surroundings_;
  std::vector<Jump> jumps_;
  Nodes begin_blocks_;
  std::vector<Text> pattern_names_;
  Node* label_ = nullptr;  // The Symbol just parsed, if it was written `"name":`.
  int statement_depth_ = 0;
  int defined_depth_ = 0;
};

// The scope of a method, class or block while its text is parsed.
class Parser::BodyScope {
 public:
  BodyScope(Parser& parser, Scope::Kind kind);
  BodyScope(const BodyScope&) = delete;
  BodyScope& operator=(const BodyScope&) = delete;
  ~BodyScope() { close(); }

  // Call it before taking the closing token, since the token after that is lexed in the outer scope.
  void close();
  Scope* get() const { return scope_; }

 private:
  Parser& parser_;
  Scope* scope_;
  Surroundings outer_surroundings_;
  size_t first_jump_;
  bool newline_ended_label_;
};

}  // namespace carmine
