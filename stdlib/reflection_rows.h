#pragma once

#include "stdlib/definitions.h"
#include "stdlib/modules.h"
#include "stdlib/objspace/objspace.h"

// clang-format off
#define CARMINE_REFLECTION_ROWS \
  {"fiddle", "", [](Context& cx) { require_library(cx, "fiddle/ffi_backend"); }, true}, \
  {"fiddle/ffi_backend", "stdlib/fiddle/", [](Context& cx) { run_module(cx, "fiddle", "define_fiddle"); }}, \
  {"objspace", "stdlib/objspace/", define_objspace}, \
  {"openssl", "stdlib/openssl/", [](Context& cx) { run_module(cx, "openssl", "define_openssl"); }},
// clang-format on
