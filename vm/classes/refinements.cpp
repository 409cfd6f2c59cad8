#include "vm/classes/refinements.h"

#include "vm/classes/constants.h"
#include "vm/errors.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"

namespace carmine {
namespace {

// From a refined module to its Refinement. Null if the provider has none.
Hash* table_of(Context& cx, Module& provider) { return get_field(cx, provider, "refinements"_sym).try_as<Hash>(); }

// `super` in the method goes on to the receiver's own methods from `start` on.
Method* find_among(std::span<Module* const> refinements, Link* start, Symbol name) {
  for (size_t i = 0; i < refinements.size(); ++i) {
    const Method* method = find_method_from(refinements[i]->head, name);
    if (method == nullptr) continue;
    auto& copy = heap::make<Method>(*method);
    copy.place = &heap::make<Link>(nullptr, start, refinements[i]);
    return &copy;
  }
  return nullptr;
}

}  // namespace

Module& refinement_of(Context& cx, Module& provider, Module& target) {
  if (table_of(cx, provider) == nullptr) {
    Hash& table = Hash::create(cx);
    table.flags |= Hash::ByIdentity;
    set_field(cx, provider, "refinements"_sym, table);
  }
  if (auto* known = table_of(cx, provider)->find(cx, target).try_as<Module>()) return *known;
  Module& refinement = create_module(cx, get_constant(cx, cx.builtin(Builtin::Object), "Refinement"_sym).as<Module>());
  set_field(cx, refinement, "target"_sym, target);
  set_field(cx, refinement, "provider"_sym, provider);
  table_of(cx, provider)->set(cx, target, refinement);
  return refinement;
}

Module* refined_by(Context& cx, Module& refinement) { return get_field(cx, refinement, "target"_sym).try_as<Module>(); }

Vector<Module*> refinements_in(Context& cx, Module& provider) {
  Vector<Module*> refinements;
  if (Hash* table = table_of(cx, provider))
    table->for_each([&](Value /*target*/, Value refinement) { refinements.push_back(&refinement.as<Module>()); });
  return refinements;
}

void activate_refinements(Context& cx, Module& provider, const Code& code, SourceRange range) {
  cx.has_refinements = true;
  code.scope->activations = &heap::make<Activation>(&provider, code.unit, range, code.scope->activations);
}

Vector<Module*> active_providers(const Frame& frame) {
  Vector<Module*> providers;
  const Code& code = frame.env->code();
  for (const LexicalScope* scope = code.scope; scope != nullptr; scope = scope->parent) {
    for (const Activation* activation = scope->activations; activation != nullptr; activation = activation->earlier) {
      const uint32_t offset = code.iseq->positions[code.instruction_at(frame.pc)].range.begin;
      const bool applies = activation->unit == code.unit
                               ? offset >= activation->range.begin && offset < activation->range.end
                               : activation->range.end == UINT32_MAX;
      if (applies) providers.push_back(activation->provider);
    }
  }
  return providers;
}

Method* find_refined_method(Context& cx, const Frame& frame, Module& klass, Symbol name) {
  Method* own = find_method(cx, klass, name);
  const Vector<Module*> providers = active_providers(frame);
  for (Link* link = klass.head; link != nullptr && !providers.empty(); link = link->next) {
    // A class's refinements come before the modules that are prepended to it.
    Module* target = link->module == nullptr ? link->holder : !link->module->is_class() ? link->module : nullptr;
    Vector<Module*> refinements;
    for (Module* provider : providers)
      for (const Link* source = provider->head->next; source != nullptr && target != nullptr; source = source->next)
        if (Hash* table = table_of(cx, *source->module); table != nullptr && table->find(cx, *target).is<Module>())
          refinements.push_back(&table->find(cx, *target).as<Module>());
    if (Method* refined = find_among(refinements, link, name)) return refined;
    if (link->module != nullptr && link->module->methods.get(name) != nullptr) break;
  }
  return own;
}

}  // namespace carmine
