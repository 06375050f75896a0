// Modules of the library that were prepared, and partly decoded, before the system started: see
// wasm_glue/web/warm_start.cpp. Only without threads.
#pragma once

#include <memory>

#include "core/code/beam_file.hpp"
#include "core/code/module.hpp"

namespace clause {

/// `module` is of the sealed `file`. Its functions were decoded for a system with accelerators and a
/// compiler.
void keep_prepared(const BeamFile &file, std::unique_ptr<Module> module);

/// Gives each only once. Null if there is none for `file`, or if this system would decode it otherwise.
std::unique_ptr<Module> take_prepared(const BeamFile &file);

}  // namespace clause
