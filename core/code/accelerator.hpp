// An accelerator is a builtin that the decoder puts before the body of a function that OTP writes in Erlang.
// If it fails, that body runs. See docs/accelerators.md.
#pragma once

#include <array>
#include <span>

#include "core/builtin/registry.hpp"

namespace clause {

struct Function;

/// Accelerators, and the one version of a module whose behaviour they share.
struct AcceleratorFamily {
    std::array<std::uint8_t, 16> module_md5;
    BuiltinTable (*table)();
};

/// Call once, before any module is loaded. The families are static.
void register_accelerators(std::span<const AcceleratorFamily> families);

/// Null if `function` has none, or if they are turned off.
const BuiltinEntry *find_accelerator(const Function &function);

}  // namespace clause
