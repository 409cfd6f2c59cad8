// SystemCallError, and an `Errno::…` class for each of the system's error numbers.
#include <cerrno>
#include <cstring>

#include "core/exception/exception.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

constexpr int highest_error_number = EHWPOISON;

// Portable programs name these in `rescue` clauses.
constexpr Symbol other_systems_errors[] = {
    "EAUTH"_sym,        "EBADARCH"_sym,  "EBADEXEC"_sym,    "EBADMACHO"_sym,    "EBADRPC"_sym,      "ECAPMODE"_sym,
    "EDEVERR"_sym,      "EDOOFUS"_sym,   "EFTYPE"_sym,      "EIPSEC"_sym,       "ELAST"_sym,        "ENEEDAUTH"_sym,
    "ENOATTR"_sym,      "ENOPOLICY"_sym, "ENOTCAPABLE"_sym, "EPROCLIM"_sym,     "EPROCUNAVAIL"_sym, "EPROGMISMATCH"_sym,
    "EPROGUNAVAIL"_sym, "EPWROFF"_sym,   "EQFULL"_sym,      "ERPCMISMATCH"_sym, "ESHLIBVERS"_sym};

struct ErrorClasses {
  Module* by_number[highest_error_number + 1];
};

// The class for the number is known only now, after the object was made.
void initialize(Context& cx, Object& self, Arguments arguments) {
  const bool is_general = self.klass == &cx.builtin(Builtin::SystemCallError);
  if (arguments.size() > (is_general ? 3U : 2U) || (is_general && arguments.empty()))
    raise_arity_error(cx, arguments.size(), is_general ? 1 : 0, is_general ? 3 : 2);
  auto argument = [&](size_t index) { return index < arguments.size() ? arguments[index] : nil; };
  const bool has_only_number = is_general && arguments.size() == 1 && arguments[0].is_fixnum();
  const Value detail = has_only_number ? nil : argument(0);
  const Value place = argument(is_general ? 2 : 1);
  Value number =
      is_general ? argument(has_only_number ? 0 : 1) : get_constant(cx, real_class_of(cx, self), "Errno"_sym);
  if (!number.is_nil()) number = make_integer(cx, to_int64(cx, number));
  const bool is_known = number.is_fixnum() && number.as_fixnum() >= 0 && number.as_fixnum() <= highest_error_number;
  if (Module* klass = is_general && is_known ? cx.state<ErrorClasses>().by_number[number.as_fixnum()] : nullptr)
    self.klass = klass;
  String* message =
      &join_text(cx, number.is_nil() ? "unknown error" : std::strerror(static_cast<int>(to_int64(cx, number))));
  if (!detail.is_nil() && !place.is_nil()) message = &join_text(cx, *message, " @ ", stringify(cx, place));
  if (!detail.is_nil()) message = &join_text(cx, *message, " - ", to_str(cx, detail));
  set_field(cx, self, "message"_sym, *message);
  set_field(cx, self, "errno"_sym, number);
}

Value error_number(Context& cx, Value self) { return get_field(cx, self, "errno"_sym); }

bool matches(Context& cx, Module& self, Value exception) {
  if (is_kind_of(cx, exception, self)) return true;
  if (&self == &cx.builtin(Builtin::SystemCallError) || !responds_to(cx, exception, "errno"_sym)) return false;
  return equal(cx, call(cx, exception, "errno"_sym), get_constant(cx, self, "Errno"_sym));
}

constexpr MethodDefinition methods[] = {private_method<initialize>("initialize"), method<error_number>("errno")};
constexpr MethodDefinition functions[] = {method<matches>("===")};

}  // namespace

void define_system_errors(Context& cx) {
  define_methods(cx, Builtin::SystemCallError, methods);
  define_singleton_methods(cx, Builtin::SystemCallError, functions);
  Module& errors = define_module(cx, cx.builtin(Builtin::Object), "Errno"_sym);
  Module** classes = cx.state<ErrorClasses>().by_number;
  for (int number = 0; number <= highest_error_number; ++number) {
    const char* name = number == 0 ? "NOERROR" : number == ENOTSUP ? "ENOTSUP" : strerrorname_np(number);
    if (name == nullptr) continue;
    classes[number] = &define_class(cx, errors, intern(cx, name), cx.builtin(Builtin::SystemCallError));
    set_constant(cx, *classes[number], "Errno"_sym, Value::fixnum(number));
  }
  set_constant(cx, errors, "EWOULDBLOCK"_sym, *classes[EWOULDBLOCK]);
  set_constant(cx, errors, "EDEADLOCK"_sym, *classes[EDEADLOCK]);
  set_constant(cx, errors, "EOPNOTSUPP"_sym, *classes[EOPNOTSUPP]);
  for (Symbol name : other_systems_errors) set_constant(cx, errors, name, *classes[0]);
}

}  // namespace carmine
