#include "stdlib/openssl/long_calls.h"
#include "stdlib/openssl/openssl.h"
#include "support/scope_exit.h"

namespace carmine::openssl {
namespace {

using Cipher = Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free, "Cipher", "Cipher::CipherError">;

constexpr int keeps_direction = -1;
constexpr int64_t default_tag_length = 16;

struct Algorithms {
  IdentityMap<EVP_CIPHER*> by_name;
};

const EVP_CIPHER* algorithm_of(Context& cx, Cipher& self) { return EVP_CIPHER_CTX_get0_cipher(self.get(cx)); }

bool is_authenticated(Context& cx, Cipher& self) {
  return (EVP_CIPHER_get_flags(algorithm_of(cx, self)) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
}

void restart(Context& cx, Cipher& self, const unsigned char* key, const unsigned char* iv, int direction) {
  Cipher::check(cx, EVP_CipherInit_ex(self.get(cx), nullptr, nullptr, key, iv, direction));
  if (key != nullptr) set_field(cx, self, "has_key"_sym, true_value);
}

void initialize(Context& cx, Cipher& self, String& name) {
  if (self.is_initialized()) raise(cx, Builtin::RuntimeError, "Cipher already initialized!");
  const EVP_CIPHER* algorithm = cipher_algorithm(cx, name);
  auto state = own<EVP_CIPHER_CTX_free>(Cipher::check(cx, EVP_CIPHER_CTX_new()));
  EVP_CIPHER_CTX_set_flags(state.get(), EVP_CIPHER_CTX_FLAG_WRAP_ALLOW);
  Cipher::check(cx, EVP_CipherInit_ex(state.get(), algorithm, nullptr, nullptr, nullptr, keeps_direction));
  self.reset(cx, state.release());
}

EVP_CIPHER_CTX* duplicate(const EVP_CIPHER_CTX* original) {
  auto copy = own<EVP_CIPHER_CTX_free>(EVP_CIPHER_CTX_new());
  return copy != nullptr && EVP_CIPHER_CTX_copy(copy.get(), original) == 1 ? copy.release() : nullptr;
}

// A key that was prepared for the other direction is of no use.
template <int Direction>
Cipher& begin(Context& cx, Cipher& self) {
  restart(cx, self, nullptr, nullptr, Direction);
  if (Direction != keeps_direction) set_field(cx, self, "has_key"_sym, false_value);
  return self;
}

int key_length(Context& cx, Cipher& self) { return EVP_CIPHER_CTX_get_key_length(self.get(cx)); }
int block_size(Context& cx, Cipher& self) { return EVP_CIPHER_CTX_get_block_size(self.get(cx)); }

int64_t iv_length(Context& cx, Cipher& self) {
  const Value chosen = get_field(cx, self, "iv_length"_sym);
  return chosen.is_fixnum() ? chosen.as_fixnum() : EVP_CIPHER_CTX_get_iv_length(self.get(cx));
}

String& set_key(Context& cx, Cipher& self, String& key) {
  if (size_of(cx, key) != key_length(cx, self))
    raise(cx, Builtin::ArgumentError, "key must be ", key_length(cx, self), " bytes");
  restart(cx, self, bytes_of(key), nullptr, keeps_direction);
  return key;
}

String& set_iv(Context& cx, Cipher& self, String& iv) {
  if (size_of(cx, iv) != iv_length(cx, self))
    raise(cx, Builtin::ArgumentError, "iv must be ", iv_length(cx, self), " bytes");
  restart(cx, self, nullptr, bytes_of(iv), keeps_direction);
  return iv;
}

void derive_key_and_iv(Context& cx, Cipher& self, String& password, String* salt, std::optional<Value> rounds,
                       std::optional<Value> digest) {
  const int count = rounds.value_or(nil).is_nil() ? 2048 : to_int32(cx, *rounds);
  const EVP_MD* algorithm = digest.value_or(nil).is_nil() ? EVP_md5() : digest_algorithm(cx, *digest);
  if (salt != nullptr && salt->size() != PKCS5_SALT_LEN) Cipher::fail(cx, "salt must be an 8-octet string");
  if (count <= 0) raise(cx, Builtin::ArgumentError, "iterations must be a positive integer");
  const Secret key = make_secret(std::string(std::max(EVP_MAX_KEY_LENGTH, key_length(cx, self)), '\0'));
  const Secret iv = make_secret(std::string(std::max<int64_t>(EVP_MAX_IV_LENGTH, iv_length(cx, self)), '\0'));
  const Secret its_salt = salt != nullptr ? copy_of_text(cx, *salt) : nullptr;
  const Secret text = copy_of_text(cx, password);
  auto settings = [&] { return std::tuple(algorithm_of(cx, self), key_length(cx, self), iv_length(cx, self)); };
  const auto before = settings();
  auto derive = [=, cipher = algorithm_of(cx, self)](const auto& /*is_abandoned*/) {
    return EVP_BytesToKey(cipher, algorithm, its_salt != nullptr ? bytes_in(its_salt) : nullptr, bytes_in(text),
                          size_in(text), count, bytes_in(key), bytes_in(iv));
  };
  Cipher::check(cx, run_long_call(cx, count < most_brief_hashes, derive));
  if (settings() != before) Cipher::fail(cx, "cipher was changed by another thread");
  restart(cx, self, bytes_in(key), bytes_in(iv), keeps_direction);
}

// Returns how many bytes it wrote. Without `output`, the text is only authenticated.
size_t feed(Context& cx, Cipher& self, const String& text, unsigned char* output, std::string_view action) {
  constexpr size_t largest_piece = size_t{1} << 30;
  size_t produced = 0;
  size_t offset = 0;
  do {
    const size_t piece = std::min(text.size() - offset, largest_piece);
    int size = 0;
    Cipher::check(cx,
                  EVP_CipherUpdate(self.get(cx), output != nullptr ? output + produced : nullptr, &size,
                                   bytes_of(text) + offset, static_cast<int>(piece)),
                  action);
    produced += size;
    offset += piece;
  } while (offset < text.size());
  return produced;
}

String& update(Context& cx, Cipher& self, String& given, String* buffer) {
  if (!get_field(cx, self, "has_key"_sym).is_truthy()) Cipher::fail(cx, "key not set");
  const String& text = buffer == &given ? given.duplicate(cx) : given;
  String& output = buffer != nullptr ? *buffer : binary_of_size(cx, 0);
  output.resize(cx, text.size() + EVP_MAX_BLOCK_LENGTH);
  size_t produced = 0;
  const ScopeExit trim([&] { output.resize(cx, produced); });
  produced = feed(cx, self, text, writable_bytes(cx, output), {});
  return output;
}

String& finish(Context& cx, Cipher& self) {
  if (!get_field(cx, self, "has_key"_sym).is_truthy()) Cipher::fail(cx, "key not set");
  unsigned char bytes[EVP_MAX_BLOCK_LENGTH];
  int size = 0;
  if (EVP_CipherFinal_ex(self.get(cx), bytes, &size) == 1) return binary(cx, bytes, size);
  if (is_authenticated(cx, self) && EVP_CIPHER_CTX_is_encrypting(self.get(cx)) == 0)
    raise_error(cx, "Cipher::AuthTagError", "AEAD authentication tag verification failed");
  Cipher::fail(cx, "cipher final failed");
}

void control(Context& cx, Cipher& self, int what, int64_t size, const void* bytes, std::string_view action) {
  if (!is_authenticated(cx, self)) Cipher::fail(cx, "AEAD not supported by this cipher");
  Cipher::check(
      cx, size >= 0 && EVP_CIPHER_CTX_ctrl(self.get(cx), what, narrow(cx, size), const_cast<void*>(bytes)) > 0, action);
}

String& set_auth_data(Context& cx, Cipher& self, String& text) {
  if (!is_authenticated(cx, self)) Cipher::fail(cx, "AEAD not supported by this cipher");
  feed(cx, self, text, nullptr, "couldn't set additional authenticated data");
  return text;
}

String& auth_tag(Context& cx, Cipher& self, std::optional<int64_t> wanted) {
  const Value chosen = get_field(cx, self, "tag_length"_sym);
  String& tag = binary_of_size(cx, wanted.value_or(chosen.is_fixnum() ? chosen.as_fixnum() : default_tag_length));
  control(cx, self, EVP_CTRL_AEAD_GET_TAG, size_of(cx, tag), tag.mutable_data(cx),
          "retrieving the authentication tag failed");
  return tag;
}

String& set_auth_tag(Context& cx, Cipher& self, String& tag) {
  control(cx, self, EVP_CTRL_AEAD_SET_TAG, size_of(cx, tag), tag.data(), "unable to set AEAD tag");
  return tag;
}

int64_t set_tag_length(Context& cx, Cipher& self, int64_t length) {
  control(cx, self, EVP_CTRL_AEAD_SET_TAG, length, nullptr, "unable to set authentication tag length");
  set_field(cx, self, "tag_length"_sym, Value::fixnum(length));
  return length;
}

int64_t set_iv_length(Context& cx, Cipher& self, int64_t length) {
  control(cx, self, EVP_CTRL_AEAD_SET_IVLEN, length, nullptr, "unable to set IV length");
  set_field(cx, self, "iv_length"_sym, Value::fixnum(length));
  return length;
}

int64_t set_data_length(Context& cx, Cipher& self, int64_t length) {
  int ignored = 0;
  Cipher::check(cx, EVP_CIPHER_get_mode(algorithm_of(cx, self)) == EVP_CIPH_CCM_MODE &&
                        EVP_CipherUpdate(self.get(cx), nullptr, &ignored, nullptr, narrow(cx, length)) == 1);
  return length;
}

template <auto Set>
int64_t configure(Context& cx, Cipher& self, int64_t number) {
  Cipher::check(cx, Set(self.get(cx), narrow(cx, number)));
  return number;
}

Value name(Context& cx, Cipher& self) { return text_or_nil(cx, EVP_CIPHER_get0_name(algorithm_of(cx, self))); }

Array& cipher_names(Context& cx, Value /*self*/) { return algorithm_names(cx, OBJ_NAME_TYPE_CIPHER_METH); }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy<Cipher, duplicate>>("initialize_copy"),
    method<begin<1>>("encrypt"),
    method<begin<0>>("decrypt"),
    method<begin<keeps_direction>>("reset"),
    method<update>("update"),
    method<finish>("final"),
    method<name>("name"),
    method<set_key>("key="),
    method<set_iv>("iv="),
    method<derive_key_and_iv>("pkcs5_keyivgen"),
    method<key_length>("key_len"),
    method<configure<EVP_CIPHER_CTX_set_key_length>>("key_len="),
    method<iv_length>("iv_len"),
    method<set_iv_length>("iv_len="),
    method<block_size>("block_size"),
    method<configure<EVP_CIPHER_CTX_set_padding>>("padding="),
    method<is_authenticated>("authenticated?"),
    method<set_auth_data>("auth_data="),
    method<auth_tag>("auth_tag"),
    method<set_auth_tag>("auth_tag="),
    method<set_tag_length>("auth_tag_len="),
    method<set_data_length>("ccm_data_len="),
};

constexpr MethodDefinition functions[] = {method<cipher_names>("ciphers")};

}  // namespace

const EVP_CIPHER* cipher_algorithm(Context& cx, Value which) {
  if (which.is<Cipher>()) return cipher_algorithm(cx, name(cx, which.as<Cipher>()));
  String& text = to_str(cx, which);
  const Symbol key = intern(cx, text.view(), Encoding::Binary);
  IdentityMap<EVP_CIPHER*>& known = cx.state<Algorithms>().by_name;
  if (const EVP_CIPHER* algorithm = known.get(key)) return algorithm;
  const EVP_CIPHER* by_older_name = EVP_get_cipherbyname(c_string(cx, text));
  EVP_CIPHER* fetched =
      EVP_CIPHER_fetch(nullptr, by_older_name != nullptr ? EVP_CIPHER_get0_name(by_older_name) : text.data(), nullptr);
  if (fetched == nullptr) Cipher::fail(cx, join_text(cx, "unsupported cipher algorithm: ", text).view());
  return known[key] = fetched;
}

void define_cipher(Context& cx) {
  define_module_functions(cx, Cipher::define(cx, methods), functions);
  define_class_named(cx, "Cipher::AuthTagError", module_named(cx, "Cipher::CipherError"));
}

}  // namespace carmine::openssl
