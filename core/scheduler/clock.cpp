#include "core/scheduler/clock.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/host/host.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

/// Smaller differences are the noise of reading two clocks, one after the other.
constexpr std::int64_t kLeastCorrection = 250 * kNanosecondsPerMillisecond;

struct Clocks {
    std::int64_t origin = host().monotonic_nanoseconds();
    Atomic<std::int64_t> offset{host().system_nanoseconds()};
};

Clocks &clocks() {
    static Clocks started;
    return started;
}

}  // namespace

std::int64_t monotonic_origin() { return clocks().origin; }

std::int64_t monotonic_time() {
    const std::int64_t origin = monotonic_origin();
    return host().monotonic_nanoseconds() - origin;
}

std::int64_t time_offset() { return clocks().offset.load(); }

std::int64_t unique_microseconds() {
    static constinit Atomic<std::int64_t> latest_given;
    const std::int64_t microseconds = system_time() / 1000;
    std::int64_t latest = latest_given.load();
    while (!latest_given.compare_exchange(latest, std::max(microseconds, latest + 1))) {
    }
    return std::max(microseconds, latest + 1);
}

std::int64_t next_unique_integer() {
    static constinit Atomic<std::int64_t> latest;
    return latest.add(1);
}

bool correct_time_offset(std::int64_t now) {
    const std::int64_t offset = host().system_nanoseconds() - now;
    std::int64_t before = time_offset();
    return std::llabs(offset - before) >= kLeastCorrection &&
           clocks().offset.compare_exchange(before, offset);
}

}  // namespace clause
