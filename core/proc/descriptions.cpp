// What a method or a Proc says of itself: its parameters, its place in the source, and `inspect`.
#include <algorithm>

#include "core/proc/method_object.h"
#include "vm/backtrace.h"
#include "vm/binding.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

Symbol parameter_kind(const ISeq& iseq, uint32_t slot, bool is_lambda) {
  const Signature& signature = iseq.signature;
  if (slot >= signature.block_slot()) return "block"_sym;
  if (slot >= signature.keyword_rest_slot()) return "keyrest"_sym;
  if (slot >= signature.keyword_slot()) return iseq.locals[slot].is_required_keyword != 0 ? "keyreq"_sym : "key"_sym;
  if (signature.rest && slot == signature.rest_slot()) return "rest"_sym;
  return is_lambda && (slot < signature.required || slot >= signature.post_slot()) ? "req"_sym : "opt"_sym;
}

Array& declared_parameters(Context& cx, const Code& code, bool is_lambda) {
  const Signature& signature = code.iseq->signature;
  Array& list = Array::create(cx);
  auto add = [&](uint32_t slot) {
    Array& parameter = Array::of(cx, {parameter_kind(*code.iseq, slot, is_lambda)});
    const std::string_view local = code.iseq->local_name(slot);
    if (local != "%") parameter.push(cx, local == "..." ? "*"_sym : intern(cx, local, code.unit->encoding));
    list.push(cx, parameter);
  };
  for (uint32_t slot = 0; slot < signature.keyword_slot(); ++slot) add(slot);
  for (uint32_t required : {1U, 0U})
    for (uint32_t slot = signature.keyword_slot(); slot < signature.keyword_rest_slot(); ++slot)
      if (code.iseq->locals[slot].is_required_keyword == required) add(slot);
  if (signature.keyword_rest) add(signature.keyword_rest_slot());
  if (code.is_ruby2_keywords) list.push(cx, Array::of(cx, {"keyrest"_sym, "**"_sym}));
  if (signature.refuses_keywords) list.push(cx, Array::of(cx, {"nokey"_sym}));
  if (signature.block) add(signature.block_slot());
  return list;
}

Array& parameters_for_arity(Context& cx, int arity) {
  Array& list = Array::create(cx);
  for (int i = 0; i < (arity < 0 ? -arity - 1 : arity); ++i) list.push(cx, Array::of(cx, {"req"_sym}));
  if (arity < 0) list.push(cx, Array::of(cx, {"rest"_sym}));
  return list;
}

// CRuby writes these in Ruby, so that they tell of their one required parameter beside the optional ones.
bool shows_required_parameter(const Method& method) {
  constexpr std::pair<std::string_view, Symbol> known[] = {{"Dir", "initialize"_sym},
                                                           {"Dir", "glob"_sym},
                                                           {"Dir", "open"_sym},
                                                           {"IO", "read_nonblock"_sym},
                                                           {"IO", "write_nonblock"_sym},
                                                           {"Kernel", "Float"_sym},
                                                           {"Kernel", "Integer"_sym},
                                                           {"Thread::ConditionVariable", "wait"_sym},
                                                           {"Thread::SizedQueue", "push"_sym},
                                                           {"Thread::SizedQueue", "enq"_sym},
                                                           {"Thread::SizedQueue", "<<"_sym}};
  if (!method.is_built_in) return false;
  const Module* owner = method.home->is_singleton() ? method.home->attached.try_as<Module>() : method.home;
  return owner != nullptr && owner->name != nullptr &&
         std::ranges::count(known, std::pair(owner->name->view(), method.original_name)) > 0;
}

bool is_programs_own(const Code* code) { return code != nullptr && !code->unit->is_prelude; }

Array* source_location_of(Context& cx, const Code* code) {
  if (!is_programs_own(code)) return nullptr;
  return &Array::of(cx, {*code->unit->path, Value::fixnum(code->iseq->position.line)});
}

String& parameter_text(Context& cx, const Array& parameter) {
  const Value kind = parameter[0];
  const std::string_view name = parameter.size() > 1 ? Symbol(parameter[1]).text() : "";
  if (kind == "req"_sym) return join_text(cx, name.empty() ? "_" : name);
  if (kind == "opt"_sym) return join_text(cx, name, "=...");
  if (kind == "keyreq"_sym) return join_text(cx, name, ":");
  if (kind == "key"_sym) return join_text(cx, name, ": ...");
  if (kind == "nokey"_sym) return join_text(cx, "**nil");
  const std::string_view sigil = kind == "rest"_sym ? "*" : kind == "keyrest"_sym ? "**" : "&";
  return join_text(cx, sigil, name == sigil ? "" : name);
}

String& parameters_text(Context& cx, const Method& method) {
  constexpr std::string_view forwarding = "*, **, &";
  String& text = String::create(cx, "");
  for (Value parameter : parameters_of(cx, method).elements())
    text.append(cx, join_text(cx, text.empty() ? "" : ", ", parameter_text(cx, parameter.as<Array>())));
  if (text.view().ends_with(forwarding))
    text.replace_bytes(cx, text.size() - forwarding.size(), forwarding.size(), "...");
  return text;
}

// "Integer(Comparable)#", or for a singleton method, the object and a dot.
String& holder_text(Context& cx, const MethodObject& object) {
  Module& home = *object.method->home;
  if (object.receiver.is_undefined()) return join_text(cx, inspect(cx, home), "#");
  if (home.is_singleton()) {
    String& receiver = inspect(cx, object.receiver);
    return home.attached == object.receiver ? join_text(cx, receiver, ".")
                                            : join_text(cx, receiver, "(", inspect(cx, home.attached), ").");
  }
  Module& klass = object.receiver.is<Module>() ? *object.found_in : object.found_in->real_class();
  return &klass == &home ? join_text(cx, inspect(cx, klass), "#")
                         : join_text(cx, inspect(cx, klass), "(", inspect(cx, home), ")#");
}

}  // namespace

// The prelude behaves as C does, whose functions take either a fixed number of arguments or a list.
int apparent_arity(const Method& method) {
  if (method.code == nullptr && method.kind == Method::Kind::FromProc) return apparent_arity(*method.proc);
  if (shows_required_parameter(method)) return -2;
  if (method.code == nullptr || !method.code->unit->is_prelude) return arity_of(method);
  return method.code->iseq->signature.has_only_required() ? arity_of(method) : -1;
}

int apparent_arity(const Proc& proc) { return proc.method != nullptr ? apparent_arity(*proc.method) : arity_of(proc); }

Array& parameters_of(Context& cx, const Method& method) {
  if (method.kind == Method::Kind::FromProc) return parameters_of(cx, *method.proc, true);
  return is_programs_own(method.code) ? declared_parameters(cx, *method.code, true)
                                      : parameters_for_arity(cx, apparent_arity(method));
}

Array& parameters_of(Context& cx, const Proc& proc, bool as_lambda) {
  if (proc.method != nullptr) return parameters_of(cx, *proc.method);
  return is_programs_own(proc.code) ? declared_parameters(cx, *proc.code, as_lambda)
                                    : parameters_for_arity(cx, arity_of(proc));
}

Array* source_location_of(Context& cx, const Method& method) {
  if (method.kind == Method::Kind::FromProc) return source_location_of(cx, *method.proc);
  if (method.position == nullptr) return source_location_of(cx, method.code);
  return &Array::of(cx, {*method.position->path, Value::fixnum(method.position->line)});
}

Array* source_location_of(Context& cx, const Proc& proc) {
  return proc.method != nullptr ? source_location_of(cx, *proc.method) : source_location_of(cx, proc.code);
}

String& inspect_method(Context& cx, MethodObject& self) {
  const Method& method = *self.method;
  String* text = &join_text(cx, "#<", real_class_of(cx, self), ": ", holder_text(cx, self), method.name);
  if (method.name != method.original_name) text = &join_text(cx, *text, "(", method.original_name, ")");
  text = &join_text(cx, *text, "(", parameters_text(cx, method), ")");
  const Array* location = source_location_of(cx, method);
  if (location != nullptr)
    text = &join_text(cx, *text, " ", (*location)[0].as<String>(), ":", (*location)[1].as_fixnum());
  return join_text(cx, *text, ">");
}

}  // namespace carmine
