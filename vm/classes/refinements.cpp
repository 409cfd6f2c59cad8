#include "vm/classes/refinements.h"

#include "vm/classes/constants.h"
#include "vm/errors.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"

namespace carmine {
namespace {

struct RefinedNames {
  IdentityMap<Value> names;
};

// From a refined module to its Refinement. Null if the provider has none.
Hash* table_of(Context& cx, Module& provider) { return get_field(cx, provider, "refinements"_sym).try_as<Hash>(); }

bool is_evaluated(const Code& code) { return code.unit->compiled->program[0].kind == ISeq::Kind::Eval; }

bool applies(const Activation& activation, const Frame& frame) {
  if (activation.code == nullptr) return true;
  auto covers = [&](uint32_t offset) { return offset >= activation.range.begin && offset < activation.range.end; };
  const Code& code = frame.env->code();
  if (code.unit == activation.code->unit)
    return covers(code.iseq->positions[code.instruction_at(frame.pc)].range.begin);
  // What `eval` runs counts as part of the code around it. A method that it defines no longer knows which that was.
  for (const Code* outer = code.parent; outer != nullptr; outer = outer->parent)
    if (outer->unit == activation.code->unit)
      return outer == activation.code || covers(outer->iseq->position.range.begin);
  return activation.range.end == UINT32_MAX && !is_evaluated(*activation.code);
}

// A `using` that runs again with the same module leaves its earlier run nothing to add.
Activation* without_repeat_of(const Activation& latest, Activation* chain) {
  for (Activation** link = &chain; *link != nullptr; link = &(*link)->earlier) {
    const Activation& each = **link;
    if (each.provider != latest.provider || each.code != latest.code || each.range.begin != latest.range.begin)
      continue;
    *link = each.earlier;
    break;
  }
  return chain;
}

// `super` in the method goes on to the receiver's own methods from `start` on.
Method* find_in_refinement(Module& refinement, Link* start, Symbol name) {
  const Method* method = find_method_from(refinement.head, name);
  if (method == nullptr) return nullptr;
  auto& copy = heap::make<Method>(*method);
  copy.place = &heap::make<Link>(nullptr, start, &refinement);
  return &copy;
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
  cx.has_refinements = true;
  set_field(cx, refinement, "target"_sym, target);
  set_field(cx, refinement, "provider"_sym, provider);
  table_of(cx, provider)->set(cx, target, refinement);
  return refinement;
}

Module* refined_by(Context& cx, Module& refinement) { return get_field(cx, refinement, "target"_sym).try_as<Module>(); }

Module& provider_of(Context& cx, Module& refinement) { return get_field(cx, refinement, "provider"_sym).as<Module>(); }

Vector<Module*> refinements_in(Context& cx, Module& provider) {
  Vector<Module*> refinements;
  if (Hash* table = table_of(cx, provider))
    table->for_each([&](Value /*target*/, Value refinement) { refinements.push_back(&refinement.as<Module>()); });
  return refinements;
}

void activate_refinements(Context& cx, Module& provider, const Frame& frame) {
  auto& refinements = heap::make<Vector<Module*>>();
  for (const Link* link = provider.head->next; link != nullptr; link = link->next)
    for (Module* refinement : refinements_in(cx, *link->module)) refinements.push_back(refinement);
  const Code& code = frame.env->code();
  const uint32_t end = code.iseq->kind == ISeq::Kind::Block ? code.iseq->position.range.end : UINT32_MAX;
  const uint32_t begin = code.iseq->positions[code.instruction_at(frame.pc)].range.end;
  auto& activation = heap::make<Activation>(&provider, &refinements, &code, SourceRange{begin, end}, nullptr);
  activation.earlier = without_repeat_of(activation, code.scope->activations);
  code.scope->activations = &activation;
  cx.has_refinements = true;
}

Code& with_own_refinements(Module& provider, const Code& code) {
  auto& scope = heap::make<LexicalScope>(*code.scope);
  scope.activations = &heap::make<Activation>(&provider, nullptr, nullptr, SourceRange{}, scope.activations);
  Code& copy = Code::create(*code.unit, *code.iseq, scope, code.parent);
  copy.definee = code.definee;
  copy.is_ruby2_keywords = code.is_ruby2_keywords;
  return copy;
}

Vector<Module*> active_refinements(Context& cx, const Frame& frame) {
  Vector<Module*> active;
  for (const LexicalScope* scope = frame.env->code().scope; scope != nullptr; scope = scope->parent) {
    for (const Activation* activation = scope->activations; activation != nullptr; activation = activation->earlier) {
      if (!applies(*activation, frame)) continue;
      const Vector<Module*>& added =
          activation->refinements != nullptr ? *activation->refinements : refinements_in(cx, *activation->provider);
      active.insert(active.end(), added.begin(), added.end());
    }
  }
  return active;
}

bool is_refined_name(Context& cx, Symbol name) { return cx.state<RefinedNames>().names.find(name) != nullptr; }
void note_refined_name(Context& cx, Symbol name) { cx.state<RefinedNames>().names[name] = true_value; }

Method* find_refined_method(Context& cx, std::span<Module* const> refinements, Module& klass, Symbol name) {
  Method* own = find_method(cx, klass, name);
  for (Link* link = klass.head; link != nullptr && !refinements.empty(); link = link->next) {
    // A class's refinements come before the modules that are prepended to it.
    const Module* target = link->module == nullptr ? link->holder : !link->module->is_class() ? link->module : nullptr;
    for (Module* refinement : refinements)
      if (Method* refined =
              refined_by(cx, *refinement) == target ? find_in_refinement(*refinement, link, name) : nullptr)
        return refined;
    if (link->module != nullptr && link->module->methods.get(name) != nullptr) break;
  }
  return own;
}

}  // namespace carmine
