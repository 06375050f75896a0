// The ports by number, and their totals. Numbers count up and are never reused.
#pragma once

#include "core/port/port.hpp"

namespace clause {

class PortTable {
  public:
    static std::size_t limit();
    static std::size_t count();
    /// Gives `port` its number, and holds a reference to it. False if there are too many.
    [[nodiscard]] static bool add(Port &port);
    static void remove(Port &port);

    /// The bytes that have passed through any port.
    static inline constinit Atomic<std::uint64_t> input_bytes;
    static inline constinit Atomic<std::uint64_t> output_bytes;
};

}  // namespace clause
