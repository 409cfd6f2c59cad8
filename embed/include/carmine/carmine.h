#pragma once

#include <carmine/program.h>

#include <memory>

namespace carmine {

// One Ruby, with its own classes, globals and threads. It belongs to the thread that made it.
class Engine {
 public:
  // Call on a thread that has made an engine, or on the main thread, before another thread makes one.
  static void allow_other_threads();

  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // Runs the program and its exit handlers, reports what nothing rescued, and returns the exit status.
  int run(const Program& program);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace carmine
