#include "core/code/accelerator.hpp"

#include "core/boot/emulator_flags.hpp"
#include "core/code/module.hpp"

namespace clause {
namespace {

[[clang::no_destroy]] constinit std::vector<AcceleratorFamily> registered;

}  // namespace

void register_accelerators(AcceleratorFamilies families) {
    for (const AcceleratorFamily &family : families) registered.push_back(family);
}

std::uint32_t accelerator_family_count() { return registered.size(); }

const BuiltinEntry *find_accelerator(const Function &function) {
    if (!emulator_flags.uses_accelerators) return nullptr;
    for (const AcceleratorFamily &family :
         std::span(registered).first(function.owner->accelerator_families)) {
        if (family.module_md5 != function.owner->md5) continue;
        for (const BuiltinEntry &entry : family.table()) {
            if (entry.arity == function.arity && function.name.text() == entry.name) return &entry;
        }
    }
    return nullptr;
}

}  // namespace clause
