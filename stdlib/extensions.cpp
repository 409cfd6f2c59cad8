#include "stdlib/extensions.h"

#include <algorithm>

#include "core/loading/loading.h"
#include "stdlib/bigdecimal/extension.h"
#include "stdlib/cgi/escape.h"
#include "stdlib/coverage/counters.h"
#include "stdlib/date/extension.h"
#include "stdlib/definitions.h"
#include "stdlib/etc/etc.h"
#include "stdlib/io/extensions.h"
#include "stdlib/json/json.h"
#include "stdlib/modules.h"
#include "stdlib/objspace/objspace.h"
#include "stdlib/pathname/pathname.h"
#include "stdlib/pty/pty.h"
#include "stdlib/ractor/ractor.h"
#include "stdlib/rbconfig/sizes.h"
#include "stdlib/ripper/ripper.h"
#include "stdlib/socket/socket.h"
#include "stdlib/stringio/stringio.h"
#include "stdlib/strscan/strscan.h"
#include "stdlib/syslog/syslog.h"

namespace carmine {
namespace {

constexpr Extension extensions[] = {
    {"bigdecimal", "stdlib/bigdecimal/", define_big_decimal, true},
    {"carmine/pathname", "stdlib/pathname/", define_pathname},
    {"cgi/escape", "stdlib/cgi/", define_cgi_escape},
    {"coverage", "stdlib/coverage/", define_coverage},
    {"date_core", "stdlib/date/", define_date},
    {"digest", "stdlib/digest/digest.rb", [](Context& cx) { run_module(cx, "digest", "define_digest"); }},
    {"digest/bubblebabble", "stdlib/digest/bubblebabble.rb",
     [](Context& cx) { run_module(cx, "digest", "define_bubblebabble"); }},
    {"digest/md5", "", [](Context& cx) { run_module(cx, "digest", "define_md5"); }},
    {"digest/rmd160", "", [](Context& cx) { run_module(cx, "digest", "define_rmd160"); }},
    {"digest/sha1", "", [](Context& cx) { run_module(cx, "digest", "define_sha1"); }},
    {"digest/sha2", "", [](Context& cx) { run_module(cx, "digest", "define_sha2"); }},
    {"erb/escape", "", define_erb_escape},
    {"etc", "stdlib/etc/", define_etc},
    {"fcntl", "", define_fcntl},
    {"fiddle", "", [](Context& cx) { require_library(cx, "fiddle/ffi_backend"); }, true},
    {"fiddle/ffi_backend", "stdlib/fiddle/", [](Context& cx) { run_module(cx, "fiddle", "define_fiddle"); }},
    {"io/buffer", "stdlib/io/buffer/", define_io_buffer},
    {"io/console", "stdlib/io/console/", define_io_console},
    {"io/nonblock", "", define_io_nonblock},
    {"io/wait", "", nullptr},  // Its methods are in the core.
    {"json/ext/generator", "stdlib/json/", define_json_generator},
    {"json/ext/parser", "", define_json_parser},
    {"monitor", "stdlib/monitor/", nullptr},
    {"objspace", "stdlib/objspace/", define_objspace},
    {"openssl", "stdlib/openssl/", [](Context& cx) { run_module(cx, "openssl", "define_openssl"); }},
    {"psych", "", [](Context& cx) { run_module(cx, "psych", "define_psych"); }},
    {"pty", "stdlib/pty/", define_pty},
    {"racc/cparse", "stdlib/racc/", nullptr},
    {"ractor", "stdlib/ractor/", define_ractor},
    {"rbconfig", "stdlib/rbconfig/", nullptr},
    {"rbconfig/sizeof", "", define_c_sizes},
    {"ripper", "stdlib/ripper/", define_ripper},
    {"socket", "stdlib/socket/", define_socket},
    {"stringio", "stdlib/stringio/", define_string_io},
    {"strscan", "", define_string_scanner},
    {"syslog_ext", "stdlib/syslog/", define_syslog},
    {"zlib", "stdlib/zlib/", [](Context& cx) { run_module(cx, "zlib", "define_zlib"); }},
};

// Their C++ reaches nothing outside the engine. Each stands for the features under it too.
constexpr std::string_view self_contained[] = {
    "bigdecimal", "carmine/pathname", "cgi",      "date_core", "digest",   "erb",     "json", "monitor", "psych",
    "racc",       "ractor",           "rbconfig", "ripper",    "stringio", "strscan", "zlib"};

bool is_self_contained(const Extension& extension) {
  return std::ranges::any_of(self_contained, [&](std::string_view name) {
    return extension.feature == name || extension.feature.substr(0, extension.feature.find('/')) == name;
  });
}

}  // namespace

void register_extensions(Context& cx, bool is_confined) {
  if (!is_confined) return set_extensions(cx, extensions);
  auto& allowed = cx.state<Vector<Extension>>();
  std::ranges::copy_if(extensions, std::back_inserter(allowed), is_self_contained);
  set_extensions(cx, allowed);
}

}  // namespace carmine
