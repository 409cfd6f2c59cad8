// OpenSSL's functions for each algorithm, unlike its EVP layer, read no configuration and allocate nothing: their state
// is a plain struct inside our object. That makes loading them, and a short digest, several times as fast.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/ripemd.h>
#include <openssl/sha.h>

#include "stdlib/definitions.h"
#include "stdlib/pieces.h"

namespace carmine {
namespace {

union State {
  MD5_CTX md5;
  RIPEMD160_CTX rmd160;
  SHA_CTX sha1;
  SHA256_CTX sha256;
  SHA512_CTX sha512;
};

struct Algorithm {
  size_t digest_length;
  size_t block_length;
  void (*start)(State& state);
  void (*update)(State& state, std::string_view bytes);
  void (*finish)(State& state, unsigned char* digest);
};

template <auto Member, auto Start, auto Update, auto Finish>
constexpr Algorithm algorithm(size_t digest_length, size_t block_length) {
  return {digest_length, block_length, [](State& state) { Start(&(state.*Member)); },
          [](State& state, std::string_view bytes) { Update(&(state.*Member), bytes.data(), bytes.size()); },
          [](State& state, unsigned char* digest) { Finish(digest, &(state.*Member)); }};
}

constexpr Algorithm md5 = algorithm<&State::md5, MD5_Init, MD5_Update, MD5_Final>(16, 64);
constexpr Algorithm rmd160 = algorithm<&State::rmd160, RIPEMD160_Init, RIPEMD160_Update, RIPEMD160_Final>(20, 64);
constexpr Algorithm sha1 = algorithm<&State::sha1, SHA1_Init, SHA1_Update, SHA1_Final>(20, 64);
constexpr Algorithm sha256 = algorithm<&State::sha256, SHA256_Init, SHA256_Update, SHA256_Final>(32, 64);
constexpr Algorithm sha384 = algorithm<&State::sha512, SHA384_Init, SHA384_Update, SHA384_Final>(48, 128);
constexpr Algorithm sha512 = algorithm<&State::sha512, SHA512_Init, SHA512_Update, SHA512_Final>(64, 128);

struct Digest : NativeObject<Digest> {
  static constexpr std::string_view type_name = "digest";

  const Algorithm* algorithm;
  State state;
};

Digest& reset(Context& /*cx*/, Digest& self) {
  self.algorithm->start(self.state);
  return self;
}

template <const Algorithm& Which>
Value allocate_digest(Context& cx, Module& klass) {
  auto& digest = create_object<Digest>(cx, klass);
  digest.algorithm = &Which;
  return reset(cx, digest);
}

Value refuse_to_allocate(Context& cx, Module& klass) {
  if (&klass == &module_at(cx, {"Digest"_sym, "Base"_sym}))
    raise(cx, Builtin::NotImplementedError, "Digest::Base is an abstract class");
  raise(cx, Builtin::RuntimeError, "Digest::Base cannot be directly inherited in Ruby");
}

Digest& initialize_copy(Context& cx, Digest& self, Digest& other) {
  check_frozen(cx, self);
  if (self.algorithm != other.algorithm) raise(cx, Builtin::RuntimeError, "different algorithms");
  self.state = other.state;
  return self;
}

Digest& update(Context& cx, Digest& self, String& text) {
  for_each_piece(cx, text, [&](std::string_view piece) { self.algorithm->update(self.state, piece); });
  return self;
}

String& finish(Context& cx, Digest& self) {
  unsigned char digest[SHA512_DIGEST_LENGTH];
  self.algorithm->finish(self.state, digest);
  reset(cx, self);
  return String::create(cx, {reinterpret_cast<char*>(digest), self.algorithm->digest_length}, Encoding::Binary);
}

size_t digest_length(Context& /*cx*/, Digest& self) { return self.algorithm->digest_length; }
size_t block_length(Context& /*cx*/, Digest& self) { return self.algorithm->block_length; }

String& hexencode(Context& cx, Value /*self*/, String& bytes) {
  String& text = String::with_capacity(cx, 2 * bytes.size(), Encoding::UsAscii);
  text.resize(cx, 2 * bytes.size());
  char* out = text.mutable_data(cx);
  for (const unsigned char byte : bytes.view()) {
    *out++ = "0123456789abcdef"[byte >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
  }
  return text;
}

// Antti Huima's encoding: each two bytes, with a running checksum, make five letters that can be pronounced.
String& bubblebabble(Context& cx, Value /*self*/, String& data) {
  static constexpr std::string_view vowels = "aeiouy";
  static constexpr std::string_view consonants = "bcdfghklmnprstvzx";
  std::string text = "x";
  unsigned seed = 1;
  for (std::string_view rest = data.view();; rest.remove_prefix(2)) {
    if (rest.empty()) {
      text += {vowels[seed % 6], consonants[16], vowels[seed / 6]};
      break;
    }
    const auto first = static_cast<uint8_t>(rest[0]);
    text += {vowels[((first >> 6) + seed) % 6], consonants[first >> 2 & 15], vowels[((first & 3) + seed / 6) % 6]};
    if (rest.size() == 1) break;
    const auto second = static_cast<uint8_t>(rest[1]);
    text += {consonants[second >> 4], '-', consonants[second & 15]};
    seed = (seed * 5 + first * 7 + second) % 36;
  }
  return String::create(cx, text + 'x', Encoding::Binary);
}

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    private_method<finish>("finish"),
    method<reset>("reset"),
    method<update>("update", "<<"),
    method<digest_length>("digest_length"),
    method<block_length>("block_length"),
};

constexpr MethodDefinition functions[] = {method<hexencode>("hexencode")};
constexpr MethodDefinition primitives[] = {method<hexencode>("digest_hexencode")};
constexpr MethodDefinition bubblebabble_functions[] = {method<bubblebabble>("bubblebabble")};

Module& required_digest_module(Context& cx) {
  require_library(cx, "digest");
  return module_at(cx, {"Digest"_sym});
}

template <const Algorithm& Which>
void define_algorithm(Context& cx, Symbol name) {
  Module& digest = required_digest_module(cx);
  define_class(cx, digest, name, module_at(cx, {"Digest"_sym, "Base"_sym})).allocator = allocate_digest<Which>;
}

}  // namespace

extern "C" void define_digest(Context& cx) {
  Module& digest = define_module(cx, cx.builtin(Builtin::Object), "Digest"_sym);
  Module& klass = define_class(cx, digest, "Class"_sym, cx.builtin(Builtin::Object));
  include_module(cx, klass, define_module(cx, digest, "Instance"_sym));
  Module& base = define_class(cx, digest, "Base"_sym, klass);
  base.allocator = refuse_to_allocate;
  define_methods(cx, base, methods);
  define_module_functions(cx, digest, functions);
  define_primitives(cx, primitives);
}

extern "C" void define_bubblebabble(Context& cx) {
  define_module_functions(cx, required_digest_module(cx), bubblebabble_functions);
}

extern "C" void define_md5(Context& cx) { define_algorithm<md5>(cx, "MD5"_sym); }
extern "C" void define_rmd160(Context& cx) { define_algorithm<rmd160>(cx, "RMD160"_sym); }
extern "C" void define_sha1(Context& cx) { define_algorithm<sha1>(cx, "SHA1"_sym); }

extern "C" void define_sha2(Context& cx) {
  define_algorithm<sha256>(cx, "SHA256"_sym);
  define_algorithm<sha384>(cx, "SHA384"_sym);
  define_algorithm<sha512>(cx, "SHA512"_sym);
}

}  // namespace carmine
