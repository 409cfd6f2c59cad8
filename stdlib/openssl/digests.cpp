// OpenSSL::Digest and OpenSSL::HMAC.
#include <openssl/core_names.h>

#include "stdlib/openssl/openssl.h"
#include "stdlib/pieces.h"

namespace carmine::openssl {
namespace {

using Digest = Handle<EVP_MD_CTX, EVP_MD_CTX_free, "Digest", "Digest::DigestError">;
using Authenticator = Handle<EVP_MAC_CTX, EVP_MAC_CTX_free, "HMAC", "HMACError">;

// Fetching one costs far more than a short digest, so each is fetched once and kept.
struct Algorithms {
  IdentityMap<EVP_MD*> by_name;
  EVP_MAC* hmac;
};

EVP_MD* fetch(const char* name) {
  const auto identifier = own<ASN1_OBJECT_free>(OBJ_txt2obj(name, 0));
  const EVP_MD* by_older_name =
      identifier != nullptr ? EVP_get_digestbyobj(identifier.get()) : EVP_get_digestbyname(name);
  ERR_clear_error();
  return EVP_MD_fetch(nullptr, by_older_name != nullptr ? EVP_MD_get0_name(by_older_name) : name, nullptr);
}

const EVP_MD* algorithm_of(Context& cx, Digest& digest) { return EVP_MD_CTX_get0_md(digest.get(cx)); }

Digest& update(Context& cx, Digest& self, String& text) {
  for_each_piece(cx, text, [&](std::string_view piece) {
    Digest::check(cx, EVP_DigestUpdate(self.get(cx), piece.data(), piece.size()), "EVP_DigestUpdate");
  });
  return self;
}

void initialize(Context& cx, Digest& self, Value which, String* text) {
  const EVP_MD* algorithm = digest_algorithm(cx, which);
  auto state = own<EVP_MD_CTX_free>(Digest::check(cx, EVP_MD_CTX_new()));
  Digest::check(cx, EVP_DigestInit_ex(state.get(), algorithm, nullptr), "Digest initialization failed");
  self.reset(cx, state.release());
  if (text != nullptr) update(cx, self, *text);
}

EVP_MD_CTX* duplicate(const EVP_MD_CTX* original) {
  auto copy = own<EVP_MD_CTX_free>(EVP_MD_CTX_new());
  return copy != nullptr && EVP_MD_CTX_copy_ex(copy.get(), original) == 1 ? copy.release() : nullptr;
}

Digest& reset(Context& cx, Digest& self) {
  Digest::check(cx, EVP_DigestInit_ex(self.get(cx), nullptr, nullptr), "Digest initialization failed");
  return self;
}

String& finish(Context& cx, Digest& self) {
  unsigned char bytes[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  Digest::check(cx, EVP_DigestFinal_ex(self.get(cx), bytes, &size), "EVP_DigestFinal_ex");
  return binary(cx, bytes, size);
}

Value name(Context& cx, Digest& self) {
  const int identifier = EVP_MD_get_type(algorithm_of(cx, self));
  return text_or_nil(cx, identifier != NID_undef ? OBJ_nid2sn(identifier) : EVP_MD_get0_name(algorithm_of(cx, self)));
}

int digest_length(Context& cx, Digest& self) { return EVP_MD_get_size(algorithm_of(cx, self)); }
int block_length(Context& cx, Digest& self) { return EVP_MD_get_block_size(algorithm_of(cx, self)); }
Array& digest_names(Context& cx, Value /*self*/) { return algorithm_names(cx, OBJ_NAME_TYPE_MD_METH); }

void initialize_hmac(Context& cx, Authenticator& self, String& key, Value digest) {
  char* name = const_cast<char*>(EVP_MD_get0_name(digest_algorithm(cx, digest)));
  const OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, name, 0), OSSL_PARAM_END};
  EVP_MAC*& hmac = cx.state<Algorithms>().hmac;
  if (hmac == nullptr) hmac = Authenticator::check(cx, EVP_MAC_fetch(nullptr, "HMAC", nullptr));
  auto state = own<EVP_MAC_CTX_free>(Authenticator::check(cx, EVP_MAC_CTX_new(hmac)));
  Authenticator::check(cx, EVP_MAC_init(state.get(), bytes_of(key), key.size(), parameters), "EVP_MAC_init");
  self.reset(cx, state.release());
}

Authenticator& update_hmac(Context& cx, Authenticator& self, String& text) {
  for_each_piece(cx, text, [&](std::string_view piece) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(piece.data());
    Authenticator::check(cx, EVP_MAC_update(self.get(cx), bytes, piece.size()), "EVP_MAC_update");
  });
  return self;
}

Authenticator& reset_hmac(Context& cx, Authenticator& self) {
  Authenticator::check(cx, EVP_MAC_init(self.get(cx), nullptr, 0, nullptr), "EVP_MAC_init");
  return self;
}

String& hmac_so_far(Context& cx, Authenticator& self) {
  const auto copy = own<EVP_MAC_CTX_free>(Authenticator::check(cx, EVP_MAC_CTX_dup(self.get(cx))));
  unsigned char bytes[EVP_MAX_MD_SIZE];
  size_t size = 0;
  Authenticator::check(cx, EVP_MAC_final(copy.get(), bytes, &size, sizeof bytes), "EVP_MAC_final");
  return binary(cx, bytes, size);
}

Value hexadecimal_hmac(Context& cx, Authenticator& self) {
  return call_primitive(cx, "digest_hexencode"_sym, self, {hmac_so_far(cx, self)});
}

constexpr MethodDefinition digest_methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy<Digest, duplicate>>("initialize_copy"),
    private_method<finish>("finish"),
    method<update>("update", "<<"),
    method<reset>("reset"),
    method<name>("name"),
    method<digest_length>("digest_length"),
    method<block_length>("block_length"),
};

constexpr MethodDefinition functions[] = {method<digest_names>("digests")};

constexpr MethodDefinition hmac_methods[] = {
    private_method<initialize_hmac>("initialize"),
    private_method<initialize_copy<Authenticator, EVP_MAC_CTX_dup>>("initialize_copy"),
    method<update_hmac>("update", "<<"),
    method<reset_hmac>("reset"),
    method<hmac_so_far>("digest"),
    method<hexadecimal_hmac>("hexdigest", "to_s", "inspect"),
};

}  // namespace

const EVP_MD* digest_algorithm(Context& cx, Value which) {
  if (!which.is<String>()) return digest_algorithm(cx, name(cx, binding::convert<Digest&>(cx, which)));
  const Symbol key = intern(cx, which.as<String>().view(), Encoding::Binary);
  IdentityMap<EVP_MD*>& known = cx.state<Algorithms>().by_name;
  if (const EVP_MD* algorithm = known.get(key)) return algorithm;
  EVP_MD* fetched = fetch(c_string(cx, which.as<String>()));
  if (fetched == nullptr) Digest::fail(cx, join_text(cx, "unsupported digest algorithm: ", which.as<String>()).view());
  return known[key] = fetched;
}

void define_digests(Context& cx) {
  define_module_functions(cx, Digest::define(cx, digest_methods, &module_at(cx, {"Digest"_sym, "Class"_sym})),
                          functions);
  Authenticator::define(cx, hmac_methods);
}

}  // namespace carmine::openssl
