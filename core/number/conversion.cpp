// Between integers, floats and C++ numbers, and the comparison that has to see across them.
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/number/arithmetic.hpp"
#include "core/number/integer.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

using compare_detail::compare_values;
using limbs::kBits;
using limbs::Magnitude;

using FloatLimits = std::numeric_limits<double>;

constexpr double kLimbRange = 0x1p64;
/// Every integer up to this size is a float too.
constexpr Word kExactInFloat = Word{1} << FloatLimits::digits;

/// The magnitude of a finite float, without its fraction.
class WholePart {
  public:
    explicit WholePart(double value) {
        value = std::fabs(value);
        if (value < kLimbRange) {
            limbs_[0] = Word(value);
            return;
        }
        int exponent = 0;
        const Word top = Word(std::frexp(value, &exponent) * kLimbRange);
        const auto [limb, shift] = limbs::bit_position(exponent - kBits);
        limbs_[limb] = top << shift;
        limbs_[limb + 1] = limbs::shifted_out(top, shift);
    }

    Magnitude magnitude() const { return limbs::trim(limbs_); }

  private:
    std::array<Word, FloatLimits::max_exponent / kBits + 1> limbs_{};
};

int compare_signed(bool a_negative, Magnitude a, bool b_negative, Magnitude b) {
    if (a_negative != b_negative) return a_negative ? -1 : 1;
    return a_negative ? limbs::compare(b, a) : limbs::compare(a, b);
}

int compare_with_float(Term integer, double value) {
    if (integer.is_small() && magnitude_of(integer.small_value()) <= kExactInFloat) {
        return compare_values(double(integer.small_value()), value);
    }
    // A float that has a fraction is far nearer to zero than this integer, so the fraction cannot matter.
    const IntegerView a(integer);
    return compare_signed(a.negative, a.magnitude, value < 0, WholePart(value).magnitude());
}

}  // namespace

int compare_numbers(Term left, Term right) {
    if (left.is_float()) {
        return right.is_float() ? compare_values(left.float_value(), right.float_value())
                                : -compare_with_float(right, left.float_value());
    }
    if (right.is_float()) return compare_with_float(left, right.float_value());
    const IntegerView a(left);
    const IntegerView b(right);
    return compare_signed(a.negative, a.magnitude, b.negative, b.magnitude);
}

std::optional<double> to_double(Term number) {
    if (number.is_float()) return number.float_value();
    if (number.is_small()) return double(number.small_value());
    if (!number.is_bignum()) return std::nullopt;
    // OTP rounds at every limb. That can miss the nearest float by one, and programs see the same here.
    const Bignum bignum(number);
    double value = 0;
    for (std::size_t i = bignum.limbs().size(); i-- > 0;) {
        value = value * kLimbRange + double(bignum.limbs()[i]);
        if (!std::isfinite(value)) return std::nullopt;
    }
    return bignum.is_negative() ? -value : value;
}

std::optional<std::int64_t> to_int64(Term integer) {
    constexpr Word kLargest = std::numeric_limits<std::int64_t>::max();
    ShortInteger a;
    if (!a.load(integer) || a.magnitude > kLargest + a.negative) return std::nullopt;
    return std::int64_t(a.negative ? -a.magnitude : a.magnitude);
}

std::optional<std::uint64_t> to_uint64(Term integer) {
    ShortInteger a;
    if (!a.load(integer) || a.negative) return std::nullopt;
    return a.magnitude;
}

Term make_integer_from_limbs(Heap &heap, std::span<const Word> magnitude, bool negative) {
    return make_integer_from_bytes(
        heap, {reinterpret_cast<const std::uint8_t *>(magnitude.data()), magnitude.size_bytes()}, negative);
}

Term make_integer_from_bytes(Heap &heap, std::span<const std::uint8_t> magnitude, bool negative) {
    static_assert(std::endian::native == std::endian::little);
    if (magnitude.empty()) return Term::small(0);
    IntegerBuilder result(heap, (magnitude.size() - 1) / sizeof(Word) + 1);
    if (!result) return Term::none();
    result.magnitude().back() = 0;
    std::memcpy(result.data(), magnitude.data(), magnitude.size());
    return result.finish_unchecked(negative);
}

Term integer_from_double(Heap &heap, double value) {
    if (std::fabs(value) < kLimbRange / 2) return heap.make_integer(std::int64_t(value));
    return make_integer_from_limbs(heap, WholePart(value).magnitude(), value < 0);
}

}  // namespace clause
