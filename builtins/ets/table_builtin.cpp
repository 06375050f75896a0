#include "builtins/ets/table_builtin.hpp"

#include "core/builtin/portions.hpp"

namespace clause::ets {

void LockedTable::lock_by_name(Atom name, Access access) {
    hold_.release();
    table_ = remember_named_table(name);
    // Another thread may have deleted or renamed it meanwhile.
    if (table_ != nullptr && (!lock(access, Reach::table, Term::none()) || table_->name != name))
        table_ = nullptr;
}

void LockedTable::help_with_chores() {
    if (lock(Access::write, Reach::table, Term::none())) {
        is_busy_ = !table_->do_chores();
    } else {
        table_ = nullptr;
    }
}

Result refuse_table(Context &context, Term identifier, const Table *table) {
    if (table != nullptr) return context.badarg_because("access"_atom);
    return context.badarg_because(is_table_identifier(identifier) ? "id"_atom : "type"_atom);
}

Result list_of_chain(Heap &heap, const Object *chain) {
    Term list = Term::nil();
    std::size_t words = 0;
    for (; chain != nullptr; chain = chain->next) {
        list = heap.cons(TRY(chain->copy_to(heap)), list);
        words += chain->block().size();
    }
    charge_work(words);
    return list;
}

}  // namespace clause::ets
