#include <algorithm>

#include "compiler/generator/generator.h"

namespace carmine {
namespace {

// Longer lists travel in an Array or a Hash.
constexpr size_t most_arguments_on_stack = 128;
constexpr uint16_t self_call = CallDescription::ImplicitReceiver | CallDescription::MayBePrivate;

// Null unless the element's key is a plain Symbol.
StringNode* keyword_of(Node* element) {
  auto* pair = node_cast<PairNode>(element);
  auto* symbol = pair != nullptr ? node_cast<SymbolNode>(pair->key) : nullptr;
  return symbol != nullptr ? node_cast<StringNode>(symbol->text) : nullptr;
}

bool has_distinct_keywords(NodeList elements) {
  if (elements.size() > most_arguments_on_stack) return false;
  for (size_t i = 0; i < elements.size(); ++i) {
    const StringNode* keyword = keyword_of(elements[i]);
    auto is_same = [&](Node* earlier) { return keyword_of(earlier)->bytes == keyword->bytes; };
    if (keyword == nullptr || keyword->unicode || std::ranges::any_of(elements.first(i), is_same)) return false;
  }
  return true;
}

bool only_splats_local(const HashNode& keywords) {
  const auto* splat = keywords.elements.size() == 1 ? node_cast<DoubleSplatNode>(keywords.elements[0]) : nullptr;
  return splat != nullptr && splat->value->is<LocalNode>();
}

}  // namespace

// A chain of calls is walked, not recursed into, since it may be long.
void Generator::generate(CallNode& node) {
  std::vector<CallNode*>& chain = compilation_.chained_calls;
  const size_t outer_calls = chain.size();
  CallNode* first = &node;
  while (auto* receiver = node_cast<CallNode>(first->receiver)) chain.push_back(std::exchange(first, receiver));
  locate(first->range);
  generate_first_call(*first);
  while (chain.size() > outer_calls) {
    CallNode& next = *chain.back();
    chain.pop_back();
    finish_call(next, 0);
  }
}

void Generator::generate_first_call(CallNode& node) {
  if (generate_special_call(node)) return;
  uint16_t flags = 0;
  const bool calls_block =
      node.name == "call" && !node.safe && node.block == nullptr && is_block_parameter(node.receiver);
  if (calls_block) {
    push_without_proc(node.receiver);
    flags = CallDescription::OnBlockParameter;
  } else {
    flags = push_receiver(node.receiver);
  }
  if (node.receiver == nullptr && node.style == CallStyle::Bare && node.block == nullptr && !node.name.ends_with('?') &&
      !node.name.ends_with('!'))
    flags |= CallDescription::VariableLike;
  finish_call(node, flags);
}

// The receiver is pushed, if there is one.
void Generator::finish_call(CallNode& node, uint16_t flags) {
  const Label if_nil = new_label();
  if (node.safe) skip_if_nil(node, if_nil);
  // Evaluating a block argument could change an Array that is to be spread.
  auto* passed = node_cast<BlockPassNode>(node.block);
  CallDescription call = push_arguments(
      node.arguments, flags, passed != nullptr && !passed->value->is<LocalNode>() && !passed->value->is<SymbolNode>());
  push_block_argument(node.block, call);
  locate(node.range, node.name_offset);
  emit_call(Opcode::Call, node.name, call, node.block);
  bind(if_nil);
}

// Returns whether the call is one that the prelude, or a frozen literal, makes into something else.
bool Generator::generate_special_call(CallNode& node) {
  if (auto* text = node_cast<StringNode>(node.receiver);
      text != nullptr && node.name == "freeze" && node.arguments.empty() && node.block == nullptr) {
    emit(as_literal(text).value_or(Instruction{}));
    call_method("freeze", 0);
    return true;
  }
  if (!in_prelude()) return false;
  if (node.receiver == nullptr && node.name == "block_given?") {
    emit(Opcode::PassBlock, 0, depth_of(scope_.home()));
    call_primitive("is_truthy", 1);
    return true;
  }
  const auto* constant = node_cast<ConstantNode>(node.receiver);
  if (constant == nullptr || constant->name != "Primitive") return false;
  const bool yields = node.name == "yield_unpacked";
  CallDescription call =
      push_arguments(node.arguments, self_call | (yields ? CallDescription::Unpack : CallDescription::Primitive));
  push_block_argument(node.block, call);
  locate(node.range, node.name_offset);
  emit_call(yields ? Opcode::Yield : Opcode::Call, node.name, call, node.block);
  return true;
}

uint16_t Generator::push_receiver(Node* receiver) {
  if (receiver == nullptr) return self_call;
  push(receiver);
  return receiver->is<SelfNode>() ? CallDescription::MayBePrivate : 0;
}

CallDescription Generator::push_arguments(NodeList arguments, uint16_t flags, bool keywords_in_hash) {
  CallDescription call{.name = 0, .flags = flags, .keyword_count = 0, .argument_count = 0, .first_keyword = 0};
  auto* keywords = arguments.empty() ? nullptr : node_cast<HashNode>(arguments.back());
  if (keywords != nullptr && keywords->braces) keywords = nullptr;
  const NodeList positional = arguments.first(arguments.size() - (keywords != nullptr ? 1 : 0));
  const size_t plain = std::min<size_t>(std::ranges::find_if(positional, &Node::is<SplatNode>) - positional.begin(),
                                        most_arguments_on_stack);
  for (Node* argument : positional.first(plain)) push(argument);
  call.argument_count = static_cast<uint32_t>(plain);
  if (plain < positional.size()) {
    // The call spreads the value itself, unless code that runs before then could change it.
    auto* splat =
        plain + 1 == positional.size() && !keywords_in_hash && (keywords == nullptr || only_splats_local(*keywords))
            ? node_cast<SplatNode>(positional.back())
            : nullptr;
    splat != nullptr ? push(splat->value) : push_array(positional.subspan(plain));
    call.flags |= CallDescription::Splat;
    ++call.argument_count;
  }
  if (keywords != nullptr) push_keywords(*keywords, call, keywords_in_hash);
  return call;
}

void Generator::push_keywords(HashNode& keywords, CallDescription& call, bool in_hash) {
  if (in_hash || call.has(CallDescription::Splat) || !has_distinct_keywords(keywords.elements)) {
    auto* only = keywords.elements.size() == 1 && !in_hash ? node_cast<DoubleSplatNode>(keywords.elements[0]) : nullptr;
    push(only != nullptr ? only->value : &keywords);
    call.flags |= CallDescription::KeywordSplat;
    ++call.argument_count;
    return;
  }
  for (Node* pair : keywords.elements) push(pair->as<PairNode>().value);
  call.keyword_count = static_cast<uint16_t>(keywords.elements.size());
  call.argument_count += call.keyword_count;
  call.first_keyword = static_cast<uint32_t>(draft().texts.size());
  for (Node* pair : keywords.elements) draft().texts.push_back(keyword_of(pair)->bytes);
}

void Generator::push_block_argument(Node* block, CallDescription& call) {
  auto* argument = node_cast<BlockPassNode>(block);
  if (argument == nullptr) return;
  push_without_proc(argument->value);
  call.flags |= CallDescription::BlockArgument;
}

// For a value that is only tested, called or passed on as a block.
void Generator::push_without_proc(Node* node) {
  if (is_block_parameter(node)) return emit_local(Opcode::PassBlockParameter, *node->as<LocalNode>().variable);
  push(node);
}

void Generator::emit_call(Opcode opcode, Text name, CallDescription call, Node* block) {
  uint32_t second = opcode == Opcode::Yield ? depth_of(scope_.home()) : no_child;
  auto* literal = node_cast<BlockNode>(block);
  if (literal != nullptr) second = compile_child(*literal->scope, ISeq::Kind::Block, "", literal->body, literal->range);
  call.name = intern(name);
  draft().calls.push_back(call);
  emit(opcode, static_cast<uint32_t>(draft().calls.size() - 1), second);
  if (literal != nullptr)
    draft().catch_table.push_back({CatchEntry::Kind::Break, here() - 1, here(), here(), depth() - 1});
}

void Generator::call_method(Text name, uint32_t argument_count, uint16_t flags) {
  emit_call(Opcode::Call, name,
            {.name = 0, .flags = flags, .keyword_count = 0, .argument_count = argument_count, .first_keyword = 0});
}

void Generator::call_primitive(Text name, uint32_t argument_count, Node* block) {
  constexpr uint16_t flags = self_call | CallDescription::Primitive;
  emit_call(Opcode::Call, name,
            {.name = 0, .flags = flags, .keyword_count = 0, .argument_count = argument_count, .first_keyword = 0},
            block);
}

void Generator::generate(SuperNode& node) {
  Scope& home = scope_.home();
  NodeList arguments = node.arguments;
  const bool implicit = node.style == CallStyle::Bare;
  if (implicit && home.parameters != nullptr) arguments = own_parameters(*home.parameters, node.range);
  CallDescription call = push_arguments(arguments, self_call | (implicit ? CallDescription::ImplicitSuper : 0));
  push_block_argument(node.block, call);
  if (node.block == nullptr) {
    emit(Opcode::PassBlock, 0, depth_of(scope_.home()));
    call.flags |= CallDescription::BlockArgument;
  }
  locate(node.range);
  emit_call(Opcode::Super, "super", call, node.block);
}

// The arguments that a bare `super` stands for.
NodeList Generator::own_parameters(ParametersNode& parameters, SourceRange range) {
  auto read = [&](Node* parameter) { return make<LocalNode>(range, parameter->as<ParameterNode>().variable); };
  auto keep_list = [&](const std::vector<Node*>& nodes) {
    return compilation_.tree.arena.copy(std::span<Node* const>(nodes));
  };
  std::vector<Node*> arguments;
  for (NodeList group : {parameters.required, parameters.optional})
    for (Node* parameter : group) arguments.push_back(read(parameter));
  if (parameters.rest != nullptr) arguments.push_back(make<SplatNode>(range, read(parameters.rest)));
  for (Node* parameter : parameters.post) arguments.push_back(read(parameter));
  std::vector<Node*> keywords;
  if (parameters.keyword_rest != nullptr)
    keywords.push_back(make<DoubleSplatNode>(range, read(parameters.keyword_rest)));
  for (Node* parameter : parameters.keywords) {
    Node* key = make<SymbolNode>(range, make<StringNode>(range, parameter->as<ParameterNode>().variable->name));
    keywords.push_back(make<PairNode>(range, key, read(parameter)));
  }
  if (!keywords.empty()) arguments.push_back(make<HashNode>(range, keep_list(keywords), false));
  return keep_list(arguments);
}

void Generator::generate(YieldNode& node) {
  const CallDescription call = push_arguments(node.arguments, self_call);
  locate(node.range);
  emit_call(Opcode::Yield, "yield", call);
}

void Generator::generate(LambdaNode& node) { call_primitive("lambda_literal", 0, node.block); }

}  // namespace carmine
