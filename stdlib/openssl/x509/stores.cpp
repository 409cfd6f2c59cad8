// X509::Store, which holds what is trusted, and X509::StoreContext, which is one verification against it.
#include "stdlib/openssl/x509/x509.h"
#include "support/scope_exit.h"

namespace carmine::openssl {
namespace {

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

void set_default_paths(Context& cx, Store& self) { Store::check(cx, X509_STORE_set_default_paths(self.modify(cx))); }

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
  Store::check(cx, X509_STORE_up_ref(store.get(cx)));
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
