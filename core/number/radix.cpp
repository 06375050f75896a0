// A long number is cut in two at a power of the radix, so that conversion costs about as much as a few
// multiplications of its size. A radix that is a power of two only needs its bits regrouped.
#include "core/number/radix.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace clause::limbs {
namespace {

/// Up to this many digits are converted one at a time.
constexpr std::size_t kShortDigits = 32;

using ShortNumber = std::array<Word, kShortDigits>;

/// Writes `value` over all of `number`, which is long enough for it.
void assign(std::span<Word> number, Magnitude value) {
    value = trim(value);
    std::fill(std::copy(value.begin(), value.end(), number.begin()), number.end(), 0);
}

void split_short(std::span<Word> number, Word radix) {
    ShortNumber rest;
    Magnitude left = trim({rest.begin(), std::copy(number.begin(), number.end(), rest.begin())});
    for (Word &digit : number) {
        digit = divide_by_limb(rest.data(), left, radix);
        left = trim(left);
    }
}

void join_short(std::span<Word> number, Word radix) {
    ShortNumber value;
    for (std::size_t done = 0; done < number.size(); ++done) {
        value[done] =
            multiply_by_limb(value.data(), {value.data(), done}, radix, number[number.size() - 1 - done]);
    }
    std::copy_n(value.begin(), number.size(), number.begin());
}

/// Converts one long number. At each depth of the recursion, all its parts are cut at the same digit.
class Converter {
  public:
    Converter(Word radix, std::size_t digits) : radix_(radix) { add_cuts((digits + 1) / 2); }

    void split(std::span<Word> number, std::size_t depth = 0) {
        if (number.size() <= kShortDigits) return split_short(number, radix_);
        const Cut &cut = cut_at(depth);
        const std::span<Word> low = number.first(cut.digits);
        const std::span<Word> high = number.subspan(cut.digits);
        const Magnitude value = trim(number);
        const std::size_t size = cut.power.size();
        if (value.size() >= size) {
            Word *const remainder = work(value.size() + 1 + divide_scratch_size(value.size(), size));
            Word *const quotient = remainder + size;
            Word *const scratch = remainder + value.size() + 1;
            divide(quotient, remainder, value, cut.power, scratch);
            assign(low, {remainder, quotient});
            assign(high, {quotient, scratch});
        }
        split(low, depth + 1);
        split(high, depth + 1);
    }

    void join(std::span<Word> number, std::size_t depth = 0) {
        if (number.size() <= kShortDigits) return join_short(number, radix_);
        const Cut &cut = cut_at(depth);
        const std::span<Word> low = number.first(cut.digits);
        const std::span<Word> high = number.subspan(cut.digits);
        join(low, depth + 1);
        join(high, depth + 1);
        const std::span<Word> sum = product(high, cut.power);
        add(sum.data(), sum, trim(low));
        assign(number, sum);
    }

  private:
    struct Cut {
        std::size_t digits;
        std::vector<Word> power;  ///< The radix to the power of `digits`.
    };

    /// Adds the cut at `digits`, after those at its repeated halves, from which its power is made.
    void add_cuts(std::size_t digits) {
        Magnitude power{&radix_, 1};
        if (digits > 1) {
            add_cuts((digits + 1) / 2);
            const std::span<Word> square = product(cuts_.back().power, cuts_.back().power);
            if (digits % 2 != 0) divide_by_limb(square.data(), square, radix_);
            power = trim(square);
        }
        cuts_.push_back({digits, {power.begin(), power.end()}});
    }

    /// The part at `depth` is longer than this cut: it has lost at most a digit to each rounding above it.
    const Cut &cut_at(std::size_t depth) const { return cuts_[cuts_.size() - 1 - depth]; }

    /// Both results last until the next call of either.
    Word *work(std::size_t size) {
        if (work_.size() < size) work_.resize(size);
        return work_.data();
    }
    std::span<Word> product(Magnitude a, Magnitude b) {
        const std::size_t size = a.size() + b.size();
        Word *const out = work(size + multiply_scratch_size(a.size(), b.size()));
        multiply(out, a, b, out + size);
        return {out, size};
    }

    Word radix_;
    std::vector<Cut> cuts_;
    std::vector<Word> work_;
};

/// Digit `index` starts at or below limb `index`, so going down overwrites nothing that is still needed.
void split_bits(std::span<Word> number, unsigned digit_bits) {
    for (std::size_t index = number.size(); index-- > 0;) {
        const auto [limb, shift] = bit_position(Word{index} * digit_bits);
        Word digit = number[limb] >> shift;
        if (shift + digit_bits > kBits) digit |= number[limb + 1] << (kBits - shift);
        number[index] = digit & low_bits(digit_bits);
    }
}

void join_bits(std::span<Word> number, unsigned digit_bits) {
    for (std::size_t index = 0; index < number.size(); ++index) {
        const auto [limb, shift] = bit_position(Word{index} * digit_bits);
        const Word digit = std::exchange(number[index], 0);
        number[limb] |= digit << shift;
        if (shift + digit_bits > kBits) number[limb + 1] |= shifted_out(digit, shift);
    }
}

}  // namespace

void to_radix(std::span<Word> number, Word radix) {
    if (std::has_single_bit(radix)) {
        split_bits(number, std::countr_zero(radix));
    } else if (number.size() <= kShortDigits) {
        split_short(number, radix);
    } else {
        Converter(radix, number.size()).split(number);
    }
}

void from_radix(std::span<Word> number, Word radix) {
    if (std::has_single_bit(radix)) {
        join_bits(number, std::countr_zero(radix));
    } else if (number.size() <= kShortDigits) {
        join_short(number, radix);
    } else {
        Converter(radix, number.size()).join(number);
    }
}

}  // namespace clause::limbs
