// Arithmetic on single limbs, which is all that the algorithms on magnitudes know of the target.
// WebAssembly has neither a carry flag nor the high half of a product, so there both are made of plain
// 64-bit operations.
#pragma once

#include <bit>
#include <utility>

#include "core/support/target.hpp"
#include "core/term/term.hpp"

namespace clause::limbs {

inline constexpr unsigned kBits = 64;
inline constexpr unsigned kHalfBits = kBits / 2;
inline constexpr Word kAllOnes = ~Word{0};

using DoubleWord = unsigned __int128;

/// Two limbs, ordered by value.
struct Wide {
    Word high;
    Word low;

    friend bool operator>(Wide a, Wide b) { return a.high != b.high ? a.high > b.high : a.low > b.low; }
};

constexpr Word low_half(Word limb) { return std::uint32_t(limb); }
constexpr Word high_half(Word limb) { return limb >> kHalfBits; }

/// a * b + c + carry, which cannot overflow. In a loop, only `carry` should depend on the step before.
CLAUSE_INLINE Wide multiply_add(Word a, Word b, Word c = 0, Word carry = 0) {
    if constexpr (kIsWasm) {
        // For the same reason a product of halves has room for two more halves.
        const Word bottom = low_half(a) * low_half(b) + low_half(c);
        const Word cross = high_half(a) * low_half(b) + high_half(c) + high_half(bottom);
        const Word middle = low_half(a) * high_half(b) + low_half(cross);
        const Word high = high_half(a) * high_half(b) + high_half(cross) + high_half(middle);
        const Word low = (middle << kHalfBits | low_half(bottom)) + carry;
        return {high + Word{low < carry}, low};
    } else {
        const DoubleWord sum = DoubleWord{a} * b + c + carry;
        return {Word(sum >> kBits), Word(sum)};
    }
}

/// `carry` is 0 or 1, before and after.
CLAUSE_INLINE Word add_with_carry(Word a, Word b, Word &carry) {
    if constexpr (kIsWasm) {
        // Only a sum of all ones passes the old carry on, so the new one need not wait for an addition.
        const Word sum = a + b;
        return sum + std::exchange(carry, sum == kAllOnes ? carry : Word{sum < a});
    } else {
        unsigned long long carried = 0;
        const Word sum = __builtin_addcll(a, b, carry, &carried);
        carry = carried;
        return sum;
    }
}

CLAUSE_INLINE Word subtract_with_borrow(Word a, Word b, Word &borrow) {
    if constexpr (kIsWasm) {
        return a - b - std::exchange(borrow, a == b ? borrow : Word{a < b});
    } else {
        unsigned long long borrowed = 0;
        const Word difference = __builtin_subcll(a, b, borrow, &borrowed);
        borrow = borrowed;
        return difference;
    }
}

/// The bits that a shift to the left by `count`, which may be zero, pushes out of `limb`.
constexpr Word shifted_out(Word limb, unsigned count) { return limb >> 1 >> (kBits - 1 - count); }
/// Likewise for a shift to the right: the bits that enter the limb below.
constexpr Word shifted_down(Word limb, unsigned count) { return limb << 1 << (kBits - 1 - count); }

/// A mask of fewer bits than a limb has.
constexpr Word low_bits(unsigned count) { return (Word{1} << count) - 1; }

struct BitPosition {
    std::size_t limb;
    unsigned shift;
};

constexpr BitPosition bit_position(Word bit) { return {std::size_t(bit / kBits), unsigned(bit % kBits)}; }

struct LimbDivision {
    Word quotient;
    Word remainder;
};

/// The high limb of `dividend` is less than `divisor`.
inline LimbDivision divide_wide(Wide dividend, Word divisor) {
    const Word quotient = dividend.high == 0
                              ? dividend.low / divisor
                              : Word((DoubleWord{dividend.high} << kBits | dividend.low) / divisor);
    return {quotient, dividend.low - quotient * divisor};
}

/// Divides by one limb, whose top bit is set, many times at the cost of two multiplications each. The
/// method is Möller and Granlund's, from "Improved division by invariant integers".
class Reciprocal {
  public:
    explicit Reciprocal(Word divisor)
        : divisor_(divisor), inverse_(divide_wide({~divisor, kAllOnes}, divisor).quotient) {}

    /// As divide_wide.
    CLAUSE_INLINE LimbDivision divide(Wide dividend) const {
        const Wide estimate = multiply_add(dividend.high, inverse_, dividend.low);
        Word quotient = estimate.high + dividend.high + 1;
        Word remainder = dividend.low - quotient * divisor_;
        // As likely as not, so a branch would be mispredicted.
        const Word too_large = -Word{remainder > estimate.low};
        quotient += too_large;
        remainder += too_large & divisor_;
        if (remainder >= divisor_) [[unlikely]]
            return {quotient + 1, remainder - divisor_};
        return {quotient, remainder};
    }

  private:
    Word divisor_;
    Word inverse_;
};

}  // namespace clause::limbs
