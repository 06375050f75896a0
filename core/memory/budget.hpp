// The limit on memory, and the count of what is in use.
//
// Whoever allocates when the memory is full need not be who has filled it. So the last eighth of the limit is
// a margin: an allocation that reaches into it is granted, and declares a shortage, for which
// core/process/shortage.hpp finds the offender before another process runs. Only beyond the limit is a
// request refused.
#pragma once

#include <cstdint>

#include "core/support/target.hpp"

namespace clause {

class Context;

namespace budget {

void set_limit(std::uint64_t bytes);
std::uint64_t limit();
inline std::uint64_t margin() { return limit() / 8; }
/// Exact but for the credit of other threads.
std::uint64_t in_use();
/// The largest request that would be granted now.
std::uint64_t available();

/// Whether `bytes` more may be had.
bool allows(std::uint64_t bytes);
/// Whether a request is so small that it says nothing about who makes it.
bool is_modest(std::uint64_t bytes);
/// The host has less to give than the limit, which so becomes what is in use.
void note_exhaustion();

/// A thread counts against credit of its own, so that few allocations touch what threads share.
struct Account {
    std::int64_t credit = 0;
    std::int64_t usual_credit = 0;
    std::int64_t settled = 0;

    /// What the thread has allocated, less what it has freed.
    std::int64_t balance() const { return settled - credit; }
};
extern CLAUSE_THREAD_LOCAL constinit Account account;  // NOLINT(*-dynamic-static-initializers)

/// Only for a thread that lasts, as its credit would be lost with it.
void give_credit(bool is_given = true);
void settle();

inline void charge(std::int64_t bytes) {
    account.credit -= bytes;
    if (account.credit < 0) [[unlikely]]
        settle();
}
inline void refund(std::int64_t bytes) {
    account.credit += bytes;
    if (account.credit > 2 * account.usual_credit) [[unlikely]]
        settle();
}

/// More than half of the limit is in use, or there is a shortage.
extern constinit Atomic<bool> is_watched;  // NOLINT(*-dynamic-static-initializers)
extern constinit Atomic<bool> is_short;    // NOLINT(*-dynamic-static-initializers)
/// Whether so much has been freed that the next shortage will not come at once.
bool is_relieved();
/// If too little could be freed, the next shortage comes when half of what is left has gone.
void end_shortage();

/// For a wasm host, whose memory never shrinks: whether the C allocator may extend it to `bytes`.
bool may_extend_memory_to(std::uint64_t bytes);

/// For tests: of the allocations that `context` makes on this thread, the one after `count` more fails.
void plan_failure(const Context &context, std::uint64_t count);
/// Calls that off. False if it has happened.
bool cancel_failure();

}  // namespace budget
}  // namespace clause
