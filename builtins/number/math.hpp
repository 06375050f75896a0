// The module math: the C library's functions, with badarith for a result that is not finite.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {

/// Gives badarg for what is not a number, and badarith for an integer that is too large.
inline Result unfit_argument(Term term) { return term.is_number() ? badarith() : badarg(); }

template <double (*kFunction)(double)>
Result unary_math(Heap &heap, Term argument) {
    const std::optional<double> x = argument.is_float() ? argument.float_value() : to_double(argument);
    return x ? float_result(heap, kFunction(*x)) : unfit_argument(argument);
}

template <double (*kFunction)(double, double)>
Result binary_math(Heap &heap, Term first, Term second) {
    const std::optional<double> x = to_double(first);
    if (!x) return unfit_argument(first);
    const std::optional<double> y = to_double(second);
    return y ? float_result(heap, kFunction(*x, *y)) : unfit_argument(second);
}

/// On the web these are a side module, for the size of their tables: see
/// wasm_glue/web/assets/fetched_math.cpp.
BuiltinTable transcendental_builtins();

}  // namespace clause
