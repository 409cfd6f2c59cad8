#include "stdlib/extensions.h"

#include "core/loading/loading.h"

namespace carmine {
namespace {

constexpr Extension extensions[] = {
    {"monitor", "stdlib/monitor/", nullptr},
    {"rbconfig", "stdlib/rbconfig/", nullptr},
};

}  // namespace

void register_extensions(Context& cx) { set_extensions(cx, extensions); }

}  // namespace carmine
