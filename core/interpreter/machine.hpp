// The registers of one scheduler thread. On wasm there is one, at a fixed address that compiled code uses.
#pragma once

#include "core/support/target.hpp"
#include "core/term/term.hpp"

namespace clause {

struct Callable;
class Context;
struct Op;

inline constexpr std::size_t kXRegisters = 1024;
inline constexpr std::size_t kFloatRegisters = 1024;
inline constexpr std::size_t kGatheredOperands = 256;
inline constexpr unsigned kMaxArity = 255;

struct Machine {
    /// The X registers, and one more for the decoder's own use.
    Term x[kXRegisters + 1];
    /// Where an instruction gathers the operands of its helper.
    Term operands[kGatheredOperands];
    /// Reductions left. Code enters a safepoint when it finds none.
    std::int32_t fuel;
    /// Reductions set aside by request_safepoint.
    std::int32_t deferred_fuel;
    /// Compiled code leaves to the interpreter rather than take the stack below this.
    Term *stack_limit;
    /// The stack top at which the outermost compiled function returned.
    Term *frame_base;
    /// Where the interpreter takes over once compiled code has unwound.
    const Op *next;
    /// What the latest indirect call from compiled code was aimed at.
    Callable *callee;
    /// The process that is running, if any.
    Context *context;
    /// An allocation failed, so that process is to be killed.
    bool out_of_memory;
    /// That process is to stop at its next safepoint, whatever reductions remain.
    bool slice_ended;
    /// Again with one for the decoder.
    double floats[kFloatRegisters + 1];

    void request_safepoint() {
        deferred_fuel += fuel;
        fuel = 0;
    }
    std::int32_t reductions_left() const { return fuel + deferred_fuel; }
};

extern CLAUSE_THREAD_LOCAL constinit Machine machine;  // NOLINT(*-dynamic-static-initializers)

/// Charges the running process. One charge counts for at most 65,536.
inline void charge_reductions(std::uint64_t count) {
    constexpr std::int32_t kMost = 1 << 16;
    if (machine.fuel > -kMost) machine.fuel -= count < kMost ? std::int32_t(count) : kMost;
}

inline void end_time_slice() {
    machine.slice_ended = true;
    machine.request_safepoint();
}

}  // namespace clause
