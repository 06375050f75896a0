#include "builtins/builtins.hpp"
#include "builtins/term/families.hpp"

namespace clause {

BuiltinFamilies term_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {
        atom_builtins,      external_format_builtins, hash_builtins,     list_builtins,
        map_builtins,       predicate_builtins,       relation_builtins, term_inspection_builtins,
        term_text_builtins, tuple_builtins,
    };
    return kFamilies;
}

}  // namespace clause
