// The operators + - * / div and rem. Each has a short path for integers of one limb; the rest is kept out
// of line so that the short path needs no stack frame.
#include "core/number/arithmetic.hpp"

#include <cmath>
#include <utility>

#include "core/number/integer.hpp"

namespace clause {
namespace {

using limbs::Magnitude;

/// NaN for what cannot be a float, which then fails as any result that is not finite does.
CLAUSE_INLINE double float_operand(Term term) {
    if (term.is_immediate_float()) return term.float_value();
    if (term.is_small()) return double(term.small_value());
    return to_double(term).value_or(NAN);
}

CLAUSE_INLINE bool are_integers(Term left, Term right) { return left.is_integer() && right.is_integer(); }

CLAUSE_INLINE Term add_short(Heap &heap, ShortInteger a, ShortInteger b) {
    if (a.negative == b.negative) {
        const Word sum = a.magnitude + b.magnitude;
        return make_wide_integer(heap, {sum < a.magnitude, sum}, a.negative);
    }
    if (a.magnitude < b.magnitude) std::swap(a, b);
    return make_short_integer(heap, a.magnitude - b.magnitude, a.negative);
}

[[gnu::noinline]] Result add_long(Heap &heap, Term left, Term right, bool negate_right) {
    const IntegerView a(left);
    const IntegerView b(right);
    const bool b_negative = b.negative != negate_right;
    const bool same_sign = a.negative == b_negative;
    const bool a_leads = same_sign ? a.size() >= b.size() : limbs::compare(a.magnitude, b.magnitude) >= 0;
    const Magnitude larger = a_leads ? a.magnitude : b.magnitude;
    const Magnitude smaller = a_leads ? b.magnitude : a.magnitude;

    IntegerBuilder result(heap, larger.size() + 1);
    if (!result) return out_of_memory();
    result.magnitude().back() = same_sign ? limbs::add(result.data(), larger, smaller)
                                          : limbs::subtract(result.data(), larger, smaller);
    charge_limbs(larger.size());
    return result.finish(a_leads ? a.negative : b_negative);
}

[[gnu::noinline]] Result multiply_long(Heap &heap, Term left, Term right) {
    const IntegerView a(left);
    const IntegerView b(right);
    if (a.size() == 0 || b.size() == 0) return Term::small(0);
    const std::size_t size = a.size() + b.size();
    if (size - 1 > kMaxBignumLimbs) return system_limit();

    IntegerBuilder product(heap, size, limbs::multiply_scratch_size(a.size(), b.size()));
    if (!product) return out_of_memory();
    limbs::multiply(product.data(), a.magnitude, b.magnitude, product.scratch());
    charge_limbs(a.size(), b.size());
    return product.finish(a.negative != b.negative);
}

[[gnu::noinline]] Result divide_long(Heap &heap, Term left, Term right) {
    const IntegerView a(left);
    const IntegerView b(right);
    if (a.size() < b.size()) return Term::small(0);
    const std::size_t size = a.size() - b.size() + 1;

    IntegerBuilder quotient(heap, size, limbs::divide_scratch_size(a.size(), b.size()));
    if (!quotient) return out_of_memory();
    limbs::divide_without_remainder(quotient.data(), a.magnitude, b.magnitude, quotient.scratch());
    charge_limbs(size, b.size());
    return quotient.finish_unchecked(a.negative != b.negative);
}

[[gnu::noinline]] Result remainder_long(Heap &heap, Term left, Term right) {
    const IntegerView a(left);
    const IntegerView b(right);
    if (a.size() < b.size()) return left;
    const std::size_t quotient_size = a.size() - b.size() + 1;

    IntegerBuilder rest(heap, b.size(), quotient_size + limbs::divide_scratch_size(a.size(), b.size()));
    if (!rest) return out_of_memory();
    limbs::divide(rest.scratch(), rest.data(), a.magnitude, b.magnitude, rest.scratch() + quotient_size);
    charge_limbs(quotient_size, b.size());
    return rest.finish_unchecked(a.negative);
}

}  // namespace

Result float_result(Heap &heap, double value) {
    return std::isfinite(value) ? heap.make_float(value) : badarith();
}

Result add(Heap &heap, Term left, Term right) {
    if (ShortInteger a, b; a.load(left) && b.load(right)) return add_short(heap, a, b);
    limbs::Wide a;
    if (ShortInteger b; load_wide(left, a) && b.load(right) && !b.negative && a.high != limbs::kAllOnes) {
        const Word low = a.low + b.magnitude;
        return make_wide_integer(heap, {a.high + Word{low < a.low}, low}, false);
    }
    if (are_integers(left, right)) return add_long(heap, left, right, false);
    return float_result(heap, float_operand(left) + float_operand(right));
}

Result subtract(Heap &heap, Term left, Term right) {
    if (ShortInteger a, b; a.load(left) && b.load(right))
        return add_short(heap, a, {b.magnitude, !b.negative});
    if (are_integers(left, right)) return add_long(heap, left, right, true);
    return float_result(heap, float_operand(left) - float_operand(right));
}

Result multiply(Heap &heap, Term left, Term right) {
    if (ShortInteger a, b; a.load(left) && b.load(right)) {
        return make_wide_integer(heap, limbs::multiply_add(a.magnitude, b.magnitude),
                                 a.negative != b.negative);
    }
    if (are_integers(left, right)) return multiply_long(heap, left, right);
    return float_result(heap, float_operand(left) * float_operand(right));
}

Result divide(Heap &heap, Term left, Term right) {
    return float_result(heap, float_operand(left) / float_operand(right));
}

Result integer_divide(Heap &heap, Term left, Term right) {
    if (right == Term::small(0)) return badarith();
    if (ShortInteger a, b; a.load(left) && b.load(right)) {
        return make_short_integer(heap, a.magnitude / b.magnitude, a.negative != b.negative);
    }
    return are_integers(left, right) ? divide_long(heap, left, right) : badarith();
}

Result remainder(Heap &heap, Term left, Term right) {
    if (right == Term::small(0)) return badarith();
    if (ShortInteger a, b; a.load(left) && b.load(right)) {
        return make_short_integer(heap, a.magnitude % b.magnitude, a.negative);
    }
    limbs::Wide a;
    if (ShortInteger b; load_wide(left, a) && b.load(right)) {
        if (a.high >= b.magnitude) a.high %= b.magnitude;
        return make_short_integer(heap, limbs::divide_wide(a, b.magnitude).remainder, false);
    }
    return are_integers(left, right) ? remainder_long(heap, left, right) : badarith();
}

Result negate(Heap &heap, Term number) {
    if (number.is_float()) return heap.make_float(-number.float_value());
    return subtract(heap, Term::small(0), number);
}

Result absolute(Heap &heap, Term number) {
    if (number.is_float()) return heap.make_float(std::fabs(number.float_value()));
    if (!number.is_integer()) return badarg();
    return IntegerView(number).negative ? negate(heap, number) : number;
}

}  // namespace clause
