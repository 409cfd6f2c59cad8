#include "embed/watchdog.h"

#include <thread>

namespace carmine {

void Watchdog::set(Deadline deadline) {
  const std::scoped_lock guard(shared_->mutex);
  // A later deadline is found when the earlier one comes.
  if (!deadline || deadline < shared_->deadline) shared_->changed.notify_one();
  shared_->deadline = deadline;
  shared_->has_barked = deadline && *deadline <= std::chrono::steady_clock::now();
  if (!deadline || shared_->is_watched) return;
  std::thread([shared = shared_] { watch(*shared); }).detach();
  shared_->is_watched = true;
}

void Watchdog::watch(Shared& shared) {
  std::unique_lock guard(shared.mutex);
  while (shared.deadline && std::chrono::steady_clock::now() < *shared.deadline)
    shared.changed.wait_until(guard, Deadline(shared.deadline).value());
  shared.is_watched = false;
  if (!shared.deadline) return;
  shared.has_barked = true;
  request_stop(shared.cx, StopReason::Deadline);
}

}  // namespace carmine
