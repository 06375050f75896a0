// The algorithms on magnitudes against plain ones, at sizes on both sides of every threshold. What Erlang
// code sees of numbers is compared with OTP in number_tests.erl.
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "core/memory/heap.hpp"
#include "core/number/arithmetic.hpp"
#include "core/number/magnitude.hpp"
#include "core/number/number_text.hpp"
#include "core/number/radix.hpp"

namespace clause::limbs {
namespace {

using Limbs = std::vector<Word>;

constexpr std::size_t kSizes[] = {1,  2,  3,  4,  7,  8,  9,  15, 16, 17, 19,  20,  21,
                                  31, 32, 33, 39, 40, 41, 63, 64, 65, 97, 129, 200, 333};

/// Memory of exactly the size that an algorithm asked for, which notices a write past its end.
class Guarded {
  public:
    explicit Guarded(std::size_t size) : words_(size + 1, kGuard) {}
    Guarded(const Guarded &) = delete;
    Guarded &operator=(const Guarded &) = delete;
    ~Guarded() { EXPECT_EQ(words_.back(), kGuard); }

    Word *data() { return words_.data(); }
    Limbs contents() const { return {words_.begin(), words_.end() - 1}; }

  private:
    static constexpr Word kGuard = 0xDEADBEEFDEADBEEF;

    Limbs words_;
};

Limbs trimmed(const Limbs &number) { return {number.begin(), number.begin() + trim(number).size()}; }

/// a * b + c, the way it is taught.
Limbs plain_multiply_add(const Limbs &a, const Limbs &b, Limbs c = {}) {
    c.resize(a.size() + b.size() + c.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        DoubleWord carry = 0;
        for (std::size_t j = 0; j < b.size() || carry != 0; ++j, carry >>= kBits) {
            carry += DoubleWord{a[i]} * (j < b.size() ? b[j] : 0) + c[i + j];
            c[i + j] = Word(carry);
        }
    }
    return trimmed(c);
}

class Magnitudes : public testing::Test {
  protected:
    /// Runs of extreme limbs bring out the carries and corrections that random ones almost never need.
    Limbs generate(std::size_t size) {
        const Word extremes[] = {0, kAllOnes, kAllOnes, 1, Word{1} << 63, low_half(kAllOnes)};
        Limbs number;
        while (number.size() < size) {
            const Word limb = random_() % 3 == 0 ? random_() : extremes[random_() % std::size(extremes)];
            number.insert(number.end(), random_() % 4 == 0 ? random_() % size : 1, limb);
        }
        number.resize(size);
        if (number.back() == 0) number.back() = random_() | 1;
        return number;
    }

    static void check_product(const Limbs &a, const Limbs &b) {
        Guarded product(a.size() + b.size());
        Guarded scratch(multiply_scratch_size(a.size(), b.size()));
        multiply(product.data(), a, b, scratch.data());
        EXPECT_EQ(trimmed(product.contents()), plain_multiply_add(a, b)) << a.size() << " by " << b.size();
    }

    static void check_division(const Limbs &a, const Limbs &b) {
        SCOPED_TRACE(testing::Message() << a.size() << " by " << b.size());
        Guarded quotient(a.size() - b.size() + 1);
        Guarded remainder(b.size());
        Guarded scratch(divide_scratch_size(a.size(), b.size()));
        divide(quotient.data(), remainder.data(), a, b, scratch.data());
        EXPECT_LT(compare(remainder.contents(), b), 0);
        EXPECT_EQ(plain_multiply_add(quotient.contents(), b, remainder.contents()), a);

        Guarded alone(a.size() - b.size() + 1);
        divide_without_remainder(alone.data(), a, b, scratch.data());
        EXPECT_EQ(alone.contents(), quotient.contents());
    }

  private:
    std::mt19937_64 random_{29};  // NOLINT(*-random-generator-seed): the test is to be repeatable.
};

TEST_F(Magnitudes, MultiplyAndSquare) {
    for (const std::size_t a_size : kSizes) {
        for (const std::size_t b_size : kSizes) {
            const Limbs a = generate(a_size);
            check_product(a, generate(b_size));
            check_product(a, a);
        }
    }
}

TEST_F(Magnitudes, DivideAroundExactMultiples) {
    for (const std::size_t quotient_size : kSizes) {
        for (const std::size_t divisor_size : kSizes) {
            const Limbs divisor = generate(divisor_size);
            Limbs almost = divisor;
            subtract_limb(almost.data(), almost, 1);
            check_division(generate(quotient_size + divisor_size - 1), divisor);
            check_division(plain_multiply_add(generate(quotient_size), divisor), divisor);
            check_division(plain_multiply_add(generate(quotient_size), divisor, almost), divisor);
        }
    }
}

TEST_F(Magnitudes, ConvertToRadixAndBack) {
    for (const Word radix : {Word{10'000'000'000'000'000'000U}, Word{1} << 60, Word{1} << 63, low_bits(59)}) {
        for (const std::size_t size : kSizes) {
            Limbs digits = generate(size);
            Limbs expected;
            for (std::size_t i = size; i-- > 0;)
                expected = plain_multiply_add(expected, {radix}, {digits[i] %= radix});

            Limbs number = digits;
            from_radix(number, radix);
            EXPECT_EQ(trimmed(number), expected) << size << " digits in radix " << radix;
            to_radix(number, radix);
            EXPECT_EQ(number, digits);
        }
    }
}

TEST(Integers, FitMachineIntegersUpToTheirLimits) {
    Heap heap;
    const auto read = [&](const char *text) { return integer_from_text(heap, text).value(); };
    EXPECT_EQ(to_int64(read("-9223372036854775808")), INT64_MIN);
    EXPECT_EQ(to_int64(read("9223372036854775807")), INT64_MAX);
    EXPECT_EQ(to_int64(read("-9223372036854775809")), std::nullopt);
    EXPECT_EQ(to_int64(read("9223372036854775808")), std::nullopt);
    EXPECT_EQ(to_uint64(read("18446744073709551615")), UINT64_MAX);
    EXPECT_EQ(to_uint64(read("18446744073709551616")), std::nullopt);
    EXPECT_EQ(to_uint64(read("-1")), std::nullopt);
    EXPECT_EQ(to_uint64(heap.make_float(1.0)), std::nullopt);
}

TEST(Integers, AreSmallWheneverTheyFit) {
    Heap heap;
    const Word padded[] = {Word{1} << 59, 0, 0};
    EXPECT_EQ(make_integer_from_limbs(heap, padded, true), Term::small(Term::kMinSmall));
    EXPECT_EQ(make_integer_from_limbs(heap, {}, true), Term::small(0));
    EXPECT_EQ(heap.young_words_used(), 0U);
    EXPECT_EQ(Bignum(make_integer_from_limbs(heap, padded, false)).limbs().size(), 1U);
}

}  // namespace
}  // namespace clause::limbs
