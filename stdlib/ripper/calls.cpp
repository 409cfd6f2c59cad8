// Calls and their arguments.
#include "stdlib/ripper/replay.h"

namespace carmine {
namespace {

bool is_command(Node* node) {
  auto has_style = [](auto* call) { return call != nullptr && call->style == CallStyle::Command; };
  return has_style(node_cast<CallNode>(node)) || has_style(node_cast<SuperNode>(node)) ||
         has_style(node_cast<YieldNode>(node));
}

// The grammar has rules of their own for the calls in a chain like `a b do end.c.d`.
bool follows_command(const CallNode& call) {
  for (Node* receiver = call.receiver; receiver != nullptr;
       receiver = receiver->is<CallNode>() ? receiver->as<CallNode>().receiver : nullptr)
    if (is_command(receiver)) return true;
  return false;
}

}  // namespace

Value Replay::replay(CallNode& node) {
  if (node.style == CallStyle::Operator) return operator_call(node);
  if (node.style == CallStyle::Index) return with_block(index(node, "on_aref"_sym), node.block);
  return with_block(node.receiver != nullptr ? member_call(node) : function_call(node), node.block);
}

Value Replay::with_block(Value call, Node* block) {
  return node_cast<BlockNode>(block) != nullptr ? send("on_method_add_block"_sym, call, value_of(block)) : call;
}

Value Replay::operator_call(CallNode& node) {
  if (!node.arguments.empty()) return binary(node.receiver, node.arguments[0]);
  if (at(Kind::Not)) return conclude(node, "on_unary"_sym, "not"_sym, operand_of_keyword(node.receiver));
  return send("on_unary"_sym, intern(cx_, node.name), value_of(node.receiver));
}

Value Replay::function_call(CallNode& node) {
  const bool may_be_variable = at(Kind::Identifier) && node.block == nullptr;
  const Value name = take();
  if (node.style == CallStyle::Command) return send("on_command"_sym, name, arguments(node.arguments, node.block));
  if (node.style == CallStyle::Bare && may_be_variable) return send("on_vcall"_sym, name);
  const Value call = send("on_fcall"_sym, name);
  return send(
      "on_method_add_arg"_sym, call,
      node.style == CallStyle::Bare ? send("on_args_new"_sym) : parenthesized_arguments(node.arguments, node.block));
}

Value Replay::member_call(CallNode& node) {
  const Value receiver = value_of(node.receiver);
  const Value dot = take();
  const Value name = at(Kind::LeftParenthesis) ? Value("call"_sym) : take();
  const Value passed = node.style == CallStyle::Bare      ? nil
                       : node.style == CallStyle::Command ? arguments(node.arguments, node.block)
                                                          : parenthesized_arguments(node.arguments, node.block);
  const bool has_block = node_cast<BlockNode>(node.block) != nullptr;
  const bool is_like_command =
      node.style == CallStyle::Command ? has_block || !follows_command(node) : has_block && follows_command(node);
  if (is_like_command) return send("on_command_call"_sym, receiver, dot, name, passed);
  const Value call = send("on_call"_sym, receiver, dot, name);
  return node.style == CallStyle::Bare ? call : send("on_method_add_arg"_sym, call, passed);
}

Value Replay::index(CallNode& node, Symbol handler) {
  const Value receiver = value_of(node.receiver);
  return send(handler, receiver, enclosed_arguments(node.arguments, node.block, Kind::RightBracket));
}

Value Replay::replay(SuperNode& node) {
  take();
  if (node.style == CallStyle::Bare) return with_block(send("on_zsuper"_sym), node.block);
  const Value passed = node.style == CallStyle::Command ? arguments(node.arguments, node.block)
                                                        : parenthesized_arguments(node.arguments, node.block);
  return with_block(send("on_super"_sym, passed), node.block);
}

Value Replay::replay(YieldNode& node) {
  take();
  if (node.style == CallStyle::Bare) return send("on_yield0"_sym);
  if (node.style == CallStyle::Command) return send("on_yield"_sym, arguments(node.arguments, nullptr));
  const Value passed = node.arguments.empty() ? send("on_args_new"_sym)
                                              : enclosed_arguments(node.arguments, nullptr, Kind::RightParenthesis);
  return send("on_yield"_sym, conclude(node, "on_paren"_sym, passed));
}

// What follows `*`, `**` or `&`. Nil if it is anonymous.
Value Replay::prefixed_value(const Node& prefix, Node* value) {
  take_at(prefix.range.begin);
  return value->range.begin == prefix.range.begin ? nil : value_of(value);
}

Value Replay::list(NodeList elements) {
  Value result = send("on_args_new"_sym);
  for (Node* element : elements) {
    auto* splat = node_cast<SplatNode>(element);
    result = splat != nullptr ? send("on_args_add_star"_sym, result, prefixed_value(*splat, splat->value))
                              : send("on_args_add"_sym, result, value_of(element));
  }
  return result;
}

Value Replay::arguments(NodeList elements, Node* block) {
  auto* passed = node_cast<BlockPassNode>(block);
  if (passed != nullptr && tree_.source.text(passed->range) == "...") {
    if (elements.size() == 2) return conclude(*passed, "on_args_forward"_sym);
    const Value leading = list(elements.first(elements.size() - 2));
    return send("on_args_add"_sym, leading, conclude(*passed, "on_args_forward"_sym));
  }
  const Value values = list(elements);
  if (passed != nullptr) return send("on_args_add_block"_sym, values, prefixed_value(*passed, passed->value));
  return at(Kind::Comma) || is_command(elements[0]) ? values : send("on_args_add_block"_sym, values, false_value);
}

// Nil if there are none.
Value Replay::enclosed_arguments(NodeList elements, Node* block, Kind closing) {
  take();
  const Value values =
      elements.empty() && node_cast<BlockPassNode>(block) == nullptr ? nil : arguments(elements, block);
  while (!accept(closing) && !at(Kind::EndOfInput)) take();
  return values;
}

Value Replay::parenthesized_arguments(NodeList elements, Node* block) {
  return send("on_arg_paren"_sym, enclosed_arguments(elements, block, Kind::RightParenthesis));
}

}  // namespace carmine
