#include "vm/objects/string.h"

#include <algorithm>

#include "support/scope_exit.h"
#include "vm/debugging.h"
#include "vm/errors.h"

namespace carmine {
namespace {

constexpr size_t embedded_start = sizeof(String) - sizeof(void*);
constexpr size_t most_embedded = 128 - embedded_start - 1;

bool is_valid_utf8_from(const String& string, size_t offset) {
  return string.encoding() == Encoding::Utf8 && string.known_code_range() == CodeRange::Valid &&
         !utf8::is_continuation(string.data()[offset]);
}

}  // namespace

// The caller sets its size.
inline String& String::allocate_embedded(Context& cx, size_t capacity, Encoding encoding) {
  const size_t cell = (embedded_start + capacity + 16) & ~size_t{15};
  auto& string = create_object<String>(cx, cx.builtin(Builtin::String), cell - sizeof(String));
  string.flags = Embedded;
  string.detail = static_cast<uint8_t>(encoding);
  string.inline_capacity = static_cast<uint8_t>(cell - embedded_start - 1);
  string.data_ = reinterpret_cast<char*>(&string.buffer_);
  return string;
}

String& String::with_capacity(Context& cx, size_t capacity, Encoding encoding) {
  String& string = allocate_embedded(cx, capacity <= most_embedded ? capacity : 0, encoding);
  string.size_ = 0;
  if (capacity > most_embedded) [[unlikely]]
    string.use_new_buffer(cx, capacity);
  string.set_size(0);
  return string;
}

String& String::create(Context& cx, std::string_view bytes, Encoding encoding) {
  String& string = bytes.size() <= most_embedded ? allocate_embedded(cx, bytes.size(), encoding)
                                                 : with_capacity(cx, bytes.size(), encoding);
  copy_bytes(string.data_, bytes);
  string.set_size(bytes.size());
  return string;
}

String& String::ascii(Context& cx, std::string_view text) {
  String& string = create(cx, text, Encoding::UsAscii);
  string.set_code_range(CodeRange::Ascii);
  return string;
}

void String::use_new_buffer(Context& cx, size_t capacity) {
  if (capacity > max_size) raise(cx, Builtin::ArgumentError, "string size too big");
  // A large block starts a page. AMD's processors copy from a page's start to just past one several times as slowly as
  // they do to the next cache line.
  const size_t start = capacity > 2048 ? 64 : sizeof(Buffer);
  capacity = ((start + capacity + 16) & ~size_t{15}) - start - 1;
  auto* buffer = static_cast<Buffer*>(heap::allocate_bytes(start + capacity + 1));
  char* bytes = reinterpret_cast<char*>(buffer) + start;
  buffer->last = bytes + capacity;
  if (size_ > 0) std::memcpy(bytes, data_, size_ = std::min(size_, capacity));
  buffer_ = buffer;
  data_ = bytes;
  flags &= ~(Embedded | Shared);
}

void String::check_unlocked(Context& cx) const {
  if ((flags & Locked) != 0) raise(cx, Builtin::RuntimeError, "can't modify string; temporarily locked");
}

void String::thaw(Context& cx) {
  check_unlocked(cx);
  check_frozen(cx, *this);
  const Chill reason = reason_for_chill();
  flags &= ~Chilled;
  inline_capacity ^= static_cast<uint8_t>(reason);
  if (!warning_switch(cx, "deprecated"_sym)) return;
  // Callers hold offsets into it, so `Warning.warn` must not get to change it.
  freeze();
  const ScopeExit unfreeze([&] { flags &= ~Frozen; });
  if (const String* origin = origin_of(cx, *this))
    return warn_deprecated(cx, join_text(cx, "literal string will be frozen in the future\n", *origin,
                                         ": info: the string was created here"));
  warn_deprecated(cx, reason == Chill::OfLiteral
                          ? join_text(cx,
                                      "literal string will be frozen in the future (run with "
                                      "--debug-frozen-string-literal for more information)")
                          : join_text(cx, "string returned by :", *this, ".to_s will be frozen in the future"));
}

void String::reallocate(Context& cx, size_t wanted) {
  allow_change(cx);
  if (has_room_for(wanted)) return;
  use_new_buffer(cx, wanted > size_ ? std::max(wanted, 2 * size_) : size_);
  set_size(size_);
}

void String::share_tail_of(String& other, size_t offset) {
  buffer_ = other.buffer_;
  data_ = other.data_ + offset;
  size_ = other.size_ - offset;
  flags = (flags & ~Embedded) | Shared;
  other.flags |= Shared;
}

// Sharing makes the next change to either copy it all, so only a large part is worth sharing.
String& String::substring(Context& cx, size_t offset, size_t length) {
  const bool shares = length > most_embedded && offset + length == size_ && (flags & Locked) == 0 &&
                      (length >= offset || (flags & (Frozen | Shared)) != 0);
  String& part = create(cx, {data_ + offset, shares ? 0 : length}, encoding());
  if (shares) part.share_tail_of(*this, offset);
  if (length == size_ || known_code_range() == CodeRange::Ascii)
    part.set_code_range(known_code_range());
  else if (shares && is_valid_utf8_from(*this, offset))
    part.set_code_range(ascii_prefix_length(part.view()) == length ? CodeRange::Ascii : CodeRange::Valid);
  return part;
}

String& String::duplicate(Context& cx) {
  if (size_ > most_embedded) return substring(cx, 0, size_);
  String& copy = allocate_embedded(cx, size_, encoding());
  copy_bytes(copy.data_, view());
  copy.set_size(size_);
  copy.flags |= flags & CodeRangeBits;
  return copy;
}

String& String::frozen_copy(Context& cx) {
  if (is_frozen()) return *this;
  String& copy = duplicate(cx);
  copy.freeze();
  return copy;
}

std::string_view String::make_room_for(Context& cx, std::string_view bytes) {
  const bool is_own = bytes.data() >= data_ && bytes.data() < data_ + size_;
  const size_t own_offset = is_own ? bytes.data() - data_ : 0;
  reallocate(cx, size_ + bytes.size());
  return is_own ? std::string_view(data_ + own_offset, bytes.size()) : bytes;
}

void String::replace_bytes(Context& cx, size_t offset, size_t length, std::string_view bytes, CodeRange their_range) {
  if (bytes.empty() && offset == 0) return keep_only(cx, length, size_ - length);
  if (bytes.empty() && their_range == CodeRange::Valid) their_range = CodeRange::Ascii;  // As empty UTF-16 is.
  if (bytes.data() >= data_ && bytes.data() < data_ + size_) bytes = create(cx, bytes).view();
  const size_t size = size_ - length + bytes.size();
  allow_change(cx);
  const bool may_become_ascii = known_code_range() != CodeRange::Ascii && their_range != CodeRange::Valid &&
                                ascii_prefix_length({data_ + offset, length}) < length;
  if ((flags & Shared) == 0) reserve(cx, size);
  const std::string_view tail = view().substr(offset + length);
  // A shared tail is copied straight to its new place.
  if ((flags & Shared) != 0) {
    const ScopeExit restore([this, old = std::exchange(size_, offset)] { size_ = old; });
    use_new_buffer(cx, size);
  }
  if (data_ + offset + bytes.size() != tail.data())
    std::memmove(data_ + offset + bytes.size(), tail.data(), tail.size());
  copy_bytes(data_ + offset, bytes);
  set_size(size);
  // What follows is looked at first, since a walk that replaces characters has yet to come to them.
  const bool is_unknown = may_become_ascii && ascii_prefix_length(view().substr(offset)) == size - offset;
  set_code_range(is_unknown ? CodeRange::Unknown : joined(known_code_range(), their_range));
}

void String::keep_only(Context& cx, size_t offset, size_t length) {
  allow_change(cx);
  const bool keeps_end = offset + length == size_;
  if ((flags & Embedded) != 0)
    std::memmove(data_, data_ + offset, length);
  else
    data_ += offset;
  size_ = length;
  if ((flags & Shared) != 0 && !keeps_end) use_new_buffer(cx, length);
  if ((flags & Shared) == 0) set_size(length);
  set_code_range(known_code_range() == CodeRange::Ascii ? CodeRange::Ascii : CodeRange::Unknown);
}

void String::append_foreign(Context& cx, String& other) {
  if (other.empty()) return allow_change(cx);
  // Looking at the other first saves scanning this one, which is usually the longer.
  if (!other.is_ascii() || !is_ascii_compatible(encoding())) {
    const Encoding common = common_encoding(cx, *this, other);
    if (common != encoding()) set_encoding(cx, common);
  }
  append_bytes(cx, other.view(), other.code_range());
}

void String::assign(Context& cx, String& other) {
  allow_change(cx);
  if (&other == this) return;
  if (other.size_ > most_embedded && (other.flags & Locked) == 0) {
    share_tail_of(other, 0);
  } else {
    size_ = 0;
    append_bytes(cx, other.view());
  }
  detail = other.detail;
  set_code_range(other.known_code_range());
}

void String::set_encoding(Context& cx, Encoding encoding) {
  allow_change(cx);
  if (encoding == this->encoding()) return;
  detail = static_cast<uint8_t>(encoding);
  if (known_code_range() != CodeRange::Ascii || !is_ascii_compatible(encoding)) set_code_range(CodeRange::Unknown);
}

std::optional<Encoding> compatible_encoding(String& left, String& right) {
  if (left.encoding() == right.encoding() || right.empty()) return left.encoding();
  if (left.empty())
    return is_ascii_compatible(left.encoding()) && right.is_ascii() ? left.encoding() : right.encoding();
  if (!is_ascii_compatible(left.encoding()) || !is_ascii_compatible(right.encoding())) return std::nullopt;
  if (right.is_ascii()) return left.encoding();
  if (left.is_ascii()) return right.encoding();
  return std::nullopt;
}

Encoding common_encoding(Context& cx, String& left, String& right) {
  if (const std::optional<Encoding> common = compatible_encoding(left, right)) return *common;
  raise(cx, Builtin::CompatibilityError, "incompatible character encodings: ", display_name(left.encoding()), " and ",
        display_name(right.encoding()));
}

}  // namespace carmine
