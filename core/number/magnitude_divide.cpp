// Division of magnitudes: Knuth's long division, and for long quotients Burnikel and Ziegler's recursion,
// which leaves most of the work to multiplication.
#include <algorithm>

#include "core/number/magnitude.hpp"

namespace clause::limbs {
namespace {

/// The sizes from which each method is the faster, as measured.
constexpr std::size_t kRecursiveLimbs = 40;
constexpr std::size_t kReciprocalLimbs = 4;

/// Divides in place by divisors that all have the same two top limbs, with the top bit set.
class LongDivision {
  public:
    LongDivision(Magnitude divisor, Word *scratch) : reciprocal_(divisor.back()), scratch_(scratch) {}

    /// `rest` has divisor.size() + count limbs, and is left with the remainder in its low ones. Writes
    /// `count` limbs of the quotient and returns the one above them, which is 0 or 1.
    Word divide(Word *quotient, std::size_t count, Word *rest, Magnitude divisor) const {
        if (std::min(count, divisor.size()) < kRecursiveLimbs)
            return divide_by_rows(quotient, count, rest, divisor);
        if (count < divisor.size()) return divide_by_top(quotient, count, rest, divisor);
        const std::size_t low = count / 2;
        const Word overflow = divide(quotient + low, count - low, rest + low, divisor);
        divide(quotient, low, rest, divisor);
        return overflow;
    }

  private:
    /// The next limb of the quotient, or rarely a little more, from the three limbs that end at `top`.
    Word estimate(const Word *top, Magnitude divisor) const {
        const Word first = divisor.back();
        const Word second = divisor[divisor.size() - 2];
        if (top[0] == first) [[unlikely]]
            return kAllOnes;
        const auto [limb, remainder] = reciprocal_.divide({top[0], top[-1]});
        return limb - Word{multiply_add(limb, second) > Wide{remainder, top[-2]}};
    }

    Word divide_by_rows(Word *quotient, std::size_t count, Word *rest, Magnitude divisor) const {
        const std::size_t size = divisor.size();
        const bool overflow = compare({rest + count, size}, divisor) >= 0;
        if (overflow) subtract(rest + count, {rest + count, size}, divisor);
        for (std::size_t i = count; i-- > 0;) {
            Word *const row = rest + i;
            Word limb = estimate(row + size, divisor);
            // What is left above the row is zero, or negative if the estimate was too large.
            for (Word above = row[size] - subtract_product(row, divisor, limb); above != 0; --limb) {
                above += add(row, {row, size}, divisor);
            }
            quotient[i] = limb;
        }
        return overflow;
    }

    /// Divides by as many top limbs of the divisor as the quotient has, and then corrects for the others.
    Word divide_by_top(Word *quotient, std::size_t count, Word *rest, Magnitude divisor) const {
        const std::size_t size = divisor.size();
        const Magnitude ignored = divisor.first(size - count);
        Word overflow = divide(quotient, count, rest + ignored.size(), divisor.last(count));

        multiply(scratch_, {quotient, count}, ignored, scratch_ + size);
        Word borrow = subtract(rest, {rest, size}, {scratch_, size});
        if (overflow != 0) borrow += subtract(rest + count, {rest + count, ignored.size()}, ignored);
        while (borrow != 0) {
            overflow -= subtract_limb(quotient, {quotient, count}, 1);
            borrow -= add(rest, {rest, size}, divisor);
        }
        return overflow;
    }

    Reciprocal reciprocal_;
    Word *scratch_;
};

}  // namespace

Word divide_by_limb(Word *quotient, Magnitude a, Word divisor) {
    Word remainder = 0;
    if (a.size() < kReciprocalLimbs) {
        for (std::size_t i = a.size(); i-- > 0;) {
            const LimbDivision step = divide_wide({remainder, a[i]}, divisor);
            quotient[i] = step.quotient;
            remainder = step.remainder;
        }
        return remainder;
    }
    // The divisor and the running remainder are kept shifted, and each limb is shifted as it comes.
    const unsigned shift = std::countl_zero(divisor);
    const Reciprocal reciprocal(divisor << shift);
    for (std::size_t i = a.size(); i-- > 0;) {
        const LimbDivision step = reciprocal.divide({remainder | shifted_out(a[i], shift), a[i] << shift});
        quotient[i] = step.quotient;
        remainder = step.remainder;
    }
    return remainder >> shift;
}

void divide(Word *quotient, Word *remainder, Magnitude a, Magnitude b, Word *scratch) {
    if (b.size() == 1) {
        *remainder = divide_by_limb(quotient, a, b[0]);
        return;
    }
    // Both are shifted until the divisor's top bit is set. It waits where the remainder will go.
    const unsigned shift = std::countl_zero(b.back());
    const Magnitude divisor{remainder, b.size()};
    Word *const rest = scratch;
    shift_left(remainder, b, shift);
    rest[a.size()] = shift_left(rest, a, shift);
    LongDivision(divisor, rest + a.size() + 1).divide(quotient, a.size() - b.size() + 1, rest, divisor);
    shift_right(remainder, {rest, b.size()}, shift);
}

void divide_without_remainder(Word *quotient, Magnitude a, Magnitude b, Word *scratch) {
    Word *const remainder = scratch;
    scratch += b.size();
    const std::size_t count = a.size() - b.size() + 1;
    if (const std::size_t kept = count + 2; kept < b.size()) {
        // Dropping the low limbs of both never lowers the quotient. In units of the lowest limb kept, they
        // would take less than the quotient from the remainder; if it can spare that, the quotient stands.
        const std::size_t dropped = b.size() - kept;
        divide(quotient, remainder, a.subspan(dropped), b.subspan(dropped), scratch);
        if (compare(trim({remainder, kept}), trim({quotient, count})) >= 0) return;
    }
    divide(quotient, remainder, a, b, scratch);
}

std::size_t divide_scratch_size(std::size_t a_size, std::size_t b_size) {
    if (b_size == 1) return 1;
    // An unwanted remainder and the shifted dividend, then a product of the divisor's size.
    const std::size_t by_rows = b_size + a_size + 1;
    const std::size_t shorter = std::min(a_size - b_size + 1, b_size);
    return shorter < kRecursiveLimbs ? by_rows
                                     : by_rows + b_size + multiply_scratch_size(shorter, b_size / 2);
}

}  // namespace clause::limbs
