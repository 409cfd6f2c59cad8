#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "vm/concurrency/thread.h"

namespace carmine {

// Stops an engine at a deadline, from a thread that exists only while there is one.
class Watchdog {
 public:
  explicit Watchdog(Context& cx) : shared_(std::make_shared<Shared>(cx)) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { set(std::nullopt); }

  void set(Deadline deadline);
  bool has_barked() const { return shared_->has_barked; }

 private:
  struct Shared {
    explicit Shared(Context& engine) : cx(engine) {}

    Context& cx;  // Gone, perhaps, unless there is a deadline.
    std::mutex mutex;
    std::condition_variable changed;
    Deadline deadline;
    bool is_watched = false;
    std::atomic<bool> has_barked = false;
  };

  static void watch(Shared& shared);

  std::shared_ptr<Shared> shared_;
};

}  // namespace carmine
