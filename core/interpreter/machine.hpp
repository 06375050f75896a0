// The registers of one scheduler thread. On wasm there is one, at a fixed address that compiled code uses.
#pragma once

#include "core/support/target.hpp"
#include "core/term/term.hpp"

namespace clause {

struct Callable;
class Context;

inline constexpr std::size_t kXRegisters = 1024;
inline constexpr std::size_t kFloatRegisters = 1024;
inline constexpr unsigned kMaxArity = 255;

struct Machine {
    /// The X registers, then room where an instruction gathers operands for a helper.
    Term x[kXRegisters + 4];
    /// Reductions left. Code enters a safepoint when it finds none.
    std::int32_t fuel;
    /// Reductions set aside by request_safepoint.
    std::int32_t deferred_fuel;
    /// Compiled code leaves to the interpreter rather than take the stack below this.
    Term *stack_limit;
    /// What the latest indirect call from compiled code was aimed at.
    Callable *callee;
    /// The process that is running, if any.
    Context *context;
    /// An allocation failed, so that process is to be killed.
    bool out_of_memory;
    /// That process is to stop at its next safepoint, whatever reductions remain.
    bool slice_ended;
    double floats[kFloatRegisters];

    void request_safepoint() {
        deferred_fuel += fuel;
        fuel = 0;
    }
    std::int32_t reductions_left() const { return fuel + deferred_fuel; }
};

extern CLAUSE_THREAD_LOCAL constinit Machine machine;  // NOLINT(*-dynamic-static-initializers)

/// Charges the running process. More than a time slice counts as one.
inline void charge_reductions(std::uint64_t count) {
    constexpr std::int32_t kMost = 1 << 16;
    if (machine.fuel > -kMost) machine.fuel -= count < kMost ? std::int32_t(count) : kMost;
}

inline void end_time_slice() {
    machine.slice_ended = true;
    machine.request_safepoint();
}

}  // namespace clause
