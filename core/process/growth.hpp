// Which process has lately allocated more than it has freed. It is known only while the memory is watched
// (core/memory/budget.hpp), and only of the few that stand out.
#pragma once

#include "core/memory/heap.hpp"

namespace clause {

class LiteralArea;
class Process;

void note_growth(Pid pid, std::int64_t bytes);

/// Process::collect, such that what it frees counts for `process`, whoever's turn it is.
[[nodiscard]] bool collect_on_account(Process &process, Collection kind,
                                      const LiteralArea *condemned = nullptr);

/// None if no living process has grown by much.
Term fastest_grower();

}  // namespace clause
