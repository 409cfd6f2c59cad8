// A scope's frame: its slots, its parameters, and the dispatch over nodes.
#include "compiler/generator/generator.h"

namespace carmine {
namespace {

constexpr uint32_t unassigned = UINT32_MAX;

Signature signature_of(const ParametersNode& parameters) {
  const size_t positional = parameters.required.size() + parameters.optional.size() + parameters.post.size();
  return {.required = static_cast<uint32_t>(parameters.required.size()),
          .optional = static_cast<uint32_t>(parameters.optional.size()),
          .post = static_cast<uint32_t>(parameters.post.size()),
          .keywords = static_cast<uint32_t>(parameters.keywords.size()),
          .rest = parameters.rest != nullptr,
          .keyword_rest = parameters.keyword_rest != nullptr,
          .block = parameters.block != nullptr,
          .refuses_keywords = parameters.refuses_keywords,
          .spreads = parameters.trailing_comma || positional > 1 || (positional == 1 && parameters.rest != nullptr)};
}

}  // namespace

Generator::Generator(Compilation& compilation, Generator* parent, Scope& scope, ISeq::Kind kind, Text name)
    : Emitter(compilation.tree.source, compilation.options.first_offset),
      compilation_(compilation),
      parent_(parent),
      scope_(scope) {
  draft().kind = kind;
  intern(name);
}

uint32_t Generator::generate(Node* body, SourceRange range) {
  locate(range);
  draft().position = position();
  assign_parameter_slots();
  for (const Variable* variable : scope_.variables())
    if (slots_[variable->index] == unassigned) assign_slot(*variable, false);
  if (&scope_ == compilation_.tree.scope)
    for (AtStartNode* block : compilation_.tree.start_blocks) run(block->body);
  if (scope_.parameters != nullptr) compile_parameters(*scope_.parameters);
  count_call(range);
  body_start_ = bound_label();
  if (body != nullptr && !body->is<StatementsNode>() && !body->is<BeginNode>()) start_line();
  push(body);
  locate(range, std::max(range.begin + 1, range.end) - 1);
  emit(Opcode::Return);
  resolve_labels();
  return compilation_.writer.write(draft());
}

uint32_t Generator::defer(const DefNode& method) {
  locate(method.range);
  draft().position = position();
  assign_parameter_slots();
  draft().deferred_body = compilation_.tree.source.text(method.range);
  return compilation_.writer.write(draft());
}

void Generator::assign_slot(const Variable& variable, bool is_required_keyword) {
  slots_[variable.index] = static_cast<uint32_t>(draft().locals.size());
  draft().locals.push_back({intern(variable.name), is_required_keyword ? 1U : 0U});
}

void Generator::assign_parameter_slots() {
  slots_.assign(scope_.variables().size(), unassigned);
  draft().locals.reserve(slots_.size());
  if (ParametersNode* parameters = scope_.parameters) {
    Signature& signature = draft().signature = signature_of(*parameters);
    signature.has_it = scope_.it_parameter != nullptr;
    signature.packs = in_prelude() && draft().kind == ISeq::Kind::Block && signature.has_only_required() &&
                      signature.required == 1 && !signature.spreads;
    for (NodeList group :
         {parameters->required, parameters->optional, NodeList(&parameters->rest, 1), parameters->post,
          parameters->keywords, NodeList(&parameters->keyword_rest, 1), NodeList(&parameters->block, 1)})
      for (Node* node : group)
        if (auto* parameter = node_cast<ParameterNode>(node))
          assign_slot(*parameter->variable, group.data() == parameters->keywords.data() && parameter->value == nullptr);
  }
  draft().signature.uses_block = scope_.uses_block || draft().signature.block;
}

void Generator::compile_parameters(ParametersNode& parameters) {
  auto assign_default = [&](ParameterNode& parameter) {
    push(parameter.value);
    emit_local(Opcode::SetLocal, *parameter.variable);
  };
  for (Node* parameter : parameters.optional) {
    draft().entry_points.push_back(here());
    assign_default(parameter->as<ParameterNode>());
  }
  if (!parameters.optional.empty()) draft().entry_points.push_back(here());
  for (Node* node : parameters.keywords) {
    auto& parameter = node->as<ParameterNode>();
    if (parameter.value == nullptr) continue;
    const Label given = new_label();
    emit(Opcode::JumpIfGiven, given, slots_[parameter.variable->index]);
    assign_default(parameter);
    bind(given);
  }
  for (NodeList group : {parameters.required, parameters.post}) {
    for (Node* node : group) {
      auto& parameter = node->as<ParameterNode>();
      if (parameter.value == nullptr) continue;
      emit_local(Opcode::GetLocal, *parameter.variable);
      store_to(parameter.value);
    }
  }
}

bool Generator::has_no_effect(const Node& node) {
  return node.kind <= NodeKind::SourceLine || node.is<IntegerNode>() || node.is<StringNode>() || node.is<LocalNode>() ||
         node.is<DefinedNode>();
}

void Generator::compile(Node* node, bool used) {
  if (node == nullptr || too_deep(*node)) {
    if (used) emit(Opcode::PushNil);
    return;
  }
  if (!used && has_no_effect(*node)) return;
  locate(node->range);
  visit(*node, [&](auto& typed) {
    if constexpr (requires { this->generate(typed, used); }) {
      generate(typed, used);
    } else if constexpr (requires { this->generate(typed); }) {
      generate(typed);
      if (!used) emit(Opcode::Pop);
    } else {
      // Only the node around it gives such a node a meaning.
      compilation_.tree.diagnostics.add(DiagnosticId::InvalidTarget, typed.range);
      if (used) emit(Opcode::PushNil);
    }
  });
}

bool Generator::too_deep(const Node& node) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= compilation_.options.stack_limit) return false;
  if (compilation_.tree.valid()) compilation_.tree.diagnostics.add(DiagnosticId::NestingTooDeep, node.range);
  return true;
}

uint32_t Generator::compile_child(Scope& scope, ISeq::Kind kind, Text name, Node* body, SourceRange range) {
  const uint32_t offset = Generator(compilation_, this, scope, kind, name).generate(body, range);
  draft().children.push_back(offset);
  return static_cast<uint32_t>(draft().children.size() - 1);
}

uint32_t Generator::depth_of(const Scope& scope) const {
  uint32_t depth = 0;
  for (const Scope* inner = &scope_; inner != &scope; inner = inner->parent) ++depth;
  return depth;
}

// A scope that has no generator lies outside an `eval`, and its variables are in the order of their slots.
void Generator::emit_local(Opcode opcode, const Variable& variable) {
  const Generator* owner = this;
  while (owner != nullptr && &owner->scope_ != variable.scope) owner = owner->parent_;
  emit(opcode, owner != nullptr ? owner->slots_[variable.index] : variable.index, depth_of(*variable.scope));
}

bool Generator::is_block_parameter(Node* node) const {
  const auto* local = node_cast<LocalNode>(node);
  const ParametersNode* parameters = local != nullptr ? local->variable->scope->parameters : nullptr;
  return parameters != nullptr && parameters->block != nullptr &&
         parameters->block->as<ParameterNode>().variable == local->variable;
}

void Generator::drop_to(uint32_t depth) {
  if (this->depth() == depth + 1) return emit(Opcode::Pop);
  if (this->depth() > depth) emit(Opcode::Drop, this->depth() - depth);
}

// Keeps the top value, above `depth` others.
void Generator::slide_to(uint32_t depth) {
  if (this->depth() > depth + 1) emit(Opcode::Slide, this->depth() - depth - 1);
}

void Generator::push_integer(int64_t value) {
  emit(Opcode::PushInteger, static_cast<uint32_t>(value), static_cast<uint32_t>(static_cast<uint64_t>(value) >> 32));
}

}  // namespace carmine
