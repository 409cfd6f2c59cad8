// Reading and assigning variables, constants and attributes.
#include <algorithm>

#include "compiler/generator/generator.h"

namespace carmine {

void Generator::generate(LocalNode& node) {
  emit_local(is_block_parameter(&node) ? Opcode::GetBlockParameter : Opcode::GetLocal, *node.variable);
}

// Without its `@`, no Ruby program can see it.
uint32_t Generator::instance_variable_name(Text name) { return intern(in_prelude() ? name.substr(1) : name); }

void Generator::generate(InstanceVariableNode& node) {
  emit(Opcode::GetInstanceVariable, instance_variable_name(node.name));
}
void Generator::generate(GlobalVariableNode& node) { emit(Opcode::GetGlobal, intern(node.name)); }
void Generator::generate(ConstantNode& node) { emit(Opcode::GetConstant, intern(node.name)); }

void Generator::generate(ClassVariableNode& node) {
  push_symbol(node.name);
  call_primitive("get_class_variable", 1);
}

void Generator::generate(MatchReferenceNode& node) {
  if (node.name[1] < '1' || node.name[1] > '9') return emit(Opcode::GetGlobal, intern(node.name));
  push(make<IntegerNode>(node.range, node.name.substr(1), 10));
  call_primitive("last_match_group", 1);
}

void Generator::generate(ScopedConstantNode& node) {
  push_owner(&node);
  locate(node.range, node.range.end - 1);
  emit(Opcode::GetScopedConstant, intern(node.name));
}

void Generator::push_owner(Node* constant) {
  if (constant->is<ConstantNode>()) return call_primitive("lexical_module", 0);
  Node* owner = constant->as<ScopedConstantNode>().owner;
  if (owner == nullptr) return call_primitive("object_class", 0);
  push(owner);
}

void Generator::generate(AssignNode& node, bool used) {
  if (auto* targets = node_cast<TargetsNode>(node.target)) return assign_multiple(*targets, node.value, used);
  if (auto* call = node_cast<CallNode>(node.target)) return assign_attribute(*call, node.value, used);
  const Place place = prepare(node.target);
  push_shared(node.value, node.sharing, *node.target);
  if (used) duplicate();
  store(place);
  used ? slide_to(place.base) : drop_to(place.base);
}

// With `literal`, what is written out is made shareable, and any other value must be so already.
void Generator::push_shared(Node* value, Sharing sharing, Node& constant) {
  if (sharing == Sharing::None || too_deep(*value)) return push(value);
  auto push_each = [&](std::initializer_list<Node*> parts) {
    for (Node* part : parts) push_shared(part, sharing, constant);
  };
  auto* array = sharing == Sharing::Literal ? node_cast<ArrayNode>(value) : nullptr;
  auto* hash = sharing == Sharing::Literal ? node_cast<HashNode>(value) : nullptr;
  if (array != nullptr && std::ranges::none_of(array->elements, &Node::is<SplatNode>)) {
    emit(Opcode::NewArray, 0);
    for (Node* element : array->elements) {
      push_each({element});
      emit(Opcode::AppendToArray, 1);
    }
  } else if (hash != nullptr && std::ranges::all_of(hash->elements, &Node::is<PairNode>)) {
    for (Node* pair : hash->elements) push_each({pair->as<PairNode>().key, pair->as<PairNode>().value});
    emit(Opcode::NewHash, static_cast<uint32_t>(hash->elements.size()));
  } else {
    push(value);
    if (sharing == Sharing::Literal && (value->kind > NodeKind::Regexp || value->is<SelfNode>())) {
      push_symbol(compilation_.tree.source.text(constant.range));
      return call_primitive("require_shareable", 2);
    }
  }
  push_boolean(sharing == Sharing::Copy);
  call_primitive("share_constant", 2);
}

void Generator::assign_attribute(CallNode& target, Node* value, bool used) {
  const uint32_t base = depth();
  const Label if_nil = new_label();
  if (used) emit(Opcode::PushNil);
  const Place place = prepare(&target, if_nil);
  push(value);
  if (used) emit(Opcode::Put, depth() - 1 - base);
  call_setter(target, place.call);
  bind(if_nil);
  emit(Opcode::Pop);
}

// The stack holds the receiver, the arguments and the value.
void Generator::call_setter(const CallNode& target, CallDescription call) {
  if (call.has(CallDescription::Splat)) {
    emit(Opcode::AppendToArray, 1);
  } else {
    ++call.argument_count;
  }
  locate(target.range, target.name_offset);
  emit_call(Opcode::Call, keep(std::string(target.name) + "="), call);
}

void Generator::generate(OperatorAssignNode& node, bool used) {
  const Label done = new_label();
  const Label assign = new_label();
  const Label if_nil = new_label();
  const Place place = prepare(node.target, if_nil);
  const bool short_circuits = node.name == "||" || node.name == "&&";
  if (auto* scoped = node_cast<ScopedConstantNode>(node.target); scoped != nullptr && node.name == "||") {
    pick(place.base);
    push_symbol(scoped->name);
    call_primitive("is_scoped_constant_defined", 2);
    emit(Opcode::JumpUnless, assign);
  } else if (node.name == "||" && (node.target->is<ConstantNode>() || node.target->is<ClassVariableNode>() ||
                                   node.target->is<GlobalVariableNode>())) {
    check_defined(node.target, assign);
  }
  load(place);
  if (short_circuits) {
    if (used) duplicate();
    emit(node.name == "||" ? Opcode::JumpIf : Opcode::JumpUnless, done);
    if (used) emit(Opcode::Pop);
  }
  bind(assign);
  push_shared(node.value, node.sharing, *node.target);
  locate(node.range);
  if (!short_circuits) call_method(node.name, 1);
  if (auto* call = node_cast<CallNode>(node.target); call != nullptr && !used && !short_circuits) {
    call_setter(*call, place.call);
    bind(if_nil);
    return emit(Opcode::Pop);
  }
  if (used) duplicate();
  store(place);
  bind(done);
  if (used) slide_to(place.base);
  bind(if_nil);
  if (!used) drop_to(place.base);
}

// The receivers of all the targets are evaluated before the value.
void Generator::assign_multiple(TargetsNode& targets, Node* value, bool used) {
  const Place place = prepare(&targets);
  auto* values = node_cast<ArrayNode>(value);
  auto is_spread = [](Node* node) { return node->is<SplatNode>() || node->is<HashNode>(); };
  const bool pairs_up = !used && values != nullptr && values->elements.size() == targets.targets.size() &&
                        std::ranges::none_of(values->elements, is_spread) &&
                        std::ranges::none_of(targets.targets, is_spread);
  if (pairs_up) {
    for (Node* element : values->elements) push(element);
    emit(Opcode::Reverse, static_cast<uint32_t>(place.parts.size()));
    store_parts(place);
  } else {
    push(value);
    if (used) duplicate();
    store(place);
  }
  used ? slide_to(place.base) : drop_to(place.base);
}

// With `if_nil`, a `&.` target jumps there with only its nil receiver pushed.
Generator::Place Generator::prepare(Node* target, std::optional<Label> if_nil) {
  Place place{.target = target, .base = depth()};
  if (target == nullptr || too_deep(*target)) return {.target = nullptr, .base = depth()};
  if (auto* splat = node_cast<SplatNode>(target)) return prepare(splat->value);
  if (auto* targets = node_cast<TargetsNode>(target)) {
    for (Node* part : targets->targets) place.parts.push_back(prepare(part));
  } else if (target->is<ScopedConstantNode>()) {
    push_owner(target);
  } else if (auto* call = node_cast<CallNode>(target)) {
    push(call->receiver);
    if (call->safe && if_nil) skip_if_nil(*call, *if_nil);
    place.call =
        push_arguments(call->arguments, call->receiver->is<SelfNode>() ? CallDescription::MayBePrivate : 0, true);
    place.call.flags &= ~CallDescription::KeywordSplat;
  }
  place.size = depth() - place.base;
  return place;
}

void Generator::load(const Place& place) {
  if (place.size == 0) return push(place.target);
  for (uint32_t i = 0; i < place.size; ++i) pick(place.base + i);
  locate(place.target->range);
  if (auto* constant = node_cast<ScopedConstantNode>(place.target))
    return emit(Opcode::GetScopedConstant, intern(constant->name));
  const CallNode& call = place.target->as<CallNode>();
  locate(call.range, call.name_offset);
  emit_call(Opcode::Call, call.name, place.call);
}

// Pops the value.
void Generator::store(const Place& place) {
  Node* target = place.target;
  if (target == nullptr) return emit(Opcode::Pop);
  locate(target->range);
  switch (target->kind) {
    case NodeKind::Local:
      return emit_local(is_block_parameter(target) ? Opcode::SetBlockParameter : Opcode::SetLocal,
                        *target->as<LocalNode>().variable);
    case NodeKind::InstanceVariable:
      return emit(Opcode::SetInstanceVariable, instance_variable_name(target->as<InstanceVariableNode>().name));
    case NodeKind::GlobalVariable: return emit(Opcode::SetGlobal, intern(target->as<GlobalVariableNode>().name));
    case NodeKind::Targets: {
      const NodeList targets = target->as<TargetsNode>().targets;
      const auto leading = static_cast<uint32_t>(std::ranges::find_if(targets, &Node::is<SplatNode>) - targets.begin());
      emit(Opcode::Unpack, leading, static_cast<uint32_t>(targets.size()) - leading);
      return store_parts(place);
    }
    case NodeKind::ClassVariable:
      push_symbol(target->as<ClassVariableNode>().name);
      call_primitive("set_class_variable", 2);
      break;
    case NodeKind::Constant:
    case NodeKind::ScopedConstant:
      place.size == 0 ? push_owner(target) : pick(place.base);
      push_symbol(place.size == 0 ? target->as<ConstantNode>().name : target->as<ScopedConstantNode>().name);
      call_primitive("set_constant", 3);
      break;
    default: {
      const uint32_t value = depth() - 1;
      const Label if_nil = new_label();
      for (uint32_t i = 0; i < place.size; ++i) pick(place.base + i);
      if (target->as<CallNode>().safe) {
        duplicate();
        emit(Opcode::JumpIfNil, if_nil);
      }
      pick(value);
      call_setter(target->as<CallNode>(), place.call);
      bind(if_nil);
      return drop_to(value);
    }
  }
  emit(Opcode::Pop);
}

void Generator::store_parts(const Place& place) {
  for (const Place& part : place.parts) store(part);
}

// Pops a value that was pushed before the target's receiver.
void Generator::store_to(Node* target) {
  const uint32_t value = depth() - 1;
  const Place place = prepare(target);
  if (place.size > 0) pick(value);
  store(place);
  drop_to(value);
}

void Generator::generate(MatchAssignNode& node) {
  push(node.call);
  for (Node* target : node.targets) {
    push_symbol(target->as<LocalNode>().variable->name);
    call_primitive("last_match_group", 1);
    store_to(target);
  }
}

}  // namespace carmine
