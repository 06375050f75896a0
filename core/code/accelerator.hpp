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

using AcceleratorFamilies = std::span<const AcceleratorFamily>;

/// They serve the modules that are loaded from now on. Only while no other scheduler runs.
void register_accelerators(AcceleratorFamilies families);

/// For Module::accelerator_families.
std::uint32_t accelerator_family_count();

/// Null if `function` has none, or if they are turned off.
const BuiltinEntry *find_accelerator(const Function &function);

}  // namespace clause
