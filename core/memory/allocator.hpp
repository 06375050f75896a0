// Memory from the C allocator. A size that Erlang code chooses goes through try_allocate_memory.
// Small, bounded requests use allocate_memory, which falls back on a reserve so that the process that
// ran the system dry can be ended in good order.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clause {

/// Null if there is not that much. Takes 64 bits so that no caller overflows size_t on wasm32.
[[nodiscard]] void *try_allocate_memory(std::uint64_t bytes);

/// Never null. If it had to spend the reserve, the running process is killed at its next safepoint.
[[nodiscard, gnu::returns_nonnull]] void *allocate_memory(std::size_t bytes);

void free_memory(void *memory);

/// Has the running process killed at its next safepoint.
void report_out_of_memory();

/// Called when an allocation has failed, which is tried again if it gives true. It must not allocate.
using ShortageHandler = bool (*)();
void set_shortage_handler(ShortageHandler handler);

/// Sets the reserve aside: at start-up, and again once the process that spent it is gone.
void refill_memory_reserve();

}  // namespace clause
