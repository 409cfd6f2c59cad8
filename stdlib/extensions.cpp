#include "stdlib/extensions.h"

#include "core/loading/loading.h"
#include "stdlib/etc/etc.h"
#include "stdlib/stringio/stringio.h"

namespace carmine {
namespace {

constexpr Extension extensions[] = {
    {"etc", "stdlib/etc/", define_etc},
    {"stringio", "stdlib/stringio/", define_string_io},
    {"monitor", "stdlib/monitor/", nullptr},
    {"rbconfig", "stdlib/rbconfig/", nullptr},
};

}  // namespace

void register_extensions(Context& cx) { set_extensions(cx, extensions); }

}  // namespace carmine
