// Methods, classes, modules and the statements that change them.
#include "compiler/generator/generator.h"

namespace carmine {

void Generator::generate(DefNode& node) {
  if (node.receiver != nullptr) push(node.receiver);
  Generator method(compilation_, this, *node.scope, ISeq::Kind::Method, node.name);
  const bool defers = compilation_.options.defers_methods && node.stands_alone && may_be_deferred(node.name);
  draft().children.push_back(defers ? method.defer(node) : method.generate(node.body, node.range));
  const auto child = static_cast<uint32_t>(draft().children.size() - 1);
  locate(node.range);
  emit(node.receiver != nullptr ? Opcode::DefineSingletonMethod : Opcode::DefineMethod, 0, child);
}

// Pushes the owner, the name, and whether the owner was written out. Returns the name.
Text Generator::push_definition_place(Node* path) {
  const bool scoped = path->is<ScopedConstantNode>();
  const Text name = scoped ? path->as<ScopedConstantNode>().name : path->as<ConstantNode>().name;
  push_owner(path);
  push_symbol(name);
  push_boolean(scoped);
  return name;
}

void Generator::generate(ClassNode& node) {
  const Text name = push_definition_place(node.path);
  if (node.superclass != nullptr) push(node.superclass);
  locate(node.range);
  call_primitive("open_class", node.superclass != nullptr ? 4 : 3);
  emit(Opcode::RunClassBody, 0,
       compile_child(*node.scope, ISeq::Kind::Class, keep("<class:" + std::string(name) + ">"), node.body, node.range));
}

void Generator::generate(ModuleNode& node) {
  const Text name = push_definition_place(node.path);
  call_primitive("open_module", 3);
  emit(
      Opcode::RunClassBody, 0,
      compile_child(*node.scope, ISeq::Kind::Class, keep("<module:" + std::string(name) + ">"), node.body, node.range));
}

void Generator::generate(SingletonClassNode& node) {
  push(node.object);
  call_primitive("open_singleton_class", 1);
  emit(Opcode::RunClassBody, 0,
       compile_child(*node.scope, ISeq::Kind::Class, "singleton class", node.body, node.range));
}

void Generator::generate(AliasNode& node) {
  const bool of_globals = node.new_name->is<GlobalVariableNode>();
  for (Node* name : {node.new_name, node.old_name})
    of_globals ? push_symbol(name->as<GlobalVariableNode>().name) : push(name);
  call_primitive(of_globals ? "alias_global" : "alias_method", 2);
}

void Generator::generate(UndefNode& node) {
  for (Node* name : node.names) {
    push(name);
    call_primitive("undefine_method", 1);
    emit(Opcode::Pop);
  }
  emit(Opcode::PushNil);
}

// Its body has run already, before the rest of the program.
void Generator::generate(AtStartNode& /*node*/) { emit(Opcode::PushNil); }

void Generator::generate(AtExitNode& node) {
  once([&] {
    call_primitive("at_exit", 0, node.block);
    emit(Opcode::Pop);
    emit(Opcode::PushNil);
  });
}

}  // namespace carmine
