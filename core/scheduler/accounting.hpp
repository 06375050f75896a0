// What the schedulers have done.
#pragma once

#include <cstdint>

namespace clause {

class Process;

inline constexpr std::int32_t kSliceReductions = 4000;

struct SchedulerTotals {
    std::uint64_t reductions = 0;
    std::uint64_t context_switches = 0;
    std::int64_t active_nanoseconds = 0;
    bool is_active = false;
};

/// These two include the caller's own slice.
SchedulerTotals totals_of_scheduler(unsigned index);
std::uint64_t reductions_of(const Process &process);

}  // namespace clause
