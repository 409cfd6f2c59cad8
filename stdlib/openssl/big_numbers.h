#pragma once

#include <openssl/bn.h>

#include "stdlib/openssl/openssl.h"

namespace carmine::openssl {

using BigNumber = Handle<BIGNUM, BN_clear_free, "BN", "BNError">;

// An Integer or an OpenSSL::BN, for as long as it is an argument to the library.
class Number {
 public:
  Number(Context& cx, Value value);
  operator BIGNUM*() const { return pointer_; }

 private:
  std::unique_ptr<BIGNUM, Freeing<BN_clear_free>> converted_;
  BIGNUM* pointer_;
};

inline auto scratch_space() { return own<BN_CTX_free>(BN_CTX_new()); }

}  // namespace carmine::openssl
