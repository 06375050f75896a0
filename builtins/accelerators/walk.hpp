// Bounds the work of a loop over a list.
#pragma once

#include "builtins/accelerators/accelerator.hpp"

namespace clause::accelerators {

/// Counts the cells that a walk visits, and charges for them.
class Walk {
  public:
    Walk() = default;
    Walk(const Walk &) = delete;
    Walk &operator=(const Walk &) = delete;
    ~Walk() { charge_work(cells_); }

    /// False at the end of the list, and after too much work. `weight` is that of an element, in cells.
    bool enters(Term list, std::size_t weight = 1) {
        return list.is_cons() && (cells_ += weight) <= kMostCells;
    }

  private:
    std::size_t cells_ = 0;
};

}  // namespace clause::accelerators
