// Which process has lately allocated more than it has freed. It is known only while the memory is watched
// (core/memory/budget.hpp), and only of the few that stand out.
#pragma once

#include "core/term/views.hpp"

namespace clause {

void note_growth(Pid pid, std::int64_t bytes);

/// None if no living process has grown by much.
Term fastest_grower();

}  // namespace clause
