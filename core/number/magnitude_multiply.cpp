// Multiplication of magnitudes: by rows when one is short, and by Karatsuba's method otherwise.
#include <algorithm>
#include <utility>

#include "core/number/magnitude.hpp"

namespace clause::limbs {
namespace {

/// The sizes from which each method is the faster, as measured.
constexpr std::size_t kKaratsubaLimbs = 20;
constexpr std::size_t kSquareByRowsLimbs = 8;

bool is_square(Magnitude a, Magnitude b) { return a.data() == b.data() && a.size() == b.size(); }

void multiply_by_rows(Word *out, Magnitude a, Magnitude b) {
    out[a.size()] = multiply_by_limb(out, a, b[0]);
    for (std::size_t i = 1; i < b.size(); ++i) out[a.size() + i] = add_product(out + i, a, b[i]);
}

/// Each product of two different limbs occurs twice, so it is made once and the sum of them is doubled.
void square_by_rows(Word *out, Magnitude a) {
    const std::size_t size = a.size();
    out[0] = 0;
    out[size] = multiply_by_limb(out + 1, a.subspan(1), a[0]);
    for (std::size_t i = 1; i < size; ++i)
        out[size + i] = add_product(out + 2 * i + 1, a.subspan(i + 1), a[i]);

    Word carry = 0;
    Word doubled_out = 0;
    for (const Word limb : a) {
        const Wide square = multiply_add(limb, limb);
        for (const Word part : {square.low, square.high}) {
            const Word doubled = *out << 1 | doubled_out;
            doubled_out = shifted_out(*out, 1);
            *out++ = add_with_carry(doubled, part, carry);
        }
    }
}

/// Writes |a - b| in as many limbs as `a` has, and tells whether a - b is negative.
bool subtract_either_way(Word *out, Magnitude a, Magnitude b) {
    const bool negative = compare(trim(a), trim(b)) < 0;
    if (negative) {
        subtract(out, b, a.first(b.size()));
        std::fill(out + b.size(), out + a.size(), 0);
    } else {
        subtract(out, a, b);
    }
    return negative;
}

/// With both split at `half` limbs, the middle term a0 b1 + a1 b0 is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1).
/// The three products of a square are squares too.
void multiply_by_halves(Word *out, Magnitude a, Magnitude b, std::size_t half, Word *scratch) {
    const std::size_t size = a.size() + b.size();
    const std::size_t whole = 2 * half;
    Word *const middle = scratch;
    scratch += whole;

    // The two differences wait where the low product will go.
    Word *const b_difference = is_square(a, b) ? out : out + half;
    const bool a_negative = subtract_either_way(out, a.first(half), a.subspan(half));
    const bool b_negative =
        is_square(a, b) ? a_negative : subtract_either_way(b_difference, b.first(half), b.subspan(half));
    multiply(middle, {out, half}, {b_difference, half}, scratch);
    multiply(out, a.first(half), b.first(half), scratch);
    multiply(out + whole, a.subspan(half), b.subspan(half), scratch);

    // The carry may wrap below zero on the way, but the middle term is not negative.
    Word carry = a_negative == b_negative ? -subtract(middle, {out, whole}, {middle, whole})
                                          : add(middle, {out, whole}, {middle, whole});
    carry += add(middle, {middle, whole}, {out + whole, out + size});
    carry += add(out + half, {out + half, whole}, {middle, whole});
    add_limb(out + half + whole, {out + half + whole, out + size}, carry);
}

/// Cuts the much longer `a` into pieces of the size of `b`.
void multiply_by_pieces(Word *out, Magnitude a, Magnitude b, Word *scratch) {
    multiply(out, a.first(b.size()), b, scratch);
    for (std::size_t start = b.size(); start < a.size(); start += b.size()) {
        const Magnitude piece = a.subspan(start, std::min(b.size(), a.size() - start));
        const Magnitude product{scratch, piece.size() + b.size()};
        multiply(scratch, b, piece, scratch + product.size());
        add(out + start, product, {out + start, b.size()});
    }
}

}  // namespace

void multiply(Word *out, Magnitude a, Magnitude b, Word *scratch) {
    if (a.size() < b.size()) std::swap(a, b);
    const std::size_t half = (a.size() + 1) / 2;
    if (is_square(a, b) && a.size() >= kSquareByRowsLimbs && a.size() < 2 * kKaratsubaLimbs) {
        square_by_rows(out, a);
    } else if (b.size() < kKaratsubaLimbs) {
        multiply_by_rows(out, a, b);
    } else if (b.size() > half) {
        multiply_by_halves(out, a, b, half, scratch);
    } else {
        multiply_by_pieces(out, a, b, scratch);
    }
}

std::size_t multiply_scratch_size(std::size_t a_size, std::size_t b_size) {
    // The first level takes at most twice the shorter size. Each further one takes half as much as the one
    // before, and up to two limbs more for rounding.
    constexpr std::size_t kMostLevels = 32;
    const std::size_t shorter = std::min(a_size, b_size);
    return shorter < kKaratsubaLimbs ? 0 : 4 * shorter + 2 * kMostLevels;
}

}  // namespace clause::limbs
