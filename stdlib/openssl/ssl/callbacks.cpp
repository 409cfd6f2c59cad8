// What the library asks during a handshake. The subject of these callbacks is the SSLSocket.
// Only a deprecated function lets a program choose DH parameters for each connection.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/ssl/ssl.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

Value context_of(Context& cx, Value subject) {
  return subject.is<TlsSettings>() ? subject : get_field(cx, subject, "@context"_sym);
}

// Nil if the context has no such Proc, as after a change of context.
Value ask(Context& cx, Value subject, Symbol variable, Arguments arguments) {
  const Value callback = get_field(cx, context_of(cx, subject), variable);
  return callback.is_nil() ? nil : call(cx, callback, "call"_sym, arguments);
}

int choose_context(SSL* connection, int* /*alert*/, void* /*unused*/) {
  const char* host = SSL_get_servername(connection, TLSEXT_NAMETYPE_host_name);
  const bool is_done =
      host == nullptr || Callbacks::run([&](Context& cx, Value socket) {
        const Value chosen = ask(cx, socket, "@servername_cb"_sym, {Array::of(cx, {socket, text_or_nil(cx, host)})});
        if (chosen.is_nil()) return;
        if (!chosen.is<TlsSettings>())
          raise(cx, Builtin::ArgumentError, "servername_cb must return an OpenSSL::SSL::SSLContext object or nil");
        set_up(cx, chosen.as<TlsSettings>());
        Connection::check(cx, SSL_set_SSL_CTX(connection, TlsSettings::from(cx, chosen)), "SSL_set_SSL_CTX");
        set_field(cx, socket, "@context"_sym, chosen);
      });
  return is_done ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

// The socket keeps the text that the library is pointed at.
int choose_protocol(Symbol variable, const unsigned char** name, unsigned char* size,
                    std::span<const unsigned char> offered) {
  const bool is_done = Callbacks::run([&](Context& cx, Value socket) {
    Array& names = Array::create(cx);
    for (size_t i = 0; i < offered.size() && i + offered[i] < offered.size(); i += offered[i] + 1)
      names.push(cx, binary(cx, &offered[i + 1], offered[i]));
    String& chosen = to_str(cx, ask(cx, socket, variable, {names})).frozen_copy(cx);
    Connection::check(cx, !chosen.empty() && chosen.size() <= UINT8_MAX,
                      "Selected protocol name must be 1..255 octets long");
    set_field(cx, socket, "chosen_protocol"_sym, chosen);
    *name = bytes_of(chosen);
    *size = static_cast<unsigned char>(chosen.size());
  });
  return is_done ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

int choose_by_alpn(SSL* /*connection*/, const unsigned char** name, unsigned char* size, const unsigned char* offered,
                   unsigned count, void* /*unused*/) {
  return choose_protocol("@alpn_select_cb"_sym, name, size, {offered, count});
}

int choose_by_npn(SSL* /*connection*/, unsigned char** name, unsigned char* size, const unsigned char* offered,
                  unsigned count, void* /*unused*/) {
  return choose_protocol("@npn_select_cb"_sym, const_cast<const unsigned char**>(name), size, {offered, count});
}

int advertise_protocols(SSL* /*connection*/, const unsigned char** list, unsigned* size, void* /*unused*/) {
  const bool is_done = Callbacks::run([&](Context& cx, Value socket) {
    const String& names = to_str(cx, get_field(cx, context_of(cx, socket), "advertised_protocols"_sym));
    *list = bytes_of(names);
    *size = size_of(cx, names);
  });
  return is_done ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

int supply_client_identity(SSL* /*connection*/, X509** certificate, EVP_PKEY** key) {
  Callbacks::run([&](Context& cx, Value socket) {
    const Value answer = ask(cx, socket, "@client_cert_cb"_sym, {socket});
    if (answer.is_nil()) return;
    const Array& pair = to_ary(cx, answer);
    EVP_PKEY* its_key = private_key_of(cx, pair.at(1));
    *certificate = Certificate::check(cx, X509_dup(Certificate::from(cx, pair.at(0))));
    *key = share(its_key);
  });
  return *key != nullptr ? 1 : 0;
}

DH* supply_dh_parameters(SSL* /*connection*/, int is_for_export, int bits) {
  const DH* parameters = nullptr;
  Callbacks::run([&](Context& cx, Value socket) {
    const Value key =
        ask(cx, socket, "@tmp_dh_callback"_sym, {socket, Value::fixnum(is_for_export), Value::fixnum(bits)});
    set_field(cx, socket, "dh_parameters"_sym, key);
    parameters = EVP_PKEY_get0_DH(Key::from(cx, key));
  });
  return const_cast<DH*>(parameters);
}

SSL_SESSION* find_session(SSL* /*connection*/, const unsigned char* id, int size, int* adds_reference) {
  SSL_SESSION* found = nullptr;
  *adds_reference = 0;
  Callbacks::run([&](Context& cx, Value socket) {
    const Value session = ask(cx, socket, "@session_get_cb"_sym, {Array::of(cx, {socket, binary(cx, id, size)})});
    if (session.is<Session>()) found = share_session(Session::from(cx, session));
  });
  return found;
}

// Returns that it has not taken the library's own reference.
int note_new_session(SSL* /*connection*/, SSL_SESSION* session) {
  Callbacks::run([&](Context& cx, Value socket) {
    ask(cx, socket, "@session_new_cb"_sym, {Array::of(cx, {socket, Session::adopt(cx, share_session(session))})});
  });
  return 0;
}

void note_removed_session(SSL_CTX* /*settings*/, SSL_SESSION* session) {
  Callbacks::run([&](Context& cx, Value subject) {
    ask(cx, subject, "@session_remove_cb"_sym,
        {Array::of(cx, {context_of(cx, subject), Session::adopt(cx, share_session(session))})});
  });
}

void log_key(const SSL* /*connection*/, const char* line) {
  Callbacks::run(
      [&](Context& cx, Value socket) { ask(cx, socket, "@keylog_cb"_sym, {socket, text_or_nil(cx, line)}); });
}

void note_handshake(const SSL* connection, int event, int /*status*/) {
  if ((event & SSL_CB_HANDSHAKE_START) == 0 || SSL_is_server(connection) == 0) return;
  Callbacks::run([&](Context& cx, Value socket) { ask(cx, socket, "@renegotiation_cb"_sym, {socket}); });
}

}  // namespace

void install_callbacks(Context& cx, TlsSettings& settings) {
  SSL_CTX* native = settings.get(cx);
  auto has = [&](Symbol variable) { return !get_field(cx, settings, variable).is_nil(); };
  if (has("@servername_cb"_sym)) SSL_CTX_set_tlsext_servername_callback(native, choose_context);
  if (has("@alpn_select_cb"_sym)) SSL_CTX_set_alpn_select_cb(native, choose_by_alpn, nullptr);
  if (has("@npn_select_cb"_sym)) SSL_CTX_set_next_proto_select_cb(native, choose_by_npn, nullptr);
  if (has("@npn_protocols"_sym)) SSL_CTX_set_next_protos_advertised_cb(native, advertise_protocols, nullptr);
  if (has("@client_cert_cb"_sym)) SSL_CTX_set_client_cert_cb(native, supply_client_identity);
  if (has("@session_get_cb"_sym)) SSL_CTX_sess_set_get_cb(native, find_session);
  if (has("@session_new_cb"_sym)) SSL_CTX_sess_set_new_cb(native, note_new_session);
  if (has("@session_remove_cb"_sym)) SSL_CTX_sess_set_remove_cb(native, note_removed_session);
  if (has("@keylog_cb"_sym)) SSL_CTX_set_keylog_callback(native, log_key);
  if (has("@renegotiation_cb"_sym)) SSL_CTX_set_info_callback(native, note_handshake);
  if (!has("@tmp_dh_callback"_sym)) return;
  SSL_CTX_set_dh_auto(native, 0);
  SSL_CTX_set_tmp_dh_callback(native, supply_dh_parameters);
}

}  // namespace carmine::openssl
