#include "builtins/builtins.hpp"
#include "builtins/ets/families.hpp"

namespace clause {

BuiltinFamilies ets_families() {
    static constexpr BuiltinTable (*families[])() = {
        ets::atomics_builtins, ets::info_builtins,   ets::lifetime_builtins, ets::match_spec_builtins,
        ets::read_builtins,    ets::select_builtins, ets::update_builtins,   ets::write_builtins,
    };
    return families;
}

}  // namespace clause
