// The WASI runtime is linked bare. Its library and its compiled code come from an image that is appended to
// it.
#include "core/compiler/runtime_calls.hpp"
#include "core/image/description.hpp"
#include "core/image/format.hpp"

namespace clause {

// NOLINTNEXTLINE(*-identifier-naming): it is exported by this name.
extern "C" constinit const RuntimeDescription<const void *> clause_description{
    .machine = &machine, .image = &attached_image, .functions = kRuntimeFunctions};

}  // namespace clause
