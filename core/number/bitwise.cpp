// The operators band, bor, bxor, bnot, bsl and bsr. Integers are stored as a sign and a magnitude, so
// negative ones are turned into two's complement, and back, as their limbs go by.
#include <algorithm>

#include "core/number/arithmetic.hpp"
#include "core/number/integer.hpp"

namespace clause {
namespace {

using limbs::kBits;
using limbs::Magnitude;

/// Negates the limbs of a number, or leaves them alone, as they come from the lowest up.
class Negation {
  public:
    explicit Negation(bool negate) : flip_(-Word{negate}), carry_(negate) {}

    Word operator()(Word limb) {
        const Word result = (limb ^ flip_) + carry_;
        carry_ &= Word{limb == 0};
        return result;
    }

  private:
    Word flip_;
    Word carry_;
};

Word limb_at(Magnitude magnitude, std::size_t index) {
    return index < magnitude.size() ? magnitude[index] : 0;
}

/// The lowest limb of an integer in two's complement.
CLAUSE_INLINE Word lowest_limb(Term integer) {
    if (integer.is_small()) return Word(integer.small_value());
    const Bignum bignum(integer);
    return bignum.is_negative() ? -bignum.limbs()[0] : bignum.limbs()[0];
}

/// Whether `term` is an integer from 0 to 2^64 - 1, and so equal to its lowest limb.
CLAUSE_INLINE bool is_limb(Term term) {
    if (term.is_small()) return term.small_value() >= 0;
    return term.is_boxed() && term.header().word() == Header(Kind::bignum, 1).word();
}

constexpr Word both(Word a, Word b) { return a & b; }
constexpr Word either(Word a, Word b) { return a | b; }
constexpr Word one_of(Word a, Word b) { return a ^ b; }

template <auto kCombine>
[[gnu::noinline]] Result combine_long(Heap &heap, Term left, Term right) {
    if (!left.is_integer() || !right.is_integer()) return badarith();
    const IntegerView a(left);
    const IntegerView b(right);
    // One limb more than either has, since -(2^64 - 1) band -2 is -(2^64). A mask limits the size.
    std::size_t size = std::max(a.size(), b.size()) + 1;
    if (kCombine == both && !a.negative) size = a.size();
    if (kCombine == both && !b.negative) size = std::min(size, b.size());

    IntegerBuilder result(heap, size);
    if (!result) return out_of_memory();
    Word *const out = result.data();
    std::size_t i = 0;
    if (!a.negative && !b.negative) {
        const std::size_t common = std::min(a.size(), b.size());
        for (; i < common; ++i) out[i] = kCombine(a.magnitude[i], b.magnitude[i]);
    }
    const bool negative = kCombine(a.negative, b.negative) != 0;
    Negation from_a(a.negative);
    Negation from_b(b.negative);
    Negation to_magnitude(negative);
    for (; i < size; ++i) {
        out[i] = to_magnitude(kCombine(from_a(limb_at(a.magnitude, i)), from_b(limb_at(b.magnitude, i))));
    }
    charge_limbs(size);
    return result.finish(negative);
}

template <auto kCombine>
CLAUSE_INLINE Result combine(Heap &heap, Term left, Term right) {
    const bool is_short =
        kCombine == both ? is_limb(right) && left.is_integer() : is_limb(right) && is_limb(left);
    if (is_short) return make_short_integer(heap, kCombine(lowest_limb(left), lowest_limb(right)), false);
    return combine_long<kCombine>(heap, left, right);
}

/// A shift by this many bits or more leaves nothing of any integer, or makes any but zero too large.
constexpr Word kEndlessShift = Word{kMaxBignumLimbs} * kBits;

Result shift_up(Heap &heap, const IntegerView &a, Word count) {
    if (count >= kEndlessShift) return system_limit();
    const auto [zeros, shift] = limbs::bit_position(count);
    IntegerBuilder result(heap, zeros + a.size() + 1);
    if (!result) return out_of_memory();
    std::fill_n(result.data(), zeros, 0);
    result.magnitude().back() = limbs::shift_left(result.data() + zeros, a.magnitude, shift);
    charge_limbs(zeros + a.size());
    return result.finish(a.negative);
}

Result shift_down(Heap &heap, const IntegerView &a, Word count) {
    if (count >= Word{a.size()} * kBits) return Term::small(a.negative ? -1 : 0);
    const auto [dropped, shift] = limbs::bit_position(count);
    const Magnitude kept = a.magnitude.subspan(dropped);
    IntegerBuilder result(heap, kept.size() + 1);
    if (!result) return out_of_memory();
    limbs::shift_right(result.data(), kept, shift);
    // The result is rounded down, which for a negative number is away from zero.
    const bool rounds_away = a.negative && ((kept[0] & limbs::low_bits(shift)) != 0 ||
                                            !limbs::trim(a.magnitude.first(dropped)).empty());
    result.magnitude().back() =
        rounds_away ? limbs::add_limb(result.data(), {result.data(), kept.size()}, 1) : 0;
    charge_limbs(kept.size());
    return result.finish_unchecked(a.negative);
}

[[gnu::noinline]] Result shift_long(Heap &heap, Term integer, Term count, bool up) {
    if (!integer.is_integer() || !count.is_integer()) return badarith();
    if (integer == Term::small(0) || count == Term::small(0)) return integer;
    const IntegerView a(integer);
    const IntegerView distance(count);
    const Word bits = distance.size() == 1 ? distance.magnitude[0] : kEndlessShift;
    return up != distance.negative ? shift_up(heap, a, bits) : shift_down(heap, a, bits);
}

CLAUSE_INLINE bool is_within_limb(Term count) {
    return count.is_small() && Word(count.small_value()) < kBits;
}

}  // namespace

Result bit_and(Heap &heap, Term left, Term right) {
    return is_limb(right) ? combine<both>(heap, left, right) : combine<both>(heap, right, left);
}

Result bit_or(Heap &heap, Term left, Term right) { return combine<either>(heap, left, right); }
Result bit_xor(Heap &heap, Term left, Term right) { return combine<one_of>(heap, left, right); }

Result bit_not(Heap &heap, Term integer) {
    return integer.is_integer() ? subtract(heap, Term::small(-1), integer) : badarith();
}

Result shift_left(Heap &heap, Term integer, Term count) {
    if (ShortInteger a; is_within_limb(count) && a.load(integer)) {
        const unsigned shift = count.small_value();
        return make_wide_integer(heap, {limbs::shifted_out(a.magnitude, shift), a.magnitude << shift},
                                 a.negative);
    }
    return shift_long(heap, integer, count, true);
}

Result shift_right(Heap &heap, Term integer, Term count) {
    if (is_within_limb(count)) {
        const unsigned shift = count.small_value();
        if (integer.is_small()) return Term::small(integer.small_value() >> shift);
        if (is_limb(integer)) return make_short_integer(heap, lowest_limb(integer) >> shift, false);
    }
    if (limbs::Wide a; load_wide(integer, a) && count.is_small() && Word(count.small_value()) < 2 * kBits) {
        const auto [dropped, shift] = limbs::bit_position(count.small_value());
        if (dropped != 0) a = {0, a.high};
        return make_wide_integer(heap, {a.high >> shift, a.low >> shift | limbs::shifted_down(a.high, shift)},
                                 false);
    }
    return shift_long(heap, integer, count, false);
}

}  // namespace clause
