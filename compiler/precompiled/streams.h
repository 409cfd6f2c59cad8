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
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Numbers>
  void numbers(Numbers&... values) {
    ((values = static_cast<Numbers>(read())), ...);
  }
  template <typename Number>
  void change(Number& value, Number previous) {
    const uint32_t folded = read();
    value = static_cast<Number>(static_cast<uint32_t>(previous) + (folded >> 1 ^ (0 - (folded & 1))));
  }
  void text(std::string_view& value) {
    value = rest_.substr(0, read_length());
    rest_.remove_prefix(value.size());
  }
  template <typename T>
  void length(std::vector<T>& elements) {
    elements.assign(read_length(), T{});
  }
  void require(bool condition) {
    if (condition) return;
    has_failed_ = true;
    rest_ = {};
  }

  bool has_failed() const { return has_failed_; }
  std::string_view rest() const { return rest_; }

 private:
  [[gnu::always_inline]] uint32_t read() {
    if (rest_.empty() || static_cast<unsigned char>(rest_.front()) >= 0x80) return read_long();
    return static_cast<unsigned char>(std::exchange(rest_, {rest_.data() + 1, rest_.size() - 1}).front());
  }

  uint32_t read_long() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= (byte & 0x7fU) << shift;
      if (byte < 0x80) return value;
    }
    require(false);
    return 0;
  }

  // Every element takes a byte at least.
  size_t read_length() {
    const uint32_t count = read();
    require(count <= rest_.size());
    return has_failed_ ? 0 : count;
  }

  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace carmine
