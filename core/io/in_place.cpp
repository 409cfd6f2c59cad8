// Editing files in place, for ARGF. The output goes to a draft, which takes the original's name only once it is whole.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "core/io/file/file.h"
#include "core/io/in_place.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct Edit {
  Value output;
  String* path;
  String* draft;
  String* backup;  // Null for none.
  pid_t owner;     // A forked child leaves it alone.
};

struct Edits {
  Vector<Edit> unfinished;
};

void complete(Context& cx, const Edit& edit) {
  bool is_done = false;
  const ScopeExit discard([&] {
    if (!is_done) unlink(edit.draft->data());
  });
  call(cx, edit.output, "close"_sym);
  if (edit.backup != nullptr && rename(edit.path->data(), edit.backup->data()) != 0)
    raise_system_error(cx, errno, edit.backup->view());
  is_done = rename(edit.draft->data(), edit.path->data()) == 0;
  if (!is_done) raise_system_error(cx, errno, edit.path->view());
}

Value open_draft(Context& cx, Value /*self*/, String& name, String& suffix) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(c_string(cx, name), error);
  struct stat original{};
  if (stat(path.c_str(), &original) != 0) raise_system_error(cx, errno, name.view());
  if (!S_ISREG(original.st_mode)) raise(cx, Builtin::IOError, "not a regular file, so not edited in place - ", name);
  std::string draft = path.parent_path() / ".carmine-XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0) raise_system_error(cx, errno, name.view());
  // Only root may give a file away, and another owner's set-id bits must not become ours.
  const bool keeps_owner = fchown(descriptor, original.st_uid, original.st_gid) == 0;
  if (!keeps_owner) std::ignore = fchown(descriptor, -1, original.st_gid);
  fchmod(descriptor, original.st_mode & (keeps_owner ? ALLPERMS : ACCESSPERMS));

  Hash& options = Hash::create(cx);
  options.set(cx, "path"_sym, name);
  const Value arguments[] = {Value::fixnum(descriptor), String::ascii(cx, "w"), options};
  const Value output = call(cx, cx.builtin(Builtin::File), "for_fd"_sym, {arguments, 3, true});
  cx.state<Edits>().unfinished.push_back({output, &String::create(cx, path.native()), &String::create(cx, draft),
                                          suffix.empty() ? nullptr : &join_text(cx, path.native(), suffix), getpid()});
  return output;
}

void complete_draft(Context& cx, Value /*self*/, Value output) {
  Vector<Edit>& edits = cx.state<Edits>().unfinished;
  const auto found = std::ranges::find(edits, output, &Edit::output);
  if (found == edits.end()) return;
  const Edit edit = *found;
  edits.erase(found);
  if (edit.owner == getpid()) complete(cx, edit);
}

constexpr MethodDefinition primitives[] = {method<open_draft>("in_place_open"),
                                           method<complete_draft>("in_place_complete")};

}  // namespace

void end_in_place_edits(Context& cx, bool has_succeeded) {
  Vector<Edit>& edits = cx.state<Edits>().unfinished;
  while (has_succeeded && !edits.empty()) complete_draft(cx, nil, edits.back().output);
  for (const Edit& edit : std::exchange(edits, {}))
    if (edit.owner == getpid()) unlink(edit.draft->data());
}

void define_in_place_editing(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
