// Arithmetic on natural numbers, each an array of limbs with the least significant first. The caller owns
// all memory: results go to `out`, and the faster algorithms work in `scratch`.
#pragma once

#include <span>

#include "core/number/limb.hpp"

namespace clause::limbs {

using Magnitude = std::span<const Word>;

/// Without its leading zeros; zero is empty.
inline Magnitude trim(Magnitude a) {
    while (!a.empty() && a.back() == 0) a = a.first(a.size() - 1);
    return a;
}

/// The two are trimmed, or of one size.
int compare(Magnitude a, Magnitude b);

// These write as many limbs as `a` has, and return what is carried or borrowed beyond them. `out` may be
// where an operand is, and `b` is no longer than `a`.

Word add(Word *out, Magnitude a, Magnitude b);
Word subtract(Word *out, Magnitude a, Magnitude b);
Word add_limb(Word *out, Magnitude a, Word limb);
Word subtract_limb(Word *out, Magnitude a, Word limb);
/// a * factor + addend.
Word multiply_by_limb(Word *out, Magnitude a, Word factor, Word addend = 0);
/// These two change `out` by a * factor.
Word add_product(Word *out, Magnitude a, Word factor);
Word subtract_product(Word *out, Magnitude a, Word factor);

// Shifts are by less than a limb. `a` is not empty, and `out` is apart from it.

/// Returns the bits shifted out.
Word shift_left(Word *out, Magnitude a, unsigned count);
void shift_right(Word *out, Magnitude a, unsigned count);

/// Writes a.size() + b.size() limbs, apart from the operands, neither of which is empty. Squaring is faster.
void multiply(Word *out, Magnitude a, Magnitude b, Word *scratch);
std::size_t multiply_scratch_size(std::size_t a_size, std::size_t b_size);

/// Returns the remainder. `quotient` gets as many limbs as `a` has, and may be where `a` is.
Word divide_by_limb(Word *quotient, Magnitude a, Word divisor);

/// `b` is trimmed, not zero, and no longer than `a`. The quotient has a.size() - b.size() + 1 limbs and the
/// remainder b.size(); both are apart from the operands.
void divide(Word *quotient, Word *remainder, Magnitude a, Magnitude b, Word *scratch);
/// As divide, in a time that mostly depends on the size of the quotient alone.
void divide_without_remainder(Word *quotient, Magnitude a, Magnitude b, Word *scratch);
std::size_t divide_scratch_size(std::size_t a_size, std::size_t b_size);

}  // namespace clause::limbs
