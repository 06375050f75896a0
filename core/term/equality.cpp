// =:= and ==. Maps with the same keys have the same shape, so they are compared word by word like tuples.
#include "core/bits/match.hpp"
#include "core/builtin/portions.hpp"
#include "core/map/hash_node.hpp"
#include "core/number/arithmetic.hpp"
#include "core/term/identity.hpp"
#include "core/term/pair_walk.hpp"

namespace clause {
namespace {

CLAUSE_INLINE bool short_binaries_equal(Term a, Term b) {
    return HeapBits::of(a).size == HeapBits::of(b).size &&
           compare_short_binaries(HeapBits::of(a), HeapBits::of(b)) == 0;
}

/// For two boxed objects, of which `a` holds no terms.
CLAUSE_INLINE bool leaves_equal(Term a, Term b) {
    if (are_short_binaries(a, b)) return short_binaries_equal(a, b);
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

CLAUSE_INLINE int immediate_difference(Term a, Term b, bool exact) {
    if (exact || compare_detail::both_small(a, b) || !a.is_number()) return 1;
    return int(!b.is_number() || compare_numbers(a, b) != 0);
}

/// Takes the words of a leaf from `steps`. A paused comparison glances again each time that it goes on.
CLAUSE_INLINE bool can_afford(Term leaf, int &steps) {
    const std::uint64_t words = leaf.is_bitstring() ? Bitstring(leaf).bit_size() / 64 : leaf.header().size();
    if (std::cmp_greater(words, steps)) return false;
    steps -= int(words);
    return true;
}

/// Most terms that are compared are small or differ early, and for those recursion is quicker than a walk.
/// For two different words, it gives kUndecided once `steps` or `depth` run out.
template <bool kExact>
int glance(Term a, Term b, int &steps, int depth) {
    const auto at_field = [&](Term left, Term right) {
        if (left == right) return 0;
        if (!left.is_pointer() || !right.is_pointer()) return immediate_difference(left, right, kExact);
        return depth == 0 ? kUndecided : glance<kExact>(left, right, steps, depth - 1);
    };
    do {
        if (a.is_cons() && b.is_cons()) {
            if (--steps < 0) return kUndecided;
            if (const int verdict = at_field(a.head(), b.head())) return verdict;
            a = a.tail();
            b = b.tail();
            continue;
        }
        if (!a.is_boxed() || !b.is_boxed()) return immediate_difference(a, b, kExact);
        if (!holds_terms(a)) {
            if (!can_afford(a, steps)) return kUndecided;
            return !kExact && a.is_number() ? immediate_difference(a, b, false) : int(!leaves_equal(a, b));
        }
        if (*a.object() != *b.object()) return 1;
        const std::size_t size = a.header().size();
        if (size == 0) return 0;
        if ((steps -= int(size)) < 0 || (!kExact && !a.is_tuple())) return kUndecided;
        for (std::size_t index = 0; index + 1 < size; ++index) {
            if (const int verdict = at_field(a.fields()[index], b.fields()[index])) return verdict;
        }
        a = a.fields()[size - 1];
        b = b.fields()[size - 1];
    } while (a != b);
    return 0;
}

template <Pace kPace, bool kExact>
CLAUSE_INLINE int difference(Term a, Term b) {
    constexpr int kMostSteps = 1 << 13;
    constexpr int kMostDepth = 32;
    if (a == b) return 0;
    if (are_short_binaries(a, b)) return int(!short_binaries_equal(a, b));
    int steps = kMostSteps;
    const int verdict = glance<kExact>(a, b, steps, kMostDepth);
    if (verdict == kUndecided) return compare_by<kPace>(find_difference, {a, b, kExact});
    if (kMostSteps - steps >= WorkBudget::kUnitsPerReduction) charge_work(kMostSteps - steps);
    return verdict;
}

}  // namespace

bool compare_detail::exactly_equal_objects(Term a, Term b) {
    return difference<Pace::at_once, true>(a, b) == 0;
}
bool compare_detail::equal_terms(Term a, Term b) { return difference<Pace::at_once, false>(a, b) == 0; }

int try_exact_equality(Term a, Term b) { return difference<Pace::in_portions, true>(a, b); }
int try_equality(Term a, Term b) { return difference<Pace::in_portions, false>(a, b); }

}  // namespace clause
