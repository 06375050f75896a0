// Erlang's clocks, in nanoseconds, which is also the native time unit.
#pragma once

#include <cstdint>

namespace clause {

inline constexpr std::int64_t kNanosecondsPerMillisecond = 1'000'000;
inline constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;
/// The last monotonic time for which a timer can be set: some 270 years on.
inline constexpr std::int64_t kEndOfTime = 8'500'000'000 * kNanosecondsPerSecond;

/// Since the system started. It asks the host, which under JavaScript is costly.
std::int64_t monotonic_time();
/// What the host's monotonic clock read when the system started.
std::int64_t monotonic_origin();

/// System time less monotonic time.
std::int64_t time_offset();
inline std::int64_t system_time() { return monotonic_time() + time_offset(); }

/// System time in microseconds, but never the same twice.
std::int64_t unique_microseconds();
/// Every one is both positive and monotonic.
std::int64_t next_unique_integer();

/// Follows the host's clock if that has been set, or has run on while the machine slept.
/// True if the offset changed.
bool correct_time_offset(std::int64_t now);

}  // namespace clause
