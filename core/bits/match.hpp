// Reading the segments of a bit syntax pattern. The caller has checked that a span lies in its bitstring.
#pragma once

#include "core/bits/flags.hpp"
#include "core/interpreter/machine.hpp"
#include "core/support/bytes.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

/// Up to 64 bits as a big-endian number. Touches no byte outside the span.
inline std::uint64_t read_bits(BitSpan bits) {
    CLAUSE_ASSERT(bits.size <= 64);
    if (bits.size == 0) return 0;
    if (bits.size == 64 && bits.offset == 0) return std::byteswap(load_word(bits.data));
    const std::uint8_t *next = bits.data;
    std::uint64_t value = *next++ & (0xFFU >> bits.offset);
    int missing = int(bits.offset + bits.size) - 8;
    if (missing <= 0) return value >> -missing;
    for (; missing >= 8; missing -= 8) value = value << 8 | *next++;
    return missing == 0 ? value : value << missing | *next >> (8 - missing);
}

/// None if the integer is beyond the system limit, which fails the match.
Term read_integer(Heap &heap, BitSpan bits, unsigned flags);

/// None for a size other than 0, 16, 32 or 64, and for NaN and the infinities.
Term read_float(Heap &heap, BitSpan bits, unsigned flags);

/// For one pass over `bits` that cannot pause.
inline void charge_for_reading(BitSpan bits) {
    constexpr std::uint64_t kBitsPerReduction = 1 << 13;
    if (bits.size >= kBitsPerReduction) charge_reductions(bits.size / kBitsPerReduction);
}

/// -1, 0 or 1, in term order.
int compare_bits(BitSpan left, BitSpan right);
bool bits_equal(BitSpan left, BitSpan right);

/// These give the next code point and move `context` past it, or give none and leave it.
Term match_utf8(Slice &context);
Term match_utf16(Slice &context, unsigned flags);
Term match_utf32(Slice &context, unsigned flags);

}  // namespace clause
