// What is known about a value: from the Type chunk, and from the tests that it has passed.
#pragma once

#include <cstdint>
#include <limits>

#include "core/term/term.hpp"

namespace clause {

struct ValueType {
    /// As in version 4 of the Type chunk.
    enum Bit : std::uint16_t {
        kAtom = 1 << 0,
        kBitstring = 1 << 1,
        kCons = 1 << 2,
        kFloat = 1 << 3,
        kFun = 1 << 4,
        kInteger = 1 << 5,
        kMap = 1 << 6,
        kNil = 1 << 7,
        kPid = 1 << 8,
        kPort = 1 << 9,
        kReference = 1 << 10,
        kTuple = 1 << 11,
        kRecord = 1 << 12,
        kAny = (1 << 13) - 1,
    };
    static constexpr std::int64_t kNoMin = std::numeric_limits<std::int64_t>::min();
    static constexpr std::int64_t kNoMax = std::numeric_limits<std::int64_t>::max();

    std::uint16_t bits = kAny;
    /// Bounds, if it is an integer.
    std::int64_t min = kNoMin;
    std::int64_t max = kNoMax;

    bool is_only(unsigned allowed) const { return (bits & ~allowed) == 0; }
    bool has_small_range() const { return Term::fits_small(min) && Term::fits_small(max); }
    bool is_small() const { return is_only(kInteger) && has_small_range(); }
};

}  // namespace clause
