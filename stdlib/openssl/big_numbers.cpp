#include "stdlib/openssl/big_numbers.h"

#include "stdlib/openssl/long_calls.h"

namespace carmine::openssl {
namespace {

BIGNUM* from_integer(Value integer) {
  const bool is_negative = integer.is_fixnum() ? integer.as_fixnum() < 0 : integer.as<BigInteger>().is_negative();
  const uint64_t small = integer.is_fixnum() ? std::abs(integer.as_fixnum()) : 0;
  const std::span<const uint64_t> limbs =
      integer.is_fixnum()
          ? std::span(&small, 1)
          : std::span<const uint64_t>(integer.as<BigInteger>().limbs(), integer.as<BigInteger>().size());
  BIGNUM* number =
      BN_lebin2bn(reinterpret_cast<const unsigned char*>(limbs.data()), static_cast<int>(limbs.size_bytes()), nullptr);
  if (number != nullptr) BN_set_negative(number, is_negative ? 1 : 0);
  return number;
}

BIGNUM* parse(Context& cx, String& text, int64_t base) {
  if (base == 0) return BN_mpi2bn(bytes_of(text), size_of(cx, text), nullptr);
  if (base == 2) return BN_bin2bn(bytes_of(text), size_of(cx, text), nullptr);
  if (base != 10 && base != 16) raise(cx, Builtin::ArgumentError, "invalid radix: ", base);
  BIGNUM* number = nullptr;
  (base == 10 ? BN_dec2bn : BN_hex2bn)(&number, c_string(cx, text));
  return number;
}

// Its digits lie outside the heap, and can be of any size.
BigNumber& counted(Context& cx, BigNumber& number) {
  heap::count_outside_bytes(BN_num_bytes(number.get(cx)));
  return number;
}

void initialize(Context& cx, BigNumber& self, Value source, std::optional<int64_t> base) {
  if (source.is_nil()) raise(cx, Builtin::TypeError, "invalid value");
  const bool is_number = source.is_integer() || source.is<BigNumber>();
  self.reset(cx, is_number ? BN_dup(Number(cx, source)) : parse(cx, to_str(cx, source), base.value_or(10)));
  counted(cx, self);
}

BigNumber& copy(Context& cx, BigNumber& self, Value other) {
  BigNumber::check(cx, BN_copy(self.modify(cx), Number(cx, other)));
  return counted(cx, self);
}

String& hexadecimal(Context& cx, BigNumber& self) {
  const auto digits = own<free_memory>(BigNumber::check(cx, BN_bn2hex(self.get(cx))));
  return binary(cx, digits.get(), std::strlen(digits.get()));
}

Value to_i(Context& cx, BigNumber& self) { return integer_from_digits(cx, hexadecimal(cx, self).view(), 16); }

String& to_s(Context& cx, BigNumber& self, std::optional<int64_t> given) {
  const int64_t base = given.value_or(10);
  const BIGNUM* number = self.get(cx);
  if (base == 0 || base == 2) {
    String& bytes = binary_of_size(cx, base == 0 ? BN_bn2mpi(number, nullptr) : BN_num_bytes(number));
    (base == 0 ? BN_bn2mpi : BN_bn2bin)(number, writable_bytes(cx, bytes));
    return bytes;
  }
  if (base == 16) return hexadecimal(cx, self);
  if (base != 10) raise(cx, Builtin::ArgumentError, "invalid radix: ", base);
  // The library would take quadratic time.
  const String& digits = integer_to_string(cx, to_i(cx, self));
  return binary(cx, digits.data(), digits.size());
}

Value itself(Context& /*cx*/, Value self) { return self; }

Array& coerce(Context& cx, BigNumber& self, Value other) {
  if (!other.is_integer() && !other.is<String>()) raise(cx, Builtin::TypeError, "Don't know how to coerce");
  return Array::of(cx, {other, other.is_integer() ? to_i(cx, self) : Value(to_s(cx, self, 10))});
}

// `compute(result, scratch)` returns whether it succeeded.
template <typename Compute>
BigNumber& computed(Context& cx, Compute compute, Module* klass = nullptr) {
  BigNumber& result = BigNumber::adopt(cx, BN_new(), klass);
  BigNumber::check(cx, compute(result.get(cx), scratch_space().get()));
  return counted(cx, result);
}

// `Operation(result, self, operands…)`, with scratch space after those if it wants that.
template <auto Operation, typename... Operands>
BigNumber& operate(Context& cx, BigNumber& self, Operands... operands) {
  auto compute = [&](BIGNUM* result, BN_CTX* scratch) {
    if constexpr (requires { Operation(result, result, Number(cx, operands)...); })
      return Operation(result, self.get(cx), Number(cx, operands)...);
    else
      return Operation(result, self.get(cx), Number(cx, operands)..., scratch);
  };
  return computed(cx, compute, &real_class_of(cx, self));
}

using SharedNumber = std::shared_ptr<BIGNUM>;

SharedNumber private_copy(Context& cx, Value number) {
  return own<BN_clear_free>(BigNumber::check(cx, BN_dup(Number(cx, number))));
}

// `compute(result, is_abandoned)` is a LongCall in all but its first parameter. The result has the class of `model`.
template <typename Compute>
BigNumber& computed_aside(Context& cx, BigNumber& model, bool is_brief, Compute compute) {
  const SharedNumber result = private_copy(cx, Value::fixnum(0));
  auto call = [=](const std::atomic<bool>& is_abandoned) { return succeeded(compute(result.get(), is_abandoned)); };
  BigNumber::check(cx, run_long_call(cx, is_brief, call));
  return counted(cx, BigNumber::adopt(cx, BN_dup(result.get()), &real_class_of(cx, model)));
}

// For an operation that takes more than linear time, so that large operands do not make it deaf to interrupts.
template <auto Operation, typename... Operands>
BigNumber& operate_at_length(Context& cx, BigNumber& self, Operands... operands) {
  constexpr int most_brief_bits = 8192;
  if (std::max({BN_num_bits(self.get(cx)), BN_num_bits(Number(cx, operands))...}) <= most_brief_bits)
    return operate<Operation>(cx, self, operands...);
  const std::tuple copies{private_copy(cx, self), private_copy(cx, operands)...};
  return computed_aside(cx, self, false, [copies](BIGNUM* result, const auto& /*is_abandoned*/) {
    return std::apply([&](const auto&... each) { return Operation(result, each.get()..., scratch_space().get()); },
                      copies);
  });
}

// As `BN_exp`, but it can stop between its steps.
bool raise_to(BIGNUM* result, const BIGNUM* base, const BIGNUM* exponent, const std::atomic<bool>& is_abandoned) {
  const auto scratch = scratch_space();
  bool goes_on = BN_one(result) != 0;
  for (int bit = BN_num_bits(exponent); goes_on && bit-- > 0;)
    goes_on = !is_abandoned && BN_sqr(result, result, scratch.get()) != 0 &&
              (BN_is_bit_set(exponent, bit) == 0 || BN_mul(result, result, base, scratch.get()) != 0);
  return goes_on;
}

BigNumber& power(Context& cx, BigNumber& self, Value given) {
  constexpr double most_bits = 0x1p29;  // The library's own limit, which it would take days to run into.
  constexpr double most_brief_bits = 0x1p16;
  const SharedNumber exponent = private_copy(cx, given);
  const SharedNumber base = private_copy(cx, self);
  const double least_bits = (BN_num_bits(base.get()) - 1) * static_cast<double>(BN_get_word(exponent.get()));
  if (least_bits > most_bits) BigNumber::fail(cx, "bignum too long");
  return computed_aside(cx, self, least_bits <= most_brief_bits, [=](BIGNUM* result, const auto& is_abandoned) {
    return raise_to(result, base.get(), exponent.get(), is_abandoned);
  });
}

int remainder(BIGNUM* result, const BIGNUM* dividend, const BIGNUM* divisor, BN_CTX* scratch) {
  return BN_div(nullptr, result, dividend, divisor, scratch);
}

int quotient(BIGNUM* result, const BIGNUM* dividend, const BIGNUM* divisor, BN_CTX* scratch) {
  return BN_div(result, nullptr, dividend, divisor, scratch);
}

Array& divide(Context& cx, BigNumber& self, Value divisor) {
  return Array::of(cx,
                   {operate_at_length<quotient>(cx, self, divisor), operate_at_length<remainder>(cx, self, divisor)});
}

template <bool WhenPositive, bool WhenNegative>
BigNumber& with_sign(Context& cx, BigNumber& self) {
  BigNumber& result = BigNumber::adopt(cx, BN_dup(self.get(cx)), &real_class_of(cx, self));
  BN_set_negative(result.get(cx), BN_is_negative(self.get(cx)) != 0 ? WhenNegative : WhenPositive);
  return counted(cx, result);
}

template <auto Shift>
BigNumber& shifted(Context& cx, BigNumber& self, int64_t bits) {
  return computed(cx, [&](BIGNUM* result, BN_CTX*) { return Shift(result, self.get(cx), narrow(cx, bits)); });
}

template <auto Shift>
BigNumber& shift(Context& cx, BigNumber& self, int64_t bits) {
  BigNumber::check(cx, Shift(self.modify(cx), self.get(cx), narrow(cx, bits)));
  return counted(cx, self);
}

template <auto Change>
BigNumber& change_bit(Context& cx, BigNumber& self, int64_t bit) {
  const int former_size = BN_num_bytes(self.get(cx));
  BigNumber::check(cx, Change(self.modify(cx), narrow(cx, bit)));
  heap::count_outside_bytes(std::max(0, BN_num_bytes(self.get(cx)) - former_size));
  return self;
}

template <auto Test>
bool holds(Context& cx, BigNumber& self) {
  return Test(self.get(cx)) != 0;
}

template <auto Compare>
int compare_with(Context& cx, BigNumber& self, Value other) {
  return Compare(self.get(cx), Number(cx, other));
}

bool is_identical(Context& cx, BigNumber& self, Value other) {
  return other.is<BigNumber>() && compare_with<BN_cmp>(cx, self, other) == 0;
}
bool is_equal(Context& cx, BigNumber& self, Value other) {
  return (other.is_integer() || other.is<BigNumber>()) && compare_with<BN_cmp>(cx, self, other) == 0;
}

uint64_t hash(Context& cx, BigNumber& self) { return hash_code(cx, to_s(cx, self, 2)); }
int byte_count(Context& cx, BigNumber& self) { return BN_num_bytes(self.get(cx)); }
int bit_count(Context& cx, BigNumber& self) { return BN_num_bits(self.get(cx)); }
bool has_bit(Context& cx, BigNumber& self, int64_t bit) { return BN_is_bit_set(self.get(cx), narrow(cx, bit)) != 0; }
int flags(Context& cx, BigNumber& self, int64_t wanted) { return BN_get_flags(self.get(cx), narrow(cx, wanted)); }
// The other flags say who owns its memory.
void set_flags(Context& cx, BigNumber& self, int64_t added) {
  BN_set_flags(self.modify(cx), narrow(cx, added) & BN_FLG_CONSTTIME);
}

// The library asks it between the rounds of a search or a test.
auto stopper(const std::atomic<bool>& is_abandoned) {
  auto callback = own<BN_GENCB_free>(BN_GENCB_new());
  auto goes_on = [](int, int, BN_GENCB* asked) {
    return *static_cast<std::atomic<bool>*>(BN_GENCB_get_arg(asked)) ? 0 : 1;
  };
  if (callback != nullptr) BN_GENCB_set(callback.get(), goes_on, const_cast<std::atomic<bool>*>(&is_abandoned));
  return callback;
}

// The library chooses the number of rounds itself.
bool is_prime(Context& cx, BigNumber& self, std::optional<Value> /*rounds*/, std::optional<Value> /*tries_division*/) {
  const SharedNumber number = private_copy(cx, self);
  const int verdict = run_long_call(cx, BN_num_bits(number.get()) <= 512, [=](const auto& is_abandoned) {
    return BN_check_prime(number.get(), nullptr, stopper(is_abandoned).get());
  });
  BigNumber::check(cx, verdict >= 0, "BN_check_prime");
  return verdict == 1;
}

BigNumber& random_bits(Context& cx, Value /*self*/, int64_t bits, std::optional<int64_t> top,
                       std::optional<bool> is_odd) {
  return computed(cx, [&](BIGNUM* result, BN_CTX*) {
    return BN_rand(result, narrow(cx, bits), narrow(cx, top.value_or(0)), is_odd.value_or(false) ? 1 : 0);
  });
}

BigNumber& random_below(Context& cx, Value /*self*/, Value limit) {
  return computed(cx, [&](BIGNUM* result, BN_CTX*) { return BN_rand_range(result, Number(cx, limit)); });
}

BigNumber& generate_prime(Context& cx, Value /*self*/, int64_t bits, std::optional<bool> is_safe,
                          std::optional<Value> modulus, std::optional<Value> residue) {
  const SharedNumber step = modulus.value_or(nil).is_nil() ? nullptr : private_copy(cx, *modulus);
  const SharedNumber offset = residue.value_or(nil).is_nil() ? nullptr : private_copy(cx, *residue);
  const SharedNumber prime = private_copy(cx, Value::fixnum(0));
  const int size = narrow(cx, bits);
  const int safety = is_safe.value_or(true) ? 1 : 0;
  BigNumber::check(cx, run_long_call(cx, false, [=](const auto& is_abandoned) {
                     return BN_generate_prime_ex(prime.get(), size, safety, step.get(), offset.get(),
                                                 stopper(is_abandoned).get());
                   }));
  return BigNumber::adopt(cx, BN_dup(prime.get()));
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<copy>("initialize_copy"),
    method<copy>("copy"),
    method<to_s>("to_s"),
    method<to_i>("to_i", "to_int"),
    method<itself>("to_bn"),
    method<coerce>("coerce"),
    method<operate<BN_add, Value>>("+"),
    method<operate<BN_sub, Value>>("-"),
    method<operate_at_length<BN_mul, Value>>("*"),
    method<divide>("/"),
    method<operate_at_length<remainder, Value>>("%"),
    method<power>("**"),
    method<operate_at_length<BN_sqr>>("sqr"),
    method<operate_at_length<BN_gcd, Value>>("gcd"),
    method<operate_at_length<BN_mod_add, Value, Value>>("mod_add"),
    method<operate_at_length<BN_mod_sub, Value, Value>>("mod_sub"),
    method<operate_at_length<BN_mod_mul, Value, Value>>("mod_mul"),
    method<operate_at_length<BN_mod_exp, Value, Value>>("mod_exp"),
    method<operate_at_length<BN_mod_sqr, Value>>("mod_sqr"),
    method<operate_at_length<BN_mod_sqrt, Value>>("mod_sqrt"),
    method<operate_at_length<BN_mod_inverse, Value>>("mod_inverse"),
    method<with_sign<false, true>>("+@"),
    method<with_sign<true, false>>("-@"),
    method<with_sign<false, false>>("abs"),
    method<shifted<BN_lshift>>("<<"),
    method<shifted<BN_rshift>>(">>"),
    method<shift<BN_lshift>>("lshift!"),
    method<shift<BN_rshift>>("rshift!"),
    method<change_bit<BN_set_bit>>("set_bit!"),
    method<change_bit<BN_clear_bit>>("clear_bit!"),
    method<change_bit<BN_mask_bits>>("mask_bits!"),
    method<has_bit>("bit_set?"),
    method<holds<BN_is_zero>>("zero?"),
    method<holds<BN_is_one>>("one?"),
    method<holds<BN_is_odd>>("odd?"),
    method<holds<BN_is_negative>>("negative?"),
    method<compare_with<BN_cmp>>("cmp", "<=>"),
    method<compare_with<BN_ucmp>>("ucmp"),
    method<is_identical>("eql?"),
    method<is_equal>("==", "==="),
    method<hash>("hash"),
    method<byte_count>("num_bytes"),
    method<bit_count>("num_bits"),
    method<flags>("get_flags"),
    method<set_flags>("set_flags"),
    method<is_prime>("prime?", "prime_fasttest?"),
};

constexpr MethodDefinition functions[] = {method<random_bits>("rand", "pseudo_rand"),
                                          method<random_below>("rand_range", "pseudo_rand_range"),
                                          method<generate_prime>("generate_prime")};
constexpr NamedNumber numbers[] = {{"CONSTTIME"_sym, BN_FLG_CONSTTIME}};

}  // namespace

Number::Number(Context& cx, Value value)
    : converted_(value.is_integer() ? BigNumber::check(cx, from_integer(value)) : nullptr), pointer_(converted_.get()) {
  if (value.is<BigNumber>()) pointer_ = BigNumber::from(cx, value);
  if (pointer_ == nullptr) raise(cx, Builtin::TypeError, "Cannot convert into OpenSSL::BN");
}

void define_big_numbers(Context& cx) {
  Module& klass = BigNumber::define<BN_new>(cx, methods);
  define_singleton_methods(cx, klass, functions);
  define_numbers(cx, klass, numbers);
}

}  // namespace carmine::openssl
