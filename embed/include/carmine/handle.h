#pragma once

#include <carmine/result.h>

#include <string_view>
#include <utility>

namespace carmine {

class Engine;
class Handle;

namespace detail {

// The part of an engine that stays until its last handle is gone.
struct Anchor {
  size_t references = 1;
  Engine* engine = nullptr;  // Null once it is destroyed.
};

// A Ruby value. These few need nothing of the engine, so that passing them costs no call.
using Word = uint64_t;
inline constexpr Word false_word = 0;
inline constexpr Word nil_word = 4;
inline constexpr Word true_word = 20;
constexpr bool is_small_integer(Word word) { return (word & 1) != 0; }
constexpr int64_t small_integer_of(Word word) { return static_cast<int64_t>(word) >> 1; }
constexpr Word word_of_small_integer(int64_t number) { return static_cast<Word>(number) << 1 | 1; }
constexpr bool needs_root(Word word) { return (word & 7) == 0 && word != false_word; }

struct SmallInteger {
  int64_t value;
};

Word* take_root(Anchor& anchor, Word word);
void release(Anchor& anchor, Word* root) noexcept;

}  // namespace detail

// Text, or a Symbol from `Engine::symbol`, which is quicker.
struct MethodName {
  MethodName(const char* name) : text(name) {}
  MethodName(std::string_view name) : text(name) {}
  MethodName(const std::string& name) : text(name) {}
  MethodName(const Handle& name) : symbol(&name) {}

  std::string_view text;
  const Handle* symbol = nullptr;
};

// Keeps a Ruby value alive, wherever it is stored. Like its engine, it is for one thread at a time.
class Handle {
 public:
  Handle() = default;  // A nil that any engine takes.
  Handle(detail::Anchor& anchor, detail::Word word) : Handle(&anchor, word) {}
  explicit Handle(detail::SmallInteger number) : word_(detail::word_of_small_integer(number.value)) {}
  Handle(const Handle& other) : Handle(other.anchor_, other.word_) {}
  Handle(Handle&& other) noexcept
      : anchor_(std::exchange(other.anchor_, nullptr)),
        word_(std::exchange(other.word_, detail::nil_word)),
        root_(std::exchange(other.root_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(anchor_, other.anchor_);
    std::swap(word_, other.word_);
    std::swap(root_, other.root_);
    return *this;
  }
  ~Handle() {
    if (anchor_ != nullptr && (--anchor_->references == 0 || root_ != nullptr)) detail::release(*anchor_, root_);
  }

  bool is_nil() const { return word_ == detail::nil_word; }
  bool is_truthy() const { return !is_nil() && word_ != detail::false_word; }
  // As `equal?`.
  bool operator==(const Handle& other) const { return word_ == other.word_; }

  template <typename T>
  Result<T> as() const;
  // Private methods too. The last arguments may be `keyword<"name">(…)` and `block(…)`.
  template <typename T = Handle, typename... Values>
  Result<T> call(const MethodName& name, Values&&... arguments) const;

  // Throws if it is gone.
  Engine& engine() const { return anchor_ != nullptr && anchor_->engine != nullptr ? *anchor_->engine : no_engine(); }

  detail::Anchor* anchor() const { return anchor_; }
  detail::Word word() const { return word_; }

 private:
  Handle(detail::Anchor* anchor, detail::Word word)
      : anchor_(anchor), word_(word), root_(detail::needs_root(word) ? detail::take_root(*anchor, word) : nullptr) {
    if (anchor != nullptr) ++anchor->references;
  }

  [[noreturn]] Engine& no_engine() const;

  detail::Anchor* anchor_ = nullptr;
  detail::Word word_ = detail::nil_word;
  detail::Word* root_ = nullptr;
};

}  // namespace carmine
