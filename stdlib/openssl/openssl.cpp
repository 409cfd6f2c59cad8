#include "stdlib/openssl/openssl.h"

#include <openssl/ssl.h>

#include "vm/classes/constants.h"

namespace carmine::openssl {
namespace {

constexpr std::string_view separator = "::";

// The module that holds the last name of the path, and that name.
std::pair<Module&, Symbol> place_of(Context& cx, std::string_view path) {
  const size_t end = path.rfind(separator);
  if (end == std::string_view::npos) return {module_at(cx, {"OpenSSL"_sym}), intern(cx, path)};
  return {module_named(cx, path.substr(0, end)), intern(cx, path.substr(end + separator.size()))};
}

Array& errors(Context& cx, Value /*self*/) {
  Array& lines = Array::create(cx);
  const char* data = nullptr;
  int flags = 0;
  while (const auto code = ERR_get_error_all(nullptr, nullptr, nullptr, &data, &flags)) {
    char line[256];
    ERR_error_string_n(code, line, sizeof line);
    const bool has_data = (flags & ERR_TXT_STRING) != 0 && *data != 0;
    lines.push(cx,
               has_data ? join_text(cx, static_cast<const char*>(line), " (", data, ")") : String::create(cx, line));
  }
  return lines;
}

bool is_in_fips_mode(Context& /*cx*/, Value /*self*/) { return EVP_default_properties_is_fips_enabled(nullptr) != 0; }

bool set_fips_mode(Context& cx, Value /*self*/, bool is_on) {
  if (EVP_default_properties_enable_fips(nullptr, is_on ? 1 : 0) == 0)
    raise_error(cx, "OpenSSLError", "Turning FIPS mode");
  return is_on;
}

struct Settings {
  bool reports_errors;
};

bool debug(Context& cx, Value /*self*/) { return cx.state<Settings>().reports_errors; }
bool set_debug(Context& cx, Value /*self*/, bool is_on) { return cx.state<Settings>().reports_errors = is_on; }

bool compare_securely(Context& cx, Value /*self*/, String& left, String& right) {
  if (left.size() != right.size()) raise(cx, Builtin::ArgumentError, "inputs must be of equal length");
  return CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

Value errors_behind(Context& cx, Value self) { return get_field(cx, self, "errors"_sym); }

String& detailed_message(Context& cx, Value self, Arguments arguments) {
  Method& inherited = existing_method(cx, cx.builtin(Builtin::StandardError), "detailed_message"_sym);
  String& text = to_str(cx, call(cx, inherited, self, arguments)).duplicate(cx);
  const auto* lines = errors_behind(cx, self).try_as<Array>();
  if (lines == nullptr || lines->empty()) return text;
  text.append(cx, join_text(cx, "\nOpenSSL error queue reported ", lines->size(), " errors:"));
  for (size_t i = 0; i < lines->size(); ++i) text.append(cx, join_text(cx, "\n", to_str(cx, (*lines)[i])));
  return text;
}

constexpr MethodDefinition functions[] = {method<errors>("errors"), method<debug>("debug"), method<set_debug>("debug="),
                                          method<is_in_fips_mode>("fips_mode"), method<set_fips_mode>("fips_mode=")};
constexpr MethodDefinition comparisons[] = {method<compare_securely>("fixed_length_secure_compare")};
constexpr MethodDefinition error_methods[] = {method<errors_behind>("errors"),
                                              method<detailed_message>("detailed_message")};

}  // namespace

Module& module_named(Context& cx, std::string_view path) {
  const auto [outer, name] = place_of(cx, path);
  return binding::convert<Module&>(cx, get_constant(cx, outer, name));
}

Module& define_module_named(Context& cx, std::string_view path) {
  const auto [outer, name] = place_of(cx, path);
  return define_module(cx, outer, name);
}

Module& define_class_named(Context& cx, std::string_view path, Module& superclass) {
  const auto [outer, name] = place_of(cx, path);
  return define_class(cx, outer, name, superclass);
}

Module& define_error(Context& cx, std::string_view path) {
  return define_class_named(cx, path, module_named(cx, "OpenSSLError"));
}

void raise_error(Context& cx, std::string_view error_path, std::string_view action) {
  const char* data = nullptr;
  int flags = 0;
  String& message = String::create(cx, action);
  if (const auto code = ERR_peek_last_error_data(&data, &flags)) {
    const char* reason = ERR_reason_error_string(code);
    message.append(cx, join_text(cx, action.empty() ? "" : ": ", reason != nullptr ? reason : ""));
    if ((flags & ERR_TXT_STRING) != 0 && *data != 0) message.append(cx, join_text(cx, " (", data, ")"));
  }
  const Array& lines = errors(cx, nil);
  for (size_t i = 0; debug(cx, nil) && i < lines.size(); ++i) warn(cx, "error on stack: ", lines[i].as<String>());
  Object& error = make_error_of(cx, module_named(cx, error_path), message);
  force_field(cx, error, "errors"_sym, lines);
  raise(cx, error);
}

String& binary(Context& cx, const void* bytes, size_t size) {
  return String::create(cx, size > 0 ? std::string_view(static_cast<const char*>(bytes), size) : "", Encoding::Binary);
}

String& binary_of_size(Context& cx, int64_t size) {
  if (size < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  String& text = String::with_capacity(cx, size, Encoding::Binary);
  text.resize(cx, size);
  return text;
}

Value text_or_nil(Context& cx, const char* text) {
  return text != nullptr ? Value(binary(cx, text, std::strlen(text))) : nil;
}

int narrow(Context& cx, int64_t number) { return to_int32(cx, make_integer(cx, number)); }

String& encoded_form(Context& cx, Value source) {
  const Value converted = source.is<String>()                   ? source
                          : is_kind_of(cx, source, Builtin::IO) ? call(cx, source, "read"_sym)
                                                                : try_call(cx, source, "to_der"_sym);
  String& bytes = to_str(cx, converted.is_undefined() ? source : converted);
  heap::count_outside_bytes(bytes.size());  // What the library makes of them is about as large.
  return bytes;
}

Stream stream_of(Context& cx, const String& text) {
  const int size = size_of(cx, text);
  Stream stream(BIO_new(BIO_s_mem()));
  if (stream == nullptr || (size > 0 && BIO_write(stream.get(), text.data(), size) != size)) throw std::bad_alloc();
  BIO_set_mem_eof_return(stream.get(), 0);
  return stream;
}

String& contents_of(Context& cx, const Stream& stream) {
  char* bytes = nullptr;
  const size_t size = BIO_get_mem_data(stream.get(), &bytes);
  return binary(cx, bytes, size);
}

Array& algorithm_names(Context& cx, int kind) {
  std::vector<const char*> names;
  OBJ_NAME_do_all_sorted(
      kind, [](const OBJ_NAME* each, void* list) { static_cast<decltype(names)*>(list)->push_back(each->name); },
      &names);
  Array& list = Array::create(cx);
  for (const char* name : names) list.push(cx, text_or_nil(cx, name));
  return list;
}

extern "C" void define_openssl(Context& cx) {
  require_library(cx, "digest");
  require_library(cx, "stringio");
  // A thread that is still running when the process ends must not find the library taken down.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr);
  Module& module = define_module(cx, cx.builtin(Builtin::Object), "OpenSSL"_sym);
  define_module_functions(cx, module, functions);
  define_singleton_methods(cx, module, comparisons);
  define_text_constant(cx, module, "OPENSSL_VERSION"_sym, OPENSSL_VERSION_TEXT);
  define_text_constant(cx, module, "OPENSSL_LIBRARY_VERSION"_sym, OpenSSL_version(OPENSSL_VERSION));
  set_constant(cx, module, "OPENSSL_VERSION_NUMBER"_sym, Value::fixnum(OPENSSL_VERSION_NUMBER));
  set_constant(cx, module, "OPENSSL_FIPS"_sym, true_value);
  define_methods(cx, define_class_named(cx, "OpenSSLError", cx.builtin(Builtin::StandardError)), error_methods);
  for (auto* define : {define_asn1, define_big_numbers, define_cipher, define_configuration, define_digests,
                       define_key_derivation, define_keys, define_random, define_x509, define_ssl})
    define(cx);
}

}  // namespace carmine::openssl
