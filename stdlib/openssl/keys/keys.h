#pragma once

#include <openssl/ec.h>

#include "stdlib/openssl/openssl.h"

namespace carmine::openssl {

using Key = Handle<EVP_PKEY, EVP_PKEY_free, "PKey::PKey", "PKey::PKeyError">;

// Takes it over, as an instance of the class for its algorithm.
Key& adopt_key(Context& cx, EVP_PKEY* key);
// Keys never change, so they are shared.
inline EVP_PKEY* share(EVP_PKEY* key) { return key != nullptr && EVP_PKEY_up_ref(key) == 1 ? key : nullptr; }
// Raises ArgumentError if it has no private part.
EVP_PKEY* private_key_of(Context& cx, Value key);

void define_key_formats(Context& cx, Module& functions_of);
void define_key_operations(Context& cx, Module& functions_of);
void define_curves(Context& cx);

}  // namespace carmine::openssl
