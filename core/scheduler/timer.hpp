// Timers. Those of receives are mostly cancelled within microseconds, so starting one reads no clock and
// sorts nothing: it gets its deadline when its scheduler next looks at the time. It is thus never early.
#pragma once

#include "core/support/target.hpp"
#include "core/term/views.hpp"

namespace clause {

/// It must not move, or be destroyed, while it runs.
class Timer {
  public:
    /// Called one at a time, when the timer has become `expired` and may be gone already.
    using Action = void (*)(Word argument);

    bool is_idle() const { return state_.load() == State::idle; }
    bool has_expired() const { return state_.load() == State::expired; }

    /// Times are nanoseconds of monotonic_time (clock.hpp).
    void start_after(std::int64_t duration, Action action, Word argument);
    void start_at(std::int64_t deadline, Action action, Word argument);
    /// Makes it idle, whatever it was.
    void reset() {
        if (!is_idle()) cancel();
    }

    /// Expires the timers that are due, in order. Gives the next deadline, or INT64_MAX.
    static std::int64_t expire_until(std::int64_t now);

  private:
    friend class TimerQueue;
    enum State : std::uint8_t { idle, undated, dated, expired };

    void cancel();

    std::uint32_t index_ = 0;
    Atomic<std::uint8_t> state_;
};

}  // namespace clause
