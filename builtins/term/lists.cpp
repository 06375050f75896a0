// Lists: the operators, and the functions of `lists` that OTP has as BIFs.
#include <algorithm>

#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/memory/scratch_array.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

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

Result give_length(Context & /*context*/, std::int64_t cells) { return Term::small(cells); }

Result length(Context &context, Term list) { return with_length<give_length>(context, list); }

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
    constexpr std::size_t kBatchCells = 16;
    constexpr std::size_t kMostCopiedAtOnce = 4096;
    if (tail.is_nil() && Portion(list).rest.is_nil()) return list;
    // One pass does for all but long lists.
    Term copy = tail;
    Term *open_tail = &copy;
    Term rest = list;
    std::size_t cells = 0;
    for (; rest.is_cons() && cells < kMostCopiedAtOnce; cells += kBatchCells) {
        Word *cell = context.heap.allocate(2 * kBatchCells);
        for (const Word *end = cell + 2 * kBatchCells; cell != end && rest.is_cons(); cell += 2) {
            *open_tail = Term::cons_at(cell);
            cell[0] = rest.head().word();
            open_tail = reinterpret_cast<Term *>(cell + 1);
            rest = rest.tail();
        }
        context.heap.give_back(cell);
    }
    *open_tail = tail;
    charge_work(cells);
    return rest.is_nil() ? copy : append_rest(context, list, tail, Term::nil());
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

/// Counts the unwanted elements in a hash table, then drops that many of each from the list.
class Subtraction {
  public:
    /// Both lists are proper. `terms` has room_for the length of `unwanted`.
    Subtraction(Heap &heap, Term list, Term unwanted, ScratchArray<Term> terms)
        : heap_(heap), terms_(std::move(terms)) {
        std::ranges::fill(terms_.items(), Term::none());
        terms_[kList] = list;
        terms_[kUnwanted] = unwanted;
        terms_[kKept] = Term::nil();
    }
    static std::uint64_t room_for(std::uint64_t unwanted) { return kTable + 2 * std::bit_ceil(2 * unwanted); }

    std::span<Term> roots() { return terms_.items(); }
    Term kept_backwards() const { return terms_[kKept]; }

    bool advance(std::int64_t &units) {
        constexpr std::int64_t kLookUpCost = 8;
        for (Term &rest = terms_[kUnwanted]; rest.is_cons() && units > 0; rest = rest.tail()) {
            Term *slot = slot_for(rest.head());
            slot[1] = Term::small(slot[0].is_none() ? 1 : slot[1].small_value() + 1);
            slot[0] = rest.head();
            units -= kLookUpCost;
        }
        for (Term &rest = terms_[kList]; rest.is_cons() && units > 0; rest = rest.tail()) {
            Term *slot = slot_for(rest.head());
            if (slot[0].is_none() || slot[1] == Term::small(0)) {
                terms_[kKept] = heap_.cons(rest.head(), terms_[kKept]);
            } else {
                slot[1] = Term::small(slot[1].small_value() - 1);
            }
            units -= kLookUpCost;
        }
        return terms_[kList].is_nil();
    }

  private:
    /// Where things are in terms_. A slot of the table is an element and its count.
    enum Place : std::uint8_t { kList, kUnwanted, kKept, kTable };

    Term *slot_for(Term element) const {
        const std::size_t mask = (terms_.items().size() - kTable) / 2 - 1;
        for (std::size_t probe = internal_hash(element);; ++probe) {
            Term *slot = &terms_[kTable + 2 * (probe & mask)];
            if (slot->is_none() || exactly_equal(*slot, element)) return slot;
        }
    }

    Heap &heap_;
    ScratchArray<Term> terms_;
};

Result continue_subtraction(Context &context) {
    return advance_walk<Subtraction>(
        context,
        [&](const Subtraction &done) { return reverse_onto(context, done.kept_backwards(), Term::nil()); },
        [&] { return trap<continue_subtraction>(context); });
}

Result subtract_counted(Context &context, std::int64_t right, Term list_cells, Term list, Term unwanted) {
    constexpr std::int64_t kMostComparisons = 1024;
    const std::int64_t left = list_cells.small_value();
    if (left == 0 || right == 0) return list;
    const bool is_one_tiny = std::min(left, right) <= 4 && left + right <= std::int64_t{kPortionSize};
    if (is_one_tiny || left <= kMostComparisons / right)
        return subtract_by_scanning(context.heap, list, unwanted);

    ScratchArray<Term> terms(Subtraction::room_for(right));
    if (!terms) return out_of_memory();
    start_walk<Subtraction>(context, context.heap, list, unwanted, std::move(terms));
    return continue_subtraction(context);
}

Result count_unwanted(Context &context, std::int64_t list_cells, Term list, Term unwanted) {
    return with_length<subtract_counted>(context, unwanted, Term::small(list_cells), list, unwanted);
}

Result subtract(Context &context, Term list, Term unwanted) {
    return with_length<count_unwanted>(context, list, list, unwanted);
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
