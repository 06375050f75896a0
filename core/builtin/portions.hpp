// Charging for work that counts its own units.
#pragma once

#include "core/builtin/builtin.hpp"

namespace clause {

/// For work that was done without a WorkBudget.
inline void charge_work(std::uint64_t units) { charge_reductions(units / WorkBudget::kUnitsPerReduction); }

/// Gives `work(units)`, which counts down the units that it is granted, and charges for those.
CLAUSE_INLINE auto run_portion(auto work) {
    WorkBudget budget;
    std::int64_t units = budget.left();
    const auto result = work(units);
    budget.spend(budget.left() - units);
    return result;
}

}  // namespace clause
