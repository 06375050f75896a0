#include "builtins/builtins.hpp"
#include "builtins/number/math.hpp"

namespace clause {

BuiltinTable operator_builtins();
BuiltinTable math_builtins();
BuiltinTable integer_text_builtins();
BuiltinTable float_text_builtins();

BuiltinFamilies number_families() {
    static constexpr BuiltinTable (*families[])() = {operator_builtins, math_builtins,
                                                     transcendental_builtins, integer_text_builtins,
                                                     float_text_builtins};
    return families;
}

}  // namespace clause
