#pragma once

#include <optional>

#include "compiler/compile.h"
#include "compiler/emitter.h"
#include "frontend/parse.h"

namespace carmine {

// What the generators of one file share.
struct Compilation {
  SyntaxTree& tree;
  const CompileOptions& options;
  LiteralStrings strings = literal_strings(tree.frozen_string_literals, options.strings);
  UnitWriter writer{tree.source.text().size()};
  std::vector<CallNode*> chained_calls = {};
};

// Makes the ISeq of one scope.
class Generator : private Emitter {
 public:
  Generator(Compilation& compilation, Generator* parent, Scope& scope, ISeq::Kind kind, Text name);

  // Returns where the unit holds the ISeq.
  uint32_t generate(Node* body, SourceRange range);
  uint32_t defer(const DefNode& method);

 private:
  // A way out of the code being compiled, which carries one value.
  struct Exit {
    size_t regions_kept;          // It leaves all the regions after these.
    std::optional<Label> target;  // Without one, it returns.
    uint32_t depth = 0;           // Of the stack at the target, not counting the value.
    bool keeps_value = true;
  };

  // A construct that a jump can aim at, or must pass through.
  struct Region {
    enum Kind : uint8_t { Loop, RescueClause, Ensure };
    Kind kind;
    uint32_t depth;
    Label start;  // Where `redo` or `retry` goes, or where the ensure clause starts.
    Label next = {};
    Label end = {};
    bool keeps_value = false;
    std::vector<std::pair<Label, Exit>> pending_exits = {};  // They go on after the ensure clause.
  };

  // A target whose receiver and arguments are on the stack.
  struct Place {
    Node* target;
    uint32_t base = 0;
    uint32_t size = 0;
    CallDescription call = {};
    std::vector<Place> parts = {};
  };

  // A point of the coverage plan, if branches are counted.
  using Choice = std::optional<uint32_t>;

  // generator.cpp
  static bool has_no_effect(const Node& node);
  void push(Node* node) { compile(node, true); }
  void run(Node* node) { compile(node, false); }
  void compile(Node* node, bool used);
  bool too_deep(const Node& node);
  void assign_parameter_slots();
  void assign_slot(const Variable& variable, bool is_required_keyword);
  void compile_parameters(ParametersNode& parameters);
  uint32_t compile_child(Scope& scope, ISeq::Kind kind, Text name, Node* body, SourceRange range);
  void emit_local(Opcode opcode, const Variable& variable);
  bool is_block_parameter(Node* node) const;
  uint32_t depth_of(const Scope& scope) const;

  void pick(uint32_t position) { emit(Opcode::Pick, depth() - 1 - position); }
  void duplicate() { emit(Opcode::Pick, 0); }
  void drop_to(uint32_t depth);
  void slide_to(uint32_t depth);
  void push_symbol(Text name) { emit(Opcode::PushSymbol, intern(name)); }
  void push_integer(int64_t value);
  void push_boolean(bool value) { emit(value ? Opcode::PushTrue : Opcode::PushFalse); }
  template <typename Body>
  void once(Body body) {
    const Label start = bound_label();
    const Label end = new_label();
    emit(Opcode::Once, end);
    body();
    emit(Opcode::Remember, start);
    bind(end);
  }

  // A node that can do less when its value is unused takes `used`. Any other pushes its value.
  // literals.cpp
  void generate(NilNode& node);
  void generate(TrueNode& node);
  void generate(FalseNode& node);
  void generate(SelfNode& node);
  void generate(SourceFileNode& node);
  void generate(SourceEncodingNode& node);
  void generate(SourceLineNode& node);
  void generate(IntegerNode& node);
  void generate(FloatNode& node);
  void generate(RationalNode& node);
  void generate(ImaginaryNode& node);
  void generate(StringNode& node);
  void generate(InterpolationNode& node);
  void generate(SymbolNode& node);
  void generate(CommandNode& node);
  void generate(RegexpNode& node);
  void generate(ArrayNode& node);
  void generate(HashNode& node);
  void generate(RangeNode& node);
  std::optional<Instruction> as_literal(Node* node);
  void push_parts(NodeList parts);
  void push_array(NodeList elements);

  // variables.cpp
  void generate(LocalNode& node);
  void generate(InstanceVariableNode& node);
  void generate(ClassVariableNode& node);
  void generate(GlobalVariableNode& node);
  void generate(ConstantNode& node);
  void generate(ScopedConstantNode& node);
  void generate(MatchReferenceNode& node);
  void generate(AssignNode& node, bool used);
  void generate(OperatorAssignNode& node, bool used);
  void generate(MatchAssignNode& node);
  uint32_t instance_variable_name(Text name);
  void push_owner(Node* constant);
  void push_shared(Node* value, Sharing sharing, Node& constant);
  void assign_attribute(CallNode& target, Node* value, bool used);
  void assign_multiple(TargetsNode& targets, Node* value, bool used);
  Place prepare(Node* target, std::optional<Label> if_nil = {});
  void load(const Place& place);
  void store(const Place& place);
  void store_to(Node* target);
  void store_parts(const Place& place);
  void call_setter(const CallNode& target, CallDescription call);

  // calls.cpp
  void generate(CallNode& node);
  void generate(SuperNode& node);
  void generate(YieldNode& node);
  void generate(LambdaNode& node);
  void generate_first_call(CallNode& node);
  bool generate_special_call(CallNode& node);
  void finish_call(CallNode& node, uint16_t flags);
  uint16_t push_receiver(Node* receiver);
  CallDescription push_arguments(NodeList arguments, uint16_t flags, bool keywords_in_hash = false);
  void push_keywords(HashNode& keywords, CallDescription& call, bool in_hash);
  void push_block_argument(Node* block, CallDescription& call);
  NodeList own_parameters(ParametersNode& parameters, SourceRange range);
  void emit_call(Opcode opcode, Text name, CallDescription call, Node* block = nullptr);
  void call_method(Text name, uint32_t argument_count, uint16_t flags = 0);
  void call_primitive(Text name, uint32_t argument_count, Node* block = nullptr);
  void push_without_proc(Node* node);

  // control.cpp
  void generate(StatementsNode& node, bool used);
  void generate(ParenthesesNode& node, bool used);
  void generate(AndNode& node, bool used);
  void generate(OrNode& node, bool used);
  void generate(IfNode& node, bool used);
  Choice open_choice(const IfNode& node, SourceRange range);
  void generate(FlipFlopNode& node);
  void generate(LastLineMatchNode& node);
  void generate(ForNode& node);
  void generate(WhileNode& node, bool used);
  void generate(CaseNode& node, bool used);
  void branch(Node* condition, bool when, Label target);
  void branch_on_value(Node* condition, bool when, Label target);
  void short_circuit(Node& node, bool used);
  void emit_switch(CaseNode& node, const std::vector<Label>& bodies, Label otherwise);
  void test_when(Node* condition, bool has_subject, Label body);

  // unwinding.cpp
  void generate(BeginNode& node, bool used);
  void generate(RescueModifierNode& node, bool used);
  void generate(ReturnNode& node);
  void generate(BreakNode& node);
  void generate(NextNode& node);
  void generate(RedoNode& node);
  void generate(RetryNode& node);
  void compile_rescued(BeginNode& node, bool used);
  void compile_rescue_clause(RescueNode& clause, Label retry, Label end, bool used);
  void compile_ensured(BeginNode& node);
  std::optional<size_t> innermost(Region::Kind kind) const;
  Node* value_of_jump(NodeList arguments);
  void jump_out(Node* value, const Exit& exit);
  void take_exit(const Exit& exit);
  void throw_out(Node* value, Opcode opcode);

  // definitions.cpp
  void generate(DefNode& node);
  void generate(ClassNode& node);
  void generate(ModuleNode& node);
  void generate(SingletonClassNode& node);
  void generate(AliasNode& node);
  void generate(UndefNode& node);
  void generate(AtExitNode& node);
  void generate(AtStartNode& node);
  Text push_definition_place(Node* path);

  // defined.cpp
  void generate(DefinedNode& node);
  Text check_defined(Node* node, Label undefined);
  void check_call_defined(CallNode& node, Label undefined);
  void push_if_defined(Node* node, Label undefined);

  // patterns.cpp
  void generate(CaseInNode& node, bool used);
  void generate(MatchNode& node, bool used);
  void match(Node* pattern, Label mismatch, std::optional<uint32_t> kept_array = {});
  void require(Text reason, Label mismatch, Node* detail = nullptr);
  void match_array(ArrayPatternNode& pattern, Label mismatch, std::optional<uint32_t> kept_array);
  void match_elements(NodeList elements, Label mismatch);
  void find_elements(NodeList elements, Label mismatch);
  void match_hash(HashPatternNode& pattern, Label mismatch);
  void require_constant(Node* constant, Label mismatch);
  void require_deconstructible(Text method, Label mismatch);

  // coverage.cpp
  CoveragePlan* plan() const { return compilation_.options.coverage; }
  uint32_t add_point(Text kind, SourceRange range, uint32_t choice = CoveragePoint::no_choice);
  void count(Text primitive, uint32_t point);
  void count_line(Node* statement);
  void count_call(SourceRange range);
  Choice open_choice(Text kind, SourceRange range);
  void count_branch(Choice choice, Text kind, const Node* body, SourceRange without_body);
  void skip_if_nil(const CallNode& call, Label end);

  template <typename T, typename... Fields>
  T* make(SourceRange range, Fields&&... fields) {
    return compilation_.tree.arena.make<T>(Node{T::node_kind, range}, std::forward<Fields>(fields)...);
  }
  NodeList list(std::initializer_list<Node*> nodes) {
    return compilation_.tree.arena.copy(std::span<Node* const>(nodes.begin(), nodes.size()));
  }
  Node* make_operator(Node* receiver, Text name, Node* argument = nullptr) {
    return make<CallNode>(receiver->range, receiver, name, argument != nullptr ? list({argument}) : NodeList{}, nullptr,
                          CallStyle::Operator, false, receiver->range.begin);
  }
  Text keep(const std::string& text) { return compilation_.tree.arena.copy(text); }
  bool in_prelude() const { return compilation_.options.prelude; }

  Compilation& compilation_;
  Generator* parent_;
  Scope& scope_;
  bool explains_mismatch_ = false;  // A lone pattern says why it failed.
  std::vector<uint32_t> slots_;     // By the variable's index.
  std::vector<Region> regions_;
  Label body_start_{};
  std::optional<int> counted_line_;
};

}  // namespace carmine
