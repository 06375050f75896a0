#include "core/code/accelerator.hpp"

#include "core/boot/emulator_flags.hpp"
#include "core/code/module.hpp"

namespace clause {
namespace {

constinit std::span<const AcceleratorFamily> registered;

}  // namespace

void register_accelerators(std::span<const AcceleratorFamily> families) { registered = families; }

const BuiltinEntry *find_accelerator(const Function &function) {
    if (!emulator_flags.uses_accelerators) return nullptr;
    for (const AcceleratorFamily &family : registered) {
        if (family.module_md5 != function.owner->md5) continue;
        for (const BuiltinEntry &entry : family.table()) {
            if (entry.arity == function.arity && function.name.text() == entry.name) return &entry;
        }
    }
    return nullptr;
}

}  // namespace clause
