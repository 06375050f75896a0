// What inet:getstat/2 tells.
#pragma once

#include <algorithm>
#include <cstdint>

namespace clause::inet {

/// The packets that went one way.
struct Traffic {
    void add(std::size_t size) {
        bytes += size;
        ++count;
        largest = std::max<std::uint64_t>(largest, size);
        deviation += (double(size) - double(bytes) / double(count) - deviation) / double(count);
    }
    std::uint64_t average() const { return count == 0 ? 0 : bytes / count; }

    std::uint64_t bytes = 0;
    std::uint64_t count = 0;
    std::uint64_t largest = 0;
    double deviation = 0;  ///< The mean of what each size exceeded the average by, at its time.
};

}  // namespace clause::inet
