#pragma once

#include <initializer_list>
#include <span>

#include "vm/value.h"

namespace carmine {

struct Call;
struct Code;
struct Link;
struct Proc;
struct SourcePosition;

// What C++ passes to a method, or gets as one. It points at values that it does not own.
class Arguments {
 public:
  constexpr Arguments() = default;
  constexpr Arguments(const Value* data, size_t size, bool has_keywords = false)
      : data_(data), size_(static_cast<uint32_t>(size)), has_keywords_(has_keywords) {}
  constexpr Arguments(const std::initializer_list<Value>& values) : Arguments(values.begin(), values.size()) {}
  constexpr Arguments(std::span<const Value> values) : Arguments(values.data(), values.size()) {}

  const Value* begin() const { return data_; }
  const Value* end() const { return data_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Value operator[](size_t index) const { return data_[index]; }
  // The last value is a Hash of keywords, which is not empty.
  bool has_keywords() const { return has_keywords_; }
  Arguments after(size_t count) const {
    return count < size_ ? Arguments(data_ + count, size_ - count, has_keywords_) : Arguments();
  }

 private:
  const Value* data_ = nullptr;
  uint32_t size_ = 0;
  bool has_keywords_ = false;
};

// The block of a call: nil, a Proc, a Symbol, or a block in its frame. Only `to_proc` gives one that may be kept.
class Block {
 public:
  constexpr Block() = default;
  explicit constexpr Block(Value value) : value_(value) {}

  bool given() const { return !value_.is_nil(); }
  Value value() const { return value_; }

 private:
  Value value_;
};

using NativeFunction = Value (*)(Context& cx, Value self, Arguments arguments, Block block);
// Finishes the call, hands it on or starts unwinding, all without recursing in C++.
using IntrinsicFunction = void (*)(Context& cx, Call& call);

enum class Visibility : uint8_t { Public, Protected, Private };

// Only `is_aliased` changes once it is in a table: any other change makes a new one.
struct Method {
  enum class Kind : uint8_t {
    Ruby,
    Native,
    Intrinsic,
    Reader,
    Writer,
    FromProc,
    Inherited,  // Only changes the visibility of the next one up.
    Undefined,
  };

  // Whether one is an alias or a copy of the other.
  bool has_same_body(const Method& other) const {
    return kind == other.kind && code == other.code && body_bits == other.body_bits && closure == other.closure;
  }

  Kind kind = Kind::Undefined;
  Visibility visibility = Visibility::Public;
  bool is_built_in = false;
  bool is_primitive = false;
  bool is_aliased = false;  // Its body has another name too, so redefining it loses nothing.
  int16_t arity = 0;        // Of a native or intrinsic one.
  Code* code = nullptr;
  union {
    uint64_t body_bits = 0;
    NativeFunction native;
    IntrinsicFunction intrinsic;
    Proc* proc;
    Symbol field;
  };
  Symbol name{};
  Symbol original_name{};
  Module* owner = nullptr;
  Module* home = nullptr;                    // Where the original of an alias was defined.
  Link* place = nullptr;                     // In the receiver's ancestors: `super` goes on from here.
  const SourcePosition* position = nullptr;  // Of an accessor.
  void* closure = nullptr;                   // For a native one, which finds it through its caller's frame.
};

}  // namespace carmine
