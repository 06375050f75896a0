// A builtin whose first argument names a table is written as
//
//     Result slot(Process &process, Table &table, Term number);
//
// and listed as table_bif<slot, Access::read>("slot"). It runs with the table locked. OTP reports a bad
// table before any other fault, so its other parameters are plain terms. One that concerns a single key takes
// `Store &` after the table: it gets, and locks, only the part with that key.
#pragma once

#include "builtins/ets/directory.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/process.hpp"

namespace clause::ets {

/// What a builtin's second argument tells of the keys that it concerns.
enum class Reach : std::uint8_t { table, key, object };

/// Keeps the table that a name or reference stands for locked, if it exists.
class LockedTable {
  public:
    CLAUSE_INLINE LockedTable(Term identifier, Access access, Reach reach = Reach::table,
                              Term subject = Term::none()) {
        if (!identifier.is_atom()) {
            table_ = Table::from(identifier);
            if (table_ != nullptr && !lock(access, reach, subject)) table_ = nullptr;
        } else {
            table_ = recall_named_table(Atom(identifier));
            if (table_ == nullptr || !lock(access, reach, subject) || table_->name != identifier)
                lock_by_name(Atom(identifier), access);
        }
        if (table_ != nullptr && (table_->has_batch() || store_->has_chores())) [[unlikely]]
            help_with_chores();
    }

    /// Null if there is no such table.
    Table *get() const { return table_; }
    Store &store() const { return *store_; }
    /// If so, the builtin must trap and start again.
    bool is_busy() const { return is_busy_; }

  private:
    /// False if the table has been deleted.
    CLAUSE_INLINE bool lock(Access access, Reach reach, Term subject) {
        TableLock &lock = table_->lock;
        const bool is_exclusive = access >= Access::amend;
        if (reach == Reach::table || lock.part_count() == 1 ||
            (reach == Reach::object && !table_->can_hold(subject))) {
            hold_.take(lock.for_whole(is_exclusive), is_exclusive);
            store_ = table_->is_deleted() ? nullptr : &table_->store();
        } else {
            const Term key = reach == Reach::key ? subject : Tuple(subject)[table_->options.key_index];
            const std::size_t part = part_number(key, lock.part_count());
            hold_.take(lock.for_part(part), is_exclusive);
            store_ = table_->is_deleted() ? nullptr : &table_->store().part(part);
        }
        return store_ != nullptr;
    }
    // These two are rare, and lock all of the table.
    [[gnu::cold]] void lock_by_name(Atom name, Access access);
    [[gnu::cold]] void help_with_chores();

    Table *table_;
    Store *store_ = nullptr;
    TableLock::Hold hold_;
    bool is_busy_ = false;
};

inline bool is_table_identifier(Term term) { return term.is_atom() || Table::from(term) != nullptr; }

/// The error for a table that is missing, if `table` is null, or else closed to the process.
[[gnu::cold]] Result refuse_table(Context &context, Term identifier, const Table *table);

inline bool may_use(const Process &process, const Table *table, Access access) {
    return table != nullptr && (table->allows(process.pid(), access) || is_super_user(process.pid()));
}

template <auto kBody, Access kAccess, Reach kReach = Reach::key, class Signature = decltype(kBody)>
struct OnTable;

template <auto kBody, Access kAccess, Reach kReach, class... Terms>
struct OnTable<kBody, kAccess, kReach, Result (*)(Process &, Table &, Terms...)> {
    static Result call(Process &process, Term identifier, Terms... arguments) {
        const LockedTable locked(identifier, kAccess);
        if (!may_use(process, locked.get(), kAccess)) return refuse_table(process, identifier, locked.get());
        if (locked.is_busy()) return trap<call>(process, identifier, arguments...);
        return kBody(process, *locked.get(), arguments...);
    }
};

template <auto kBody, Access kAccess, Reach kReach, class... Terms>
struct OnTable<kBody, kAccess, kReach, Result (*)(Process &, Table &, Store &, Term, Terms...)> {
    static Result call(Process &process, Term identifier, Term subject, Terms... arguments) {
        const LockedTable locked(identifier, kAccess, kReach, subject);
        if (!may_use(process, locked.get(), kAccess)) return refuse_table(process, identifier, locked.get());
        if (locked.is_busy()) return trap<call>(process, identifier, subject, arguments...);
        return kBody(process, *locked.get(), locked.store(), subject, arguments...);
    }
};

template <auto kBody, Access kAccess, Reach kReach = Reach::key>
constexpr BuiltinEntry table_bif(const char *name, const char *module = "ets") {
    return bif<OnTable<kBody, kAccess, kReach>::call>(module, name);
}

/// As trap. The table is unlocked meanwhile, so the builtin fails if the table is gone when it goes on.
template <auto kBody, Access kAccess, class... Terms>
Result trap_on(Process &process, Table &table, Terms... terms) {
    return trap<OnTable<kBody, kAccess>::call>(process, share_resource(process.heap, table), terms...);
}

/// Copies of the objects of a chain, which may be null, the oldest first.
Result list_of_chain(Heap &heap, const Object *chain);

}  // namespace clause::ets
