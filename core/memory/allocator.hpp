// Memory from the C allocator, counted against the limit of budget.hpp. A size that Erlang code chooses goes
// through try_allocate_memory. What cannot be backed out of uses allocate_memory, as `new` does.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clause {

/// Null if there is not that much. Takes 64 bits so that no caller overflows size_t on wasm32.
[[nodiscard]] void *try_allocate_memory(std::uint64_t bytes);

/// Never null: it overdraws the limit, and where the host has no more it spends a reserve.
[[nodiscard, gnu::returns_nonnull]] void *allocate_memory(std::size_t bytes);

void free_memory(void *memory);

/// Has the running process killed at its next safepoint.
void report_out_of_memory();
bool has_run_out_of_memory();

/// Sets the reserve aside: at start-up, and again after a shortage.
void refill_memory_reserve();

}  // namespace clause
