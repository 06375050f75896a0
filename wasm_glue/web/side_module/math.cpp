#include "builtins/number/math.hpp"

#include "wasm_glue/web/assets/extensions.hpp"

namespace clause {

BuiltinFamilies math_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {transcendental_builtins};
    return kFamilies;
}

}  // namespace clause
