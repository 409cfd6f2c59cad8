#pragma once

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>

#include "core/io/file/file.h"
#include "stdlib/callbacks.h"
#include "stdlib/definitions.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

// What the parts of the OpenSSL extension share. A path such as "X509::Name" is inside the module OpenSSL.
namespace carmine::openssl {

Module& module_named(Context& cx, std::string_view path);
Module& define_module_named(Context& cx, std::string_view path);
Module& define_class_named(Context& cx, std::string_view path, Module& superclass);
Module& define_error(Context& cx, std::string_view path);

// The message is `action` and the library's latest reason. It empties the library's queue of errors.
[[noreturn]] void raise_error(Context& cx, std::string_view error_path, std::string_view action = {});

// The library's functions then give a pointer or a positive number.
template <typename Result>
bool succeeded(Result result) {
  if constexpr (std::is_pointer_v<Result>)
    return result != nullptr;
  else
    return result > Result{};
}

template <auto Free>
struct Freeing {
  template <typename T>
  void operator()(T* pointer) const {
    Free(pointer);
  }
};

template <auto Free, typename T>
std::unique_ptr<T, Freeing<Free>> own(T* pointer) {
  return std::unique_ptr<T, Freeing<Free>>(pointer);
}

inline void free_memory(void* memory) { OPENSSL_free(memory); }

template <size_t Size>
struct Path {
  consteval Path(const char (&literal)[Size]) { std::copy_n(literal, Size, letters); }
  constexpr operator std::string_view() const { return {letters, Size - 1}; }

  char letters[Size]{};
};

// A Ruby object that owns one of the library's.
template <typename T, auto Free, Path Class, Path Error>
class Handle : public NativeObject<Handle<T, Free, Class, Error>> {
 public:
  using Native = T;
  static constexpr std::string_view type_name = Class;

  // With `New`, an instance is usable before its `initialize` has run.
  template <auto New = nullptr>
  static Module& define(Context& cx, MethodTable methods, Module* superclass = nullptr) {
    Module& klass = define_class_named(cx, Class, superclass != nullptr ? *superclass : cx.builtin(Builtin::Object));
    klass.allocator = [](Context& engine, Module& of_class) -> Value {
      auto& handle = create_object<Handle>(engine, of_class);
      if constexpr (!std::is_null_pointer_v<decltype(New)>) handle.reset(engine, New());
      return handle;
    };
    cx.state<Registration>().klass = &klass;
    define_methods(cx, klass, methods);
    define_error(cx, Error);
    return klass;
  }

  // Takes it over. Null stands for the library's failure.
  static Handle& adopt(Context& cx, T* pointer, Module* klass = nullptr) {
    auto owned = own<Free>(check(cx, pointer));
    auto& handle = create_object<Handle>(cx, klass != nullptr ? *klass : *cx.state<Registration>().klass);
    return handle.reset(cx, owned.release());
  }

  static T* from(Context& cx, Value value) { return binding::convert<Handle&>(cx, value).get(cx); }

  // Raises the class's own error unless the library has succeeded.
  template <typename Result>
  static Result check(Context& cx, Result result, std::string_view action = {}) {
    if (!succeeded(result)) fail(cx, action);
    return result;
  }
  [[noreturn]] static void fail(Context& cx, std::string_view action) { raise_error(cx, Error, action); }

  bool is_initialized() const { return pointer_ != nullptr; }
  T* get(Context& cx) const {
    if (pointer_ == nullptr) raise(cx, Builtin::RuntimeError, type_name, " wasn't initialized!");
    return pointer_;
  }
  T* modify(Context& cx) {
    check_frozen(cx, *this);
    return get(cx);
  }
  Handle& reset(Context& cx, T* pointer, std::string_view action = {}) {
    auto owned = own<Free>(check(cx, pointer, action));
    check_frozen(cx, *this);
    owned.reset(std::exchange(pointer_, owned.release()));
    heap::count_outside_bytes(typical_size);
    return *this;
  }
  void finalize() { own<Free>(pointer_); }

 private:
  struct Registration {
    Module* klass;
  };

  static constexpr size_t typical_size = 2048;

  T* pointer_ = nullptr;
};

template <typename Owner, auto Duplicate>
Owner& initialize_copy(Context& cx, Owner& self, Owner& original) {
  return self.reset(cx, Duplicate(original.get(cx)));
}

// Nil for null.
template <typename Owner, auto Duplicate, typename T>
Value copy_of(Context& cx, T* pointer) {
  return pointer != nullptr ? Value(Owner::adopt(cx, Duplicate(pointer))) : nil;
}

inline const unsigned char* bytes_of(const String& text) { return reinterpret_cast<const unsigned char*>(text.data()); }
inline unsigned char* writable_bytes(Context& cx, String& text) {
  return reinterpret_cast<unsigned char*>(text.mutable_data(cx));
}
String& binary(Context& cx, const void* bytes, size_t size);
// Its bytes are not initialised.
String& binary_of_size(Context& cx, int64_t size);
// Nil for null.
Value text_or_nil(Context& cx, const char* text);
// Raises RangeError if it is no `int`.
int narrow(Context& cx, int64_t number);
inline int size_of(Context& cx, const String& text) { return narrow(cx, static_cast<int64_t>(text.size())); }

using Stream = std::unique_ptr<BIO, Freeing<BIO_free>>;
// The bytes of a String, of an IO, or of what `to_der` gives.
String& encoded_form(Context& cx, Value source);
// It reads a copy.
Stream stream_of(Context& cx, const String& text);
String& contents_of(Context& cx, const Stream& stream);

// What `write(BIO*)` writes.
template <typename Owner, typename Write>
String& written(Context& cx, Write write) {
  const Stream stream(Owner::check(cx, BIO_new(BIO_s_mem())));
  Owner::check(cx, write(stream.get()));
  return contents_of(cx, stream);
}

template <typename Owner, auto Write>
String& write_with(Context& cx, Owner& self) {
  return written<Owner>(cx, [&](BIO* stream) { return Write(stream, self.get(cx)); });
}

// With one of the `i2d_` functions.
template <typename Owner, auto Encode, typename T>
String& der_of(Context& cx, T* object) {
  unsigned char* bytes = nullptr;
  const int size = Encode(object, &bytes);
  const auto owned = own<free_memory>(bytes);
  return binary(cx, bytes, Owner::check(cx, size));
}

template <typename Owner, auto Encode>
String& to_der(Context& cx, Owner& self) {
  return der_of<Owner, Encode>(cx, self.get(cx));
}

// With one of the `d2i_` functions. Null if it cannot.
template <auto Decode>
auto* from_der(const String& der) {
  const unsigned char* bytes = bytes_of(der);
  return Decode(nullptr, &bytes, static_cast<int64_t>(der.size()));
}

template <auto Decode, auto ReadPem>
auto* from_der_or_pem(Context& cx, Value source) {
  const String& text = encoded_form(cx, source);
  if (auto* decoded = from_der<Decode>(text)) return decoded;
  ERR_clear_error();
  return ReadPem(stream_of(cx, text).get(), nullptr, nullptr, nullptr);
}

// Of a name, or of an OpenSSL::Digest.
const EVP_MD* digest_algorithm(Context& cx, Value which);
inline const EVP_MD* optional_digest(Context& cx, Value which) {
  return which.is_nil() ? nullptr : digest_algorithm(cx, which);
}
// Of a name, or of an OpenSSL::Cipher.
const EVP_CIPHER* cipher_algorithm(Context& cx, Value which);
// The names of all digests or all ciphers.
Array& algorithm_names(Context& cx, int kind);

void define_asn1(Context& cx);
void define_big_numbers(Context& cx);
void define_cipher(Context& cx);
void define_configuration(Context& cx);
void define_digests(Context& cx);
void define_key_derivation(Context& cx);
void define_keys(Context& cx);
void define_random(Context& cx);
void define_ssl(Context& cx);
void define_x509(Context& cx);

}  // namespace carmine::openssl
