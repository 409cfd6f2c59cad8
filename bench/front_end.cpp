// Times Carmine's side of front_end.rb. It reads paths from standard input, and keeps precompiled files in the folder
// that its argument names. For each stage it prints the seconds that one pass takes.
#include <chrono>
#include <fstream>
#include <iostream>

#include "compiler/precompiled/files.h"
#include "compiler/precompiled/format.h"
#include "frontend/parse.h"

namespace carmine {
namespace {

struct File {
  std::string source;
  std::string path;
};

template <typename Stage>
void measure(const char* name, const std::vector<File>& files, Stage stage) {
  const auto start = std::chrono::steady_clock::now();
  for (const File& file : files)
    if (!stage(file)) throw std::runtime_error(std::string(name) + " failed on " + file.path);
  std::cout << name << ' ' << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}

bool compiles(const File& file, const CompileOptions& options) {
  SyntaxTree tree(file.source);
  return tree.valid() && !compile(tree, options).empty();
}

void run(const std::string& folder) {
  std::vector<File> files;
  for (std::string path; std::getline(std::cin, path);) {
    const File& file = files.emplace_back(
        File{read_whole_file(path).value_or(""), folder + "/" + std::to_string(files.size()) + ".rb"});
    SyntaxTree tree(file.source);
    if (!tree.valid()) throw std::runtime_error(tree.diagnostics.report(tree.source, path));
    std::ofstream(file.path + "c", std::ios::binary) << precompile(tree, {});
  }
  measure("parse", files, [](const File& file) { return SyntaxTree(file.source).valid(); });
  measure("lazy", files, [](const File& file) { return compiles(file, {.defers_methods = true}); });
  measure("eager", files, [](const File& file) { return compiles(file, {}); });
  measure("precompiled", files, [](const File& file) {
    return load_precompiled(read_precompiled_file(file.path).value_or(""), file.source, {}).has_value();
  });
}

}  // namespace
}  // namespace carmine

int main(int count, char** arguments) {
  try {
    carmine::run(count > 1 ? arguments[1] : ".");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
