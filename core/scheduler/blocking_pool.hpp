// Threads for builtins that may wait for the operating system, so that only their own process waits.
#pragma once

#include "core/builtin/builtin.hpp"

namespace clause {

/// Ends a builtin by parking its process while `body` runs in the pool. Only where there are threads.
///
/// `body` gets copies of `arguments`, and a Context that is not a Process. It gives a term, an error from
/// Result::error, or out_of_memory(); it neither traps nor parks, and goes on even if the process is killed.
/// The term is the builtin's result, or else the one argument of `then`, which runs as part of the process.
Result run_in_pool(Context &context, BuiltinFunction body, std::span<const Term> arguments,
                   BuiltinFunction then = nullptr);

/// Whether the running builtin has been given to the pool.
inline bool is_in_pool() { return kHasThreads && machine.context == nullptr; }

/// For a builtin in the pool: set once its process has ended, so that nobody waits for its result.
const Atomic<bool> &abandonment(Context &context);
inline bool is_abandoned(Context &context) { return abandonment(context).load(); }

/// The process on whose behalf a builtin runs, in the pool or not.
Pid caller_of(Context &context);

}  // namespace clause
