#pragma once

#include <optional>
#include <span>

#include "compiler/compile.h"

// The precompiled form of `name.rb` is `name.rbc`, beside it.
namespace carmine {

// With errno set, nothing if it cannot be read.
std::optional<std::string> read_whole_file(int descriptor);
std::optional<std::string> read_whole_file(const std::string& path);

// Nothing if there is no such file, or if its owner is not the source's, this process's or root. Anyone else might
// have put it in a folder that all can write to.
std::optional<std::string> read_precompiled_file(const std::string& source_path);

// Each path is a file, or a folder whose `.rb` files are wanted. Returns what went wrong: a message for each file.
std::vector<std::string> precompile_files(std::span<const std::string> paths, const CompileOptions& options);

}  // namespace carmine
