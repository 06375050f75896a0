// Term order. Equality, which needs less, is in equality.cpp.
#include "core/term/compare.hpp"

#include <cmath>
#include <tuple>

#include "core/bits/match.hpp"
#include "core/code/function.hpp"
#include "core/map/map.hpp"
#include "core/number/arithmetic.hpp"
#include "core/term/identity.hpp"
#include "core/term/pair_walk.hpp"

namespace clause {
namespace {

enum class Rank : std::uint8_t {
    integer,
    floating,
    atom,
    reference,
    fun,
    port,
    pid,
    tuple,
    record,
    map,
    nil,
    list,
    bitstring,
};

Rank rank_of(Kind kind) {
    switch (kind) {
        case Kind::tuple:
            return Rank::tuple;
        case Kind::record:
            return Rank::record;
        case Kind::flat_map:
        case Kind::hash_map:
        case Kind::hash_node:
            return Rank::map;
        case Kind::fun:
            return Rank::fun;
        case Kind::slice:
        case Kind::heap_bits:
        case Kind::blob_holder:
            return Rank::bitstring;
        case Kind::boxed_float:
            return Rank::floating;
        case Kind::bignum:
            return Rank::integer;
        case Kind::reference:
        case Kind::external_reference:
        case Kind::resource:
            return Rank::reference;
        case Kind::external_pid:
            return Rank::pid;
        case Kind::external_port:
            return Rank::port;
    }
    __builtin_unreachable();
}

Rank rank_of(Term term) {
    if (term.is_boxed()) return rank_of(term.header().kind());
    if (term.is_small()) return Rank::integer;
    if (term.is_atom()) return Rank::atom;
    if (term.is_cons()) return Rank::list;
    if (term.is_immediate_float()) return Rank::floating;
    if (term.is_nil()) return Rank::nil;
    return term.is_local_pid() ? Rank::pid : Rank::port;
}

using compare_detail::compare_values;

int compare_floats(double a, double b, bool exact) {
    return a == b && exact ? compare_values(std::signbit(b), std::signbit(a)) : compare_values(a, b);
}

int compare_callables(const Callable &a, const Callable &b) {
    if (&a == &b) return 0;
    if (a.role != b.role) return a.role == Callable::Role::lambda ? -1 : 1;
    if (a.module != b.module) return compare_atoms(a.module, b.module);
    if (a.role != Callable::Role::lambda) {
        return a.name != b.name ? compare_atoms(a.name, b.name) : compare_values(a.arity, b.arity);
    }
    const auto key = [](const Callable &callable) {
        const auto &lambda = static_cast<const Lambda &>(callable);
        return std::tie(lambda.index, lambda.old_uniq, lambda.captured, lambda.arity, lambda.module_md5);
    };
    return compare_values(key(a), key(b));
}

/// Compares all but the terms inside the two, which it enters. Hash maps are not entered.
int compare_surfaces(PairWalk &walk, Pair pair) {
    const auto [a, b, exact] = pair;
    const Rank rank = rank_of(a);
    if (const Rank other = rank_of(b); rank != other) {
        const bool by_value = !exact && rank <= Rank::floating && other <= Rank::floating;
        return by_value ? compare_numbers(a, b) : compare_values(rank, other);
    }
    const auto enter = [&](std::size_t first) {
        walk.enter_fields(a, b, first, a.header().size() - first, exact);
    };
    switch (rank) {
        case Rank::integer:
            return compare_numbers(a, b);
        case Rank::floating:
            return compare_floats(a.float_value(), b.float_value(), exact);
        case Rank::atom:
            return compare_atoms(Atom(a), Atom(b));
        case Rank::reference:
        case Rank::port:
        case Rank::pid:
            return compare_identities(a, b);
        case Rank::fun:
            enter(1);
            return compare_callables(Fun(a).callable(), Fun(b).callable());
        case Rank::tuple:
            enter(0);
            return compare_values(Tuple(a).arity(), Tuple(b).arity());
        // Definitions compare as the tuples that they are, and equal ones have as many values.
        case Rank::record:
            enter(0);
            return 0;
        case Rank::map:
            if (Map(a).is_flat()) {
                enter(1);
                walk.enter_fields(a, b, 0, 1, true);
            }
            return compare_values(Map(a).size(), Map(b).size());
        case Rank::nil:
        case Rank::list:
            return 0;
        case Rank::bitstring:
            return compare_bits(Bitstring(a).bits(), Bitstring(b).bits());
    }
    __builtin_unreachable();
}

constexpr int kUnequalHashMaps = INT_MAX;

/// The order, unless that rests on two unequal hash maps of one size: then `walk.pair` becomes those.
int order_but_for_hash_maps(PairWalk &walk, std::int64_t &units) {
    return walk.run(units, [&walk](Pair pair) {
        const auto [a, b, exact] = pair;
        if (compare_detail::both_small(a, b)) return compare_detail::compare_smalls(a, b);
        if (a.is_tuple() && Tuple::has_arity(b, Tuple(a).arity())) {
            walk.enter_fields(a, b, 0, Tuple(a).arity(), exact);
            return 0;
        }
        const int order = compare_surfaces(walk, pair);
        if (order != 0 || !a.is(Kind::hash_map) || (exact ? exactly_equal(a, b) : equal(a, b))) return order;
        walk.pair = pair;
        return kUnequalHashMaps;
    });
}

/// Orders hash maps as if their keys were sorted: by the least key that only one of them has, or else by the
/// values of the least key at which they differ. Finding that key is a contest among the differences, and
/// since keys may hold such maps in turn, contests nest.
class HashMapOrder {
  public:
    int decide(Pair maps) {
        open_contest(maps);
        for (;;) {
            Pair pair = next_pair();
            const int order = compare_at_once(order_but_for_hash_maps, pair);
            if (order == kUnequalHashMaps) {
                open_contest(pair);
            } else if (contests_.empty()) {
                return order;
            } else if (const Difference challenger = differences_.pop(); order < 0) {
                differences_.top() = challenger;
            }
        }
    }

  private:
    struct Difference {
        Term key;
        Pair verdict;  ///< Ordered as the maps are, should this key be the least.
    };

    void open_contest(Pair maps) {
        const std::size_t first = differences_.size();
        contests_.push(first);
        add_missing_keys(Map(maps.a), Map(maps.b), Term::small(-1));
        if (differences_.size() != first) return add_missing_keys(Map(maps.b), Map(maps.a), Term::small(1));

        MapCursor left{Map(maps.a)};
        for (MapCursor right{Map(maps.b)}; left.next() && right.next();) {
            if (maps.exact ? exactly_equal(left.value(), right.value())
                           : equal(left.value(), right.value())) {
                continue;
            }
            enter({left.key(), {left.value(), right.value(), maps.exact}});
        }
    }

    void add_missing_keys(Map from, Map other, Term sign) {
        for (MapCursor cursor(from); cursor.next();) {
            if (!map_find(other, cursor.key()).is_none()) continue;
            enter({cursor.key(), {sign, Term::small(0), true}});
        }
    }

    /// A challenger waits only if judging it takes a contest, so that large maps need no memory.
    void enter(const Difference &challenger) {
        if (differences_.size() != contests_.top()) {
            Pair keys{challenger.key, differences_.top().key, true};
            const int order = compare_at_once(order_but_for_hash_maps, keys);
            if (order < 0) differences_.top() = challenger;
            if (order != kUnequalHashMaps) return;
        }
        differences_.push(challenger);
    }

    /// The next two keys of the innermost contest, or its verdict if it has a winner.
    Pair next_pair() {
        const std::size_t last = differences_.size() - 1;
        if (last != contests_.top()) return {differences_[last].key, differences_[last - 1].key, true};
        contests_.pop();
        return differences_.pop().verdict;
    }

    WorkStack<Difference> differences_;
    WorkStack<std::size_t> contests_;  ///< Where each starts in differences_.
};

[[gnu::noinline]] int compare_hash_maps(Pair maps) { return HashMapOrder().decide(maps); }

int find_order(PairWalk &walk, std::int64_t &units) {
    const int order = order_but_for_hash_maps(walk, units);
    return order == kUnequalHashMaps ? compare_hash_maps(walk.pair) : order;
}

/// What is sorted is mostly small tuples, maps with shared keys and short lists of atoms, numbers and
/// binaries, which need no walk. It gives kUndecided for anything else, or after `steps`, which so also bound
/// the recursion.
int glance(Term a, Term b, bool exact, int &steps) {
    constexpr std::uint64_t kMostBits = 1 << 13;
    const auto at_field = [&](Term left, Term right) {
        if (--steps < 0) return kUndecided;
        if (left == right) return 0;
        return compare_detail::both_small(left, right) ? compare_detail::compare_smalls(left, right)
                                                       : glance(left, right, exact, steps);
    };
    const bool are_like_maps = a.is(Kind::flat_map) && b.is(Kind::flat_map) && a.fields()[0] == b.fields()[0];
    if (are_like_maps || (a.is_tuple() && Tuple::has_arity(b, Tuple(a).arity()))) {
        for (std::size_t index = 0; index < a.header().size(); ++index) {
            if (const int order = at_field(a.fields()[index], b.fields()[index])) return order;
        }
        return 0;
    }
    if (a.is_cons() && b.is_cons()) {
        for (; a.is_cons() && b.is_cons(); a = a.tail(), b = b.tail()) {
            if (const int order = at_field(a.head(), b.head())) return order;
        }
        return at_field(a, b);
    }
    if (a.is_atom() && b.is_atom()) return compare_atoms(Atom(a), Atom(b));
    if (a.is_immediate_float() && b.is_immediate_float())
        return compare_floats(a.float_value(), b.float_value(), exact);
    if (are_short_binaries(a, b)) return compare_short_binaries(HeapBits::of(a), HeapBits::of(b));
    if (!a.is_bitstring() || !b.is_bitstring() || Bitstring(a).bit_size() > kMostBits) return kUndecided;
    return compare_bits(Bitstring(a).bits(), Bitstring(b).bits());
}

template <Pace kPace>
int compare_pair(Term a, Term b, bool exact) {
    if (are_short_binaries(a, b)) return compare_short_binaries(HeapBits::of(a), HeapBits::of(b));
    int steps = 48;
    const int order = glance(a, b, exact, steps);
    return order != kUndecided ? order : compare_by<kPace>(find_order, {a, b, exact});
}

}  // namespace

int compare_detail::compare_terms(Term a, Term b) { return compare_pair<Pace::at_once>(a, b, false); }

int compare_detail::compare_terms_exactly(Term a, Term b) { return compare_pair<Pace::at_once>(a, b, true); }

int try_order(Term a, Term b) { return compare_pair<Pace::in_portions>(a, b, false); }

}  // namespace clause
