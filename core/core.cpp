#include "core/core.h"

#include "compiler/archive.h"
#include "core/confinement.h"
#include "vm/errors.h"
#include "vm/evaluation.h"

extern "C" const carmine::Archive carmine_prelude;

namespace carmine {

void run_prelude(Context& cx, std::string_view folder) {
  for (const Archive::File& file : carmine_prelude.files) {
    if (!file.path.text().starts_with(folder)) continue;
    run_program(cx, heap::make<Unit>(&file.unit(), &join_text(cx, "<internal:", file.path.text(), ">"), nullptr,
                                     Encoding::Utf8, true));
  }
}

void boot_core(Context& cx, bool is_confined) {
#define X(folder) is_confined ? define_confined(cx, #folder, define_##folder) : define_##folder(cx);
  CARMINE_CORE_FOLDERS(X)
#undef X
  run_prelude(cx, "core/");
  seal_operators(cx);
  cx.booted = true;
}

}  // namespace carmine
