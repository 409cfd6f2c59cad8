#pragma once

#include <cstring>
#include <string_view>

#include "support/encoding.h"
#include "vm/context.h"

namespace carmine {

struct Array;

// As `memcpy`, but without a call for the short texts that most strings hold.
inline void copy_bytes(char* to, std::string_view from) {
  const size_t size = from.size();
  auto copy_both_ends = [&](size_t width) {
    std::memcpy(to, from.data(), width);
    std::memcpy(to + size - width, from.data() + size - width, width);
  };
  if (size > 16) {
    std::memcpy(to, from.data(), size);
  } else if (size >= 8) {
    copy_both_ends(8);
  } else if (size >= 4) {
    copy_both_ends(4);
  } else if (size > 0) {
    to[size / 2] = from[size / 2];
    copy_both_ends(1);
  }
}

// What is known of two texts in one encoding once they are joined.
constexpr CodeRange joined(CodeRange left, CodeRange right) {
  auto is_whole = [](CodeRange range) { return range == CodeRange::Ascii || range == CodeRange::Valid; };
  return is_whole(left) && is_whole(right) ? (left > right ? left : right) : CodeRange::Unknown;
}

// Bytes, their encoding, and what is known of their validity. A NUL always follows the bytes. Every function that
// changes a string checks that it is not frozen, and may move its bytes.
struct String : ObjectOfType<Type::String> {
  enum StringFlag : uint8_t {
    Locked = 0x08,  // Something else has its bytes for a while, so they may be neither changed nor shared.
    CodeRangeBits = 0x30,
    Bookmarked = 0x40,  // It has not changed since a character index in it was noted.
    Chilled = 0x80,     // A later Ruby will freeze it, so its first change is deprecated.
  };
  // Why it is chilled. It is kept in the top bit of `inline_capacity`, which no chilled string needs.
  enum class Chill : uint8_t { OfLiteral = 0, OfSymbol = 0x80 };

  static constexpr size_t max_size = size_t{1} << 46;

  static String& create(Context& cx, std::string_view bytes, Encoding encoding = Encoding::Utf8);
  static String& with_capacity(Context& cx, size_t capacity, Encoding encoding = Encoding::Utf8);
  // A US-ASCII string of text known to be ASCII.
  static String& ascii(Context& cx, std::string_view text);

  std::string_view view() const { return {data_, size_}; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Encoding encoding() const { return static_cast<Encoding>(detail); }

  CodeRange known_code_range() const { return static_cast<CodeRange>(flags >> 4 & 3); }
  CodeRange code_range() {
    if (known_code_range() == CodeRange::Unknown) set_code_range(scan_code_range(encoding(), view()));
    return known_code_range();
  }
  void set_code_range(CodeRange range) {
    flags = (flags & ~(CodeRangeBits | Bookmarked)) | static_cast<uint8_t>(range) << 4;
  }
  bool is_ascii() { return code_range() == CodeRange::Ascii; }
  bool is_valid() { return code_range() != CodeRange::Broken; }

  // These two give a plain, unfrozen String. A long one that reaches this one's end shares its bytes.
  String& duplicate(Context& cx);
  String& substring(Context& cx, size_t offset, size_t length);
  // Itself if it is frozen already.
  String& frozen_copy(Context& cx);

  bool is_chilled() const { return (flags & Chilled) != 0; }
  void chill(Chill reason) {
    flags |= Chilled;
    inline_capacity |= static_cast<uint8_t>(reason);
  }
  // Makes it chilled if the other is, as a clone of it or an evaluation of that literal must be.
  void take_chill_of(const String& other) {
    if (other.is_chilled()) chill(other.reason_for_chill());
  }
  // Raises if it is frozen or locked, and warns once if it is chilled.
  void allow_change(Context& cx) {
    if ((flags & (+Frozen | Locked | Chilled)) != 0) [[unlikely]]
      thaw(cx);
  }

  void check_unlocked(Context& cx) const;

  // For writing. What was known of the validity is forgotten.
  char* mutable_data(Context& cx) {
    reserve(cx, size_);
    set_code_range(CodeRange::Unknown);
    return data_;
  }
  void reserve(Context& cx, size_t wanted) {
    if (!has_room_for(wanted)) [[unlikely]]
      reallocate(cx, wanted);
  }
  // New bytes are not initialised.
  void resize(Context& cx, size_t size) {
    reserve(cx, size);
    set_size(size);
    set_code_range(CodeRange::Unknown);
  }
  // `bytes` may be part of this string.
  void append_bytes(Context& cx, std::string_view bytes, CodeRange their_range = CodeRange::Unknown) {
    if (!has_room_for(size_ + bytes.size())) [[unlikely]]
      bytes = make_room_for(cx, bytes);
    const size_t end = size_;
    set_code_range(end == 0 ? their_range : joined(known_code_range(), their_range));
    char* const to = data_ + end;
    size_ = end + bytes.size();
    copy_bytes(to, bytes);
    to[bytes.size()] = 0;
  }
  // Give `their_range` only if whole characters are replaced.
  void replace_bytes(Context& cx, size_t offset, size_t length, std::string_view bytes,
                     CodeRange their_range = CodeRange::Unknown);
  // Drops all but `length` bytes from `offset` on. A long string's bytes do not move.
  void keep_only(Context& cx, size_t offset, size_t length);
  // As `<<`: reconciles the encodings, or raises.
  void append(Context& cx, String& other) {
    if (encoding() != other.encoding()) [[unlikely]]
      return append_foreign(cx, other);
    append_bytes(cx, other.view(), other.code_range());
  }
  // As `replace`.
  void assign(Context& cx, String& other);
  void set_encoding(Context& cx, Encoding encoding);

  bool equals(String& other) {
    return view() == other.view() && (encoding() == other.encoding() || empty() || (is_ascii() && other.is_ascii()));
  }
  uint64_t hash(const Context& cx) const { return hash_bytes(view(), cx.hash_seed); }

 private:
  struct Buffer {
    char* bytes() { return reinterpret_cast<char*>(this + 1); }
    char* last;  // Where the NUL goes when it is full.
  };

  static String& allocate_embedded(Context& cx, size_t capacity, Encoding encoding);
  size_t capacity() const { return (flags & Embedded) != 0 ? inline_capacity : buffer_->last - data_; }
  bool has_room_for(size_t wanted) const {
    return (flags & (Frozen | Shared | Locked | Chilled)) == 0 && wanted <= capacity();
  }
  Chill reason_for_chill() const { return static_cast<Chill>(inline_capacity & static_cast<uint8_t>(Chill::OfSymbol)); }
  void thaw(Context& cx);
  // Returns where `bytes` lie afterwards.
  std::string_view make_room_for(Context& cx, std::string_view bytes);
  void append_foreign(Context& cx, String& other);
  void set_size(size_t size) { data_[size_ = size] = 0; }
  void reallocate(Context& cx, size_t wanted);
  void use_new_buffer(Context& cx, size_t capacity);
  void share_tail_of(String& other, size_t offset);

  char* data_;
  size_t size_;
  Buffer* buffer_;  // An embedded string's bytes start here instead.
};

// Of the class String itself, with no singleton class.
inline bool is_plain_string(Context& cx, Value value) {
  return value.is_object() && value.as_object().klass == &cx.builtin(Builtin::String);
}

// The encoding of the two joined, if they can be.
std::optional<Encoding> compatible_encoding(String& left, String& right);
// Likewise, or raises Encoding::CompatibilityError.
Encoding common_encoding(Context& cx, String& left, String& right);

// The one frozen String with these bytes and this encoding. `string` is a plain String.
String& deduplicate(Context& cx, String& string);

// A Symbol whose name the runtime's source does not mention. It can be collected.
struct DynamicSymbol : ObjectOfType<Type::Symbol> {
  String* name;
};

Symbol intern(Context& cx, std::string_view name, Encoding encoding = Encoding::Utf8);
inline Symbol intern(Context& cx, String& name) { return intern(cx, name.view(), name.encoding()); }
Encoding encoding_of(Symbol symbol);
Array& all_symbols(Context& cx);
// A new String.
inline String& to_string(Context& cx, Symbol symbol) { return String::create(cx, symbol.text(), encoding_of(symbol)); }

}  // namespace carmine
