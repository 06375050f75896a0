// Lists: the operators, and the functions of `lists` that OTP has as BIFs.
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/map/map.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"

namespace clause {

Result reverse_onto(Context &context, Term list, Term tail) {
    constexpr std::size_t kBatchCells = 16;
    WorkBudget budget;
    while (list.is_cons()) {
        if (!budget.spend(kBatchCells)) return trap<reverse_onto>(context, list, tail);
        Word *cell = context.heap.allocate(2 * kBatchCells);
        for (const Word *end = cell + 2 * kBatchCells; cell != end && list.is_cons(); cell += 2) {
            cell[0] = list.head().word();
            cell[1] = tail.word();
            tail = Term::cons_at(cell);
            list = list.tail();
        }
        context.heap.give_back(cell);
    }
    return list.is_nil() ? tail : badarg();
}

namespace {

Result hd(Term list) { return list.is_cons() ? list.head() : badarg(); }

Result tl(Term list) { return list.is_cons() ? list.tail() : badarg(); }

Result length(Term list) {
    const std::int64_t cells = list_length(list);
    if (cells < 0) return badarg();
    charge_work(cells);
    return Term::small(cells);
}

/// The first cells of a list, up to kPortionSize.
struct Portion {
    explicit Portion(Term list) : rest(list) {
        for (; rest.is_cons() && cells < kPortionSize; rest = rest.tail()) ++cells;
        charge_work(cells);
    }

    Term rest;
    std::size_t cells = 0;
};

Term copy_cells(Heap &heap, Term list, std::size_t cells, Term tail) {
    if (cells == 0) return tail;
    Word *first = heap.try_allocate(2 * cells);
    if (first == nullptr) return Term::none();
    Word *end = first + 2 * cells;
    for (Word *cell = first; cell != end; cell += 2, list = list.tail()) {
        cell[0] = list.head().word();
        cell[1] = Term::cons_at(cell + 2).word();
    }
    end[-1] = tail.word();
    return Term::cons_at(first);
}

/// `starts` has the first cell of each whole portion, the last one first.
Result prepend_portions(Context &context, Term starts, Term tail) {
    if (starts.is_nil()) return tail;
    charge_work(kPortionSize);
    const Term longer = TRY(copy_cells(context.heap, starts.head(), kPortionSize, tail));
    return trap<prepend_portions>(context, starts.tail(), longer);
}

/// A long list is copied from its end, since a cell that has passed a safepoint may not be written to.
Result append_rest(Context &context, Term list, Term tail, Term starts) {
    const Portion portion(list);
    if (portion.rest.is_cons()) {
        return trap<append_rest>(context, portion.rest, tail, context.heap.cons(list, starts));
    }
    if (!portion.rest.is_nil()) return badarg();
    return prepend_portions(context, starts, TRY(copy_cells(context.heap, list, portion.cells, tail)));
}

Result append(Context &context, Term list, Term tail) {
    if (tail.is_nil() && Portion(list).rest.is_nil()) return list;
    return append_rest(context, list, tail, Term::nil());
}

/// For two proper lists of which one is short.
Term subtract_by_scanning(Heap &heap, Term list, Term unwanted) {
    WorkStack<Term, 64> kept;
    for (; list.is_cons(); list = list.tail()) kept.push(list.head());
    std::size_t first = 0;
    for (; unwanted.is_cons() && first < kept.size(); unwanted = unwanted.tail()) {
        std::size_t index = first;
        while (index < kept.size() && !exactly_equal(kept[index], unwanted.head())) ++index;
        if (index == kept.size()) continue;
        for (; index > first; --index) kept[index] = kept[index - 1];
        ++first;
    }
    return heap.make_list({kept.data() + first, kept.size() - first});
}

/// What a change to a large map costs, in units of work.
constexpr std::int64_t kCountingCost = 32;

/// `counts` has how often each element is yet to be dropped. `kept` is backwards.
Result drop_counted(Context &context, Term list, Map counts, Term kept) {
    for (WorkBudget budget; list.is_cons(); list = list.tail()) {
        if (!budget.spend(kCountingCost)) return trap<drop_counted>(context, list, counts, kept);
        const Term count = map_find(counts, list.head());
        if (count.is_none() || count == Term::small(0)) {
            kept = context.heap.cons(list.head(), kept);
        } else {
            counts = Map(map_put(context.heap, counts, list.head(), Term::small(count.small_value() - 1)));
        }
    }
    return list.is_nil() ? reverse_onto(context, kept, Term::nil()) : badarg();
}

Result count_unwanted(Context &context, Term list, Term unwanted, Map counts) {
    for (WorkBudget budget; unwanted.is_cons(); unwanted = unwanted.tail()) {
        if (!budget.spend(kCountingCost)) return trap<count_unwanted>(context, list, unwanted, counts);
        const Term count = map_find(counts, unwanted.head());
        const Term more = Term::small(count.is_none() ? 1 : count.small_value() + 1);
        counts = Map(map_put(context.heap, counts, unwanted.head(), more));
    }
    return unwanted.is_nil() ? drop_counted(context, list, counts, Term::nil()) : badarg();
}

Result subtract(Context &context, Term list, Term unwanted) {
    constexpr std::size_t kShort = 64;
    const Portion left(list);
    const Portion right(unwanted);
    if (!left.rest.is_nil() || !right.rest.is_nil() || (left.cells > kShort && right.cells > kShort)) {
        return count_unwanted(context, list, unwanted, Map(make_map(context.heap, {})));
    }
    charge_work(left.cells * right.cells);
    return unwanted.is_nil() ? list : subtract_by_scanning(context.heap, list, unwanted);
}

/// Drops elements until one matches, or the list or the budget ends. True if one matched.
template <class Predicate>
CLAUSE_INLINE bool skip_to(Term &list, Predicate matches) {
    WorkBudget budget;
    for (; list.is_cons() && budget.spend(); list = list.tail()) {
        if (matches(list.head())) return true;
    }
    return false;
}

Result member(Context &context, Term wanted, Term list) {
    const bool found = wanted.is_immediate()
                           ? skip_to(list, [=](Term element) { return element == wanted; })
                           : skip_to(list, [=](Term element) { return exactly_equal(element, wanted); });
    if (found || list.is_nil()) return Term::boolean(found);
    return list.is_cons() ? trap<member>(context, wanted, list) : badarg();
}

enum class Answer : std::uint8_t { tuple, boolean, tagged };

template <Answer kAnswer>
Result find_by_key(Context &context, Term key, std::int64_t position, Term list) {
    if (position < 1) return badarg();
    const auto skip_to_key = [&](auto is_key) {
        return skip_to(list, [=](Term element) {
            return element.is_tuple() && Tuple(element).arity() >= Word(position) &&
                   is_key(Tuple(element)[position - 1]);
        });
    };
    const bool found = key.is_immediate() && !key.is_number()
                           ? skip_to_key([=](Term other) { return other == key; })
                           : skip_to_key([=](Term other) { return equal(other, key); });
    if (list.is_nil()) return Term::boolean(false);
    if (!list.is_cons()) return badarg();
    if (!found) return trap<find_by_key<kAnswer>>(context, key, Term::small(position), list);
    if (kAnswer == Answer::boolean) return Term::boolean(true);
    return kAnswer == Answer::tuple ? list.head() : Term(context.heap.tuple("value"_atom, list.head()));
}

}  // namespace

BuiltinTable list_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<hd>("erlang", "hd"),
        bif<tl>("erlang", "tl"),
        bif<length>("erlang", "length"),
        bif<append>("erlang", "++"),
        bif<append>("erlang", "append"),
        bif<subtract>("erlang", "--"),
        bif<subtract>("erlang", "subtract"),
        bif<reverse_onto>("lists", "reverse"),
        bif<member>("lists", "member"),
        bif<find_by_key<Answer::tuple>>("lists", "keyfind"),
        bif<find_by_key<Answer::boolean>>("lists", "keymember"),
        bif<find_by_key<Answer::tagged>>("lists", "keysearch"),
    };
    return kEntries;
}

}  // namespace clause
