// Any bytes behind a good header and checksum are refused, or give an ISeq that the verifier can judge, and that if it
// passes can be walked from end to end.
#include <cstring>

#include "test/support/consistency.h"

namespace carmine {
namespace {

void examine(const std::string& bytes) {
  if (bytes.empty() || !verify(program_in(bytes)).empty()) return;
  disassemble(program_in(bytes));
  std::vector<const ISeq*> pending{&program_in(bytes)};
  while (!pending.empty()) {
    const ISeq& iseq = *pending.back();
    pending.pop_back();
    if (iseq.is_deferred()) examine(compile_deferred(CompiledUnit::at(bytes.data()).traits, iseq));
    for (const Slice<ISeq>& child : iseq.children) pending.push_back(&child[0]);
  }
}

}  // namespace
}  // namespace carmine

// The input is a precompiled file, whose header is replaced.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace carmine;
  static const std::string empty_file = [] {
    SyntaxTree tree("");
    return precompile(tree, {});
  }();
  std::string bytes(reinterpret_cast<const char*>(data), size);
  load_precompiled(bytes, "", {});
  bytes.replace(0, sizeof(PrecompiledHeader), empty_file, 0, sizeof(PrecompiledHeader));
  const uint64_t checksum = checksum_of_precompiled(bytes);
  std::memcpy(bytes.data(), &checksum, sizeof checksum);
  if (const std::optional<Precompiled> loaded = load_precompiled(bytes, "", {})) examine(loaded->unit);
  return 0;
}
