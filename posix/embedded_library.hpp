#pragma once

#include <cstdint>
#include <span>

namespace clause {

/// The library archive linked into this program, for `Archive::open`.
std::span<const uint8_t> embedded_library();

}  // namespace clause
