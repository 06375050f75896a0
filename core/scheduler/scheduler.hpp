// The one cooperative step. A wasm host calls it in a loop, and reports its events between two calls.
// Natively each scheduler thread does (crew.hpp).
#pragma once

#include <cstdint>

namespace clause {

struct StepOutcome {
    static constexpr std::int64_t kNever = INT64_MAX;

    enum class State : std::uint8_t {
        busy,    ///< Look for events without waiting, and step again.
        idle,    ///< Sleep until `wake_at` or an event.
        halted,  ///< End the program with `status`.
    };

    State state;
    int status = 0;
    std::int64_t wake_at = kNever;
};

/// Runs processes and timers until there is nothing to do or `deadline` has passed, which it notices
/// within some tens of thousands of reductions. Times are those of Host::monotonic_nanoseconds.
StepOutcome step(std::int64_t deadline);

/// Ends the system: the running process stops at its next safepoint, and every step answers `halted`.
void halt(int status);

}  // namespace clause
