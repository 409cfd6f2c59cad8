#pragma once

#include <initializer_list>
#include <vector>

#include "frontend/lexer/lexer.h"
#include "frontend/parse.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Sets a variable until the end of the block.
template <typename T>
class [[nodiscard]] Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(saved_); }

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

// Recursive descent with one token of lookahead.
//
// After an error that leaves the structure unclear, every rule sees the end of the input and returns what it has, until
// a list of statements recovers. So no rule returns null unless it says so, and none has to test for failure.
class Parser {
 public:
  Parser(SyntaxTree& tree, const ParseOptions& options);
  void parse_program();

 private:
  using Kind = TokenKind;

  // Where an expression starts, which says what it may be.
  enum class Start : uint8_t {
    Operand,
    FirstArgument,  // Also a command, `a b`, or `not a`. So may all below.
    Expression,     // Also `!a b`.
    AssignedValue,  // Also `a = b c`.
    Statement,      // Also those two, and `a = b, c`.
  };

  struct Arguments {
    NodeList list;
    Node* block = nullptr;
  };

  // What the code being parsed is inside of. Each body starts with its own.
  struct Surroundings {
    bool leaves_do = false;     // A `do` belongs to a loop, a lambda or a command further out.
    bool leaves_brace = false;  // A `{` opens the lambda whose parameters these are.
    bool leaves_in = false;     // An `in` belongs to `case` or `for`.
  };

  // A `break`, `next`, `redo` or `retry` that has yet to find the construct it belongs to.
  struct Jump {
    Kind kind;
    SourceRange range;
  };

  class Nodes;
  class Brackets;
  class BodyScope;

  // parser.cpp
  Token advance() {
    const Token taken = token_;
    if (failed_at_) return taken;
    previous_end_ = taken.range.end;
    lexer_.next();
    return taken;
  }
  bool at(Kind kind) const { return token_.kind == kind; }
  bool at(Kind kind, Text value) const { return at(kind) && token_.value == value; }
  bool at_terminator() const { return at(Kind::Newline) || at(Kind::Semicolon); }
  bool at_adjacent(Kind kind) const { return at(kind) && !token_.has(Token::SpaceBefore); }
  bool at_method_name() const {
    return at(Kind::Identifier) || at(Kind::MethodName) || at(Kind::Constant) || token_.is_keyword();
  }
  bool at_value() const;
  bool accept(Kind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  Token expect(Kind kind);
  void expect_closing(Kind kind, const Token& opening);
  void expect_end(const Token& opening);
  void open_statements();
  void skip_terminators();
  Variable* declare(Text name, SourceRange range);
  static Variable* declare_hidden(Scope& scope) { return scope.add("%"); }
  bool in_method() const;
  void resolve_jumps(size_t first, bool retries);
  void reject_jumps(size_t first);

  // recovery.cpp
  void report(DiagnosticId id, SourceRange range, Text first = {}, Text second = {}, Text third = {});
  Node* fail(DiagnosticId id, SourceRange range, Text first = {}, Text second = {}, Text third = {});
  Node* fail_expecting(Text expected);
  std::string describe(const Token& token) const;
  bool at_statements_end(Kind closing) const;
  bool recover(Kind closing);
  bool too_deep(int further = 0) {
    const auto stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return (depth_ + further > deepest_nesting || stack < options_.stack_limit) && refuse_nesting();
  }
  bool refuse_nesting();
  Override<int> nest() { return {depth_, depth_ + 1}; }

  // checks.cpp
  const Node* void_jump_in(Node* node);
  const Node* void_jump_in(const BeginNode& node);
  Node* require_value(Node* node);
  regexp::Tree parse_regexp_text(const RegexpNode& node) const;
  void check(const SymbolNode& node);
  void check(const RegexpNode& node);
  void check(const ReturnNode& node);
  void check_index_target(const CallNode& node);

  // warnings.cpp
  void check(const HashNode& node);
  void check(const CaseNode& node);
  void check(const AtExitNode& node);
  void check_statement(const Node& previous, const Node& next);
  void check_unused_value(const Node& node);
  void check_unused_variables(const Scope& scope);
  void check_condition(Node& node, Text place);
  void check_indentation(const Token& opening, bool may_be_deeper = false);
  bool at_line_end() const;

  // statements.cpp
  Node* parse_statements(Kind closing = Kind::End);
  Node* wrap_in_line_loop(Node* body, LineLoop loop);
  Node* parse_clause_body();
  Node* parse_statement();
  Node* parse_unmodified_statement();
  Node* parse_modifier(Node* statement, size_t first_jump);
  Node* parse_rescue_modifier(Node* body, bool takes_expression);
  Node* parse_alias();
  Node* parse_undef();
  Node* parse_method_item(bool precedes_another);
  Node* parse_hook();

  // control.cpp
  Node* parse_condition();
  Node* as_condition(Node* node, Text place = "condition");
  Node* as_flip_flop(RangeNode& range);
  void parse_then();
  Node* parse_if();
  Node* parse_unless();
  Node* parse_else(Token& opening);
  Node* parse_while();
  Node* parse_loop_header();
  Node* parse_for();
  Node* parse_case();
  Node* parse_when();
  NodeList parse_values();
  Node* parse_begin();
  Node* parse_body(Token opening, bool keyword = false);
  Node* parse_rescue();
  Node* parse_jump(Start start);

  // expressions.cpp
  Node* parse_expression(Start start = Start::Expression);
  Node* parse_match(Start start);
  Node* parse_argument(Precedence lowest = Precedence::Assignment, Start start = Start::Operand);
  Node* parse_value(Precedence lowest = Precedence::Assignment, Start start = Start::Operand) {
    return require_value(parse_argument(lowest, start));
  }
  Node* parse_operators(Node* left, Precedence lowest);
  Node* parse_binary(Node* left, Precedence precedence);
  Node* parse_range(Node* left);
  Node* parse_ternary(Node* condition);
  Node* parse_unary(Start start);
  Node* parse_negative_number();
  Node* parse_defined();
  Node* parse_not(Start start);
  Node* parse_primary(Start start = Start::Operand);
  Node* parse_keyword_construct(Start start);
  Node* make_leaf(const Token& token);
  Node* parse_parentheses();
  Node* parse_enclosed_expression(bool may_be_empty);
  Node* make_operator(Node* receiver, Text name, uint32_t name_offset, Node* argument = nullptr);
  Node* make_not(Node* operand, uint32_t begin);
  Node* with_named_captures(Node* call);
  static bool is_command(Node* node);
  static bool is_whole_statement(Node* node);

  // assignments.cpp
  Node* parse_assignment(Node* left, Start start);
  Node* parse_assigned_value(Start start, bool is_multiple);
  Node* parse_multiple_assignment(Node* first);
  Node* parse_targets(Node* first);
  Node* parse_target();
  Node* as_target(Node* node);
  Node* as_one_of_targets(Node* node);
  static bool could_be_target(Node* node);

  // calls.cpp
  Node* parse_postfix(Node* node, Start start);
  Node* parse_name(Start start);
  Node* read_variable(const Token& name);
  Node* read_name(const Token& name);
  Variable* find_implicit_parameter(const Token& name);
  Node* parse_member(Node* receiver, Start start);
  Node* parse_index(Node* receiver);
  Node* parse_super(Start start);
  Node* parse_yield(Start start);
  bool at_arguments(Start start) const;
  bool at_block() const {
    return at(Kind::LeftBrace) ? !surroundings_.leaves_brace : at(Kind::Do) && !surroundings_.leaves_do;
  }
  CallStyle parse_call_arguments(Arguments& arguments, Start start);
  void parse_attached_block(Arguments& arguments, CallStyle style);

  // arguments.cpp
  Arguments parse_enclosed_arguments(Kind closing, Start start = Start::FirstArgument);
  Arguments parse_arguments(Kind closing, Start start = Start::FirstArgument);
  Node* parse_list_element(Start start);
  Node* parse_prefixed_value(Text anonymous_name);
  Node* parse_splat(bool may_be_anonymous = false);
  Node* parse_pair(Node* key);
  Node* parse_labeled_value();
  Node* forward_all_arguments(Nodes& values, SourceRange range);

  // definitions.cpp
  Node* parse_def(Start start);
  Node* parse_singleton_expression();
  void parse_method_parameters();
  Node* parse_endless_body(const Token& name, Start start);
  Node* parse_class();
  Node* parse_module();
  Node* parse_constant_path(const Token& keyword);
  Node* parse_block();
  Node* parse_lambda();
  Node* finish_block(const Token& start, const Token& opening, BodyScope& scope);

  // parameters.cpp
  ParametersNode& parse_parameters(Kind closing);
  ParameterNode* parse_positional_parameter(Kind closing);
  Node* parse_keyword_parameter(Kind closing);
  Node* parse_parameter_default(Kind closing);
  Node* parse_prefixed_parameter();
  void parse_forwarding_parameter(ParametersNode& parameters);
  Node* parse_parameter_targets();
  void parse_block_locals(ParametersNode& parameters);
  Variable* parse_parameter_name(Kind kind);
  ParametersNode* implicit_parameters(SourceRange range);

  // literals.cpp
  Node* parse_number(bool negative, uint32_t begin);
  Node* parse_strings();
  Node* parse_quoted();
  Node* parse_string_parts(uint32_t begin);
  Node* parse_embedded();
  void remove_indentation(NodeList parts, std::span<const uint32_t> line_starts);
  Node* join_parts(NodeList parts, SourceRange range);
  Node* parse_regexp();
  Node* parse_words();
  Node* parse_array();
  Node* parse_hash();
  Node* make_symbol(Text name, SourceRange range);

  // patterns.cpp
  Node* parse_in_clause();
  Node* parse_one_line_match(Node* subject);
  Node* parse_top_pattern();
  Node* parse_pattern_list(Node* constant, Kind closing);
  Node* parse_hash_pattern(Node* constant, Node* first_key, uint32_t begin);
  Node* parse_pattern_key();
  Node* parse_pattern_pair(Node* key, Text name);
  Node* parse_pattern();
  Node* parse_primary_pattern();
  Node* parse_enclosed_pattern(Node* constant, Kind closing);
  Node* parse_constant_pattern();
  Node* parse_value_pattern();
  Node* parse_pin();
  Node* parse_binding();
  Node* bind_in_pattern(Text name, SourceRange range);
  bool at_pattern_literal() const;
  bool at_pattern() const;

  template <typename T, typename... Fields>
  T* make(SourceRange range, Fields&&... fields) {
    T* node = tree_.arena.make<T>(Node{T::node_kind, range}, std::forward<Fields>(fields)...);
    if constexpr (requires { this->check(*node); }) check(*node);
    return node;
  }
  NodeList list(std::initializer_list<Node*> nodes) {
    return tree_.arena.copy(std::span<Node* const>(nodes.begin(), nodes.size()));
  }
  // From the start of something to the end of the last token taken.
  SourceRange since(uint32_t begin) const { return {begin, std::max(begin, previous_end_)}; }
  SourceRange since(const Token& token) const { return since(token.range.begin); }
  SourceRange since(const Node* node) const { return since(node->range.begin); }

  SyntaxTree& tree_;
  const ParseOptions& options_;
  Scope* scope_;
  Lexer lexer_;
  Token& token_;
  uint32_t previous_end_ = 0;
  Surroundings surroundings_;
  std::vector<Node*> listed_nodes_;
  std::vector<Jump> jumps_;
  Scope* pattern_names_ = nullptr;  // Those that the pattern being parsed has bound.
  Node* label_ = nullptr;           // The Symbol just parsed, if it was written `"name":`.
  std::optional<Kind> failed_at_;   // The token's real kind, while it is made to look like the end of the input.
  bool has_skipped_tokens_ = false;

  bool in_defined_ = false;
  int depth_ = 0;
  int start_block_depth_ = 0;  // Where BEGIN may stand: at the top, or in another.
};

// A list being gathered. Lists share one stack, so only the newest may grow.
class Parser::Nodes {
 public:
  explicit Nodes(Parser& parser) : parser_(parser), first_(parser.listed_nodes_.size()) {}
  Nodes(const Nodes&) = delete;
  Nodes& operator=(const Nodes&) = delete;
  ~Nodes() { clear(); }

  void push(Node* node) { parser_.listed_nodes_.push_back(node); }
  // Valid until any list grows.
  NodeList view() const { return NodeList(parser_.listed_nodes_).subspan(first_); }
  size_t size() const { return view().size(); }
  bool empty() const { return size() == 0; }
  Node* back() const { return parser_.listed_nodes_.back(); }
  // Moves them to the tree.
  NodeList take() {
    const NodeList kept = parser_.tree_.arena.copy(std::span<Node* const>(view()));
    clear();
    return kept;
  }

 private:
  void clear() {
    parser_.listed_nodes_.erase(parser_.listed_nodes_.begin() + static_cast<ptrdiff_t>(first_),
                                parser_.listed_nodes_.end());
  }

  Parser& parser_;
  size_t first_;
};

// Takes an opening bracket. Until it is closed, what surrounds it has no say.
class Parser::Brackets {
 public:
  explicit Brackets(Parser& parser)
      : parser_(parser),
        surroundings_(parser.surroundings_, {}),
        newline_ended_label_(parser.lexer_.set_newline_ends_label(false)),
        opening_(parser.advance()) {}

  // Returns the range from one bracket to the other.
  SourceRange close(Kind closing) {
    parser_.accept(Kind::Newline);
    parser_.lexer_.set_newline_ends_label(newline_ended_label_);
    parser_.expect_closing(closing, opening_);
    return parser_.since(opening_);
  }

 private:
  Parser& parser_;
  Override<Surroundings> surroundings_;
  bool newline_ended_label_;
  Token opening_;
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
  Sharing outer_sharing_;
  bool newline_ended_label_;
  bool was_in_defined_;
};

}  // namespace carmine
