#include "stdlib/extensions.h"

#include "core/loading/loading.h"
#include "stdlib/etc/etc.h"
#include "stdlib/extensions_rows.h"
#include "stdlib/io/extensions.h"
#include "stdlib/reflection_rows.h"
#include "stdlib/ripper/ripper.h"
#include "stdlib/stringio/stringio.h"
#include "stdlib/system_rows.h"

namespace carmine {
namespace {

constexpr Extension extensions[] = {{"etc", "stdlib/etc/", define_etc},
                                    {"fcntl", "", define_fcntl},
                                    {"io/buffer", "stdlib/io/buffer/", define_io_buffer},
                                    {"io/nonblock", "", define_io_nonblock},
                                    {"io/wait", "", nullptr},  // Its methods are in the core.
                                    {"stringio", "stdlib/stringio/", define_string_io},
                                    {"monitor", "stdlib/monitor/", nullptr},
                                    {"rbconfig", "stdlib/rbconfig/", nullptr},
                                    {"ripper", "stdlib/ripper/", define_ripper},
                                    CARMINE_REFLECTION_ROWS CARMINE_SYSTEM_ROWS CARMINE_EXTENSIONS_ROWS};

}  // namespace

void register_extensions(Context& cx) { set_extensions(cx, extensions); }

}  // namespace carmine
