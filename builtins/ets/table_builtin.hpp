// A builtin whose first argument names a table is written as
//
//     Result lookup(Process &process, Table &table, Term key);
//
// and listed as table_bif<lookup, Access::read>("lookup"). It runs with the table locked. OTP reports a bad
// table before any other fault, so its other parameters are plain terms.
#pragma once

#include "builtins/ets/directory.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/process.hpp"

namespace clause::ets {

/// Keeps the table that a name or reference stands for locked, if it exists.
class LockedTable {
  public:
    CLAUSE_INLINE explicit LockedTable(Term identifier) : table_(Table::from(identifier)) {
        if (identifier.is_atom()) {
            named_ = find_named_table(Atom(identifier));
            table_ = named_.get();
        }
        if (table_ == nullptr) return;
        table_->mutex.lock();
        // Another thread may have renamed it meanwhile.
        if (kHasThreads && identifier.is_atom() && table_->name != identifier) {
            table_->mutex.unlock();
            table_ = nullptr;
        }
    }
    CLAUSE_INLINE ~LockedTable() {
        if (table_ != nullptr) table_->mutex.unlock();
    }
    LockedTable(const LockedTable &) = delete;
    LockedTable &operator=(const LockedTable &) = delete;

    /// Null if there is no such table.
    Table *get() const { return table_ == nullptr || table_->is_deleted() ? nullptr : table_; }

  private:
    Table *table_;
    Retained<Table> named_;
};

inline bool is_table_identifier(Term term) { return term.is_atom() || Table::from(term) != nullptr; }

/// The error for a table that is missing, if `table` is null, or else closed to the process.
[[gnu::cold]] Result refuse_table(Context &context, Term identifier, const Table *table);

template <auto kBody, Access kAccess, class Signature = decltype(kBody)>
struct OnTable;

template <auto kBody, Access kAccess, class... Terms>
struct OnTable<kBody, kAccess, Result (*)(Process &, Table &, Terms...)> {
    static Result call(Process &process, Term identifier, Terms... arguments) {
        const LockedTable locked(identifier);
        Table *table = locked.get();
        if (table == nullptr || !(table->allows(process.pid(), kAccess) || is_super_user(process.pid()))) {
            return refuse_table(process, identifier, table);
        }
        return kBody(process, *table, arguments...);
    }
};

template <auto kBody, Access kAccess>
constexpr BuiltinEntry table_bif(const char *name, const char *module = "ets") {
    return bif<OnTable<kBody, kAccess>::call>(module, name);
}

/// As trap. The table is unlocked meanwhile, so the builtin fails if the table is gone when it goes on.
template <auto kBody, Access kAccess, class... Terms>
Result trap_on(Process &process, Table &table, Terms... terms) {
    return trap<OnTable<kBody, kAccess>::call>(process, share_resource(process.heap, table), terms...);
}

/// Frees objects that have left their table, in portions, and then gives `result`, an immediate.
Result dispose_then(Context &context, std::unique_ptr<Store> store, Term result);

/// Copies of the objects of a chain, which may be null, the oldest first.
Result list_of_chain(Heap &heap, const Object *chain);

}  // namespace clause::ets
