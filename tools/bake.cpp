// Usage: bake OUTPUT SOURCE…
//
// Compiles the Ruby sources into an Archive, gathers the names in all the sources into a NameTable, and writes
// OUTPUT.cpp, which gives the two to the linker.
#include <algorithm>
#include <bit>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "compiler/archive.h"
#include "compiler/compile.h"
#include "frontend/parse.h"
#include "support/ascii.h"
#include "support/name_table.h"

namespace carmine {
namespace {

using Names = std::set<std::string, std::less<>>;
using Units = std::map<std::string, std::string>;

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  return (std::ostringstream() << file.rdbuf()).str();
}

void write_file(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << bytes << std::flush;
}

void add_name(Names& names, std::string_view name) {
  if (!name.empty() && std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; })) names.emplace(name);
}

// Takes more than it needs, which is harmless: whatever lies between two quotes, or starts a macro's row `X(…`.
void gather_from_cpp(Names& names, std::string_view text) {
  for (size_t open = text.find('"'), close = 0; (close = text.find('"', open + 1)) != std::string_view::npos;
       open = close) {
    std::string name(text.substr(open + 1, close - open - 1));
    add_name(names, name);
    if (std::erase(name, '\\') == 2) add_name(names, name + '\\');
  }
  for (size_t row = text.find(" X("); row != std::string_view::npos; row = text.find(" X(", row + 1))
    add_name(names, text.substr(row + 3, text.find_first_of(",)", row) - row - 3));
}

void gather_from_code(Names& names, const ISeq& iseq) {
  for (const Slice<char>& text : iseq.texts) add_name(names, text.text());
  for (uint32_t i = 0; i < iseq.children.size(); ++i) gather_from_code(names, iseq.child(i));
}

std::string compile_prelude(const std::string& path, std::string_view text) {
  SyntaxTree tree(text, {});
  std::string bytes = tree.valid() ? compile(tree, {.prelude = true, .strings = LiteralStrings::Mutable}) : "";
  if (!tree.valid()) throw std::runtime_error(tree.diagnostics.report(tree.source, path));
  return bytes;
}

std::string build_name_table(const Names& names) {
  const size_t slots = std::bit_ceil(names.size() * 3 / 2);
  std::string bytes(sizeof(NameTable) + slots * sizeof(NameTable::Slot), '\0');
  reinterpret_cast<NameTable*>(bytes.data())->mask = slots - 1;
  for (const std::string& name : names) {
    const uint64_t key = NameTable::key_of(name);
    auto& slot = const_cast<NameTable::Slot&>(reinterpret_cast<NameTable*>(bytes.data())->slot_for(key));
    if (slot.key == key) throw std::runtime_error("the hash of the name " + name + " is another's too");
    slot = {key, static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(name.size())};
    bytes += name;
  }
  return bytes;
}

std::string build_archive(const Units& units) {
  std::string bytes(sizeof(Archive) + units.size() * sizeof(Archive::File), '\0');
  auto file_at = [&](size_t index) { return reinterpret_cast<Archive::File*>(bytes.data() + sizeof(Archive)) + index; };
  auto append = [&](std::string_view part) {
    bytes.resize((bytes.size() + 7) & ~size_t{7});
    bytes += part;
    return bytes.data() + bytes.size() - part.size();
  };
  reinterpret_cast<Archive*>(bytes.data())->files.point_at(file_at(0), units.size());
  size_t index = 0;
  for (const auto& [path, unit] : units) {
    const char* stored = append(path);
    file_at(index)->path.point_at(stored, path.size());
    stored = append(unit);
    file_at(index++)->bytes.point_at(stored, unit.size());
  }
  return bytes;
}

std::string include_as(const std::string& symbol, const std::string& path, std::string_view bytes) {
  write_file(path, bytes);
  return "asm(R\"(.pushsection .rodata\n.globl " + symbol + "\n.balign 16\n" + symbol + ": .incbin \"" + path +
         "\"\n.popsection)\");\n";
}

void bake(const std::string& output, std::span<char*> paths) {
  Names names;
  Units units;
  for (const std::string path : paths) {
    const std::string text = read_file(path);
    if (path.ends_with(".rb")) {
      gather_from_code(names, CompiledUnit::at((units[path] = compile_prelude(path, text)).data()).program[0]);
    } else {
      gather_from_cpp(names, text);
    }
  }
  write_file(output + ".cpp", include_as("carmine_names", output + ".names", build_name_table(names)) +
                                  include_as("carmine_prelude", output + ".prelude", build_archive(units)));
}

}  // namespace
}  // namespace carmine

int main(int count, char** arguments) {
  try {
    carmine::bake(arguments[1], {arguments + 2, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
