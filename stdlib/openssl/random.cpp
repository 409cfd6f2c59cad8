#include <openssl/rand.h>

#include "stdlib/openssl/openssl.h"

namespace carmine::openssl {
namespace {

constexpr std::string_view error = "Random::RandomError";

String& random_bytes(Context& cx, Value /*self*/, int64_t count) {
  String& bytes = binary_of_size(cx, narrow(cx, count));
  if (RAND_bytes(writable_bytes(cx, bytes), size_of(cx, bytes)) != 1) raise_error(cx, error, "RAND_bytes");
  return bytes;
}

String& seed(Context& cx, Value /*self*/, String& bytes) {
  RAND_seed(bytes.data(), size_of(cx, bytes));
  return bytes;
}

Value add(Context& cx, Value self, String& bytes, double entropy) {
  RAND_add(bytes.data(), size_of(cx, bytes), entropy);
  return self;
}

bool load_file(Context& cx, Value /*self*/, String& path) {
  if (RAND_load_file(c_string(cx, path), -1) < 0) raise_error(cx, error);
  return true;
}

bool write_file(Context& cx, Value /*self*/, String& path) {
  if (RAND_write_file(c_string(cx, path)) < 0) raise_error(cx, error);
  return true;
}

bool is_seeded(Context& /*cx*/, Value /*self*/) { return RAND_status() == 1; }

constexpr MethodDefinition functions[] = {
    method<random_bytes>("random_bytes", "pseudo_bytes"),
    method<seed>("seed"),
    method<add>("random_add"),
    method<load_file>("load_random_file"),
    method<write_file>("write_random_file"),
    method<is_seeded>("status?"),
};

}  // namespace

void define_random(Context& cx) {
  define_module_functions(cx, define_module_named(cx, "Random"), functions);
  define_error(cx, error);
}

}  // namespace carmine::openssl
