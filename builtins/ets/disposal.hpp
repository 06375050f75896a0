// Freeing, in portions, objects that have left their table.
#pragma once

#include "builtins/ets/store.hpp"
#include "core/builtin/builtin.hpp"

namespace clause::ets {

/// As the rest of a builtin, which then gives `result`, an immediate.
Result dispose_then(Context &context, std::unique_ptr<Store> store, Term result);

/// Between the time slices of others, when there is no process to do it.
void dispose_in_background(std::unique_ptr<Store> store);

}  // namespace clause::ets
