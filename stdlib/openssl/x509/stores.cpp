// X509::Store, which holds what is trusted, and X509::StoreContext, which is one verification against it.
#include <openssl/pem.h>

#include "stdlib/openssl/x509/x509.h"
#include "support/scope_exit.h"

namespace carmine::openssl {
namespace {

// A store's field: nil at first, then perhaps their text, and false once the store is in use.
constexpr Symbol unparsed_certificates = "unparsed_certificates"_sym;

// The library's context owns none of what it refers to.
struct Verification {
  static void destroy(Verification* verification) { delete verification; }

  std::unique_ptr<X509_STORE, Freeing<X509_STORE_free>> store;
  std::unique_ptr<X509, Freeing<X509_free>> certificate;
  Certificates untrusted;
  std::unique_ptr<X509_STORE_CTX, Freeing<X509_STORE_CTX_free>> own_state;
  X509_STORE_CTX* state = nullptr;  // For a callback, it is only borrowed.
};

using StoreContext = Handle<Verification, Verification::destroy, "X509::StoreContext", "X509::StoreError">;

X509_STORE_CTX* state_of(Context& cx, StoreContext& context) {
  return StoreContext::check(cx, context.get(cx)->state, "STORE_CTX is out of scope!");
}

template <auto Set>
int64_t configure_store(Context& cx, Store& self, int64_t number) {
  Store::check(cx, Set(self.modify(cx), narrow(cx, number)));
  return number;
}

void set_store_time(Context& cx, Store& self, Value time) {
  const time_t seconds = seconds_of(cx, time);
  X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(self.modify(cx)), seconds);
}

template <auto Load>
Store& add_location(Context& cx, Store& self, String& path) {
  Store::check(cx, Load(self.modify(cx), c_string(cx, path)), "X509_STORE_load");
  return self;
}

const char* default_place(const char* variable, const char* otherwise) {
  const char* named = secure_getenv(variable);
  return named != nullptr ? named : otherwise;
}

// Parsing the file of certificates takes longer than all the rest of `require "openssl"`, which asks for it. So it is
// read now, but parsed when the store is first used.
void set_default_paths(Context& cx, Store& self) {
  X509_STORE* store = self.modify(cx);
  if (!get_field(cx, self, unparsed_certificates).is_nil()) {
    Store::check(cx, X509_STORE_set_default_paths(store));
    return;
  }
  X509_STORE_load_path(store, default_place(X509_get_default_cert_dir_env(), X509_get_default_cert_dir()));
  const Stream file(BIO_new_file(default_place(X509_get_default_cert_file_env(), X509_get_default_cert_file()), "r"));
  String& text = String::create(cx, "", Encoding::Binary);
  char piece[4096];
  for (size_t size = 0; file != nullptr && BIO_read_ex(file.get(), piece, sizeof piece, &size) == 1;)
    text.append_bytes(cx, {piece, size});
  ERR_clear_error();  // Neither place need exist.
  set_field(cx, self, unparsed_certificates, text);
}

void trust_all_in(X509_STORE* store, BIO* text) {
  STACK_OF(X509_INFO)* items = PEM_X509_INFO_read_bio(text, nullptr, nullptr, const_cast<char*>(""));
  for (int i = 0; i < sk_X509_INFO_num(items); ++i) {
    const X509_INFO* item = sk_X509_INFO_value(items, i);
    if (item->x509 != nullptr) X509_STORE_add_cert(store, item->x509);
    if (item->crl != nullptr) X509_STORE_add_crl(store, item->crl);
  }
  sk_X509_INFO_pop_free(items, X509_INFO_free);
  ERR_clear_error();
}

template <auto Add, typename Document>
Store& add(Context& cx, Store& self, Document& document) {
  Store::check(cx, Add(self.modify(cx), document.get(cx)));
  return self;
}

void initialize(Context& cx, StoreContext& self, Store& store, Certificate* certificate, std::optional<Value> chain) {
  if (self.is_initialized()) raise(cx, Builtin::TypeError, "already initialized");
  auto verification = std::make_unique<Verification>();
  verification->untrusted = to_certificates(cx, chain.value_or(nil));
  if (certificate != nullptr && X509_up_ref(certificate->get(cx)) == 1)
    verification->certificate.reset(certificate->get(cx));
  Store::check(cx, X509_STORE_up_ref(use_store(cx, store)));
  verification->store.reset(store.get(cx));
  verification->own_state.reset(verification->state = Store::check(cx, X509_STORE_CTX_new()));
  Store::check(cx, X509_STORE_CTX_init(verification->state, store.get(cx), verification->certificate.get(),
                                       verification->untrusted.get()));
  self.reset(cx, verification.release());
  set_field(cx, self, "@verify_callback"_sym, get_field(cx, store, "@verify_callback"_sym));
}

bool verify(Context& cx, StoreContext& self) {
  X509_STORE_CTX* state = state_of(cx, self);
  Store::check(cx, self.get(cx)->own_state != nullptr, "a verification is in progress");
  X509_STORE_CTX_set_verify_cb(state, [](int is_valid, X509_STORE_CTX* current) {
    return decide_on_certificate("x509_decide_in_store"_sym, is_valid, current);
  });
  int verdict = 0;
  Callbacks::allow(cx, self, [&] { verdict = X509_verify_cert(state); });
  Certificate::check(cx, verdict >= 0, "X509_verify_cert");
  ERR_clear_error();
  return verdict == 1;
}

template <auto Get>
int figure(Context& cx, StoreContext& self) {
  return Get(state_of(cx, self));
}

template <auto Set>
void configure(Context& cx, StoreContext& self, int64_t number) {
  Set(state_of(cx, self), narrow(cx, number));
}

void set_time(Context& cx, StoreContext& self, Value time) {
  const time_t seconds = seconds_of(cx, time);
  X509_STORE_CTX_set_time(state_of(cx, self), 0, seconds);
}

Value error_string(Context& cx, StoreContext& self) {
  return text_or_nil(cx, X509_verify_cert_error_string(X509_STORE_CTX_get_error(state_of(cx, self))));
}

Value chain(Context& cx, StoreContext& self) { return to_array(cx, X509_STORE_CTX_get0_chain(state_of(cx, self))); }

Value current_certificate(Context& cx, StoreContext& self) {
  return copy_of<Certificate, X509_dup>(cx, X509_STORE_CTX_get_current_cert(state_of(cx, self)));
}

Value current_list(Context& cx, StoreContext& self) {
  return copy_of<RevocationList, X509_CRL_dup>(cx, X509_STORE_CTX_get0_current_crl(state_of(cx, self)));
}

constexpr MethodDefinition store_methods[] = {
    method<configure_store<X509_STORE_set_flags>>("flags="),
    method<configure_store<X509_STORE_set_purpose>>("purpose="),
    method<configure_store<X509_STORE_set_trust>>("trust="),
    method<set_store_time>("time="),
    method<add_location<X509_STORE_load_file>>("add_file"),
    method<add_location<X509_STORE_load_path>>("add_path"),
    method<set_default_paths>("set_default_paths"),
    method<add<X509_STORE_add_cert, Certificate>>("add_cert"),
    method<add<X509_STORE_add_crl, RevocationList>>("add_crl"),
};

constexpr MethodDefinition context_methods[] = {
    private_method<initialize>("initialize"),
    method<verify>("verify"),
    method<chain>("chain"),
    method<figure<X509_STORE_CTX_get_error>>("error"),
    method<configure<X509_STORE_CTX_set_error>>("error="),
    method<figure<X509_STORE_CTX_get_error_depth>>("error_depth"),
    method<error_string>("error_string"),
    method<current_certificate>("current_cert"),
    method<current_list>("current_crl"),
    method<configure<X509_STORE_CTX_set_flags>>("flags="),
    method<configure<X509_STORE_CTX_set_purpose>>("purpose="),
    method<configure<X509_STORE_CTX_set_trust>>("trust="),
    method<set_time>("time="),
};

}  // namespace

X509_STORE* use_store(Context& cx, Store& store) {
  if (const auto* text = get_field(cx, store, unparsed_certificates).try_as<String>())
    trust_all_in(store.get(cx), stream_of(cx, *text).get());
  force_field(cx, store, unparsed_certificates, false_value);
  return store.get(cx);
}

int decide_on_certificate(Symbol decision, int is_valid, X509_STORE_CTX* verification) {
  bool is_accepted = false;
  Callbacks::run([&](Context& cx, Value subject) {
    StoreContext& context = StoreContext::adopt(cx, new Verification{.state = verification});
    const ScopeExit end_loan([&] { context.get(cx)->state = nullptr; });
    is_accepted = call_primitive(cx, decision, subject, {Value::boolean(is_valid != 0), context}).is_truthy();
  });
  return is_accepted ? 1 : 0;
}

void define_stores(Context& cx) {
  for (Module* klass : {&Store::define<X509_STORE_new>(cx, store_methods), &StoreContext::define(cx, context_methods)})
    add_method(cx, *klass, "initialize_copy"_sym, {});
}

}  // namespace carmine::openssl
