// IEEE 754 binary16, for which WebAssembly has no type.
#pragma once

#include <cmath>
#include <cstdint>

namespace clause {

/// Gives infinity for NaN too.
inline double half_to_double(std::uint16_t half) {
    const int exponent = half >> 10 & 31;
    const int fraction = half & 0x3FF;
    if (exponent == 31) return INFINITY;
    const double magnitude =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(0x400 + fraction, exponent - 25);
    return (half & 0x8000) != 0 ? -magnitude : magnitude;
}

/// Rounds to the nearest, ties to even; too large a value becomes infinity.
inline std::uint16_t double_to_half(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::fabs(value);
    if (magnitude >= 65520) return sign | 0x7C00;
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    // The significand's leading one, and any carry from rounding, add to the exponent field.
    return sign | (((exponent + 14) << 10) + int(std::nearbyint(std::ldexp(magnitude, 10 - exponent))));
}

}  // namespace clause
