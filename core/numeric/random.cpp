#include "core/numeric/random.h"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <cfloat>
#include <cmath>

#include "core/numeric/mersenne_twister.h"
#include "core/numeric/numeric.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/fields.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

using Words = std::vector<uint32_t>;

// The least significant first.
Words words_of(Value integer) {
  Words words(std::max<size_t>((integer_bit_count(integer) + 31) / 32, 1));
  mpz_export(words.data(), nullptr, -1, sizeof(uint32_t), 0, 0, IntegerView(integer));
  return words;
}

Value integer_of(Context& cx, std::span<const uint32_t> words) {
  return compute_integer(cx, mpz_import, words.size(), -1, sizeof(uint32_t), 0, 0, words.data());
}

void fill_from_system(Context& cx, void* buffer, size_t size) {
  for (size_t filled = 0; filled < size;) {
    const ssize_t count = getrandom(static_cast<char*>(buffer) + filled, size - filled, 0);
    if (count < 0 && errno != EINTR) raise(cx, Builtin::RuntimeError, "failed to get urandom");
    filled += std::max<ssize_t>(count, 0);
  }
}

Value new_seed(Context& cx, Value /*self*/) {
  uint32_t words[4];
  fill_from_system(cx, words, sizeof words);
  return integer_of(cx, words);
}

struct Random : NativeObject<Random> {
  static constexpr std::string_view type_name = "Random";

  void reseed(Value integer) {
    seed = integer;
    if (twister == nullptr) twister = new (heap::allocate_bytes(sizeof(MersenneTwister))) MersenneTwister;
    const Words key = words_of(integer);
    if (key.size() == 1) return twister->seed(key[0]);
    // Ruby takes a leading 1 to be there only to keep the zeros after it.
    twister->seed(std::span(key).first(key.size() - (key.back() == 1 ? 1 : 0)));
  }

  // It gets its seed only when that is needed, which keeps start-up quick.
  Random& seeded(Context& cx) {
    if (twister == nullptr) reseed(new_seed(cx, nil));
    return *this;
  }

  Value seed;
  MersenneTwister* twister = nullptr;
};

struct DefaultGenerator {
  Module* klass;
  Random* random;
};

Random& default_random(Context& cx) { return cx.state<DefaultGenerator>().random->seeded(cx); }

// The generator that a Random, or the class itself, stands for. Null for any other object.
Random* built_in_generator(Context& cx, Value value) {
  if (auto* random = value.try_as<Random>()) return &random->seeded(cx);
  const bool is_default =
      value.is_undefined() || (value.is<Module>() && value.as<Module>().inherits(*cx.state<DefaultGenerator>().klass));
  return is_default ? &default_random(cx) : nullptr;
}

// Draws numbers from a built-in generator, or from any object's `bytes`.
class Source {
 public:
  Source(Context& cx, Value generator) : cx_(cx), generator_(generator), random_(built_in_generator(cx, generator)) {}

  bool is_built_in() const { return random_ != nullptr; }

  // In [0, 1).
  double fraction() {
    const uint64_t high = word() >> 5;
    return static_cast<double>(high << 26 | word() >> 6) * 0x1p-53;
  }

  // In [0, 1].
  double closed_fraction() {
    const uint64_t high = word();
    const __uint128_t scaled = __uint128_t{high << 32 | word()} * ((uint64_t{1} << DBL_MANT_DIG) + 1);
    return static_cast<double>(static_cast<uint64_t>(scaled >> 64)) * 0x1p-53;
  }

  uint64_t up_to(uint64_t limit) {
    if (limit == 0) return 0;
    if (random_ != nullptr && limit <= UINT32_MAX) return random_->twister->up_to(static_cast<uint32_t>(limit));
    const uint32_t bound[] = {static_cast<uint32_t>(limit), static_cast<uint32_t>(limit >> 32)};
    uint32_t words[2] = {};
    fill_up_to({bound, bound[1] != 0 ? 2U : 1U}, words);
    return uint64_t{words[1]} << 32 | words[0];
  }

  // `limit` is an Integer that is not negative.
  Value up_to(Value limit) {
    if (limit.is_fixnum()) return Value::fixnum(static_cast<int64_t>(up_to(limit.as_fixnum())));
    const Words bound = words_of(limit);
    Words words(bound.size());
    fill_up_to(bound, words.data());
    return integer_of(cx_, words);
  }

 private:
  uint32_t word() { return random_ != nullptr ? random_->twister->next() : word_from_bytes(); }

  uint32_t word_from_bytes() {
    const Value bytes = call_public(cx_, generator_, "bytes"_sym, {Value::fixnum(sizeof(uint32_t))});
    if (!bytes.is<String>()) raise_wrong_type(cx_, bytes, "String");
    const size_t size = bytes.as<String>().size();
    if (size != sizeof(uint32_t))
      raise(cx_, Builtin::RangeError, "random data too ", size < sizeof(uint32_t) ? "short" : "long");
    return load_bytes<uint32_t>(bytes.as<String>().data());
  }

  // Draws from the top word down, and starts again as soon as the number is known to be too large.
  void fill_up_to(std::span<const uint32_t> bound, uint32_t* words) {
    const uint32_t top_mask = UINT32_MAX >> std::countl_zero(bound.back());
    bool is_below = false;
    for (size_t left = bound.size(); left > 0;) {
      const uint32_t drawn = words[left - 1] = word() & (left == bound.size() ? top_mask : UINT32_MAX);
      is_below = is_below || drawn < bound[left - 1];
      left = is_below || drawn == bound[left - 1] ? left - 1 : bound.size();
    }
  }

  Context& cx_;
  Value generator_;
  Random* random_;
};

double finite(Context& cx, double number) {
  if (!std::isfinite(number)) raise_system_error(cx, EDOM);
  return number;
}

// These give nil if there is nothing to choose from, and undefined for a limit of the wrong kind.
Value draw_below(Context& cx, Source& source, Value limit) {
  return integer_sign(limit) > 0 ? source.up_to(integer_subtract(cx, limit, one)) : nil;
}

Value draw_float_in(Context& cx, Source& source, const Range& range, double width) {
  const auto fraction = [&] { return range.excludes_end ? source.fraction() : source.closed_fraction(); };
  if (std::isinf(width)) {
    const double low = finite(cx, to_double(cx, range.begin)) / 2;
    const double high = finite(cx, to_double(cx, range.end)) / 2;
    return high > low ? make_float(cx, (fraction() - 0.5) * (high - low) * 2 + (high + low)) : nil;
  }
  if (finite(cx, width) < 0 || (width == 0 && range.excludes_end)) return nil;
  return number_add(cx, range.begin, make_float(cx, width == 0 ? 0 : fraction() * width));
}

Value draw_in(Context& cx, Source& source, const Range& range) {
  if (range.begin.is_nil() || range.end.is_nil()) raise_system_error(cx, EDOM);
  if (!range.end.is_fixnum() && !responds_to(cx, range.end, "-"_sym)) return undefined;
  const Value width = number_subtract(cx, range.end, range.begin);
  const Value count = width.is_float() ? nil : try_to_integer(cx, width);
  if (count.is_nil()) return is_numeric(cx, width) ? draw_float_in(cx, source, range, to_double(cx, width)) : undefined;
  const Value offset = draw_below(cx, source, range.excludes_end ? count : integer_add(cx, count, one));
  return offset.is_nil() ? nil : number_add(cx, range.begin, offset);
}

Value draw(Context& cx, Source& source, Value limit) {
  if (limit.is_nil()) return nil;
  if (auto* range = limit.try_as<Range>()) return draw_in(cx, source, *range);
  if (!limit.is_float()) return draw_below(cx, source, to_integer(cx, limit));
  const double scale = finite(cx, limit.as_float());
  return scale >= 0 ? make_float(cx, source.fraction() * (scale == 0 ? 1 : scale)) : nil;
}

[[noreturn]] void raise_invalid_limit(Context& cx, Value limit) {
  raise(cx, Builtin::ArgumentError, "invalid argument - ", limit.is_nil() ? inspect(cx, limit) : stringify(cx, limit));
}

Value rand(Context& cx, Value self, std::optional<Value> limit) {
  Source source(cx, self);
  if (!limit) return make_float(cx, source.fraction());
  const Value number = draw(cx, source, *limit);
  if (number.is_nil() || number.is_undefined()) raise_invalid_limit(cx, *limit);
  return number;
}

Value random_number(Context& cx, Value self, std::optional<Value> limit) {
  Source source(cx, self);
  const Value given = limit.value_or(nil);
  const bool is_suitable =
      given.is_nil() || given.is<Range>() || is_numeric(cx, given) || responds_to(cx, given, "to_int"_sym);
  const Value number = is_suitable ? draw(cx, source, given) : undefined;
  if (number.is_undefined()) raise_invalid_limit(cx, given);
  return number.is_nil() ? make_float(cx, source.fraction()) : number;
}

Value kernel_rand(Context& cx, Value /*self*/, std::optional<Value> limit) {
  Source source(cx, undefined);
  if (limit && limit->is<Range>())
    if (const Value number = draw_in(cx, source, limit->as<Range>()); !number.is_undefined()) return number;
  const Value count = limit && limit->is_truthy() ? integer_abs(cx, to_integer(cx, *limit)) : zero;
  return count == zero ? make_float(cx, source.fraction()) : draw_below(cx, source, count);
}

Value srand(Context& cx, Value /*self*/, std::optional<Value> seed) {
  const Value fresh = seed ? to_integer(cx, *seed) : new_seed(cx, nil);
  Random& random = default_random(cx);
  const Value old = random.seed;
  random.reseed(fresh);
  return old;
}

String& uninitialized_bytes(Context& cx, int64_t size) {
  if (size < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  String& bytes = String::with_capacity(cx, size, Encoding::Binary);
  bytes.resize(cx, size);
  return bytes;
}

Random& generator_of(Context& cx, Value self) {
  Random* random = built_in_generator(cx, self);
  if (random == nullptr) raise_wrong_type(cx, self, "Random");
  return *random;
}

String& bytes(Context& cx, Value self, int64_t size) {
  String& result = uninitialized_bytes(cx, size);
  MersenneTwister& twister = *generator_of(cx, self).twister;
  char* data = result.mutable_data(cx);
  for (int64_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
    const uint32_t word = twister.next();
    std::memcpy(data + offset, &word, std::min<size_t>(sizeof word, size - offset));
  }
  return result;
}

String& urandom(Context& cx, Value /*self*/, int64_t size) {
  String& result = uninitialized_bytes(cx, size);
  fill_from_system(cx, result.mutable_data(cx), size);
  return result;
}

Value seed(Context& cx, Value self) { return generator_of(cx, self).seed; }

void initialize(Context& cx, Random& self, std::optional<Value> seed) {
  check_frozen(cx, self);
  self.reseed(seed ? to_integer(cx, *seed) : new_seed(cx, nil));
}

Random& initialize_copy(Context& cx, Random& self, Random& original) {
  check_frozen(cx, self);
  const MersenneTwister twister = *original.seeded(cx).twister;
  self.reseed(original.seed);
  *self.twister = twister;
  return self;
}

bool is_equal(Context& cx, Random& self, Value other) {
  if (&real_class_of(cx, self) != &real_class_of(cx, other)) return false;
  Random& random = other.as<Random>().seeded(cx);
  return *self.seeded(cx).twister == *random.twister && integer_compare(self.seed, random.seed) == 0;
}

Value state(Context& cx, Value self) { return integer_of(cx, generator_of(cx, self).twister->state); }
// One more than the words that remain before the next twist.
uint64_t left(Context& cx, Value self) { return MersenneTwister::size + 1 - generator_of(cx, self).twister->position; }

Array& marshal_dump(Context& cx, Random& self) {
  Array& parts = Array::of(cx, {state(cx, self), make_integer(cx, left(cx, self)), seed(cx, self)});
  copy_fields(cx, self, parts);
  return parts;
}

Random& marshal_load(Context& cx, Random& self, Array& parts) {
  check_frozen(cx, self);
  if (parts.empty() || parts.size() > 3) raise(cx, Builtin::ArgumentError, "wrong dump data");
  Words words = words_of(to_integer(cx, parts[0]));
  words.resize(MersenneTwister::size);
  const uint64_t remaining = parts.size() > 1 ? to_int64(cx, parts[1]) : 1;
  if (remaining == 0 || remaining > MersenneTwister::size) raise(cx, Builtin::ArgumentError, "wrong value");
  self.reseed(parts.size() > 2 ? to_integer(cx, parts[2]) : zero);
  std::ranges::copy(words, self.twister->state.begin());
  self.twister->position = MersenneTwister::size + 1 - remaining;
  copy_fields(cx, parts, self);
  return self;
}

constexpr MethodDefinition generator_methods[] = {method<rand>("rand"), method<bytes>("bytes"), method<seed>("seed")};
constexpr MethodDefinition base_methods[] = {private_method<initialize>("initialize")};
constexpr MethodDefinition formatter_methods[] = {method<random_number>("random_number", "rand")};
constexpr MethodDefinition kernel_functions[] = {method<kernel_rand>("rand"), method<srand>("srand")};

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    method<is_equal>("=="),
    private_method<state>("state"),
    private_method<left>("left"),
    private_method<marshal_dump>("marshal_dump"),
    private_method<marshal_load>("marshal_load"),
};

constexpr MethodDefinition singleton_methods[] = {
    method<srand>("srand"),         method<new_seed>("new_seed"), method<urandom>("urandom"),
    private_method<state>("state"), private_method<left>("left"),
};

}  // namespace

uint64_t random_index(Context& cx, Value generator, uint64_t limit) {
  if (Source source(cx, generator); source.is_built_in()) return source.up_to(limit - 1);
  const int64_t index = to_int64(cx, to_integer(cx, call_public(cx, generator, "rand"_sym, {make_integer(cx, limit)})));
  if (index < 0 || static_cast<uint64_t>(index) >= limit)
    raise(cx, Builtin::RangeError, "random number too ", index < 0 ? "small " : "big ", index);
  return index;
}

bool try_shuffle(Context& cx, Value generator, std::span<Value> elements) {
  Random* random = built_in_generator(cx, generator);
  if (random == nullptr) return false;
  MersenneTwister& twister = *random->twister;
  // A draw that is too large swaps an element with itself, since a branch on it would often be mispredicted.
  for (auto last = static_cast<uint32_t>(std::max<size_t>(elements.size(), 1) - 1); last > 0;) {
    const uint32_t drawn = twister.next() & UINT32_MAX >> std::countl_zero(last);
    std::swap(elements[last], elements[std::min(drawn, last)]);
    last -= drawn <= last ? 1 : 0;
  }
  return true;
}

void forget_random_seed(Context& cx) { cx.state<DefaultGenerator>().random->twister = nullptr; }

void define_random(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  Module& base = create_class(cx, object);
  base.allocator = nullptr;
  Module& klass = define_class(cx, object, "Random"_sym, base);
  klass.allocator = allocate<Random>;
  set_constant(cx, klass, "Base"_sym, base);
  Module& formatter = define_module(cx, klass, "Formatter"_sym);
  define_methods(cx, formatter, formatter_methods);
  include_module(cx, base, formatter);
  include_module(cx, singleton_class_of(cx, base), formatter);
  define_methods(cx, base, generator_methods);
  define_methods(cx, base, base_methods);
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, generator_methods);
  define_singleton_methods(cx, klass, singleton_methods);
  define_module_functions(cx, Builtin::Kernel, kernel_functions);
  cx.state<DefaultGenerator>() = {&klass, &create_object<Random>(cx, klass)};
}

}  // namespace carmine
