// Making keys, and signing, encrypting and agreeing with them.
#include <array>

#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/long_calls.h"
#include "vm/objects/proc.h"

namespace carmine::openssl {
namespace {

using Operation = std::unique_ptr<EVP_PKEY_CTX, Freeing<EVP_PKEY_CTX_free>>;

void apply_options(Context& cx, EVP_PKEY_CTX* operation, Hash* options) {
  if (options == nullptr) return;
  options->for_each([&](Value key, Value value) {
    String& name = stringify(cx, key);
    String& setting = stringify(cx, value);
    if (EVP_PKEY_CTX_ctrl_str(operation, c_string(cx, name), c_string(cx, setting)) <= 0)
      Key::fail(
          cx, join_text(cx, "EVP_PKEY_CTX_ctrl_str(ctx, ", inspect(cx, name), ", ", inspect(cx, setting), ")").view());
  });
}

template <auto Begin>
Operation begin(Context& cx, Key& key, Value digest, Hash* options) {
  const EVP_MD* algorithm = optional_digest(cx, digest);
  Operation operation(Key::check(cx, EVP_PKEY_CTX_new(key.get(cx), nullptr), "EVP_PKEY_CTX_new"));
  Key::check(cx, Begin(operation.get()), "EVP_PKEY_init");
  if (algorithm != nullptr)
    Key::check(cx, EVP_PKEY_CTX_set_signature_md(operation.get(), algorithm), "EVP_PKEY_CTX_set_signature_md");
  apply_options(cx, operation.get(), options);
  return operation;
}

// `produce(bytes, size)` is asked for the size first.
template <typename Produce>
String& produced(Context& cx, std::string_view action, Produce produce) {
  size_t size = 0;
  Key::check(cx, produce(nullptr, &size), action);
  String& output = binary_of_size(cx, static_cast<int64_t>(size));
  Key::check(cx, produce(writable_bytes(cx, output), &size), action);
  output.resize(cx, size);
  return output;
}

bool is_verified(Context& cx, int verdict, std::string_view action) {
  Key::check(cx, verdict >= 0, action);
  ERR_clear_error();
  return verdict == 1;
}

template <auto Begin, auto Transform, Path Action>
String& transform_digest(Context& cx, Key& self, Value digest, String& input, Hash* options) {
  const Operation operation = begin<Begin>(cx, self, digest, options);
  return produced(cx, Action, [&](unsigned char* bytes, size_t* size) {
    return Transform(operation.get(), bytes, size, bytes_of(input), input.size());
  });
}

template <auto Begin, auto Transform, Path Action>
String& transform(Context& cx, Key& self, String& input, Hash* options) {
  return transform_digest<Begin, Transform, Action>(cx, self, nil, input, options);
}

bool verify_raw(Context& cx, Key& self, Value digest, String& signature, String& input, Hash* options) {
  const Operation operation = begin<EVP_PKEY_verify_init>(cx, self, digest, options);
  return is_verified(
      cx, EVP_PKEY_verify(operation.get(), bytes_of(signature), signature.size(), bytes_of(input), input.size()),
      "EVP_PKEY_verify");
}

template <auto Begin>
auto begin_digesting(Context& cx, EVP_PKEY* key, Value digest, Hash* options) {
  const EVP_MD* algorithm = optional_digest(cx, digest);
  auto state = own<EVP_MD_CTX_free>(Key::check(cx, EVP_MD_CTX_new()));
  EVP_PKEY_CTX* operation = nullptr;
  Key::check(cx, Begin(state.get(), &operation, algorithm, nullptr, key), "EVP_DigestSignInit");
  apply_options(cx, operation, options);
  return state;
}

String& sign(Context& cx, Key& self, Value digest, String& input, Hash* options) {
  const auto state = begin_digesting<EVP_DigestSignInit>(cx, private_key_of(cx, self), digest, options);
  return produced(cx, "EVP_DigestSign", [&](unsigned char* bytes, size_t* size) {
    return EVP_DigestSign(state.get(), bytes, size, bytes_of(input), input.size());
  });
}

bool verify(Context& cx, Key& self, Value digest, String& signature, String& input, Hash* options) {
  if (EVP_PKEY_missing_parameters(self.get(cx)) != 0) Key::fail(cx, "parameters missing");
  const auto state = begin_digesting<EVP_DigestVerifyInit>(cx, self.get(cx), digest, options);
  return is_verified(
      cx, EVP_DigestVerify(state.get(), bytes_of(signature), signature.size(), bytes_of(input), input.size()),
      "EVP_DigestVerify");
}

String& derive(Context& cx, Key& self, Arguments arguments) {
  if (arguments.size() != 1) raise_arity_error(cx, arguments.size(), 1, 1);
  const Key& peer = binding::convert<Key&>(cx, arguments[0]);
  const Operation operation = begin<EVP_PKEY_derive_init>(cx, self, nil, nullptr);
  Key::check(cx, EVP_PKEY_derive_set_peer(operation.get(), peer.get(cx)), "EVP_PKEY_derive_set_peer");
  return produced(cx, "EVP_PKEY_derive",
                  [&](unsigned char* bytes, size_t* size) { return EVP_PKEY_derive(operation.get(), bytes, size); });
}

int report_progress(EVP_PKEY_CTX* operation) {
  return static_cast<int>(Callbacks::run([&](Context& cx, Value block) {
    Array& figures = Array::create(cx);
    for (int i = 0; i < EVP_PKEY_CTX_get_keygen_info(operation, -1); ++i)
      figures.push(cx, Value::fixnum(EVP_PKEY_CTX_get_keygen_info(operation, i)));
    yield(cx, Block(block), figures.elements());
  }));
}

int stop_if_abandoned(EVP_PKEY_CTX* operation) {
  return *static_cast<std::atomic<bool>*>(EVP_PKEY_CTX_get_app_data(operation)) ? 0 : 1;
}

// Only the kinds that search for primes take long.
EVP_PKEY* generate_aside(Context& cx, const std::shared_ptr<EVP_PKEY_CTX>& operation) {
  const bool is_brief = std::ranges::none_of(std::array{"RSA", "RSA-PSS", "DSA", "DH", "DHX"}, [&](const char* kind) {
    return EVP_PKEY_CTX_is_a(operation.get(), kind) == 1;
  });
  const auto made = std::make_shared<std::unique_ptr<EVP_PKEY, Freeing<EVP_PKEY_free>>>();
  run_long_call(cx, is_brief, [=](const auto& is_abandoned) {
    EVP_PKEY_CTX_set_app_data(operation.get(), const_cast<std::atomic<bool>*>(&is_abandoned));
    EVP_PKEY_CTX_set_cb(operation.get(), stop_if_abandoned);
    EVP_PKEY* key = nullptr;
    const int status = EVP_PKEY_generate(operation.get(), &key);
    made->reset(key);
    return status;
  });
  return made->release();
}

template <auto Begin>
Key& generate(Context& cx, Value /*self*/, Value kind, Hash* options, Block progress) {
  Operation operation(kind.is<Key>() ? EVP_PKEY_CTX_new(Key::from(cx, kind), nullptr)
                                     : EVP_PKEY_CTX_new_from_name(nullptr, c_string(cx, to_str(cx, kind)), nullptr));
  if (operation == nullptr) Key::fail(cx, join_text(cx, "algorithm ", stringify(cx, kind), " not found").view());
  Key::check(cx, Begin(operation.get()), "EVP_PKEY_keygen_init");
  apply_options(cx, operation.get(), options);
  EVP_PKEY* key = nullptr;
  if (progress.given()) {
    EVP_PKEY_CTX_set_cb(operation.get(), report_progress);
    Callbacks::allow(cx, *to_proc(cx, progress), [&] { EVP_PKEY_generate(operation.get(), &key); });
  } else {
    key = generate_aside(cx, std::move(operation));
  }
  return adopt_key(cx, Key::check(cx, key, "EVP_PKEY_keygen"));
}

constexpr MethodDefinition methods[] = {
    method<sign>("sign"),
    method<verify>("verify"),
    method<transform_digest<EVP_PKEY_sign_init, EVP_PKEY_sign, "EVP_PKEY_sign">>("sign_raw"),
    method<verify_raw>("verify_raw"),
    method<transform_digest<EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover, "EVP_PKEY_verify_recover">>(
        "verify_recover"),
    method<transform<EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, "EVP_PKEY_encrypt">>("encrypt"),
    method<transform<EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, "EVP_PKEY_decrypt">>("decrypt"),
    method<derive>("derive"),
};

constexpr MethodDefinition functions[] = {method<generate<EVP_PKEY_paramgen_init>>("generate_parameters"),
                                          method<generate<EVP_PKEY_keygen_init>>("generate_key")};

}  // namespace

void define_key_operations(Context& cx, Module& functions_of) {
  define_methods(cx, module_named(cx, Key::type_name), methods);
  define_module_functions(cx, functions_of, functions);
}

}  // namespace carmine::openssl
