// Comparisons for the instructions and builtins that can pause their process. One that outlasts a time slice
// gives kUndecided, and leaves its walk as the process's trap state; asked again, it goes on from there.
#pragma once

#include <climits>

#include "core/term/compare.hpp"

namespace clause {

inline constexpr int kUndecided = INT_MIN;

/// Each gives zero for equal terms. The first is for two pointers.
int try_exact_equality(Term a, Term b);
int try_equality(Term a, Term b);
int try_order(Term a, Term b);

/// What the instruction of a paused comparison needs in order to run again.
struct ComparisonSite {
    bool is_known = false;
    unsigned live = 0;             ///< X registers.
    std::uint32_t heap_words = 0;  ///< What the instructions after it expect to be reserved.
};

/// Of the running process, whose comparison has just given kUndecided.
ComparisonSite &paused_comparison_site();

}  // namespace clause
