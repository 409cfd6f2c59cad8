#pragma once

#include <cstddef>
#include <cstring>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace carmine {

// Owns many small objects that die together. Their destructors never run.
class Arena final : public std::pmr::monotonic_buffer_resource {
 public:
  using monotonic_buffer_resource::monotonic_buffer_resource;

  template <typename T, typename... Fields>
  T* make(Fields&&... fields) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (do_allocate(sizeof(T), alignof(T))) T{std::forward<Fields>(fields)...};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> elements) {
    if (elements.empty()) return {};
    void* storage = do_allocate(elements.size_bytes(), alignof(T));
    std::memcpy(storage, static_cast<const void*>(elements.data()), elements.size_bytes());
    return {static_cast<T*>(storage), elements.size()};
  }

  std::string_view copy(std::string_view text) {
    std::span<char> characters = copy(std::span<const char>(text));
    return {characters.data(), characters.size()};
  }
};

}  // namespace carmine
