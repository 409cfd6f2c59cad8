#pragma once

#include "stdlib/bigdecimal/extension.h"
#include "stdlib/cgi/escape.h"
#include "stdlib/date/extension.h"
#include "stdlib/json/json.h"
#include "stdlib/modules.h"
#include "stdlib/rbconfig/sizes.h"
#include "stdlib/strscan/strscan.h"

// clang-format off
#define CARMINE_EXTENSIONS_ROWS \
  {"bigdecimal", "stdlib/bigdecimal/", define_big_decimal, true}, \
  {"cgi/escape", "stdlib/cgi/", define_cgi_escape}, \
  {"date_core", "stdlib/date/", define_date}, \
  {"digest", "stdlib/digest/digest.rb", [](Context& cx) { run_module(cx, "digest", "define_digest"); }}, \
  {"digest/bubblebabble", "stdlib/digest/bubblebabble.rb", [](Context& cx) { run_module(cx, "digest", "define_bubblebabble"); }}, \
  {"digest/md5", "", [](Context& cx) { run_module(cx, "digest", "define_md5"); }}, \
  {"digest/rmd160", "", [](Context& cx) { run_module(cx, "digest", "define_rmd160"); }}, \
  {"digest/sha1", "", [](Context& cx) { run_module(cx, "digest", "define_sha1"); }}, \
  {"digest/sha2", "", [](Context& cx) { run_module(cx, "digest", "define_sha2"); }}, \
  {"erb/escape", "", define_erb_escape}, \
  {"json/ext/generator", "stdlib/json/", define_json_generator}, \
  {"json/ext/parser", "", define_json_parser}, \
  {"psych", "", [](Context& cx) { run_module(cx, "psych", "define_psych"); }}, \
  {"racc/cparse", "stdlib/racc/", nullptr}, \
  {"rbconfig/sizeof", "", define_c_sizes}, \
  {"strscan", "", define_string_scanner}, \
  {"zlib", "stdlib/zlib/", [](Context& cx) { run_module(cx, "zlib", "define_zlib"); }},
// clang-format on
