// Erlang's arithmetic on terms of any type. Both tiers inline the cases of small integers and immediate
// floats, and call these for the rest.
//
// An operand of the wrong type, a zero divisor and a float that is not finite give badarith. An integer
// of more than kMaxBignumLimbs gives system_limit. Long operations are charged as reductions.
#pragma once

#include <optional>
#include <span>

#include "core/builtin/result.hpp"

namespace clause {

class Heap;

/// The size of OTP's largest integer.
inline constexpr std::size_t kMaxBignumLimbs = (1 << 16) - 1;

/// `value` as a term, or badarith if it is not finite.
Result float_result(Heap &heap, double value);

Result add(Heap &heap, Term left, Term right);
Result subtract(Heap &heap, Term left, Term right);
Result multiply(Heap &heap, Term left, Term right);
/// The operator `/`.
Result divide(Heap &heap, Term left, Term right);
/// `div` rounds towards zero, so `rem` has the sign of `left`.
Result integer_divide(Heap &heap, Term left, Term right);
Result remainder(Heap &heap, Term left, Term right);
Result negate(Heap &heap, Term number);
/// Gives badarg, as abs/1 does, for what is not a number.
Result absolute(Heap &heap, Term number);

// Negative integers behave as two's complement with endless leading ones.
Result bit_and(Heap &heap, Term left, Term right);
Result bit_or(Heap &heap, Term left, Term right);
Result bit_xor(Heap &heap, Term left, Term right);
Result bit_not(Heap &heap, Term integer);
Result shift_left(Heap &heap, Term integer, Term count);
Result shift_right(Heap &heap, Term integer, Term count);

/// Negative, zero or positive, by value. Both are numbers; an integer and a float compare exactly.
int compare_numbers(Term left, Term right);

/// Empty for what is not a number, and for an integer beyond the range of floats.
std::optional<double> to_double(Term number);
/// Empty for what is not an integer in the range of the type.
std::optional<std::int64_t> to_int64(Term integer);
std::optional<std::uint64_t> to_uint64(Term integer);

/// The magnitude comes least significant part first, and may have leading zeros. Both give none if there
/// is no memory, and leave it to the caller to keep within kMaxBignumLimbs.
Term make_integer_from_limbs(Heap &heap, std::span<const Word> magnitude, bool negative);
Term make_integer_from_bytes(Heap &heap, std::span<const std::uint8_t> magnitude, bool negative);
/// Drops the fraction of `value`, which is finite.
Term integer_from_double(Heap &heap, double value);

}  // namespace clause
