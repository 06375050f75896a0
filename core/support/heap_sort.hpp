#pragma once

#include <algorithm>

namespace clause {

/// std::ranges::sort in a tenth of its code and thrice its time: for what is short or seldom sorted.
template <class Range, class Less = std::ranges::less, class Projection = std::identity>
void heap_sort(Range &&range, Less less = {}, Projection projection = {}) {
    std::ranges::make_heap(range, less, projection);
    std::ranges::sort_heap(range, less, projection);
}

}  // namespace clause
