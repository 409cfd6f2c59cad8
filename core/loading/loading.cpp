#include "core/loading/loading.h"
#include "core/core.h"
namespace carmine {
void set_extensions(Context&, std::span<const Extension>) {}
void define_loading(Context& /*cx*/) {}
}  // namespace carmine
