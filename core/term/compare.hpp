// Equality and order of terms:
//
//     number < atom < reference < fun < port < pid < tuple < record < map < [] < list < bitstring
#pragma once

#include "core/term/term.hpp"

namespace clause {

namespace compare_detail {
bool exactly_equal_objects(Term a, Term b);
bool equal_terms(Term a, Term b);
int compare_terms(Term a, Term b);
int compare_terms_exactly(Term a, Term b);

constexpr bool both_small(Term a, Term b) { return Term::from_word(a.word() | b.word()).is_small(); }
template <class Value>
constexpr int compare_values(const Value &a, const Value &b) {
    return int(a > b) - int(a < b);
}
constexpr int compare_smalls(Term a, Term b) {
    return compare_values(std::int64_t(a.word()), std::int64_t(b.word()));
}
}  // namespace compare_detail

/// =:=
inline bool exactly_equal(Term a, Term b) {
    return a == b || (a.is_pointer() && b.is_pointer() && compare_detail::exactly_equal_objects(a, b));
}

/// ==
inline bool equal(Term a, Term b) {
    return a == b || (!compare_detail::both_small(a, b) && compare_detail::equal_terms(a, b));
}

/// Negative, zero or positive, in the order of < and ==.
inline int compare(Term a, Term b) {
    return compare_detail::both_small(a, b) ? compare_detail::compare_smalls(a, b)
                                            : compare_detail::compare_terms(a, b);
}

/// The order of map keys, which agrees with =:=. All integers come before all floats, and -0.0 before 0.0.
inline int compare_exact(Term a, Term b) {
    return compare_detail::both_small(a, b) ? compare_detail::compare_smalls(a, b)
                                            : compare_detail::compare_terms_exactly(a, b);
}

}  // namespace clause
