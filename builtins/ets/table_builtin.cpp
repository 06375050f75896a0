#include "builtins/ets/table_builtin.hpp"

#include <utility>

namespace clause::ets {
namespace {

struct Disposal final : TrapState {
    explicit Disposal(std::unique_ptr<Store> objects) : store(std::move(objects)) {}
    std::unique_ptr<Store> store;
};

Result go_on_disposing(Context &context, Term result) {
    WorkBudget budget;
    return context.trap_state<Disposal>().store->dispose(budget) ? result
                                                                 : trap<go_on_disposing>(context, result);
}

}  // namespace

Result refuse_table(Context &context, Term identifier, const Table *table) {
    if (table != nullptr) return context.badarg_because("access"_atom);
    return context.badarg_because(is_table_identifier(identifier) ? "id"_atom : "type"_atom);
}

Result dispose_then(Context &context, std::unique_ptr<Store> store, Term result) {
    if (WorkBudget budget; store->dispose(budget)) return result;
    context.set_trap_state(new Disposal(std::move(store)));
    return trap<go_on_disposing>(context, result);
}

Result list_of_chain(Heap &heap, const Object *chain) {
    Term list = Term::nil();
    std::size_t words = 0;
    for (; chain != nullptr; chain = chain->next) {
        list = heap.cons(TRY(chain->copy_to(heap)), list);
        words += chain->block().size();
    }
    charge_reductions(words / WorkBudget::kUnitsPerReduction);
    return list;
}

}  // namespace clause::ets
