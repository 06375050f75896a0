// Halting once the ports have written what they hold.
#pragma once

#include <cstdint>
#include <optional>

namespace clause {

/// Closes all ports, and stops all processes for good. If `milliseconds` pass first, the status is 255.
/// It begins a Pause.
void halt_when_flushed(int status, std::optional<std::int64_t> milliseconds);

/// Whether halt_when_flushed has been called.
bool is_halting_in_order();

}  // namespace clause
