// The modules of OTP that the accelerators were written for are known by module_info(md5). After a change of
// OTP, compare a module's source with its accelerators before putting in its new digest.
#pragma once

#include "core/code/accelerator.hpp"
#include "core/number/number_text.hpp"

namespace clause::accelerators {

consteval std::array<std::uint8_t, 16> digest(std::string_view hex) {
    std::array<std::uint8_t, 16> bytes{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        bytes[index] = digit_value(hex[2 * index]) << 4 | digit_value(hex[2 * index + 1]);
    return bytes;
}

}  // namespace clause::accelerators
