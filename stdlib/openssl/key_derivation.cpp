// OpenSSL::KDF. These functions are slow on purpose, so other threads run meanwhile.
#include <openssl/core_names.h>
#include <openssl/kdf.h>

#include <array>

#include "stdlib/openssl/openssl.h"
#include "vm/concurrency/thread.h"

namespace carmine::openssl {
namespace {

template <size_t Count>
std::array<Value, Count> required(Context& cx, Keywords keywords, const Symbol (&names)[Count]) {
  std::array<Value, Count> values;
  Vector<Value> missing;
  for (size_t i = 0; i < Count; ++i)
    if (values[i] = keywords.get(cx, names[i]); values[i].is_undefined()) missing.push_back(names[i]);
  if (!missing.empty()) raise(cx, Builtin::ArgumentError, keywords_message(cx, "missing", missing));
  std::apply([&](auto... each) { keywords.allow_only(cx, {each...}); }, std::to_array(names));
  return values;
}

// No other thread can change it.
const String& fixed_text(Context& cx, Value value) { return to_str(cx, value).frozen_copy(cx); }

// `derive(bytes, size)` returns whether it succeeded.
template <typename Derive>
String& derived(Context& cx, Value length, std::string_view action, Derive derive) {
  String& key = binary_of_size(cx, narrow(cx, to_int64(cx, length)));
  unsigned char* bytes = writable_bytes(cx, key);
  int status = 1;
  if (!key.empty()) without_lock(cx, [&] { status = derive(bytes, static_cast<int>(key.size())); });
  if (status <= 0) raise_error(cx, "KDF::KDFError", action);
  return key;
}

String& pbkdf2_hmac(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, iterations, length, hash] =
      required(cx, keywords, {"salt"_sym, "iterations"_sym, "length"_sym, "hash"_sym});
  const String& password = fixed_text(cx, given);
  const String& salt = fixed_text(cx, its_salt);
  const int rounds = narrow(cx, to_int64(cx, iterations));
  const int password_size = size_of(cx, password);
  const int salt_size = size_of(cx, salt);
  const EVP_MD* digest = digest_algorithm(cx, hash);
  return derived(cx, length, "PKCS5_PBKDF2_HMAC", [&](unsigned char* bytes, int size) {
    return PKCS5_PBKDF2_HMAC(password.data(), password_size, bytes_of(salt), salt_size, rounds, digest, size, bytes);
  });
}

String& scrypt(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, n, r, p, length] =
      required(cx, keywords, {"salt"_sym, "N"_sym, "r"_sym, "p"_sym, "length"_sym});
  const String& password = fixed_text(cx, given);
  const String& salt = fixed_text(cx, its_salt);
  const uint64_t cost = to_int64(cx, n);
  const uint64_t block_size = to_int64(cx, r);
  const uint64_t lanes = to_int64(cx, p);
  return derived(cx, length, "EVP_PBE_scrypt", [&](unsigned char* bytes, int size) {
    return EVP_PBE_scrypt(password.data(), password.size(), bytes_of(salt), salt.size(), cost, block_size, lanes,
                          SIZE_MAX, bytes, size);
  });
}

OSSL_PARAM octets(const char* name, const String& text) {
  return OSSL_PARAM_construct_octet_string(name, const_cast<char*>(text.data()), text.size());
}

String& hkdf(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, its_info, length, hash] =
      required(cx, keywords, {"salt"_sym, "info"_sym, "length"_sym, "hash"_sym});
  const String& material = fixed_text(cx, given);
  const String& salt = fixed_text(cx, its_salt);
  const String& info = fixed_text(cx, its_info);
  char* digest = const_cast<char*>(EVP_MD_get0_name(digest_algorithm(cx, hash)));
  return derived(cx, length, "EVP_KDF_derive", [&](unsigned char* bytes, int size) {
    const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
                                     octets(OSSL_KDF_PARAM_KEY, material), octets(OSSL_KDF_PARAM_SALT, salt),
                                     octets(OSSL_KDF_PARAM_INFO, info), OSSL_PARAM_END};
    const auto function = own<EVP_KDF_free>(EVP_KDF_fetch(nullptr, "HKDF", nullptr));
    return EVP_KDF_derive(own<EVP_KDF_CTX_free>(EVP_KDF_CTX_new(function.get())).get(), bytes, size, parameters);
  });
}

constexpr MethodDefinition functions[] = {method<pbkdf2_hmac>("pbkdf2_hmac"), method<scrypt>("scrypt"),
                                          method<hkdf>("hkdf")};

}  // namespace

void define_key_derivation(Context& cx) {
  define_module_functions(cx, define_module_named(cx, "KDF"), functions);
  define_error(cx, "KDF::KDFError");
}

}  // namespace carmine::openssl
