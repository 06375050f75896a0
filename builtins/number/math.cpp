// The module math: the C library's functions, with badarith for a result that is not finite.
#include <cmath>

#include "core/builtin/builtin.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {
namespace {

/// Gives badarg for what is not a number, and badarith for an integer that is too large.
Result unfit_argument(Term term) { return term.is_number() ? badarith() : badarg(); }

template <double (*kFunction)(double)>
Result unary(Heap &heap, Term argument) {
    const std::optional<double> x = argument.is_float() ? argument.float_value() : to_double(argument);
    return x ? float_result(heap, kFunction(*x)) : unfit_argument(argument);
}

template <double (*kFunction)(double, double)>
Result binary(Heap &heap, Term first, Term second) {
    const std::optional<double> x = to_double(first);
    if (!x) return unfit_argument(first);
    const std::optional<double> y = to_double(second);
    return y ? float_result(heap, kFunction(*x, *y)) : unfit_argument(second);
}

}  // namespace

BuiltinTable math_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<unary<::acos>>("math", "acos"),   bif<unary<::acosh>>("math", "acosh"),
        bif<unary<::asin>>("math", "asin"),   bif<unary<::asinh>>("math", "asinh"),
        bif<unary<::atan>>("math", "atan"),   bif<binary<::atan2>>("math", "atan2"),
        bif<unary<::atanh>>("math", "atanh"), bif<unary<::ceil>>("math", "ceil"),
        bif<unary<::cos>>("math", "cos"),     bif<unary<::cosh>>("math", "cosh"),
        bif<unary<::erf>>("math", "erf"),     bif<unary<::erfc>>("math", "erfc"),
        bif<unary<::exp>>("math", "exp"),     bif<unary<::floor>>("math", "floor"),
        bif<binary<::fmod>>("math", "fmod"),  bif<unary<::log>>("math", "log"),
        bif<unary<::log10>>("math", "log10"), bif<unary<::log2>>("math", "log2"),
        bif<binary<::pow>>("math", "pow"),    bif<unary<::sin>>("math", "sin"),
        bif<unary<::sinh>>("math", "sinh"),   bif<unary<::sqrt>>("math", "sqrt"),
        bif<unary<::tan>>("math", "tan"),     bif<unary<::tanh>>("math", "tanh"),
    };
    return entries;
}

}  // namespace clause
