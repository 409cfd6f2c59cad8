#pragma once

#include <string_view>

#include "vm/context.h"

// X(folder). Each defines its C++ methods in `void define_FOLDER(Context&)`, in this order, before the prelude runs.
// clang-format off
#define CARMINE_CORE_FOLDERS(X) \
  X(language) X(kernel) X(module) X(exception) X(proc) X(fiber) X(loading) X(object_space) \
  X(numeric) X(time) \
  X(string) \
  X(regexp) \
  X(array) X(hash) X(range) X(enumerable) X(enumerator) X(struct) X(set) X(marshal) \
  X(thread) X(io) X(process) X(tracing)
// clang-format on

namespace carmine {

#define X(folder) void define_##folder(Context& cx);
CARMINE_CORE_FOLDERS(X)
#undef X

// Gives a new engine its methods.
void boot_core(Context& cx, bool is_confined);
// Runs the prelude files whose paths start with `folder`.
void run_prelude(Context& cx, std::string_view folder);

// The steps that end an engine's run, after its exit handlers.
void end_other_threads(Context& cx);
void flush_open_streams(Context& cx);

}  // namespace carmine
