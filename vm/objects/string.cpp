#include "vm/objects/string.h"

#include <algorithm>

#include "vm/errors.h"

namespace carmine {
namespace {

constexpr size_t embedded_start = sizeof(String) - sizeof(void*);
constexpr size_t most_embedded = 128 - embedded_start - 1;

CodeRange joined(CodeRange left, CodeRange right) {
  auto is_whole = [](CodeRange range) { return range == CodeRange::Ascii || range == CodeRange::Valid; };
  return is_whole(left) && is_whole(right) ? std::max(left, right) : CodeRange::Unknown;
}

}  // namespace

String& String::with_capacity(Context& cx, size_t capacity, Encoding encoding) {
  const bool embeds = capacity <= most_embedded;
  const size_t cell = embeds ? (embedded_start + capacity + 16) & ~size_t{15} : sizeof(String);
  auto& string = create_object<String>(cx, cx.builtin(Builtin::String), cell - sizeof(String));
  string.detail = static_cast<uint8_t>(encoding);
  string.size_ = 0;
  if (embeds) [[likely]] {
    string.flags = Embedded;
    string.inline_capacity = static_cast<uint8_t>(cell - embedded_start - 1);
    string.data_ = reinterpret_cast<char*>(&string.buffer_);
  } else {
    string.use_new_buffer(cx, capacity);
  }
  string.set_size(0);
  return string;
}

String& String::create(Context& cx, std::string_view bytes, Encoding encoding) {
  String& string = with_capacity(cx, bytes.size(), encoding);
  std::ranges::copy(bytes, string.data_);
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
  capacity = ((sizeof(Buffer) + capacity + 16) & ~size_t{15}) - sizeof(Buffer) - 1;
  auto* buffer = static_cast<Buffer*>(heap::allocate_bytes(sizeof(Buffer) + capacity + 1));
  buffer->last = buffer->bytes() + capacity;
  if (size_ > 0) std::memcpy(buffer->bytes(), data_, size_ = std::min(size_, capacity));
  buffer_ = buffer;
  data_ = buffer->bytes();
  flags &= ~(Embedded | Shared);
}

void String::reallocate(Context& cx, size_t wanted) {
  check_frozen(cx, *this);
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
  const bool shares = length > most_embedded && offset + length == size_ && length >= offset;
  String& part = create(cx, view().substr(offset, shares ? 0 : length), encoding());
  if (shares) part.share_tail_of(*this, offset);
  if (length == size_ || known_code_range() == CodeRange::Ascii) part.set_code_range(known_code_range());
  return part;
}

String& String::frozen_copy(Context& cx) {
  if (is_frozen()) return *this;
  String& copy = duplicate(cx);
  copy.freeze();
  return copy;
}

void String::append_bytes(Context& cx, std::string_view bytes, CodeRange their_range) {
  const bool is_own = bytes.data() >= data_ && bytes.data() < data_ + size_;
  const size_t own_offset = is_own ? bytes.data() - data_ : 0;
  reserve(cx, size_ + bytes.size());
  std::copy_n(is_own ? data_ + own_offset : bytes.data(), bytes.size(), data_ + size_);
  set_code_range(empty() ? their_range : joined(known_code_range(), their_range));
  set_size(size_ + bytes.size());
}

void String::replace_bytes(Context& cx, size_t offset, size_t length, std::string_view bytes) {
  if (bytes.data() >= data_ && bytes.data() < data_ + size_) bytes = create(cx, bytes).view();
  const size_t size = size_ - length + bytes.size();
  reserve(cx, size);
  std::memmove(data_ + offset + bytes.size(), data_ + offset + length, size_ - offset - length);
  std::ranges::copy(bytes, data_ + offset);
  set_size(size);
  set_code_range(CodeRange::Unknown);
}

void String::append(Context& cx, String& other) {
  if (encoding() != other.encoding()) [[unlikely]] {
    if (other.empty()) return check_frozen(cx, *this);
    const Encoding common = common_encoding(cx, *this, other);
    if (common != encoding()) set_encoding(cx, common);
  }
  append_bytes(cx, other.view(), other.code_range());
}

void String::assign(Context& cx, String& other) {
  check_frozen(cx, *this);
  if (&other == this) return;
  if (other.size_ > most_embedded) {
    share_tail_of(other, 0);
  } else {
    size_ = 0;
    append_bytes(cx, other.view());
  }
  detail = other.detail;
  set_code_range(other.known_code_range());
}

void String::set_encoding(Context& cx, Encoding encoding) {
  check_frozen(cx, *this);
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
