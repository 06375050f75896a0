// Integer terms as a sign and a magnitude, for the files of this folder. Most integers that are not small
// still fit one limb, so each operation has a short path for those that never leaves the registers.
// What commonly follows a product of two such (+, band, bsr and rem) has one for two limbs too.
#pragma once

#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"
#include "core/number/arithmetic.hpp"
#include "core/number/magnitude.hpp"

namespace clause {

constexpr Word magnitude_of(std::int64_t value) { return value < 0 ? -Word(value) : Word(value); }

/// An integer of at most one limb.
struct ShortInteger {
    Word magnitude;
    bool negative;

    /// False for any other term.
    CLAUSE_INLINE bool load(Term term) {
        constexpr Word kSign = Header(Kind::bignum, 1, 1).word() ^ Header(Kind::bignum, 1).word();
        if (term.is_small()) {
            *this = {magnitude_of(term.small_value()), term.small_value() < 0};
            return true;
        }
        if (!term.is_boxed() || (term.header().word() & ~kSign) != Header(Kind::bignum, 1).word())
            return false;
        *this = {term.object()[1], (term.header().word() & kSign) != 0};
        return true;
    }
};

/// False unless `term` is positive and has two limbs, as the product of two machine words does.
CLAUSE_INLINE bool load_wide(Term term, limbs::Wide &value) {
    if (!term.is_boxed() || term.header().word() != Header(Kind::bignum, 2).word()) return false;
    value = {term.object()[2], term.object()[1]};
    return true;
}

/// Any integer. The limb of a small one lies in the view itself.
class IntegerView {
  public:
    explicit IntegerView(Term integer) {
        if (integer.is_small()) {
            small_limb_ = magnitude_of(integer.small_value());
            magnitude = {&small_limb_, std::size_t{small_limb_ != 0}};
            negative = integer.small_value() < 0;
        } else {
            magnitude = Bignum(integer).limbs();
            negative = Bignum(integer).is_negative();
        }
    }
    IntegerView(const IntegerView &) = delete;
    IntegerView &operator=(const IntegerView &) = delete;

    std::size_t size() const { return magnitude.size(); }

    limbs::Magnitude magnitude;  ///< Trimmed.
    bool negative;

  private:
    Word small_limb_;
};

/// The small integers reach one further below zero than above.
constexpr bool fits_small(Word magnitude, bool negative) {
    return magnitude <= Word{Term::kMaxSmall} + negative;
}

constexpr Term small_integer(Word magnitude, bool negative) {
    return Term::small(std::int64_t(negative ? -magnitude : magnitude));
}

CLAUSE_INLINE Term make_short_integer(Heap &heap, Word magnitude, bool negative) {
    if (fits_small(magnitude, negative)) return small_integer(magnitude, negative);
    Word *const object = heap.allocate(2);
    object[0] = Header(Kind::bignum, 1, negative).word();
    object[1] = magnitude;
    return Term::boxed_at(object);
}

CLAUSE_INLINE Term make_wide_integer(Heap &heap, limbs::Wide magnitude, bool negative) {
    if (magnitude.high == 0) return make_short_integer(heap, magnitude.low, negative);
    Word *const object = heap.allocate(3);
    object[0] = Header(Kind::bignum, 2, negative).word();
    object[1] = magnitude.low;
    object[2] = magnitude.high;
    return Term::boxed_at(object);
}

/// Room on the heap for a magnitude, and behind it for scratch. Nothing else may be allocated until it is
/// finished, which gives back all that the integer does not need.
class IntegerBuilder {
  public:
    IntegerBuilder(Heap &heap, std::size_t size, std::size_t scratch_size = 0)
        : heap_(heap), object_(heap.try_allocate(Word{1} + size + scratch_size)), size_(size) {}

    /// False if there was no memory.
    explicit operator bool() const { return object_ != nullptr; }
    Word *data() const { return object_ + 1; }
    std::span<Word> magnitude() const { return {data(), size_}; }
    Word *scratch() const { return data() + size_; }

    CLAUSE_INLINE Term finish_unchecked(bool negative) {
        const std::size_t size = limbs::trim(magnitude()).size();
        if (size == 0 || (size == 1 && fits_small(*data(), negative))) {
            heap_.give_back(object_);
            return size == 0 ? Term::small(0) : small_integer(*data(), negative);
        }
        heap_.give_back(data() + size);
        *object_ = Header(Kind::bignum, size, negative).word();
        return Term::boxed_at(object_);
    }
    CLAUSE_INLINE Result finish(bool negative) {
        if (size_ > kMaxBignumLimbs && limbs::trim(magnitude()).size() > kMaxBignumLimbs) [[unlikely]] {
            heap_.give_back(object_);
            return system_limit();
        }
        return finish_unchecked(negative);
    }

  private:
    Heap &heap_;
    Word *object_;
    std::size_t size_;
};

/// Charges for `rows` passes over `size` limbs.
inline void charge_limbs(std::size_t size, std::size_t rows = 1) {
    constexpr Word kLimbsPerReduction = 64;
    const Word steps = Word{size} * rows;
    if (steps >= kLimbsPerReduction) charge_reductions(steps / kLimbsPerReduction);
}

}  // namespace clause
