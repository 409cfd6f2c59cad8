#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Numbers take seven bits to a byte. The two classes have the same functions, so that one template describes a
// format for both.
namespace carmine {

class ByteWriter {
 public:
  template <typename... Numbers>
  void numbers(Numbers... values) {
    (write(static_cast<uint32_t>(values)), ...);
  }
  // For one that is near `previous`.
  template <typename Number>
  void change(Number value, Number previous) {
    const uint32_t difference = static_cast<uint32_t>(value) - static_cast<uint32_t>(previous);
    write(difference << 1 ^ (0 - (difference >> 31)));
  }
  void text(std::string_view value) {
    numbers(value.size());
    bytes += value;
  }
  template <typename T>
  void length(const std::vector<T>& elements) {
    numbers(elements.size());
  }
  void require(bool /*condition*/) {}

  std::string bytes;

 private:
  void write(uint32_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }
};

// Once it has failed, it reads zeros.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <typename... Numbers>
  [[gnu::always_inline]] void numbers(Numbers&... values) {
    ((values = static_cast<Numbers>(read())), ...);
  }
  template <typename Number>
  [[gnu::always_inline]] void change(Number& value, Number previous) {
    const uint32_t folded = read();
    value = static_cast<Number>(static_cast<uint32_t>(previous) + (folded >> 1 ^ (0 - (folded & 1))));
  }
  [[gnu::always_inline]] void text(std::string_view& value) {
    const size_t size = read_length();
    value = {std::exchange(next_, next_ + size), size};
  }
  template <typename T>
  [[gnu::always_inline]] void length(std::vector<T>& elements) {
    elements.clear();
    elements.resize(read_length());
  }
  void require(bool condition) {
    if (condition) return;
    has_failed_ = true;
    next_ = end_;
  }

  bool has_failed() const { return has_failed_; }
  std::string_view rest() const { return {next_, end_}; }

 private:
  [[gnu::always_inline]] uint32_t read() {
    if (next_ != end_ && static_cast<unsigned char>(*next_) < 0x80) [[likely]]
      return *next_++;
    uint32_t value = 0;
    for (int shift = 0; shift < 32 && next_ != end_; shift += 7) {
      const auto byte = static_cast<unsigned char>(*next_++);
      value |= (byte & 0x7fU) << shift;
      if (byte < 0x80) return value;
    }
    require(false);
    return 0;
  }

  // Every element takes a byte at least.
  [[gnu::always_inline]] size_t read_length() {
    const uint32_t count = read();
    require(count <= rest().size());
    return has_failed_ ? 0 : count;
  }

  const char* next_;
  const char* end_;
  bool has_failed_ = false;
};

}  // namespace carmine
