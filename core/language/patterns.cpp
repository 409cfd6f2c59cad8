// The primitives of pattern matching.
#include "core/language/language.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// Why a lone pattern failed, if it does at its latest test. It becomes text only if the whole pattern does.
struct Mismatch {
  Value value;
  Symbol reason;
  Value detail;
};

void note_mismatch(Context& cx, Value /*self*/, Value value, Symbol reason, Value detail) {
  cx.state<Mismatch>() = {value, reason, detail};
}

String& explain(Context& cx, const Mismatch& mismatch) {
  if (mismatch.reason == "key"_sym) return join_text(cx, "key not found: ", inspect(cx, mismatch.detail));
  String& value = inspect(cx, mismatch.value);
  if (mismatch.reason == "==="_sym)
    return join_text(cx, inspect(cx, mismatch.detail), " === ", value, " does not return true");
  if (mismatch.reason == "empty"_sym || mismatch.reason == "rest"_sym)
    return join_text(cx, mismatch.reason == "rest"_sym ? "rest of " : "", value, " is not empty");
  if (!mismatch.detail.is_fixnum()) return join_text(cx, value, " does not respond to #", mismatch.reason);
  return join_text(cx, value, " length mismatch (given ", mismatch.value.as<Array>().size(), ", expected ",
                   mismatch.detail.as_fixnum(), mismatch.reason == "length"_sym ? ")" : "+)");
}

void raise_no_matching_pattern(Context& cx, Value /*self*/, Value subject, bool is_explained) {
  const Mismatch mismatch = std::exchange(cx.state<Mismatch>(), {});
  if (!is_explained || mismatch.reason.is_nil()) raise(cx, Builtin::NoMatchingPatternError, inspect(cx, subject));
  const bool lacks_key = mismatch.reason == "key"_sym;
  Object& error = make_error(cx, lacks_key ? Builtin::NoMatchingPatternKeyError : Builtin::NoMatchingPatternError,
                             inspect(cx, subject), ": ", explain(cx, mismatch));
  if (lacks_key) {
    force_field(cx, error, "key"_sym, mismatch.detail);
    force_field(cx, error, "matchee"_sym, mismatch.value);
  }
  raise(cx, error);
}

Value check_deconstructed(Context& cx, Value /*self*/, Value result) {
  if (!result.is<Array>()) raise(cx, Builtin::TypeError, "deconstruct must return Array");
  return result;
}

Value check_deconstructed_keys(Context& cx, Value /*self*/, Value result) {
  if (!result.is<Hash>()) raise(cx, Builtin::TypeError, "deconstruct_keys must return Hash");
  return result;
}

constexpr MethodDefinition primitives[] = {
    method<note_mismatch>("note_mismatch"),

    method<raise_no_matching_pattern>("raise_no_matching_pattern"),
    method<check_deconstructed>("check_deconstructed"),
    method<check_deconstructed_keys>("check_deconstructed_keys"),
};

}  // namespace

void define_pattern_primitives(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
