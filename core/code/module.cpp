#include "core/code/module.hpp"

#include <algorithm>

#include "core/memory/literal_area.hpp"

namespace clause {

Module::Module() = default;
Module::~Module() = default;

Function *Module::function_at(std::uint32_t label) const {
    const auto found = std::ranges::lower_bound(functions, label, {}, &Function::entry_label);
    return found != functions.end() && found->entry_label == label ? &*found : nullptr;
}

}  // namespace clause
