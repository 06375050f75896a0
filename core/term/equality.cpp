// =:= and ==. Maps with the same keys have the same shape, so they are compared word by word like tuples.
#include "core/bits/match.hpp"
#include "core/map/hash_node.hpp"
#include "core/number/arithmetic.hpp"
#include "core/term/identity.hpp"
#include "core/term/pair_walk.hpp"

namespace clause {
namespace {

/// For two boxed objects, of which `a` holds no terms.
bool leaves_equal(Term a, Term b) {
    if (a.is_bitstring()) return b.is_bitstring() && bits_equal(Bitstring(a).bits(), Bitstring(b).bits());
    if (is_local_reference(a)) {
        return is_local_reference(b) && local_reference_number(a) == local_reference_number(b);
    }
    return *a.object() == *b.object() && std::equal(a.fields(), a.fields() + a.header().size(), b.fields());
}

bool holds_terms(Term boxed) { return boxed.header().kind() <= Kind::fun; }

/// Under ==, the keys of maps must still match exactly. The bitmaps of a node are compared before its
/// entries.
void enter_map(PairWalk &walk, Term a, Term b) {
    std::size_t size = a.header().size();
    if (a.is(Kind::flat_map)) {
        walk.enter_fields(a, b, 1, size - 1, false);
        return walk.enter_fields(a, b, 0, 1, true);
    }
    for (std::size_t words = HashNode::of(a).entries().size(); words != 0; --words)
        walk.enter_fields(a, b, --size, 1, words % 2 == 1);
    walk.enter_fields(a, b, 0, size, false);
}

int find_difference(PairWalk &walk, std::int64_t &units) {
    return walk.run(units, [&walk](Pair pair) {
        const auto [a, b, exact] = pair;
        if (!exact && a.is_number()) return int(!b.is_number() || compare_numbers(a, b) != 0);
        if (!a.is_boxed() || !b.is_boxed()) return 1;
        if (!holds_terms(a)) return int(!leaves_equal(a, b));
        if (*a.object() != *b.object()) return 1;
        !exact &&a.is_between(Kind::flat_map, Kind::hash_node)
            ? enter_map(walk, a, b)
            : walk.enter_fields(a, b, 0, a.header().size(), exact);
        return 0;
    });
}

/// Most terms that are compared are short, or differ in an immediate, and need no walk.
template <Pace kPace>
CLAUSE_INLINE int exact_difference(Term a, Term b) {
    constexpr std::size_t kMostScanned = 64;
    if (a.is_cons() || b.is_cons()) {
        Term left = a;
        Term right = b;
        for (std::size_t cell = 0; cell < kMostScanned; ++cell, left = left.tail(), right = right.tail()) {
            if (left == right) return 0;
            if (!left.is_pointer() || !right.is_pointer()) return 1;
            if (!left.is_cons() || !right.is_cons()) break;
            if (left.head() == right.head()) continue;
            if (!left.head().is_pointer() || !right.head().is_pointer()) return 1;
            break;
        }
        return compare_by<kPace>(find_difference, {left, right, true});
    }
    if (!holds_terms(a)) return int(!leaves_equal(a, b));
    if (*a.object() != *b.object()) return 1;
    const std::size_t size = a.header().size();
    std::size_t index = 0;
    while (index < std::min(size, kMostScanned) && a.fields()[index] == b.fields()[index]) ++index;
    if (index == size) return 0;
    if (index < kMostScanned && !(a.fields()[index].is_pointer() && b.fields()[index].is_pointer())) return 1;
    return compare_by<kPace>(find_difference, {a, b, true});
}

template <Pace kPace>
CLAUSE_INLINE int difference(Term a, Term b) {
    if (a.is_number()) return int(!b.is_number() || compare_numbers(a, b) != 0);
    if (!a.is_pointer() || !b.is_pointer()) return int(a != b);
    return compare_by<kPace>(find_difference, {a, b, false});
}

}  // namespace

bool compare_detail::exactly_equal_objects(Term a, Term b) {
    return exact_difference<Pace::at_once>(a, b) == 0;
}
bool compare_detail::equal_terms(Term a, Term b) { return difference<Pace::at_once>(a, b) == 0; }

int try_exact_equality(Term a, Term b) { return exact_difference<Pace::in_portions>(a, b); }
int try_equality(Term a, Term b) { return difference<Pace::in_portions>(a, b); }

}  // namespace clause
