// The form in which erlang:timestamp/0 gives a time.
#pragma once

#include "core/memory/heap.hpp"

namespace clause {

/// {Megaseconds, Seconds, Microseconds}
inline Term make_timestamp(Heap &heap, std::int64_t microseconds) {
    constexpr std::int64_t kMillion = 1'000'000;
    return heap.tuple(Term::small(microseconds / kMillion / kMillion),
                      Term::small(microseconds / kMillion % kMillion), Term::small(microseconds % kMillion));
}

}  // namespace clause
