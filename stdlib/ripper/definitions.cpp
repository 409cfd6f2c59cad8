// Methods, classes, modules, blocks and their parameters.
#include "stdlib/ripper/replay.h"

namespace carmine {

Value Replay::parameters(Node* given) {
  auto* node = node_cast<ParametersNode>(given);
  if (node == nullptr || node->implicit) return send("on_params"_sym, nil, nil, nil, nil, nil, nil, nil);
  auto plain = [&](Node* each) {
    Node* spread = each->as<ParameterNode>().value;
    return spread != nullptr ? targets(spread->as<TargetsNode>(), true) : take_at(each->range.begin);
  };
  auto with_default = [&](Node* each) -> Value {
    const Value name = take_at(each->range.begin);
    Node* value = each->as<ParameterNode>().value;
    return Array::of(cx_, {name, value != nullptr ? value_of(value) : false_value});
  };
  const bool forwards = node->rest != nullptr && tree_.source.text(node->rest->range) == "...";
  auto prefixed = [&](Symbol handler, Node* each) {
    if (each == nullptr || forwards) return nil;
    take_at(each->range.begin);
    return send(handler, at(Kind::Identifier) && peek().range.begin < each->range.end ? take() : nil);
  };
  const Value required = array_of(node->required, plain);
  const Value optional = array_of(node->optional, with_default);
  const Value rest =
      node->trailing_comma ? conclude(*node, "on_excessed_comma"_sym) : prefixed("on_rest_param"_sym, node->rest);
  const Value post = array_of(node->post, plain);
  const Value keywords = array_of(node->keywords, with_default);
  Value keyword_rest =
      forwards ? conclude(*node->rest, "on_args_forward"_sym) : prefixed("on_kwrest_param"_sym, node->keyword_rest);
  if (node->refuses_keywords) {
    while (!accept(Kind::Nil) && !at(Kind::EndOfInput)) take();
    send("on_nokw_param"_sym, nil);
    keyword_rest = "nil"_sym;
  }
  const Value block = prefixed("on_blockarg"_sym, node->block);
  return send("on_params"_sym, required, optional, rest, post, keywords, keyword_rest, block);
}

// With the parentheses around them, if there are any.
Value Replay::enclosed_parameters(Node* given) {
  if (!accept(Kind::LeftParenthesis)) return parameters(given);
  const Value list = parameters(given);
  while (!accept(Kind::RightParenthesis) && !at(Kind::EndOfInput)) take();
  return send("on_paren"_sym, list);
}

Value Replay::replay(DefNode& node) {
  take();
  Value receiver = nil;
  if (auto* parentheses = node_cast<ParenthesesNode>(node.receiver)) {
    receiver = conclude(*parentheses, "on_paren"_sym, value_of(parentheses->body->as<StatementsNode>().statements[0]));
  } else {
    receiver = value_of(node.receiver);
  }
  const Value dot = node.receiver != nullptr ? take() : nil;
  const Value name = take();
  const bool has_parentheses = at(Kind::LeftParenthesis);
  const Value list = enclosed_parameters(node.parameters);
  if (!has_parentheses) take();
  const Value code = node.endless ? send("on_bodystmt"_sym, value_of(node.body), nil, nil, nil) : body(node.body);
  return node.receiver != nullptr ? conclude(node, "on_defs"_sym, receiver, dot, name, list, code)
                                  : conclude(node, "on_def"_sym, name, list, code);
}

Value Replay::constant_path(Node* path) {
  return path->is<ConstantNode>() ? send("on_const_ref"_sym, take_at(path->range.begin)) : value_of(path);
}

Value Replay::replay(ClassNode& node) {
  const Value path = constant_path(node.path);
  const Value superclass = value_of(node.superclass);
  if (node.superclass != nullptr) take();
  return conclude(node, "on_class"_sym, path, superclass, body(node.body));
}

Value Replay::replay(ModuleNode& node) {
  const Value path = constant_path(node.path);
  return conclude(node, "on_module"_sym, path, body(node.body));
}

Value Replay::replay(SingletonClassNode& node) {
  const Value object = value_of(node.object);
  take();
  return conclude(node, "on_sclass"_sym, object, body(node.body));
}

Value Replay::replay(BlockNode& node) {
  const bool has_braces = at(Kind::LeftBrace);
  take();
  Value variables = nil;
  if (accept(Kind::Pipe)) {
    const Value list = parameters(node.parameters);
    const Value locals =
        array_of(node.parameters->as<ParametersNode>().locals, [&](Node* each) { return take_at(each->range.begin); });
    while (!accept(Kind::Pipe) && !at(Kind::EndOfInput)) take();
    variables = send("on_block_var"_sym, list, locals.is_nil() ? false_value : locals);
  }
  return has_braces ? conclude(node, "on_brace_block"_sym, variables, statements(node.body))
                    : conclude(node, "on_do_block"_sym, variables, body(node.body));
}

Value Replay::replay(LambdaNode& node) {
  const BlockNode& block = node.block->as<BlockNode>();
  take();
  const Value list = enclosed_parameters(block.parameters);
  const bool has_braces = at(Kind::LeftBrace);
  take();
  return conclude(node, "on_lambda"_sym, list, has_braces ? statements(block.body) : body(block.body));
}

}  // namespace carmine
