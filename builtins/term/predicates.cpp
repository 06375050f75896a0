// Type tests and boolean operators, as functions.
#include "builtins/term/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

template <bool (Term::*kTest)() const>
bool passes(Term term) {
    return (term.*kTest)();
}

Result is_function_of(Term term, Integer arity) {
    if (compare(arity, Term::small(0)) < 0) return badarg();
    return Term::boolean(term.is_fun() && Term::small(Fun(term).arity()) == arity);
}

bool is_integer_between(Term term, Integer lowest, Integer highest) {
    return term.is_integer() && compare(lowest, term) <= 0 && compare(term, highest) <= 0;
}

bool is_tagged(Term term, Atom tag) {
    return term.is_tuple() && Tuple(term).arity() != 0 && Tuple(term)[0] == tag;
}

bool is_record_named(Term term, Atom name) {
    return term.is_record() ? Record(term).name() == name : is_tagged(term, name);
}

/// With a tag and a size for a tuple, or with a module and a name for a native record.
Result is_record_exactly(Term term, Atom first, Term second) {
    if (second.is_small()) {
        return Term::boolean(is_tagged(term, first) && Tuple(term).arity() == Word(second.small_value()));
    }
    if (!second.is_atom()) return badarg();
    return Term::boolean(term.is_record() && Record(term).module() == first && Record(term).name() == second);
}

Term cmp_term(Term a, Term b) {
    const int order = compare_exact(a, b);
    return Term::small(int(order > 0) - int(order < 0));
}

bool negation(bool value) { return !value; }
bool both(bool a, bool b) { return a && b; }
bool either(bool a, bool b) { return a || b; }
bool just_one(bool a, bool b) { return a != b; }

}  // namespace

BuiltinTable predicate_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<passes<&Term::is_atom>>("erlang", "is_atom"),
        bif<is_binary>("erlang", "is_binary"),
        bif<passes<&Term::is_bitstring>>("erlang", "is_bitstring"),
        bif<passes<&Term::is_boolean>>("erlang", "is_boolean"),
        bif<passes<&Term::is_float>>("erlang", "is_float"),
        bif<passes<&Term::is_fun>>("erlang", "is_function"),
        bif<is_function_of>("erlang", "is_function"),
        bif<passes<&Term::is_integer>>("erlang", "is_integer"),
        bif<is_integer_between>("erlang", "is_integer"),
        bif<passes<&Term::is_list>>("erlang", "is_list"),
        bif<passes<&Term::is_map>>("erlang", "is_map"),
        bif<passes<&Term::is_number>>("erlang", "is_number"),
        bif<passes<&Term::is_pid>>("erlang", "is_pid"),
        bif<passes<&Term::is_port>>("erlang", "is_port"),
        bif<passes<&Term::is_record>>("erlang", "is_record"),
        bif<is_record_named>("erlang", "is_record"),
        bif<is_record_exactly>("erlang", "is_record"),
        bif<passes<&Term::is_reference>>("erlang", "is_reference"),
        bif<passes<&Term::is_tuple>>("erlang", "is_tuple"),
        bif<cmp_term>("erts_internal", "cmp_term"),
        bif<negation>("erlang", "not"),
        bif<both>("erlang", "and"),
        bif<either>("erlang", "or"),
        bif<just_one>("erlang", "xor"),
    };
    return kEntries;
}

}  // namespace clause
