#include "core/support/work_stack.hpp"

#include <algorithm>

namespace clause {

bool WorkStackBase::grow(std::size_t item_bytes, std::size_t inline_items, WhenShort when_short) {
    constexpr std::uint64_t kLargestOverdraft = 1 << 20;
    if (has_given_up()) return false;
    const std::uint64_t bytes = std::uint64_t{capacity_} * 2 * item_bytes;
    const bool may_overdraw = when_short == WhenShort::overdraw || bytes <= kLargestOverdraft;
    void *larger =
        may_overdraw ? allocate_memory(std::min<std::uint64_t>(bytes, SIZE_MAX)) : try_allocate_memory(bytes);
    if (larger != nullptr) std::memcpy(larger, items_, size_ * item_bytes);
    if (capacity_ != inline_items) free_memory(items_);
    items_ = larger;
    capacity_ *= 2;
    if (larger != nullptr) return true;
    size_ = capacity_ = 0;
    report_out_of_memory();
    return false;
}

}  // namespace clause
