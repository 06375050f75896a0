#include "core/scheduler/clock.hpp"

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

bool correct_time_offset(std::int64_t now) {
    const std::int64_t offset = host().system_nanoseconds() - now;
    std::int64_t before = time_offset();
    return std::llabs(offset - before) >= kLeastCorrection &&
           clocks().offset.compare_exchange(before, offset);
}

}  // namespace clause
