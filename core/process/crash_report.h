#pragma once

namespace carmine {

// From now on, a fault of the process's own (a bad address given to Fiddle, say) prints the Ruby backtrace before it
// kills. A handler that is there already, such as a sanitizer's, stays.
void install_crash_report();

}  // namespace carmine
