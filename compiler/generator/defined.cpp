// `defined?`
#include "compiler/generator/generator.h"

namespace carmine {

// An exception from evaluating a receiver means "not defined".
void Generator::generate(DefinedNode& node) {
  const uint32_t base = depth();
  const uint32_t begin = here();
  const Label undefined = new_label();
  const Label end = new_label();
  emit(Opcode::PushFrozenString, intern(check_defined(node.value, undefined)));
  emit(Opcode::Jump, end);
  draft().catch_table.push_back({CatchEntry::Kind::Rescue, begin, here(), here(), base});
  emit(Opcode::Pop);
  bind(undefined);
  emit(Opcode::PushNil);
  bind(end);
}

// Falls through if the node is defined, and returns what it then is.
Text Generator::check_defined(Node* node, Label undefined) {
  if (node == nullptr || too_deep(*node)) return "nil";
  auto ask = [&](Text primitive, uint32_t argument_count, Text answer) {
    call_primitive(primitive, argument_count);
    emit(Opcode::JumpUnless, undefined);
    return answer;
  };
  auto ask_by_name = [&](Text primitive, Text name, Text answer) {
    push_symbol(name);
    return ask(primitive, 1, answer);
  };
  auto check_all = [&](NodeList nodes) {
    for (Node* element : nodes) check_defined(element, undefined);
    return "expression";
  };
  switch (node->kind) {
    case NodeKind::Nil: return "nil";
    case NodeKind::Self: return "self";
    case NodeKind::True: return "true";
    case NodeKind::False: return "false";
    case NodeKind::Local: return "local-variable";
    case NodeKind::Assign:
      if (auto* target = node_cast<CallNode>(node->as<AssignNode>().target)) {
        check_defined(node->as<AssignNode>().value, undefined);
        return check_defined(
            make<CallNode>(node->range, target->receiver, keep(std::string(target->name) + "="), target->arguments),
            undefined);
      }
      return "assignment";
    case NodeKind::OperatorAssign: return "assignment";
    case NodeKind::InstanceVariable:
      emit(Opcode::PushSymbol, instance_variable_name(node->as<InstanceVariableNode>().name));
      return ask("is_instance_variable_defined", 1, "instance-variable");
    case NodeKind::ClassVariable:
      return ask_by_name("is_class_variable_defined", node->as<ClassVariableNode>().name, "class variable");
    case NodeKind::GlobalVariable:
      return ask_by_name("is_global_defined", node->as<GlobalVariableNode>().name, "global-variable");
    case NodeKind::Constant: return ask_by_name("is_constant_defined", node->as<ConstantNode>().name, "constant");
    case NodeKind::ScopedConstant: {
      Node* owner = node->as<ScopedConstantNode>().owner;
      owner != nullptr ? push_if_defined(owner, undefined) : push_owner(node);
      push_symbol(node->as<ScopedConstantNode>().name);
      return ask("is_scoped_constant_defined", 2, "constant");
    }
    case NodeKind::MatchReference: branch(node, false, undefined); return "global-variable";
    case NodeKind::Yield:
      emit(Opcode::PassBlock, 0, depth_of(scope_.home()));
      emit(Opcode::JumpUnless, undefined);
      return "yield";
    case NodeKind::Super: return ask("is_super_defined", 0, "super");

    case NodeKind::MatchAssign: return "method";
    case NodeKind::Call:
      if (node_cast<BlockNode>(node->as<CallNode>().block) != nullptr) return "expression";
      check_call_defined(node->as<CallNode>(), undefined);
      emit(Opcode::Pop);
      return "method";
    case NodeKind::Array: return check_all(node->as<ArrayNode>().elements);
    case NodeKind::Hash: return check_all(node->as<HashNode>().elements);
    case NodeKind::Pair:
      check_defined(node->as<PairNode>().key, undefined);
      return check_all({&node->as<PairNode>().value, 1});
    case NodeKind::Splat: return check_all({&node->as<SplatNode>().value, 1});
    case NodeKind::DoubleSplat: return check_all({&node->as<DoubleSplatNode>().value, 1});
    case NodeKind::Parentheses: return check_defined(node->as<ParenthesesNode>().body, undefined);
    case NodeKind::Statements: {
      const NodeList statements = node->as<StatementsNode>().statements;
      return statements.size() == 1 ? check_defined(statements[0], undefined) : "expression";
    }
    case NodeKind::Begin: {
      const BeginNode& begin = node->as<BeginNode>();
      return begin.rescues.empty() && begin.ensure == nullptr ? check_defined(begin.body, undefined) : "expression";
    }
    default: return "expression";
  }
}

// Falls through with the receiver pushed.
void Generator::check_call_defined(CallNode& node, Label undefined) {
  for (Node* argument : node.arguments) check_defined(argument, undefined);
  node.receiver != nullptr ? push_if_defined(node.receiver, undefined) : emit(Opcode::PushSelf);
  const Label defined = new_label();
  duplicate();
  push_symbol(node.name);
  push_boolean(node.receiver == nullptr);
  call_primitive("is_method_defined", 3);
  emit(Opcode::JumpIf, defined);
  emit(Opcode::Pop);
  emit(Opcode::Jump, undefined);
  bind(defined, depth() + 1);
}

// In a chain of calls, each receiver is evaluated once.
void Generator::push_if_defined(Node* node, Label undefined) {
  auto* call = node_cast<CallNode>(node);
  if (call == nullptr || call->block != nullptr || too_deep(*node)) {
    check_defined(node, undefined);
    return push(node);
  }
  check_call_defined(*call, undefined);
  emit_call(Opcode::Call, call->name, push_arguments(call->arguments, CallDescription::MayBePrivate));
}

}  // namespace carmine
