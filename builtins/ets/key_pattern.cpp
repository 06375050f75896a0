#include "builtins/ets/key_pattern.hpp"

#include <algorithm>

#include "builtins/ets/match_spec.hpp"
#include "core/support/heap_sort.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {
namespace {

bool is_wildcard(Term pattern) { return pattern == "_"_atom || is_match_variable(pattern); }

/// The parts of a tuple or list cell; none for any other term.
std::span<const Term> parts_of(Term term) {
    if (term.is_cons()) return {term.cell(), 2};
    return term.is_tuple() ? Tuple(term).elements() : std::span<const Term>();
}

/// Walks a pattern and another term side by side, from left to right.
class PairWalk {
  public:
    struct Pair {
        Term pattern;
        Term other;
    };

    PairWalk(Term pattern, Term other) { pending_.push({pattern, other}); }
    bool done() const { return pending_.empty(); }
    Pair next() { return pending_.pop(); }
    /// Goes on with the parts, if both terms are list cells or tuples of one size.
    bool enter(Term pattern, Term other) {
        const bool are_alike = pattern.is_tuple() ? Tuple::has_arity(other, Tuple(pattern).arity())
                                                  : pattern.is_cons() && other.is_cons();
        if (!are_alike) return false;
        for (std::size_t index = parts_of(pattern).size(); index-- != 0;) {
            pending_.push({parts_of(pattern)[index], parts_of(other)[index]});
        }
        return true;
    }

  private:
    WorkStack<Pair> pending_;
};

/// Whether `pattern` matches only itself. A map also matches larger maps.
bool is_ground(Term pattern) {
    for (PairWalk walk(pattern, pattern); !walk.done();) {
        const Term part = walk.next().pattern;
        if (!walk.enter(part, part) && (is_wildcard(part) || part.is_map())) return false;
    }
    return true;
}

/// Compares as far as the first part of `pattern` that is not ground.
int compare_with_prefix(Term key, Term pattern) {
    for (PairWalk walk(pattern, key); !walk.done();) {
        const auto [part, key_part] = walk.next();
        if (walk.enter(part, key_part)) continue;
        if (is_wildcard(part) || (part.is_map() && key_part.is_map())) return 0;
        if (const int order = compare(key_part, part)) return order;
    }
    return 0;
}

bool is_form(Term term, Atom name, std::size_t arity) {
    return Tuple::has_arity(term, arity + 1) && Tuple(term)[0] == name;
}

bool is_constant_for(Term pattern, Term constant) {
    return is_ground(pattern) && exactly_equal(pattern, constant);
}

/// Whether `expression` builds just the term that `pattern` matched.
bool rebuilds(Term pattern, Term expression) {
    for (PairWalk walk(pattern, expression); !walk.done();) {
        const auto [part, built] = walk.next();
        bool is_same = false;
        if (is_form(built, "const"_atom, 1)) {
            is_same = is_constant_for(part, Tuple(built)[1]);
        } else if (built.is_tuple()) {
            is_same = part.is_tuple() && Tuple(built).arity() == 1 && walk.enter(part, Tuple(built)[0]);
        } else if (built != "_"_atom && built != "$_"_atom && built != "$$"_atom && !built.is_map()) {
            is_same = walk.enter(part, built) || exactly_equal(part, built);
        }
        if (!is_same) return false;
    }
    return true;
}

/// None if `tuple` is anything else, or too short.
Term element_of(Term tuple, std::size_t index) {
    return tuple.is_tuple() && index < Tuple(tuple).arity() ? Tuple(tuple)[index] : Term::none();
}

bool keeps_key(Term head, Term result, std::size_t key_index) {
    if (result == "$_"_atom) return true;
    const Term pattern = element_of(head, key_index);
    if (pattern.is_none()) return false;
    if (is_form(result, "const"_atom, 1)) {
        const Term key = element_of(Tuple(result)[1], key_index);
        return !key.is_none() && is_constant_for(pattern, key);
    }
    const Term key = Tuple::has_arity(result, 1) ? element_of(Tuple(result)[0], key_index) : Term::none();
    if (key.is_none()) return false;
    if (is_form(key, "element"_atom, 2))
        return Tuple(key)[1] == Term::small(key_index + 1) && Tuple(key)[2] == "$_"_atom;
    return rebuilds(pattern, key);
}

}  // namespace

KeyPatterns::KeyPatterns(Term clauses, std::size_t key_index, TableType type) {
    for (; clauses.is_cons(); clauses = clauses.tail()) {
        const Term head = Tuple(clauses.head())[0];
        const Term pattern = is_wildcard(head) ? head : element_of(head, key_index);
        if (pattern.is_none()) continue;
        if (is_wildcard(pattern)) {
            patterns_.clear();
            are_bound_ = false;
            return;
        }
        are_bound_ = are_bound_ && is_ground(pattern);
        patterns_.push_back(pattern);
    }
    if (!are_bound_) return;
    const auto order = type == TableType::ordered_set ? compare : compare_exact;
    heap_sort(patterns_, [order](Term a, Term b) { return order(a, b) < 0; });
    const auto repeats = std::ranges::unique(patterns_, [order](Term a, Term b) { return order(a, b) == 0; });
    patterns_.erase(repeats.begin(), repeats.end());
}

int KeyPatterns::locate(Term key) const {
    int side = 0;
    for (const Term pattern : patterns_) {
        const int order = compare_with_prefix(key, pattern);
        if (order == 0 || (side != 0 && (order < 0) != (side < 0))) return 0;
        side = order;
    }
    return side;
}

bool keeps_keys(Term clauses, std::size_t key_index) {
    for (; clauses.is_cons(); clauses = clauses.tail()) {
        const Tuple clause(clauses.head());
        if (!clause[2].tail().is_nil() || !keeps_key(clause[0], clause[2].head(), key_index)) return false;
    }
    return true;
}

}  // namespace clause::ets
