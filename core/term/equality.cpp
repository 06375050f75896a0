// =:= and ==. Maps with the same keys have the same shape, so they are compared word by word like tuples.
#include <algorithm>

#include "core/bits/match.hpp"
#include "core/map/hash_node.hpp"
#include "core/number/arithmetic.hpp"
#include "core/support/target.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"
#include "core/term/identity.hpp"

namespace clause {
namespace {

/// Terms that lie side by side, and are yet to be compared pairwise.
struct Run {
    const Term *a;
    const Term *b;
    std::size_t count;
};

/// For two boxed objects, of which `a` holds no terms.
bool leaves_equal(Term a, Term b) {
    if (a.is_bitstring()) return b.is_bitstring() && bits_equal(Bitstring(a).bits(), Bitstring(b).bits());
    if (is_local_reference(a)) {
        return is_local_reference(b) && local_reference_number(a) == local_reference_number(b);
    }
    return *a.object() == *b.object() && std::equal(a.fields(), a.fields() + a.header().size(), b.fields());
}

bool holds_terms(Term boxed) { return boxed.header().kind() <= Kind::fun; }

/// Under ==, the keys of maps must still match exactly. Leaves in `fields` or `pending` what else must be
/// equal.
bool take_out_keys(Term a, Term b, Run &fields, WorkStack<Run> &pending) {
    if (a.is(Kind::flat_map)) {
        fields = {fields.a + 1, fields.b + 1, fields.count - 1};
        return exactly_equal(FlatMap(a).keys(), FlatMap(b).keys());
    }
    if (!a.is_between(Kind::hash_map, Kind::hash_node)) return true;
    if (HashNode::of(a).bitmaps() != HashNode::of(b).bitmaps()) return false;
    const std::span<Term> left = HashNode::of(a).entries();
    const std::span<Term> right = HashNode::of(b).entries();
    fields.count -= left.size();
    for (std::size_t key = 0; key < left.size(); key += 2) {
        if (!exactly_equal(left[key], right[key])) return false;
        pending.push({&left[key + 1], &right[key + 1], 1});
    }
    return true;
}

enum class Numbers : std::uint8_t { exact, by_value };

template <Numbers kNumbers>
[[gnu::noinline]] bool all_equal(Run run) {
    WorkStack<Run> pending;
    for (;;) {
        while (run.count == 0) {
            if (pending.empty()) return true;
            run = pending.pop();
        }
        const Term a = *run.a++;
        const Term b = *run.b++;
        --run.count;
        if (a == b) continue;

        Run inner{};
        if (a.is_cons() && b.is_cons()) {
            inner = {a.cell(), b.cell(), 2};
        } else if (kNumbers == Numbers::by_value && a.is_number()) {
            if (!b.is_number() || compare_numbers(a, b) != 0) return false;
            continue;
        } else if (!a.is_boxed() || !b.is_boxed()) {
            return false;
        } else if (holds_terms(a)) {
            if (*a.object() != *b.object()) return false;
            inner = {a.fields(), b.fields(), a.header().size()};
            if (kNumbers == Numbers::by_value && !take_out_keys(a, b, inner, pending)) return false;
        } else {
            if (!leaves_equal(a, b)) return false;
            continue;
        }
        if (run.count != 0) pending.push(run);
        run = inner;
    }
}

}  // namespace

bool compare_detail::exactly_equal_objects(Term a, Term b) {
    if (a.is_cons() || b.is_cons()) {
        return a.is_cons() && b.is_cons() && all_equal<Numbers::exact>({a.cell(), b.cell(), 2});
    }
    if (!holds_terms(a)) return leaves_equal(a, b);
    if (*a.object() != *b.object()) return false;
    // Most unequal tuples differ in an immediate, which needs no walk.
    for (Run rest{a.fields(), b.fields(), a.header().size()}; rest.count != 0;
         --rest.count, ++rest.a, ++rest.b) {
        if (*rest.a == *rest.b) continue;
        return rest.a->is_pointer() && rest.b->is_pointer() && all_equal<Numbers::exact>(rest);
    }
    return true;
}

bool compare_detail::equal_terms(Term a, Term b) {
    return !a.is_atom() && all_equal<Numbers::by_value>({&a, &b, 1});
}

}  // namespace clause
