// The timers of send_after and start_timer, each known by the number of its reference.
#pragma once

#include <optional>

#include "core/term/views.hpp"

namespace clause {

/// `destination` is a registered name, looked up when the time has come, or a pid, whose exit cancels the
/// timer. False if there is no memory for the copy of `message`. `sponsor` is who has asked for it.
[[nodiscard]] bool start_message_timer(Word reference, std::int64_t deadline, Term destination, Term message,
                                       Term sponsor);

/// These two give its deadline; empty if it is not running.
std::optional<std::int64_t> read_message_timer(Word reference);
std::optional<std::int64_t> cancel_message_timer(Word reference);

/// Cancels the timers of `sponsor`, if together they take at least `least_bytes`.
void drop_timer_flood(Pid sponsor, std::uint64_t least_bytes);

}  // namespace clause
