// SSLContext. Its attributes are plain instance variables until `setup` hands them to the library.
#include <ctime>

#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/ssl/ssl.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

SSL_CTX* new_settings() {
  SSL_CTX* settings = SSL_CTX_new(TLS_method());
  if (settings == nullptr) return nullptr;
  SSL_CTX_set_mode(settings, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_AUTO_RETRY |
                                 SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_dh_auto(settings, 1);
  return settings;
}

// Calls `apply(value)` unless the attribute is nil, and checks its result.
template <typename Apply>
void apply_attribute(Context& cx, TlsSettings& self, Symbol variable, Apply apply) {
  if (const Value value = get_field(cx, self, variable); !value.is_nil())
    TlsSettings::check(cx, apply(value), variable.text().substr(1));
}

void apply_identity(Context& cx, TlsSettings& self) {
  SSL_CTX* settings = self.get(cx);
  apply_attribute(cx, self, "@extra_chain_cert"_sym, [&](Value list) {
    const Certificates chain = to_certificates(cx, list);
    bool is_added = true;
    while (X509* next = is_added ? sk_X509_shift(chain.get()) : nullptr)
      is_added = SSL_CTX_add_extra_chain_cert(settings, next) == 1;
    return is_added;
  });
  if (get_field(cx, self, "@cert"_sym).is_nil() || get_field(cx, self, "@key"_sym).is_nil()) return;
  apply_attribute(cx, self, "@cert"_sym, [&](Value certificate) {
    return SSL_CTX_use_certificate(settings, Certificate::from(cx, certificate));
  });
  apply_attribute(cx, self, "@key"_sym,
                  [&](Value key) { return SSL_CTX_use_PrivateKey(settings, private_key_of(cx, key)); });
  TlsSettings::check(cx, SSL_CTX_check_private_key(settings), "SSL_CTX_check_private_key");
}

void apply_trust(Context& cx, TlsSettings& self) {
  SSL_CTX* settings = self.get(cx);
  apply_attribute(cx, self, "@cert_store"_sym, [&](Value store) {
    SSL_CTX_set1_cert_store(settings, use_store(cx, binding::convert<Store&>(cx, store)));
    return true;
  });
  apply_attribute(cx, self, "@client_ca"_sym, [&](Value given) {
    return std::ranges::all_of(splat_to_array(cx, given).elements(), [&](Value certificate) {
      return SSL_CTX_add_client_CA(settings, Certificate::from(cx, certificate)) == 1;
    });
  });
  apply_attribute(cx, self, "@ca_file"_sym,
                  [&](Value path) { return SSL_CTX_load_verify_file(settings, c_string(cx, to_str(cx, path))); });
  apply_attribute(cx, self, "@ca_path"_sym,
                  [&](Value path) { return SSL_CTX_load_verify_dir(settings, c_string(cx, to_str(cx, path))); });
  apply_attribute(cx, self, "@verify_depth"_sym, [&](Value depth) {
    SSL_CTX_set_verify_depth(settings, to_int32(cx, depth));
    return true;
  });
  const Value mode = get_field(cx, self, "@verify_mode"_sym);
  SSL_CTX_set_verify(settings, mode.is_nil() ? SSL_VERIFY_NONE : to_int32(cx, mode),
                     [](int is_valid, X509_STORE_CTX* verification) {
                       return decide_on_certificate("ssl_decide"_sym, is_valid, verification);
                     });
}

TlsSettings& freeze(Context& cx, TlsSettings& self) {
  set_up(cx, self);
  return self;
}

TlsSettings& add_certificate(Context& cx, TlsSettings& self, Certificate& certificate, Value given_key,
                             std::optional<Value> others) {
  EVP_PKEY* key = private_key_of(cx, given_key);
  const Certificates chain = to_certificates(cx, others.value_or(nil));
  const EVP_PKEY* public_key = X509_get0_pubkey(certificate.get(cx));
  if (public_key == nullptr) raise(cx, Builtin::ArgumentError, "certificate does not contain public key");
  if (EVP_PKEY_eq(public_key, key) != 1) raise(cx, Builtin::ArgumentError, "public key mismatch");
  TlsSettings::check(cx, SSL_CTX_use_cert_and_key(self.modify(cx), certificate.get(cx), key, chain.get(), 1),
                     "SSL_CTX_use_certificate");
  return self;
}

uint64_t options(Context& cx, TlsSettings& self) { return SSL_CTX_get_options(self.get(cx)); }

void set_options(Context& cx, TlsSettings& self, Value given) {
  const uint64_t chosen = given.is_nil() ? SSL_OP_ALL : to_int64(cx, given);
  SSL_CTX_clear_options(self.modify(cx), options(cx, self));
  SSL_CTX_set_options(self.get(cx), chosen);
}

// For the many settings that the library reaches through one function.
template <int Command>
int64_t query(Context& cx, TlsSettings& self) {
  return SSL_CTX_ctrl(self.get(cx), Command, 0, nullptr);
}

template <int Command>
int64_t command(Context& cx, TlsSettings& self, int64_t number) {
  SSL_CTX_ctrl(self.modify(cx), Command, number, nullptr);
  return number;
}

template <int Command>
void set_version(Context& cx, TlsSettings& self, Value version) {
  static constexpr NamedNumber versions[] = {{"SSL2"_sym, SSL2_VERSION},     {"SSL3"_sym, SSL3_VERSION},
                                             {"TLS1"_sym, TLS1_VERSION},     {"TLS1_1"_sym, TLS1_1_VERSION},
                                             {"TLS1_2"_sym, TLS1_2_VERSION}, {"TLS1_3"_sym, TLS1_3_VERSION}};
  int64_t number = version.is_fixnum() ? version.as_fixnum() : 0;
  if (!version.is_nil() && !version.is_fixnum()) {
    const NamedNumber* found = std::ranges::find(versions, to_symbol(cx, version), &NamedNumber::name);
    if (found == std::end(versions))
      raise(cx, Builtin::ArgumentError, "unrecognized version ", inspect(cx, stringify(cx, version)));
    number = found->number;
  }
  TlsSettings::check(cx, SSL_CTX_ctrl(self.modify(cx), Command, narrow(cx, number), nullptr),
                     "SSL_CTX_set_proto_version");
}

template <int Command>
void set_list(Context& cx, TlsSettings& self, String& names) {
  TlsSettings::check(cx, SSL_CTX_ctrl(self.modify(cx), Command, 0, const_cast<char*>(c_string(cx, names))),
                     "SSL_CTX_set1_list");
}

// A String, or a list of names or of what `ciphers` gives.
template <auto Set, Path Action>
void set_ciphers(Context& cx, TlsSettings& self, Value given) {
  check_frozen(cx, self);
  if (given.is_nil()) return;
  String& names = given.is<Array>() ? String::create(cx, "") : to_str(cx, given);
  for (size_t i = 0; given.is<Array>() && i < given.as<Array>().size(); ++i) {
    const Value each = given.as<Array>()[i];
    names.append(cx, join_text(cx, i == 0 ? "" : ":", stringify(cx, each.is<Array>() ? each.as<Array>().at(0) : each)));
  }
  TlsSettings::check(cx, Set(self.modify(cx), c_string(cx, names)), Action);
}

Array& ciphers(Context& cx, TlsSettings& self) {
  const STACK_OF(SSL_CIPHER)* all = SSL_CTX_get_ciphers(self.get(cx));
  Array& list = Array::create(cx);
  for (int i = 0; i < sk_SSL_CIPHER_num(all); ++i) list.push(cx, describe(cx, sk_SSL_CIPHER_value(all, i)));
  return list;
}

void set_dh_parameters(Context& cx, TlsSettings& self, Key& key) {
  if (EVP_PKEY_is_a(key.get(cx), "DH") != 1) Key::fail(cx, "invalid pkey type (expected DH)");
  SSL_CTX_set_dh_auto(self.modify(cx), 0);
  auto shared = own<EVP_PKEY_free>(share(key.get(cx)));
  TlsSettings::check(cx, SSL_CTX_set0_tmp_dh_pkey(self.get(cx), shared.get()), "SSL_CTX_set0_tmp_dh_pkey");
  std::ignore = shared.release();
}

int security_level(Context& cx, TlsSettings& self) { return SSL_CTX_get_security_level(self.get(cx)); }
void set_security_level(Context& cx, TlsSettings& self, int64_t level) {
  SSL_CTX_set_security_level(self.modify(cx), narrow(cx, level));
}
void enable_fallback(Context& cx, TlsSettings& self) { SSL_CTX_set_mode(self.modify(cx), SSL_MODE_SEND_FALLBACK_SCSV); }

template <auto Change>
bool change_cache(Context& cx, TlsSettings& self, Session& session) {
  int status = 0;
  Callbacks::allow(cx, self,
                   [&, settings = self.get(cx), entry = session.get(cx)] { status = Change(settings, entry); });
  return status == 1;
}

TlsSettings& flush_sessions(Context& cx, TlsSettings& self, std::optional<Value> time) {
  const time_t now = time.value_or(nil).is_nil() ? std::time(nullptr) : seconds_of(cx, *time);
  Callbacks::allow(cx, self, [&, settings = self.get(cx)] { SSL_CTX_flush_sessions(settings, now); });
  return self;
}

Hash& cache_statistics(Context& cx, TlsSettings& self) {
  static constexpr std::pair<Symbol, int> figures[] = {
      {"cache_num"_sym, SSL_CTRL_SESS_NUMBER},
      {"connect"_sym, SSL_CTRL_SESS_CONNECT},
      {"connect_good"_sym, SSL_CTRL_SESS_CONNECT_GOOD},
      {"connect_renegotiate"_sym, SSL_CTRL_SESS_CONNECT_RENEGOTIATE},
      {"accept"_sym, SSL_CTRL_SESS_ACCEPT},
      {"accept_good"_sym, SSL_CTRL_SESS_ACCEPT_GOOD},
      {"accept_renegotiate"_sym, SSL_CTRL_SESS_ACCEPT_RENEGOTIATE},
      {"cache_hits"_sym, SSL_CTRL_SESS_HIT},
      {"cb_hits"_sym, SSL_CTRL_SESS_CB_HIT},
      {"cache_misses"_sym, SSL_CTRL_SESS_MISSES},
      {"cache_full"_sym, SSL_CTRL_SESS_CACHE_FULL},
      {"timeouts"_sym, SSL_CTRL_SESS_TIMEOUTS},
  };
  Hash& statistics = Hash::create(cx);
  for (const auto& [name, request] : figures)
    statistics.set(cx, name, make_integer(cx, SSL_CTX_ctrl(self.get(cx), request, 0, nullptr)));
  return statistics;
}

constexpr MethodDefinition methods[] = {
    method<set_up>("setup"),
    method<freeze>("freeze"),
    method<add_certificate>("add_certificate"),
    method<options>("options"),
    method<set_options>("options="),
    method<set_version<SSL_CTRL_SET_MIN_PROTO_VERSION>>("min_version="),
    method<set_version<SSL_CTRL_SET_MAX_PROTO_VERSION>>("max_version="),
    method<ciphers>("ciphers"),
    method<set_ciphers<SSL_CTX_set_cipher_list, "SSL_CTX_set_cipher_list">>("ciphers="),
    method<set_ciphers<SSL_CTX_set_ciphersuites, "SSL_CTX_set_ciphersuites">>("ciphersuites="),
    method<set_list<SSL_CTRL_SET_SIGALGS_LIST>>("sigalgs="),
    method<set_list<SSL_CTRL_SET_CLIENT_SIGALGS_LIST>>("client_sigalgs="),
    method<set_list<SSL_CTRL_SET_GROUPS_LIST>>("groups=", "ecdh_curves="),
    method<set_dh_parameters>("tmp_dh="),
    method<security_level>("security_level"),
    method<set_security_level>("security_level="),
    method<enable_fallback>("enable_fallback_scsv"),
    method<change_cache<SSL_CTX_add_session>>("session_add"),
    method<change_cache<SSL_CTX_remove_session>>("session_remove"),
    method<flush_sessions>("flush_sessions"),
    method<query<SSL_CTRL_GET_SESS_CACHE_MODE>>("session_cache_mode"),
    method<command<SSL_CTRL_SET_SESS_CACHE_MODE>>("session_cache_mode="),
    method<query<SSL_CTRL_GET_SESS_CACHE_SIZE>>("session_cache_size"),
    method<command<SSL_CTRL_SET_SESS_CACHE_SIZE>>("session_cache_size="),
    method<cache_statistics>("session_cache_stats"),
};

constexpr NamedNumber numbers[] = {
    {"SESSION_CACHE_OFF"_sym, SSL_SESS_CACHE_OFF},
    {"SESSION_CACHE_CLIENT"_sym, SSL_SESS_CACHE_CLIENT},
    {"SESSION_CACHE_SERVER"_sym, SSL_SESS_CACHE_SERVER},
    {"SESSION_CACHE_BOTH"_sym, SSL_SESS_CACHE_BOTH},
    {"SESSION_CACHE_NO_AUTO_CLEAR"_sym, SSL_SESS_CACHE_NO_AUTO_CLEAR},
    {"SESSION_CACHE_NO_INTERNAL_LOOKUP"_sym, SSL_SESS_CACHE_NO_INTERNAL_LOOKUP},
    {"SESSION_CACHE_NO_INTERNAL_STORE"_sym, SSL_SESS_CACHE_NO_INTERNAL_STORE},
    {"SESSION_CACHE_NO_INTERNAL"_sym, SSL_SESS_CACHE_NO_INTERNAL},
};

}  // namespace

Value set_up(Context& cx, TlsSettings& self) {
  if (get_field(cx, self, "is_set_up"_sym).is_truthy()) return nil;
  SSL_CTX* settings = self.modify(cx);
  apply_identity(cx, self);
  apply_trust(cx, self);
  apply_attribute(cx, self, "@timeout"_sym,
                  [&](Value seconds) { return SSL_CTX_set_timeout(settings, to_int64(cx, seconds)) >= 0; });
  apply_attribute(cx, self, "@session_id_context"_sym, [&](Value given) {
    const String& name = to_str(cx, given);
    return SSL_CTX_set_session_id_context(settings, bytes_of(name), size_of(cx, name));
  });
  apply_attribute(cx, self, "@alpn_protocols"_sym, [&](Value names) {
    const Value packed = call_primitive(cx, "ssl_protocol_list"_sym, self, {names});
    const auto& list = packed.as<String>();
    return SSL_CTX_set_alpn_protos(settings, bytes_of(list), size_of(cx, list)) == 0;
  });
  apply_attribute(cx, self, "@npn_protocols"_sym, [&](Value names) {
    set_field(cx, self, "advertised_protocols"_sym, call_primitive(cx, "ssl_protocol_list"_sym, self, {names}));
    return true;
  });
  install_callbacks(cx, self);
  set_field(cx, self, "is_set_up"_sym, true_value);
  self.freeze();
  return true_value;
}

void define_tls_settings(Context& cx) {
  Module& klass = TlsSettings::define<new_settings>(cx, methods);
  define_numbers(cx, klass, numbers);
  add_method(cx, klass, "initialize_copy"_sym, {});
}

}  // namespace carmine::openssl
