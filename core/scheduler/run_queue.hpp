// The processes that have something to do, and the claims by which one thread at a time has a process.
#pragma once

#include "core/process/process.hpp"

namespace clause {

/// Under the lock of its pid: has it looked at soon, by a scheduler or by whoever has claimed it.
void schedule(Process &process);

/// Claims the process whose turn it is; null if there is none.
Process *claim_next();

struct Claim {
    Process *process;  ///< Null if it could not be claimed.
    bool is_busy;      ///< It exists, but someone else has it.
};
Claim try_claim(Pid pid);

/// Ends a claim. The process is queued if it has something to do, and freed if it is dead.
void release(Process &process);

/// A process that is in a queue when it dies would keep its memory until its turn. Only during a Pause.
void free_dead_in_queues();

/// Each scheduler has a queue, and a process joins that of whoever gave it something to do. So processes that
/// take turns in talking to each other come together on one thread.
std::size_t run_queue_length(unsigned scheduler);

/// Says whether work waits in the caller's queue long enough to be worth moving, and if so calls for help.
void offer_work(bool is_overloaded);

/// Evens out the caller's queue with the longest one that is on offer.
void steal_work();

/// Leaves all of the caller's queue to the first scheduler.
void hand_over_work();

}  // namespace clause
