// OpenSSL::KDF. These functions are slow on purpose, so they can be interrupted.
#include <openssl/core_names.h>
#include <openssl/kdf.h>

#include <array>

#include "stdlib/openssl/long_calls.h"
#include "stdlib/openssl/openssl.h"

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

// `derive(key)` fills the key, and returns whether it succeeded. `cost` is about how many hashes that takes.
template <typename Derive>
String& derived(Context& cx, Value length, double cost, std::string_view action, Derive derive) {
  String& result = binary_of_size(cx, to_int32(cx, length));
  if (result.empty()) return result;
  const Secret key = make_secret(std::string(result.size(), '\0'));
  const bool is_brief = cost * (1 + static_cast<double>(key->size()) / EVP_MAX_MD_SIZE) < most_brief_hashes;
  if (run_long_call(cx, is_brief, [=](const auto& /*is_abandoned*/) { return derive(key); }) <= 0)
    raise_error(cx, "KDF::KDFError", action);
  key->copy(result.mutable_data(cx), key->size());
  return result;
}

String& pbkdf2_hmac(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, iterations, length, hash] =
      required(cx, keywords, {"salt"_sym, "iterations"_sym, "length"_sym, "hash"_sym});
  const Secret password = copy_of_text(cx, given);
  const Secret salt = copy_of_text(cx, its_salt);
  const int rounds = to_int32(cx, iterations);
  const EVP_MD* digest = digest_algorithm(cx, hash);
  return derived(cx, length, rounds, "PKCS5_PBKDF2_HMAC", [=](const Secret& key) {
    return PKCS5_PBKDF2_HMAC(password->data(), size_in(password), bytes_in(salt), size_in(salt), rounds, digest,
                             size_in(key), bytes_in(key));
  });
}

String& scrypt(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, n, r, p, length] =
      required(cx, keywords, {"salt"_sym, "N"_sym, "r"_sym, "p"_sym, "length"_sym});
  const Secret password = copy_of_text(cx, given);
  const Secret salt = copy_of_text(cx, its_salt);
  const uint64_t cost = to_int64(cx, n);
  const uint64_t block_size = to_int64(cx, r);
  const uint64_t lanes = to_int64(cx, p);
  const double rounds = static_cast<double>(cost) * static_cast<double>(block_size) * static_cast<double>(lanes);
  return derived(cx, length, rounds, "EVP_PBE_scrypt", [=](const Secret& key) {
    return EVP_PBE_scrypt(password->data(), password->size(), bytes_in(salt), salt->size(), cost, block_size, lanes,
                          SIZE_MAX, bytes_in(key), key->size());
  });
}

OSSL_PARAM octets(const char* name, const Secret& text) {
  return OSSL_PARAM_construct_octet_string(name, text->data(), text->size());
}

String& hkdf(Context& cx, Value /*self*/, Value given, Keywords keywords) {
  const auto [its_salt, its_info, length, hash] =
      required(cx, keywords, {"salt"_sym, "info"_sym, "length"_sym, "hash"_sym});
  const Secret material = copy_of_text(cx, given);
  const Secret salt = copy_of_text(cx, its_salt);
  const Secret info = copy_of_text(cx, its_info);
  char* digest = const_cast<char*>(EVP_MD_get0_name(digest_algorithm(cx, hash)));
  return derived(cx, length, 1, "EVP_KDF_derive", [=](const Secret& key) {
    const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0),
                                     octets(OSSL_KDF_PARAM_KEY, material), octets(OSSL_KDF_PARAM_SALT, salt),
                                     octets(OSSL_KDF_PARAM_INFO, info), OSSL_PARAM_END};
    const auto function = own<EVP_KDF_free>(EVP_KDF_fetch(nullptr, "HKDF", nullptr));
    return EVP_KDF_derive(own<EVP_KDF_CTX_free>(EVP_KDF_CTX_new(function.get())).get(), bytes_in(key), key->size(),
                          parameters);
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
