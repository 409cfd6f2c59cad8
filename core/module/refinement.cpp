// `refine`, `using` and Refinement.
#include "core/module/module.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/refinements.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

Module& refine(Context& cx, Module& self, Value target, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "no block given");
  if (!block.value().is_frame_block())
    raise(cx, Builtin::ArgumentError, "can't pass a Proc as a block to Module#refine");
  if (!target.is<Module>()) raise_wrong_type(cx, target, "Class or Module");
  Module& refinement = refinement_of(cx, self, target.as<Module>());
  const Code& body = *frame_of(block.value()).block_code;
  activate_refinements(cx, self, body, body.iseq->position.range);
  yield_in_module(cx, block, refinement);
  return refinement;
}

Value use(Context& cx, Value self, Value provider) {
  const Frame* frame = user_frame(cx.frame);
  const std::string_view name = self.is<Module>() ? "Module#using" : "main.using";
  if (frame == nullptr || frame->env->definition_scope().has(Env::OfMethod))
    raise(cx, Builtin::RuntimeError, name,
          self.is<Module>() ? " is not permitted in methods" : " is permitted only at toplevel");
  if (frame->env->self != self)
    raise(cx, Builtin::RuntimeError, name,
          self.is<Module>() ? " is not called on self" : " is permitted only at toplevel");
  if (!provider.is<Module>() || provider.as<Module>().is_class()) raise_wrong_type(cx, provider, "Module");
  if (refined_by(cx, provider.as<Module>()) != nullptr)
    raise(cx, Builtin::ArgumentError, "refinement module is not allowed");
  const Code& code = frame->env->code();
  const uint32_t end = code.iseq->kind == ISeq::Kind::Block ? code.iseq->position.range.end : UINT32_MAX;
  activate_refinements(cx, provider.as<Module>(), code,
                       {code.iseq->positions[code.instruction_at(frame->pc)].range.end, end});
  return self;
}

Array& as_array(Context& cx, const Vector<Module*>& modules) {
  Array& array = Array::create(cx);
  for (Module* module : modules) array.push(cx, *module);
  return array;
}

Array& refinements(Context& cx, Module& self) { return as_array(cx, refinements_in(cx, self)); }

Array& used_modules(Context& cx, Value /*self*/) {
  const Frame* frame = user_frame(cx.frame);
  return as_array(cx, frame != nullptr ? active_providers(*frame) : Vector<Module*>());
}

Array& used_refinements(Context& cx, Value self) {
  Array& all = Array::create(cx);
  for (Value provider : used_modules(cx, self).elements())
    all.append(cx, refinements(cx, provider.as<Module>()).elements());
  return all;
}

Module* target(Context& cx, Module& self) { return refined_by(cx, self); }

String& to_s(Context& cx, Module& self) {
  return join_text(cx, "#<refinement:", inspect(cx, get_field(cx, self, "target"_sym)), "@",
                   inspect(cx, get_field(cx, self, "provider"_sym)), ">");
}

Module& import_methods(Context& cx, Module& self, Arguments modules) {
  for (Value module : modules)
    if (!module.is<Module>() || module.as<Module>().is_class()) raise_wrong_type(cx, module, "Module");
  for (Value module : modules) {
    for (const auto& [name, method] : module.as<Module>().methods.pairs()) {
      if (method->kind != Method::Kind::Ruby || method->is_built_in)
        raise(cx, Builtin::ArgumentError,
              "Can't import method which is not defined with Ruby code: ", module.as<Module>(), "#", Symbol(name));
      add_method(cx, self, Symbol(name),
                 {.kind = method->kind, .visibility = method->visibility, .code = method->code});
    }
  }
  return self;
}

void refuse_mixin(Context& cx, Value /*self*/, Arguments /*modules*/) {
  raise(cx, Builtin::TypeError, "Refinement#", cx.frame->native != nullptr ? cx.frame->native->name : "include"_sym,
        " has been removed");
}

constexpr MethodDefinition module_methods[] = {private_method<refine>("refine"), private_method<use>("using"),
                                               method<refinements>("refinements")};
constexpr MethodDefinition module_functions[] = {method<used_modules>("used_modules"),
                                                 method<used_refinements>("used_refinements")};
constexpr MethodDefinition main_methods[] = {private_method<use>("using")};
constexpr MethodDefinition refinement_methods[] = {method<target>("target"), method<to_s>("to_s", "inspect"),
                                                   private_method<import_methods>("import_methods"),
                                                   method<refuse_mixin>("include", "prepend")};

}  // namespace

void define_refinements(Context& cx) {
  define_methods(cx, Builtin::Module, module_methods);
  define_singleton_methods(cx, Builtin::Module, module_functions);
  define_singleton_methods(cx, cx.main_object, main_methods);
  Module& refinement = define_class(cx, cx.builtin(Builtin::Object), "Refinement"_sym, cx.builtin(Builtin::Module));
  define_methods(cx, refinement, refinement_methods);
  for (Symbol name : {"append_features"_sym, "prepend_features"_sym, "extend_object"_sym})
    add_method(cx, refinement, name, {});
  add_method(cx, cx.builtin(Builtin::Class), "refine"_sym, {});
}

}  // namespace carmine
