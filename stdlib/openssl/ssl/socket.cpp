// SSLSocket. Nothing here waits: a step that cannot go on says what for, and sockets.rb waits for that.
#include <cerrno>
#include <climits>

#include "core/process/signals.h"
#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/ssl/ssl.h"
#include "stdlib/openssl/x509/x509.h"
#include "support/ascii.h"
#include "support/scope_exit.h"

namespace carmine::openssl {
namespace {

constexpr size_t bytes_held_by_a_connection = size_t{64} << 10;

void attach(Context& cx, Connection& self, TlsSettings& settings, int64_t descriptor) {
  if (self.is_initialized()) Connection::fail(cx, "SSL already initialized");
  // A connection copies its certificate and its rules for verification when it is made.
  set_up(cx, settings);
  self.reset(cx, SSL_new(settings.get(cx)));
  Connection::check(cx, SSL_set_fd(self.get(cx), narrow(cx, descriptor)), "SSL_set_fd");
  heap::count_outside_bytes(bytes_held_by_a_connection);
}

struct Step {
  int result = 0;
  int problem = SSL_ERROR_NONE;
  int system_error = 0;

  // Nil unless it has to wait.
  Value awaited() const {
    return problem == SSL_ERROR_WANT_READ    ? "wait_readable"_sym
           : problem == SSL_ERROR_WANT_WRITE ? "wait_writable"_sym
                                             : nil;
  }
};

template <typename Attempt>
Step take_step(Context& cx, Connection& self, Attempt attempt) {
  // It raises if the IO has been closed, whose descriptor may be another's by now.
  call(cx, get_field(cx, self, "@io"_sym), "fileno"_sym);
  SSL* connection = self.get(cx);
  // The library cannot be entered again from one of its callbacks.
  Connection::check(cx, SSL_get_app_data(connection) == nullptr, "SSL is in use");
  SSL_set_app_data(connection, connection);
  const ScopeExit release([&] { SSL_set_app_data(connection, nullptr); });
  Step step;
  ERR_clear_error();
  Callbacks::allow(cx, self, [&] {
    const BrokenPipeGuard guard;
    errno = 0;
    step.result = attempt(connection);
    step.system_error = errno;
    step.problem = SSL_get_error(connection, step.result);
  });
  return step;
}

[[noreturn]] void fail(Context& cx, const Step& step, std::string_view action) {
  if (step.problem == SSL_ERROR_SYSCALL && step.system_error != 0) {
    ERR_clear_error();
    raise_system_error(cx, step.system_error, action);
  }
  Connection::fail(cx, action);
}

template <auto Shake, Path Action>
Value handshake(Context& cx, Connection& self) {
  const Step step = take_step(cx, self, Shake);
  if (step.problem == SSL_ERROR_NONE || !step.awaited().is_nil())
    return step.problem == SSL_ERROR_NONE ? Value(self) : step.awaited();
  if (step.problem == SSL_ERROR_SYSCALL && step.system_error != 0) fail(cx, step, Action);
  const int reason = ERR_GET_REASON(ERR_peek_last_error());
  if (reason == SSL_R_CERTIFICATE_VERIFY_FAILED)
    ERR_add_error_data(1, X509_verify_cert_error_string(SSL_get_verify_result(self.get(cx))));
  const char* state = SSL_state_string_long(self.get(cx));
  const Value address = call_primitive(cx, "ssl_peer_address"_sym, self);
  const auto& peer = address.as<String>();
  Connection::fail(cx, join_text(cx, std::string_view(Action), " returned=", step.problem, " errno=", step.system_error,
                                 " peeraddr=", peer, " state=", state)
                           .view());
}

void check_started(Context& cx, Connection& self) {
  Connection::check(cx, SSL_in_before(self.get(cx)) == 0, "SSL session is not started yet");
}

// The bytes, nil at the end, or what to wait for. It gives one record at most.
Value read_some(Context& cx, Connection& self, int64_t most) {
  check_started(cx, self);
  char bytes[SSL3_RT_MAX_PLAIN_LENGTH];
  const int wanted = static_cast<int>(std::min<int64_t>(most, sizeof bytes));
  const Step step = take_step(cx, self, [&](SSL* connection) { return SSL_read(connection, bytes, wanted); });
  if (step.problem == SSL_ERROR_NONE) return binary(cx, bytes, step.result);
  const bool is_end = step.problem == SSL_ERROR_ZERO_RETURN ||
                      (step.problem == SSL_ERROR_SYSCALL && step.system_error == 0 && ERR_peek_error() == 0);
  if (!is_end && step.awaited().is_nil()) fail(cx, step, "SSL_read");
  return step.awaited();
}

// How many bytes were written, or what to wait for.
Value write_some(Context& cx, Connection& self, String& text) {
  check_started(cx, self);
  if (text.empty()) return Value::fixnum(0);
  const Step step = take_step(cx, self, [&](SSL* connection) {
    return SSL_write(connection, text.data(), static_cast<int>(std::min<size_t>(text.size(), INT_MAX)));
  });
  if (step.problem == SSL_ERROR_NONE) return Value::fixnum(step.result);
  if (step.awaited().is_nil()) fail(cx, step, "SSL_write");
  return step.awaited();
}

// It tells the peer, if it can, and does not wait for an answer.
void stop(Context& cx, Connection& self) {
  if (!self.is_initialized() || SSL_in_init(self.get(cx)) != 0) return;
  if ((SSL_get_shutdown(self.get(cx)) & SSL_SENT_SHUTDOWN) == 0) take_step(cx, self, SSL_shutdown);
  ERR_clear_error();
}

void set_hostname(Context& cx, Connection& self, Value name) {
  const char* text = name.is_nil() ? nullptr : c_string(cx, to_str(cx, name));
  Connection::check(cx, SSL_set_tlsext_host_name(self.get(cx), text));
  set_field(cx, self, "@hostname"_sym, name);
}

void set_session(Context& cx, Connection& self, Session& session) {
  Connection::check(cx, SSL_set_session(self.get(cx), session.get(cx)), "SSL_set_session");
}

template <auto Get>
Value certificate(Context& cx, Connection& self) {
  return copy_of<Certificate, X509_dup>(cx, Get(self.get(cx)));
}

template <auto Get>
int64_t figure(Context& cx, Connection& self) {
  return Get(self.get(cx));
}

template <auto Test>
bool holds(Context& cx, Connection& self) {
  return Test(self.get(cx)) != 0;
}

Value peer_chain(Context& cx, Connection& self) { return to_array(cx, SSL_get_peer_cert_chain(self.get(cx))); }
Value version(Context& cx, Connection& self) { return text_or_nil(cx, SSL_get_version(self.get(cx))); }

String& state(Context& cx, Connection& self) {
  const char* brief = SSL_state_string(self.get(cx));
  return cx.verbose.is_truthy() ? join_text(cx, brief, ": ", SSL_state_string_long(self.get(cx)))
                                : join_text(cx, brief);
}

Array* cipher(Context& cx, Connection& self) {
  const SSL_CIPHER* current = SSL_get_current_cipher(self.get(cx));
  return current != nullptr ? &describe(cx, current) : nullptr;
}

Array* client_authorities(Context& cx, Connection& self) {
  const STACK_OF(X509_NAME)* names = SSL_get_client_CA_list(self.get(cx));
  if (names == nullptr) return nullptr;
  Array& list = Array::create(cx);
  for (int i = 0; i < sk_X509_NAME_num(names); ++i)
    list.push(cx, copy_of<Name, X509_NAME_dup>(cx, sk_X509_NAME_value(names, i)));
  return &list;
}

template <auto Get>
String* finished_message(Context& cx, Connection& self) {
  char bytes[EVP_MAX_MD_SIZE];
  const size_t size = Get(self.get(cx), bytes, sizeof bytes);
  return size > 0 ? &binary(cx, bytes, std::min(size, sizeof bytes)) : nullptr;
}

template <auto Get>
String* protocol(Context& cx, Connection& self) {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  Get(self.get(cx), &name, &size);
  return size > 0 ? &binary(cx, name, size) : nullptr;
}

Key* ephemeral_key(Context& cx, Connection& self) {
  EVP_PKEY* key = nullptr;
  return SSL_get_peer_tmp_key(self.get(cx), &key) == 1 ? &adopt_key(cx, key) : nullptr;
}

Value group(Context& cx, Connection& self) {
  SSL* connection = self.get(cx);
  if (SSL_get_session(connection) == nullptr) return nil;
  return text_or_nil(cx, SSL_group_to_name(connection, static_cast<int>(SSL_get_negotiated_group(connection))));
}

// The scheme's name in the registry of TLS. OpenSSL 3.0 tells only its parts.
String& signature_scheme(Context& cx, int type, int digest, const X509* signer) {
  std::string name = type == EVP_PKEY_RSA ? "rsa_pkcs1" : type == EVP_PKEY_EC ? "ecdsa" : OBJ_nid2sn(type);
  if (type == EVP_PKEY_RSA_PSS)
    name = EVP_PKEY_get_base_id(X509_get0_pubkey(signer)) == EVP_PKEY_RSA_PSS ? "rsa_pss_pss" : "rsa_pss_rsae";
  if (type == EVP_PKEY_EC && digest == NID_sha256) name += "_secp256r1";
  if (type == EVP_PKEY_EC && digest == NID_sha384) name += "_secp384r1";
  if (type == EVP_PKEY_EC && digest == NID_sha512) name += "_secp521r1";
  if (digest != NID_undef) name += std::string("_") + OBJ_nid2sn(digest);
  for (char& letter : name) letter = letter == '-' ? '_' : static_cast<char>(ascii::to_lower(letter));
  return binary(cx, name.data(), name.size());
}

// Null unless that side has signed the handshake.
template <auto GetType, int DigestQuery, auto GetCertificate>
String* signature_algorithm(Context& cx, Connection& self) {
  SSL* connection = self.get(cx);
  const X509* signer = GetCertificate(connection);
  int type = NID_undef;
  int digest = NID_undef;
  if (signer == nullptr || GetType(connection, &type) != 1 || SSL_ctrl(connection, DigestQuery, 0, &digest) != 1)
    return nullptr;
  return &signature_scheme(cx, type, digest, signer);
}

String& export_keying_material(Context& cx, Connection& self, String& label, int64_t size, String* context) {
  String& material = binary_of_size(cx, size);
  Connection::check(
      cx,
      SSL_is_init_finished(self.get(cx)) == 1 &&
          SSL_export_keying_material(self.get(cx), writable_bytes(cx, material), size, label.data(), label.size(),
                                     context != nullptr ? bytes_of(*context) : nullptr,
                                     context != nullptr ? context->size() : 0, context != nullptr ? 1 : 0) == 1,
      "SSL_export_keying_material");
  return material;
}

constexpr MethodDefinition methods[] = {
    private_method<stop>("stop"),
    method<set_hostname>("hostname="),
    method<set_session>("session="),
    method<certificate<SSL_get_certificate>>("cert"),
    method<certificate<SSL_get0_peer_certificate>>("peer_cert"),
    method<peer_chain>("peer_cert_chain"),
    method<client_authorities>("client_ca"),
    method<figure<SSL_get_verify_result>>("verify_result"),
    method<figure<SSL_pending>>("pending"),
    method<holds<SSL_session_reused>>("session_reused?"),
    method<version>("ssl_version"),
    method<state>("state"),
    method<cipher>("cipher"),
    method<group>("group"),
    method<signature_algorithm<SSL_get_signature_type_nid, SSL_CTRL_GET_SIGNATURE_NID, SSL_get_certificate>>("sigalg"),
    method<signature_algorithm<SSL_get_peer_signature_type_nid, SSL_CTRL_GET_PEER_SIGNATURE_NID,
                               SSL_get0_peer_certificate>>("peer_sigalg"),
    method<ephemeral_key>("tmp_key"),
    method<finished_message<SSL_get_finished>>("finished_message"),
    method<finished_message<SSL_get_peer_finished>>("peer_finished_message"),
    method<protocol<SSL_get0_alpn_selected>>("alpn_protocol"),
    method<protocol<SSL_get0_next_proto_negotiated>>("npn_protocol"),
    method<export_keying_material>("export_keying_material"),
};

constexpr MethodDefinition primitives[] = {
    method<attach>("ssl_attach"),
    method<handshake<SSL_connect, "SSL_connect">>("ssl_connect"),
    method<handshake<SSL_accept, "SSL_accept">>("ssl_accept"),
    method<read_some>("ssl_read"),
    method<write_some>("ssl_write"),
    method<holds<SSL_is_server>>("ssl_is_server"),
};

}  // namespace

void define_tls_connections(Context& cx) {
  add_method(cx, Connection::define(cx, methods), "initialize_copy"_sym, {});
  define_primitives(cx, primitives);
}

}  // namespace carmine::openssl
