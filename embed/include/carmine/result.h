#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace carmine {

// Why Ruby gave no value. It is plain data, so it may outlive its engine or go to another thread. Thrown from a bound
// function, it raises in Ruby.
class Error : public std::exception {
 public:
  enum class Kind : uint8_t {
    Exception,
    Exit,     // By `exit`, `abort` or `exit!`.
    Stopped,  // By `Engine::stop`. From here on they are no Ruby exception, and have no class name.
    Deadline,
    HeapCap,
    Jump,    // A `break`, `return` or `throw` is leaving the bound function. It goes on when that ends.
    Misuse,  // Of this interface, such as a handle of another engine.
  };

  struct Details {
    Kind kind = Kind::Exception;
    std::string class_name = {};
    std::string message = {};
    std::string full_message = {};
    std::vector<std::string> backtrace = {};
    int exit_status = 1;
  };

  // `throw carmine::Error("KeyError", "no such order")`
  Error(std::string class_name, std::string message);
  explicit Error(Details details);

  Kind kind() const { return details_->kind; }
  const std::string& class_name() const { return details_->class_name; }
  const std::string& message() const { return details_->message; }
  // With the class, the backtrace and the causes, as `ruby` prints it.
  const std::string& full_message() const { return details_->full_message; }
  const std::vector<std::string>& backtrace() const { return details_->backtrace; }
  int exit_status() const { return details_->exit_status; }
  const char* what() const noexcept override { return details_->message.c_str(); }

  // Copies share them.
  const std::shared_ptr<const Details>& details() const { return details_; }

 private:
  std::shared_ptr<const Details> details_;
};

// A `T` or an Error. Asking for a value that is not there throws the Error.
template <typename T>
class [[nodiscard]] Result {
  using Stored = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

 public:
  // What `work` returns, or the Error that it throws.
  template <typename Work>
  static Result of(Work&& work) {
    try {
      if constexpr (std::is_void_v<T>) {
        work();
        return Result(std::in_place_index<0>);
      } else {
        return Result(std::in_place_index<0>, work());
      }
    } catch (const Error& error) {
      return Result(std::in_place_index<1>, error);
    }
  }

  explicit operator bool() const { return outcome_.index() == 0; }
  const Error& error() const { return std::get<1>(outcome_); }

  const Stored& value() const& { return checked(outcome_); }
  T value() && { return static_cast<T>(std::move(checked(outcome_))); }
  const Stored& operator*() const& { return value(); }
  T operator*() && { return std::move(*this).value(); }
  const Stored* operator->() const { return &value(); }
  Stored value_or(Stored otherwise) const { return *this ? value() : std::move(otherwise); }

 private:
  template <size_t Index, typename... Contents>
  explicit Result(std::in_place_index_t<Index> which, Contents&&... contents)
      : outcome_(which, std::forward<Contents>(contents)...) {}

  template <typename Outcome>
  static auto& checked(Outcome& outcome) {
    if (outcome.index() != 0) throw Error(*std::get_if<1>(&outcome));
    return *std::get_if<0>(&outcome);
  }

  std::variant<Stored, Error> outcome_;
};

}  // namespace carmine
