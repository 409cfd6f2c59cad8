#pragma once

#include <exception>

#include "vm/binding.h"

namespace carmine {

// Carries what a callback throws past libyaml, which has to return in order to stay consistent.
class Callback {
 public:
  // Gives what libyaml wants: whether it succeeded.
  template <typename Work>
  int run(Work work) noexcept {
    try {
      work();
      return 1;
    } catch (...) {
      failure_ = std::current_exception();
      return 0;
    }
  }
  void rethrow() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  std::exception_ptr failure_;
};

void define_yaml_parser(Context& cx, Module& psych);
void define_yaml_emitter(Context& cx, Module& psych);

}  // namespace carmine
