// The functions of math that the C library approximates.
#include <cmath>

#include "builtins/number/math.hpp"

namespace clause {

BuiltinTable transcendental_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<unary_math<::acos>>("math", "acos"),    bif<unary_math<::acosh>>("math", "acosh"),
        bif<unary_math<::asin>>("math", "asin"),    bif<unary_math<::asinh>>("math", "asinh"),
        bif<unary_math<::atan>>("math", "atan"),    bif<unary_math<::atanh>>("math", "atanh"),
        bif<unary_math<::cos>>("math", "cos"),      bif<unary_math<::cosh>>("math", "cosh"),
        bif<unary_math<::erf>>("math", "erf"),      bif<unary_math<::erfc>>("math", "erfc"),
        bif<unary_math<::exp>>("math", "exp"),      bif<unary_math<::log>>("math", "log"),
        bif<unary_math<::log10>>("math", "log10"),  bif<unary_math<::log2>>("math", "log2"),
        bif<unary_math<::sin>>("math", "sin"),      bif<unary_math<::sinh>>("math", "sinh"),
        bif<unary_math<::tan>>("math", "tan"),      bif<unary_math<::tanh>>("math", "tanh"),
        bif<binary_math<::atan2>>("math", "atan2"), bif<binary_math<::pow>>("math", "pow"),
    };
    return entries;
}

}  // namespace clause
