#include "vm/memory/pacing.h"

#include <algorithm>

#include "vm/memory/collector.h"

namespace carmine::heap {
namespace {

constexpr double wanted_share_of_time = 0.15;
constexpr double least_share_of_live = 0.25;
constexpr double greatest_share_of_live = 0.6;
constexpr size_t modest_allowance = size_t{8} << 20;  // Granted however little is live.
// The heap grows by an eighth at a time. This also keeps the collector's own allowance below ours.
constexpr int growth_divisor = 8;

}  // namespace

void start_pacing() {
  GC_set_free_space_divisor(growth_divisor);
  GC_set_min_bytes_allocd(least_allowance);
}

size_t allowance() { return GC_get_min_bytes_allocd(); }

void pace_after(const Collection& latest, const Collection& previous) {
  const auto live = static_cast<double>(latest.heap_bytes - latest.free_bytes);
  const double share_of_time = std::chrono::duration<double>(latest.duration) /
                               (latest.start + latest.duration - previous.start - previous.duration);
  const double wanted = static_cast<double>(allowance()) * std::clamp(share_of_time / wanted_share_of_time, 0.75, 2.0);
  const double least = std::max<double>(least_allowance, live * least_share_of_live);
  const double greatest = std::max<double>(modest_allowance, live * greatest_share_of_live);
  GC_set_min_bytes_allocd(static_cast<size_t>(std::clamp(wanted, least, greatest)));
}

}  // namespace carmine::heap
