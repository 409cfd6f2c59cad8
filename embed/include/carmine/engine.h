#pragma once

#include <carmine/handle.h>

#include <chrono>
#include <functional>
#include <optional>

namespace carmine {

template <typename T>
class BoundClass;

// Source that was compiled once, to run often.
class CompiledScript {
 public:
  template <typename T = Handle>
  Result<T> run() const;

 private:
  friend class Engine;
  explicit CompiledScript(Handle code) : code_(std::move(code)) {}
  Handle execute() const;

  Handle code_;
};

// One Ruby, with its own classes, globals and threads. Any thread may use it, one at a time.
//
// What runs Ruby code returns a Result. What sets the engine up throws an Error if it fails.
class Engine {
 public:
  using Output = std::function<void(std::string_view)>;

  struct Options {
    Output output = {};  // Takes what is written to `STDOUT`.
    Output error_output = {};
    std::vector<std::string> load_path = {};
    // The folder that holds `lib/ruby`, or "" for the core alone. The shared library knows its own.
    std::optional<std::string> installation = {};
    std::optional<size_t> heap_cap = {};  // In bytes.
    bool is_confined = false;             // It cannot reach files, processes, the environment, sockets or Fiddle.
  };

  Engine();
  explicit Engine(Options options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  // Runs the `at_exit` blocks, ends the threads, destroys the C++ objects that Ruby holds and closes the files.
  ~Engine();

  // Each has its own local variables, as a file has.
  template <typename T = Handle>
  Result<T> eval(std::string_view source, std::string_view file = "(eval)");
  Result<CompiledScript> compile(std::string_view source, std::string_view file = "(eval)");
  Result<bool> require(std::string_view feature);
  // Has `require` and `load` find this source as if it were a file at `path`, ending in ".rb", in the load path.
  void provide(std::string_view path, std::string_view source);

  // A method of the top level.
  template <typename T = Handle, typename... Values>
  Result<T> call(const MethodName& name, Values&&... arguments);

  // A path is "Name" or "Outer::Name", and a global's name starts with "$".
  template <typename T = Handle>
  Result<T> constant(std::string_view path);
  template <typename T>
  void set_constant(std::string_view path, T&& value);
  template <typename T = Handle>
  Result<T> global(std::string_view name);
  template <typename T>
  void set_global(std::string_view name, T&& value);

  template <typename T>
  Handle value(T&& given);
  Handle symbol(std::string_view name);
  // The Ruby exception behind an error of this engine, or nil.
  Handle exception_of(const Error& error);

  // A method of the top level, or of one object such as a module.
  template <typename Function>
  void define(std::string_view name, Function function);
  template <typename Function>
  void define(const Handle& object, std::string_view name, Function function);
  Handle define_module(std::string_view path);
  // `Base`, unless it is void, was defined before.
  template <typename T, typename Base = void>
  BoundClass<T> define_class(std::string_view path);

  // Any thread may call these four at any time. The first two do nothing unless Ruby is running.
  // Raises Interrupt, which Ruby can rescue.
  void interrupt();
  // Ends the running call and all Ruby threads. No `rescue` or `ensure` clause runs.
  void stop();
  // Stops likewise once this time has passed, and then refuses calls until the deadline is cleared or set again.
  void set_deadline(std::chrono::steady_clock::duration from_now);
  void clear_deadline();

  // Also destroys the C++ objects that Ruby no longer reaches.
  void collect_garbage();

  detail::Anchor& anchor() const { return *anchor_; }

 private:
  Handle evaluate(std::string_view source, std::string_view file);
  Handle read_constant(std::string_view path);
  void write_constant(std::string_view path, const Handle& value);
  Handle read_global(std::string_view name);
  void write_global(std::string_view name, const Handle& value);

  detail::Anchor* anchor_;
  Handle main_;
};

}  // namespace carmine
