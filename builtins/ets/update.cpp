// Changing elements of an object: update_counter and update_element. Either all changes are made or none.
#include <algorithm>

#include "builtins/ets/families.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "core/number/arithmetic.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {
namespace {

/// One change to an object, which has been checked.
struct Change {
    std::size_t index;
    Term value;
};

/// Works out the change that `operation` asks for in `tuple`. It gives the new value, or fails.
using Plan = Result (*)(Context &context, const Table &table, Tuple tuple, Term operation, Change &change);

CLAUSE_INLINE Result choose_element(Context &context, const Table &table, Tuple tuple, Term position,
                                    Change &change) {
    if (!position.is_small()) return badarg();
    const Word index = position.small_value() - 1;
    if (index == table.options.key_index) return context.badarg_because("keypos"_atom);
    if (index >= tuple.arity()) return context.badarg_because("position"_atom);
    change.index = index;
    return tuple[index];
}

/// {Position, Value}
Result plan_element(Context &context, const Table &table, Tuple tuple, Term operation, Change &change) {
    if (!Tuple::has_arity(operation, 2)) return badarg();
    TRY(choose_element(context, table, tuple, Tuple(operation)[0], change));
    return change.value = Tuple(operation)[1];
}

Result increment(Context &context, const Table &table, Tuple tuple, Term position, Term amount,
                 Change &change) {
    const Term counter = TRY(choose_element(context, table, tuple, position, change));
    if (counter.is_small() && amount.is_small()) {
        return change.value = context.heap.make_integer(counter.small_value() + amount.small_value());
    }
    if (!counter.is_integer()) return badarg();
    // Adding zero may give back the bignum that lies in the table.
    return change.value = copy_to_heap(context.heap, TRY(add(context.heap, counter, amount)));
}

/// {Position, Increment} or {Position, Increment, Threshold, SetValue}
Result plan_counter(Context &context, const Table &table, Tuple tuple, Term operation, Change &change) {
    if (!Tuple::has_arity(operation, 2) && !Tuple::has_arity(operation, 4)) return badarg();
    const Tuple parts(operation);
    if (!std::ranges::all_of(parts.elements(), &Term::is_integer)) return badarg();
    const Term sum = TRY(increment(context, table, tuple, parts[0], parts[1], change));
    if (parts.arity() == 2) return sum;
    const int order = compare(sum, parts[2]);
    const bool is_past = compare(parts[1], Term::small(0)) < 0 ? order < 0 : order > 0;
    return change.value = is_past ? parts[3] : sum;
}

/// The object of a key as it is being changed. While only immediates replace immediates, nothing is copied:
/// the changes go straight into the stored object, and are undone unless they are committed.
class Draft {
  public:
    /// `initial`, or none, is the object to start from if the key is absent.
    Draft(Heap &heap, const Table &table, Store &store, Term key, Term initial) : heap_(heap), store_(store) {
        if (const Object *object = store_.find(key)) {
            tuple_ = stored_ = object->tuple();
        } else if (!initial.is_none()) {
            tuple_ = heap.make_tuple(Tuple(initial).elements());
            if (!tuple_.is_none()) tuple()[table.options.key_index] = key;
        }
    }
    Draft(const Draft &) = delete;
    Draft &operator=(const Draft &) = delete;
    ~Draft() {
        while (!undo_.empty()) {
            const Change change = undo_.pop();
            Tuple{stored_}[change.index] = change.value;
        }
    }

    bool exists() const { return !tuple_.is_none(); }
    Tuple tuple() const { return Tuple(tuple_); }

    Result apply(Change change) {
        if (tuple_ == stored_) {
            const Term former = tuple()[change.index];
            if (former.is_immediate() && change.value.is_immediate() && undo_.size() < kMostUndone) {
                undo_.push({change.index, former});
            } else {
                tuple_ = TRY(heap_.make_tuple(tuple().elements()));
            }
        }
        return tuple()[change.index] = change.value;
    }

    /// Gives `result` unless memory runs out.
    Result commit(Term result) {
        Object *object = tuple_ == stored_ ? nullptr : Object::create(tuple());
        if (tuple_ != stored_ && object == nullptr) return out_of_memory();
        undo_.truncate(0);
        return object == nullptr || store_.insert(*object) ? result : out_of_memory();
    }

  private:
    static constexpr std::size_t kMostUndone = 1 << 16;

    Heap &heap_;
    Store &store_;
    Term stored_ = Term::none();
    Term tuple_ = Term::none();  ///< The stored tuple, or a shallow copy on the heap that nothing else sees.
    WorkStack<Change, 4> undo_;
};

/// Applies one operation or a list of them, and gives the new value or a list of those.
template <Plan kPlan>
Result apply_all(Context &context, const Table &table, Draft &draft, Term operations) {
    Change change{};
    if (!operations.is_list()) {
        TRY(kPlan(context, table, draft.tuple(), operations, change));
        return draft.apply(change);
    }
    ListBuilder values(context.heap);
    for (; operations.is_cons(); operations = operations.tail()) {
        TRY(kPlan(context, table, draft.tuple(), operations.head(), change));
        values.add(TRY(draft.apply(change)));
        charge_reductions(1);
    }
    return operations.is_nil() ? values.finish() : badarg();
}

// In these two, `initial` is none if there is no default object.

Result update_counter_or(Process &process, Table &table, Store &store, Term key, Term operations,
                         Term initial) {
    if (!initial.is_none() && !table.can_hold(initial)) return process.badarg_because("default"_atom);
    if (table.is_bag()) return process.badarg_because("table_type"_atom);
    Draft draft(process.heap, table, store, key, initial);
    if (!draft.exists()) return initial.is_none() ? process.badarg_because("badkey"_atom) : out_of_memory();
    if (!operations.is_integer())
        return draft.commit(TRY(apply_all<plan_counter>(process, table, draft, operations)));
    Change change{};
    TRY(increment(process, table, draft.tuple(), Term::small(Word{table.options.key_index} + 2), operations,
                  change));
    return draft.commit(TRY(draft.apply(change)));
}

Result update_element_or(Process &process, Table &table, Store &store, Term key, Term operations,
                         Term initial) {
    if (!initial.is_none() && !table.can_hold(initial)) return process.badarg_because("default"_atom);
    if (table.is_bag()) return badarg();
    Draft draft(process.heap, table, store, key, initial);
    if (!draft.exists()) return initial.is_none() ? "false"_atom : out_of_memory();
    TRY(apply_all<plan_element>(process, table, draft, operations));
    return draft.commit("true"_atom);
}

template <auto kUpdate>
Result without_default(Process &process, Table &table, Store &store, Term key, Term operations) {
    return kUpdate(process, table, store, key, operations, Term::none());
}

}  // namespace

BuiltinTable update_builtins() {
    static constexpr BuiltinEntry entries[] = {
        table_bif<without_default<update_counter_or>, Access::write>("update_counter"),
        table_bif<update_counter_or, Access::write>("update_counter"),
        table_bif<without_default<update_element_or>, Access::write>("update_element"),
        table_bif<update_element_or, Access::write>("update_element"),
    };
    return entries;
}

}  // namespace clause::ets
