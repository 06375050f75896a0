// Tables of sixteen bytes, which one instruction indexes sixteen times, and in constant time.
#pragma once

#include <wasm_simd128.h>

#include <array>
#include <cstdint>

namespace clause {

using Byte = std::uint8_t;
using Table = std::array<Byte, 16>;

/// It is hidden from the compiler, since V8 would build a constant anew each time round a loop.
inline v128_t load(const Table &table) {
    const Byte *bytes = table.data();
    asm("" : "+r"(bytes));
    return wasm_v128_load(bytes);
}

/// An index that is out of range gives zero.
inline v128_t look_up(const Table &table, v128_t indices) { return wasm_i8x16_swizzle(load(table), indices); }

inline v128_t low_halves(v128_t bytes) {
    static constexpr Table kMask = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};
    return bytes & load(kMask);
}

inline v128_t high_halves(v128_t bytes) { return low_halves(wasm_u16x8_shr(bytes, 4)); }

}  // namespace clause
