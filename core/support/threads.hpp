// Threads and their sleep. Only the native host defines these, so every use is under `if constexpr
// (kHasThreads)`.
#pragma once

#include "core/support/target.hpp"

namespace clause {

/// The thread is never joined. False if the system has no room for another.
[[nodiscard]] bool start_thread(const char *name, void (*body)(void *argument), void *argument);

/// Lets one thread sleep until another has news for it. A ring that comes first ends the next wait at once.
class Doorbell {
  public:
    void ring();
    /// `deadline` is a time of Host::monotonic_nanoseconds. The wait may end early for no reason.
    void wait(std::int64_t deadline = INT64_MAX);
    /// Also ends when the host has events. Only for the Lookout.
    void wait_or_collect_events(std::int64_t deadline);

  private:
    enum State : std::uint8_t { quiet, rung, awaited, polling };

    Atomic<std::uint32_t> state_;
};

}  // namespace clause
