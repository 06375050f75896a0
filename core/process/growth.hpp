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

struct Grower {
    Pid pid = Pid::from_number(0);
    std::int64_t bytes = 0;
};

/// Of the living processes.
Grower fastest_grower();

/// Once an offender has been found. The counts are rough, and an error must not carry over to the next
/// shortage.
void forget_growth();

}  // namespace clause
