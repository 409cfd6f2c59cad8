// The primitives under Enumerable, and under the iterators of the collections.
#include <cmath>

#include "core/array/array.h"
#include "core/core.h"
#include "core/enumerable/ordering.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

// Makes a method that the prelude has just defined into a primitive, which no program can see or redefine.
void adopt(Context& cx, Module& self, Symbol name) {
  Method*& slot = cx.primitives[name];
  if (slot != nullptr) raise(cx, Builtin::NameError, "two primitives are named ", name);
  slot = &heap::make<Method>(*self.methods.get(name));
  slot->is_primitive = true;
  self.methods.erase(name);
}

bool is_lambda(Block block) { return block.value().is<Proc>() && block.value().as<Proc>().is_lambda; }

// Whether the block has two or more required parameters.
bool requires_several(Context& /*cx*/, Value /*self*/, Block block) {
  const int arity = arity_of(block);
  return arity > 1 || arity < -2;
}

// Whether it makes no difference to the block if it gets two values instead of a pair. To a lambda it does.
bool spreads_pair(Context& cx, Value self, Block block) {
  return !is_lambda(block) && requires_several(cx, self, block);
}

// Whether the block has exactly two parameters, both required, and is no lambda.
bool takes_pair(Context& /*cx*/, Value /*self*/, Block block) {
  const Value value = block.value();
  const Proc* proc = value.try_as<Proc>();
  const Code* code = value.is_frame_block() ? frame_of(value).block_code : proc != nullptr ? proc->code : nullptr;
  if (code == nullptr || is_lambda(block)) return false;
  const Signature& signature = code->iseq->signature;
  return signature.required == 2 && signature.optional == 0 && arity_of(block) == 2;
}

// The prelude's block, passing for one of that arity: a Hash's `each` yields two values to a block that requires them.
Proc& with_arity(Context& cx, Value /*self*/, int64_t arity, Block block) {
  Proc& proc = *to_proc(cx, block);
  proc.borrowed_arity = static_cast<int32_t>(arity);
  return proc;
}

// Directly inside a block with one parameter: whether that holds several values.
bool packed_several(Context& cx, Value /*self*/) { return cx.frame->env->has(Env::PackedSeveral); }

// The block, if it is a lambda that as a plain block would spread an Array over its parameters.
Proc* spreading_lambda(Context& /*cx*/, Value /*self*/, Block block) {
  Proc* proc = block.value().try_as<Proc>();
  return proc != nullptr && proc->is_lambda && proc->code != nullptr && proc->code->iseq->signature.spreads ? proc
                                                                                                            : nullptr;
}

// Calls such a lambda as if it were a plain block.
Value call_spreading(Context& cx, Value /*self*/, Proc& lambda, Value argument) {
  Array* given = try_to_ary(cx, argument);
  Array& values = given != nullptr ? given->duplicate(cx) : Array::of(cx, {argument});
  const auto& signature = lambda.code->iseq->signature;
  const size_t least = signature.required + signature.post;
  values.resize(cx, std::clamp(values.size(), least, signature.rest ? Array::max_size : least + signature.optional));
  return yield(cx, Block(lambda), values.elements());
}

// Directly inside a block with one parameter: likewise if that holds several values, and otherwise as a lambda.
Value call_unpacking(Context& cx, Value self, Proc& lambda, Value element) {
  return packed_several(cx, self) ? call_spreading(cx, self, lambda, element) : yield(cx, Block(lambda), {element});
}

// Whether the object's method of that name is still the core's.
bool is_built_in(Context& cx, Value /*self*/, Value object, Symbol name) {
  const Method* method = find_method(cx, cx.class_of(object), name);
  return method != nullptr && method->is_built_in && method->original_name == name;
}

// Whether a loop over its indices does what its `each` would.
bool is_plain_array(Context& cx, Value self, Value object) {
  return object.is<Array>() && is_built_in(cx, self, object, "each"_sym);
}

Value check_enumerable(Context& cx, Value /*self*/, Value value) {
  if (!responds_to(cx, value, "each"_sym))
    raise(cx, Builtin::TypeError, "wrong argument type ", real_class_of(cx, value), " (must respond to :each)");
  return value;
}

// Which way `bsearch` goes on from what its block answered: -1 is down, and 0 is nowhere.
int search_direction(Context& cx, Value /*self*/, Value answer) {
  if (answer == true_value) return -1;
  if (!answer.is_truthy()) return 1;
  if (!is_kind_of(cx, answer, Builtin::Numeric))
    raise(cx, Builtin::TypeError, "wrong argument type ", real_class_of(cx, answer),
          " (must be numeric, true, false or nil)");
  return order_of(cx, answer, Value::fixnum(0));
}

// A running `sum`: exact while its terms are, then compensated (Kahan and Babuška) while they are real, then by `+`.
struct Sum : NativeObject<Sum> {
  static constexpr std::string_view type_name = "sum";
  enum class Stage : uint8_t { Exact, Compensated, General };

  static bool is_exact(Context& cx, Value value) {
    return value.is_integer() || is_kind_of(cx, value, Builtin::Rational);
  }

  void start(Context& cx, Value initial) {
    total = initial;
    stage = is_exact(cx, initial) || initial.is_float() ? Stage::Exact : Stage::General;
  }

  void add(Context& cx, Value term) {
    if (stage == Stage::Exact && term.is_fixnum() && total.is_fixnum()) [[likely]] {
      total = make_integer(cx, total.as_fixnum() + term.as_fixnum());
    } else if (stage == Stage::Compensated && term.is_float()) {
      add_float(term.as_float());
    } else {
      add_other(cx, term);
    }
  }

  void add_other(Context& cx, Value term) {
    const bool is_real = stage != Stage::General && (term.is_float() || is_exact(cx, term));
    if (stage == Stage::Exact && is_real && (term.is_float() || total.is_float())) {
      rough = to_double(cx, total);
      stage = Stage::Compensated;
    }
    if (stage == Stage::Compensated && is_real) return add_float(to_double(cx, term));
    total = call(cx, finish(cx), "+"_sym, {term});
    if (!is_real) stage = Stage::General;
  }

  void add_float(double term) {
    const double next = rough + term;
    if (std::isfinite(next)) error += std::abs(rough) >= std::abs(term) ? (rough - next) + term : (term - next) + rough;
    rough = next;
  }

  Value finish(Context& cx) const { return stage == Stage::Compensated ? make_float(cx, rough + error) : total; }

  Value total;
  double rough = 0;
  double error = 0;
  Stage stage = Stage::Exact;
};

Sum& sum_start(Context& cx, Value /*self*/, Value initial) {
  auto& sum = create_object<Sum>(cx, cx.builtin(Builtin::Object));
  sum.start(cx, initial);
  return sum;
}
void sum_add(Context& cx, Value /*self*/, Sum& sum, Value term) { sum.add(cx, term); }
Value sum_finish(Context& cx, Value /*self*/, Sum& sum) { return sum.finish(cx); }

constexpr size_t stretch = 64;

// Nothing unless all are fixnums that are too small for their sum to overflow. It has no branch, so that it is
// vectorised.
std::optional<int64_t> sum_of_stretch(std::span<const Value, stretch> terms) {
  constexpr uint64_t limit = uint64_t{1} << 55;
  uint64_t sum = 0;
  uint64_t stray_bits = 0;
  for (const Value term : terms) {
    const uint64_t doubled = std::bit_cast<uint64_t>(term) - 1;
    sum += doubled;
    stray_bits |= doubled + limit;
  }
  return (stray_bits & ~(2 * limit - 2)) == 0 ? std::optional(static_cast<int64_t>(sum) / 2) : std::nullopt;
}

// Adds the fixnums at the start of `terms` to `total`, if that is one too. Returns how many there were.
size_t add_fixnums(Context& cx, Value& total, std::span<const Value> terms) {
  if (!total.is_fixnum()) return 0;
  __int128_t sum = total.as_fixnum();
  size_t count = 0;
  for (; count + stretch <= terms.size(); count += stretch) {
    const std::optional<int64_t> part = sum_of_stretch(terms.subspan(count).first<stretch>());
    if (!part) break;
    sum += *part;
  }
  for (; count < terms.size() && terms[count].is_fixnum(); ++count) sum += terms[count].as_fixnum();
  total = sum == static_cast<int64_t>(sum) ? make_integer(cx, static_cast<int64_t>(sum)) : make_wide_integer(cx, sum);
  return count;
}

Value array_sum(Context& cx, Array& self, Value initial) {
  Sum sum;
  const size_t added = add_fixnums(cx, initial, self.elements());
  if (added == self.size()) return initial;
  sum.start(cx, initial);
  for (size_t i = added; i < self.size(); ++i) sum.add(cx, self[i]);
  return sum.finish(cx);
}

// `left.public_send(name, right)`
Value apply(Context& cx, Value /*self*/, Value left, Symbol name, Value right) {
  if (name == "+"_sym && left.is_fixnum() && right.is_fixnum() && cx.is_pristine(Operator::Add, OfInteger))
    return make_integer(cx, left.as_fixnum() + right.as_fixnum());
  Method* method = find_method(cx, cx.class_of(left), name);
  return method != nullptr && method->visibility == Visibility::Public ? call(cx, *method, left, {right})
                                                                       : call_public(cx, left, name, {right});
}

Value array_inject(Context& cx, Array& self, Value initial, bool starts_with_first, Symbol name) {
  Value memo = starts_with_first ? self.at(0) : initial;
  size_t i = starts_with_first && !self.empty() ? 1 : 0;
  if (name == "+"_sym && cx.is_pristine(Operator::Add, OfInteger))
    i += add_fixnums(cx, memo, self.elements().subspan(i));
  for (; i < self.size(); ++i) memo = apply(cx, self, memo, name, self[i]);
  return memo;
}

int order(Context& cx, Value /*self*/, Value left, Value right) { return order_of(cx, left, right); }

constexpr MethodDefinition primitives[] = {
    method<adopt>("adopt"),
    method<is_plain_array>("is_plain_array"),
    method<takes_pair>("takes_pair"),
    method<packed_several>("packed_several"),
    method<requires_several>("requires_several"),
    method<with_arity>("with_arity"),
    method<spreading_lambda>("spreading_lambda"),
    method<call_spreading>("call_spreading"),
    method<call_unpacking>("call_unpacking"),
    method<is_built_in>("is_built_in"),
    method<apply>("apply"),
    method<array_inject>("array_inject"),
    method<spreads_pair>("spreads_pair"),
    method<check_enumerable>("check_enumerable"),
    method<search_direction>("search_direction"),
    method<order>("order"),
    method<sum_start>("sum_start"),
    method<sum_add>("sum_add"),
    method<sum_finish>("sum_finish"),
    method<array_sum>("array_sum"),
};

}  // namespace

void define_enumerable(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
