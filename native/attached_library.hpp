#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace clause {

/// The archive that `clause build --target native` has appended to this executable, if it has.
std::optional<std::span<const std::uint8_t>> attached_library();

}  // namespace clause
