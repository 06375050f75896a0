#include "builtins/binary/families.hpp"
#include "builtins/builtins.hpp"

namespace clause {

BuiltinFamilies binary_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {
        binary_conversion_builtins, binary_part_builtins, binary_search_builtins,
        checksum_builtins,          packet_builtins,      unicode_builtins,
    };
    return kFamilies;
}

}  // namespace clause
