#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace carmine {

// What `ruby` takes from its command line.
struct Program {
  std::string path;                   // "-" reads standard input.
  std::optional<std::string> source;  // Run instead of the file at `path`.
  std::vector<std::string> arguments;
  std::vector<std::string> load_path;
  std::vector<std::string> required_features;
  std::string installation;  // The folder that holds `lib/ruby`. Without one there is only the core.
  bool uses_gems = true;
  std::optional<bool> frozen_string_literals;
  bool prints_parser_summary = false;  // To standard error, at the end.
  int warning_level = 1;
  bool owns_process = false;  // It handles the process's signals, and may end by one.
};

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
