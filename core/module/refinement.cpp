// `refine`, `using` and Refinement.
#include "core/module/module.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/refinements.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

Module& refine(Context& cx, Module& self, Value target, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "no block given");
  if (!block.value().is_frame_block())
    raise(cx, Builtin::ArgumentError, "can't pass a Proc as a block to Module#refine");
  if (!target.is<Module>()) raise_wrong_type(cx, target, "Class or Module");
  Module& refinement = refinement_of(cx, self, target.as<Module>());
  Code*& code = frame_of(block.value()).block_code;
  const ScopeExit restore([&code, plain = std::exchange(code, &with_own_refinements(self, *code))] { code = plain; });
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
  activate_refinements(cx, provider.as<Module>(), *frame);
  return self;
}

Array& as_array(Context& cx, const Vector<Module*>& modules) {
  Array& array = Array::create(cx);
  for (Module* module : modules) array.push(cx, *module);
  return array;
}

Array& refinements(Context& cx, Module& self) { return as_array(cx, refinements_in(cx, self)); }

Array& used_refinements(Context& cx, Value /*self*/) {
  const Frame* frame = user_frame(cx.frame);
  return as_array(cx, frame != nullptr ? active_refinements(cx, *frame) : Vector<Module*>());
}

Value used_modules(Context& cx, Value self) {
  Array& providers = Array::create(cx);
  for (Value refinement : used_refinements(cx, self).elements())
    providers.push(cx, provider_of(cx, refinement.as<Module>()));
  return call(cx, providers, "uniq"_sym);
}

Module* target(Context& cx, Module& self) { return refined_by(cx, self); }

void import_from(Context& cx, Module& refinement, Module& source) {
  for (const auto& [name, method] : source.methods.pairs()) {
    if (method->kind != Method::Kind::Ruby || method->is_built_in)
      raise(cx, Builtin::ArgumentError, "Can't import method which is not defined with Ruby code: ", source, "#",
            Symbol(name));
    Code& code = with_own_refinements(provider_of(cx, refinement), *method->code);
    add_method(cx, refinement, Symbol(name), {.kind = method->kind, .visibility = method->visibility, .code = &code});
  }
}

Module& import_methods(Context& cx, Module& self, Arguments modules) {
  if (refined_by(cx, self) == nullptr) raise(cx, Builtin::TypeError, self, " refines nothing");
  for (Value each : modules) {
    auto* module = each.try_as<Module>();
    if (module == nullptr || module->is_class()) raise_wrong_type(cx, each, "Module");
    if (module->head->next != module->origin || module->origin->next != nullptr)
      warn(cx, *module, " has ancestors, but Refinement#import_methods doesn't import their methods");
  }
  for (Value module : modules) import_from(cx, self, module.as<Module>());
  return self;
}

constexpr MethodDefinition module_methods[] = {private_method<refine>("refine"), private_method<use>("using"),
                                               method<refinements>("refinements")};
constexpr MethodDefinition module_functions[] = {method<used_modules>("used_modules"),
                                                 method<used_refinements>("used_refinements")};
constexpr MethodDefinition main_methods[] = {private_method<use>("using")};
constexpr MethodDefinition refinement_methods[] = {method<target>("target"),
                                                   private_method<import_methods>("import_methods")};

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
