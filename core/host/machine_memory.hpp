// Only the native host defines this.
#pragma once

#include <cstdint>

namespace clause {

/// The most that the operating system lets this program have.
std::uint64_t machine_memory();

}  // namespace clause
