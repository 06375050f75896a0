// How terms lie in memory.
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/code/function.hpp"
#include "core/memory/copy.hpp"

namespace clause {
namespace {

Atom boxed_type(Term term) {
    switch (term.header().kind()) {
        case Kind::tuple:
            return "tuple"_atom;
        case Kind::record:
            return "record"_atom;
        case Kind::flat_map:
            return "flatmap"_atom;
        case Kind::hash_map:
            return "hashmap"_atom;
        case Kind::fun:
            return Fun(term).callable().role == Callable::Role::lambda ? "fun"_atom : "export"_atom;
        case Kind::slice:
            return "sub_binary"_atom;
        case Kind::heap_bits:
            return "heap_binary"_atom;
        case Kind::bignum:
            return "bignum"_atom;
        case Kind::external_reference:
            return "external_reference"_atom;
        case Kind::external_pid:
            return "external_pid"_atom;
        case Kind::external_port:
            return "external_port"_atom;
        default:
            return "reference"_atom;
    }
}

Atom term_type(Term term) {
    if (term.is_float()) return "hfloat"_atom;
    if (term.is_boxed()) return boxed_type(term);
    if (term.is_small()) return "fixnum"_atom;
    if (term.is_atom()) return "atom"_atom;
    if (term.is_list()) return term.is_nil() ? "nil"_atom : "list"_atom;
    return term.is_local_pid() ? "pid"_atom : "port"_atom;
}

Result flat_size(Term term) {
    const std::optional<std::size_t> words = copy_size(term, Literals::copy);
    if (!words) return system_limit();
    charge_work(*words);
    return Term::small(std::int64_t(*words));
}

bool same(Term a, Term b) { return a == b; }

}  // namespace

BuiltinTable term_inspection_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<term_type>("erts_internal", "term_type"),
        bif<flat_size>("erts_debug", "flat_size"),
        bif<same>("erts_debug", "same"),
    };
    return kEntries;
}

}  // namespace clause
