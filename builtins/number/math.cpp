// The functions of math whose results are exact, or rounded correctly.
#include "builtins/number/math.hpp"

#include <cmath>

namespace clause {

BuiltinTable math_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<unary_math<::ceil>>("math", "ceil"),
        bif<unary_math<::floor>>("math", "floor"),
        bif<unary_math<::sqrt>>("math", "sqrt"),
        bif<binary_math<::fmod>>("math", "fmod"),
    };
    return entries;
}

}  // namespace clause
