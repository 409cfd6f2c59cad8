#include "compiler/precompiled/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "compiler/precompiled/format.h"
#include "frontend/parse.h"
#include "support/scope_exit.h"

namespace carmine {
namespace {

std::optional<std::string> read_rest(int descriptor, const struct stat& status) {
  // With a byte to spare, a short read shows that a regular file has ended.
  std::string bytes(status.st_size + 1, '\0');
  for (size_t size = 0;;) {
    const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno != EINTR) return std::nullopt;
    size += std::max<ssize_t>(count, 0);
    if (size == bytes.size()) bytes.resize(2 * size + BUFSIZ);
    if (count == 0 || (count > 0 && size == static_cast<size_t>(status.st_size))) {
      bytes.resize(size);
      return bytes;
    }
  }
}

// It appears whole or not at all, with the permissions of its source.
bool write_beside(const std::string& source_path, std::string_view bytes) {
  struct stat source{};
  std::string temporary = source_path + "c.XXXXXX";
  const int descriptor = stat(source_path.c_str(), &source) == 0 ? mkostemp(temporary.data(), O_CLOEXEC) : -1;
  if (descriptor < 0) return false;
  ssize_t count = 0;
  while (!bytes.empty() && (count = write(descriptor, bytes.data(), bytes.size())) > 0) bytes.remove_prefix(count);
  const bool is_written = bytes.empty() && fchmod(descriptor, source.st_mode & 0644) == 0;
  if (close(descriptor) == 0 && is_written && rename(temporary.c_str(), (source_path + "c").c_str()) == 0) return true;
  const int cause = errno;
  unlink(temporary.c_str());
  errno = cause;
  return false;
}

// Empty if it worked.
std::string precompile_file(const std::string& path, const CompileOptions& options) {
  const std::optional<std::string> text = read_whole_file(path);
  if (!text) return std::strerror(errno) + (" -- " + path);
  if (!path.ends_with(".rb")) return "not a .rb file -- " + path;
  SyntaxTree tree(*text, {.stack_limit = options.stack_limit});
  const std::string bytes = tree.valid() ? precompile(tree, options) : std::string();
  if (!tree.valid()) return tree.diagnostics.report(tree.source, path);
  return write_beside(path, bytes) ? std::string() : std::strerror(errno) + (" -- " + path + "c");
}

}  // namespace

std::optional<std::string> read_whole_file(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? read_rest(descriptor, status) : std::nullopt;
}

std::optional<std::string> read_whole_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  const ScopeExit release([&] { close(descriptor); });
  return read_whole_file(descriptor);
}

std::optional<std::string> read_precompiled_file(const std::string& source_path) {
  const int descriptor = source_path.ends_with(".rb")
                             ? open((source_path + "c").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW)
                             : -1;
  if (descriptor < 0) return std::nullopt;
  const ScopeExit release([&] { close(descriptor); });
  struct stat status{};
  struct stat source{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > INT32_MAX) return std::nullopt;
  const bool is_trusted = status.st_uid == 0 || status.st_uid == geteuid() ||
                          (stat(source_path.c_str(), &source) == 0 && status.st_uid == source.st_uid);
  return is_trusted ? read_rest(descriptor, status) : std::nullopt;
}

std::vector<std::string> precompile_files(std::span<const std::string> paths, const CompileOptions& options) {
  namespace filesystem = std::filesystem;
  std::vector<std::string> failures;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!filesystem::is_directory(path, error)) {
      failures.push_back(precompile_file(path, options));
      continue;
    }
    for (filesystem::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error))
      if (std::error_code ignored; entry->path().extension() == ".rb" && entry->is_regular_file(ignored))
        failures.push_back(precompile_file(entry->path(), options));
    if (error) failures.push_back(error.message() + " -- " + path);
  }
  std::erase(failures, "");
  return failures;
}

}  // namespace carmine
