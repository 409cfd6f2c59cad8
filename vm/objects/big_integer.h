#pragma once

#include <gmp.h>

#include "vm/objects/number.h"

// Between Ruby's Integers and GMP's. GMP aborts on a result that is too large, so bound the size first.
namespace carmine {

// Any Integer, to be read where it lies.
class IntegerView {
 public:
  explicit IntegerView(Value integer) {
    mp_limb_t* limbs = &limb_;
    int size = 0;
    if (integer.is_fixnum()) {
      const int64_t number = integer.as_fixnum();
      limb_ = number < 0 ? -number : number;
      size = number < 0 ? -1 : number > 0 ? 1 : 0;
    } else {
      limbs = integer.as<BigInteger>().limbs();
      size = static_cast<int>(integer.as<BigInteger>().signed_size);
    }
    const mpz_t view = MPZ_ROINIT_N(limbs, size);
    *view_ = *view;
  }
  IntegerView(const IntegerView&) = delete;
  IntegerView& operator=(const IntegerView&) = delete;
  ~IntegerView() = default;

  operator mpz_srcptr() const { return view_; }
  mpz_srcptr operator->() const { return view_; }

 private:
  mp_limb_t limb_ = 0;
  mpz_t view_;
};

// For GMP to write to.
class IntegerResult {
 public:
  IntegerResult() { mpz_init(number_); }
  IntegerResult(const IntegerResult&) = delete;
  IntegerResult& operator=(const IntegerResult&) = delete;
  ~IntegerResult() { mpz_clear(number_); }

  operator mpz_ptr() { return number_; }
  mpz_ptr operator->() { return number_; }
  Value to_value(Context& cx) const;

 private:
  mpz_t number_;
};

// The result of a GMP function that writes to its first argument.
template <typename Function, typename... Operands>
Value compute_integer(Context& cx, Function function, const Operands&... operands) {
  IntegerResult result;
  function(result, operands...);
  return result.to_value(cx);
}

// With room for so many limbs, which the caller fills and passes to `normalize`.
BigInteger& allocate_big_integer(Context& cx, size_t limbs);
// Drops leading zeros, and gives a fixnum if one will do.
Value normalize(BigInteger& integer, bool negative);

}  // namespace carmine
