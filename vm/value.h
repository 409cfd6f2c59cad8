#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "support/name_table.h"

namespace carmine {

struct Context;
struct Module;
struct Object;

// Any Ruby value, in one word. The low bits tell them apart:
//
//   …xxx1  fixnum      0x00  false   0x24    undefined: "no value", which no Ruby program sees
//   …xx10  flonum      0x04  nil     …0x0c   built-in Symbol
//   …x000  pointer     0x14  true    …0x1c   a block that still lives in its frame
class Value {
 public:
  static constexpr int64_t fixnum_max = (int64_t{1} << 62) - 1;
  static constexpr int64_t fixnum_min = -fixnum_max - 1;
  static constexpr uint64_t symbol_tag = 0x0c;
  static constexpr uint64_t frame_block_tag = 0x1c;

  constexpr Value() = default;
  Value(const Object& object) : bits_(reinterpret_cast<uint64_t>(&object)) {}

  static constexpr Value from_bits(uint64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }
  static constexpr Value boolean(bool truth) { return from_bits(truth ? 0x14 : 0); }
  static constexpr bool fits_fixnum(int64_t number) { return number >= fixnum_min && number <= fixnum_max; }
  static constexpr Value fixnum(int64_t number) { return from_bits(static_cast<uint64_t>(number) << 1 | 1); }
  static Value or_nil(const Object* object) { return object != nullptr ? Value(*object) : Value(); }

  // Zero, and every double whose exponent is within about ±255, fits. Returns whether `number` did.
  static constexpr bool to_flonum(double number, Value& result) {
    const auto bits = std::bit_cast<uint64_t>(number);
    if ((((bits >> 60) + 5) & 6) == 0 && bits != 0x3000000000000000) [[likely]] {
      result = from_bits((std::rotl(bits, 3) & ~uint64_t{3}) | 2);
      return true;
    }
    result = from_bits(flonum_zero);
    return bits == 0;
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr bool operator==(const Value&) const = default;

  constexpr bool is_truthy() const { return (bits_ & ~uint64_t{4}) != 0; }
  constexpr bool is_nil() const { return bits_ == 4; }
  constexpr bool is_undefined() const { return bits_ == 0x24; }
  constexpr bool is_fixnum() const { return (bits_ & 1) != 0; }
  constexpr bool is_flonum() const { return (bits_ & 3) == 2; }
  constexpr bool is_static_symbol() const { return (bits_ & 0xff) == symbol_tag; }
  constexpr bool is_frame_block() const { return (bits_ & 0xff) == frame_block_tag; }
  constexpr bool is_object() const { return (bits_ & 7) == 0 && bits_ != 0; }
  inline bool is_integer() const;
  inline bool is_float() const;
  inline bool is_symbol() const;
  inline bool is_frozen() const;

  constexpr int64_t as_fixnum() const { return static_cast<int64_t>(bits_) >> 1; }
  constexpr double as_flonum() const {
    if (bits_ == flonum_zero) [[unlikely]]
      return 0;
    return std::bit_cast<double>(std::rotr(bits_ - (bits_ >> 63), 3));
  }
  inline double as_float() const;
  Object& as_object() const { return *reinterpret_cast<Object*>(bits_); }

  // `T` is one of the structs that derive from Object.
  template <typename T>
  bool is() const {
    return is_object() && T::describes(as_object());
  }
  template <typename T>
  T& as() const {
    return *reinterpret_cast<T*>(bits_);
  }
  template <typename T>
  T* try_as() const {
    return is<T>() ? &as<T>() : nullptr;
  }

 private:
  static constexpr uint64_t flonum_zero = 0x8000000000000002;

  uint64_t bits_ = 4;
};

inline constexpr Value nil;
inline constexpr Value true_value = Value::boolean(true);
inline constexpr Value false_value = Value::boolean(false);
inline constexpr Value undefined = Value::from_bits(0x24);

// A Value known to be a Symbol. Equal names are the same word.
class Symbol : public Value {
 public:
  constexpr Symbol() = default;
  explicit constexpr Symbol(Value symbol) : Value(symbol) {}

  // Only for a name that stands as a string literal in the runtime's source, where the build finds it.
  static constexpr Symbol built_in(std::string_view name) {
    return Symbol(from_bits(NameTable::key_of(name) << 8 | symbol_tag));
  }

  std::string_view text() const;
};

consteval Symbol operator""_sym(const char* name, size_t size) { return Symbol::built_in({name, size}); }

enum class Type : uint8_t { Plain, String, Array, Hash, Float, BigInteger, Symbol, Range, Proc, Module, Native };

// The start of everything on the heap that a Value can point to. Objects never move.
struct Object {
  enum Flag : uint8_t {
    Frozen = 1,
    Shared = 2,    // Its storage is another's too, and must be copied before a change.
    Embedded = 4,  // Its storage lies inside it.
  };

  static bool describes(const Object& /*object*/) { return true; }

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() = default;

  bool is_frozen() const { return (flags & Frozen) != 0; }
  void freeze() { flags |= Frozen; }
  // `type` to `shape` as one word, which is what inline caches compare.
  uint64_t& header() { return *reinterpret_cast<uint64_t*>(&type); }

  Module* klass;  // The singleton class, if it has one.
  Type type;
  uint8_t flags;   // The high four bits belong to the type.
  uint8_t detail;  // Likewise.
  uint8_t inline_capacity;
  uint32_t shape;
  Value* fields;  // Its instance variables, in the order that the shape gives.
};

template <Type Tag>
struct ObjectOfType : Object {
  static constexpr Type type_tag = Tag;
  static bool describes(const Object& object) { return object.type == Tag; }
};

// The base of a C++ struct `T` that is a Ruby object of a kind the VM does not know. Its members are scanned
// conservatively, and its destructor never runs: give it `void finalize()` to release what it holds outside the heap.
template <typename T>
struct NativeObject : Object {
  static constexpr Type type_tag = Type::Native;
  static constexpr char identity = 0;
  static bool describes(const Object& object) {
    return object.type == Type::Native && static_cast<const NativeObject&>(object).native_type == &identity;
  }

  const void* native_type = &identity;
};

// A Float that no flonum can hold.
struct BoxedFloat : ObjectOfType<Type::Float> {
  double value;
};

bool Value::is_integer() const { return is_fixnum() || (is_object() && as_object().type == Type::BigInteger); }
bool Value::is_float() const { return is_flonum() || is<BoxedFloat>(); }
bool Value::is_symbol() const { return is_static_symbol() || (is_object() && as_object().type == Type::Symbol); }
bool Value::is_frozen() const { return !is_object() || as_object().is_frozen(); }
double Value::as_float() const { return is_flonum() ? as_flonum() : as<BoxedFloat>().value; }

}  // namespace carmine
