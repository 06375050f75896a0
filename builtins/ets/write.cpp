// Inserting and deleting objects.
#include <utility>

#include "builtins/ets/disposal.hpp"
#include "builtins/ets/families.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "core/builtin/portions.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {
namespace {

struct Inserting final : TrapState {
    explicit Inserting(Batch unfinished) : batch(std::make_shared<Batch>(std::move(unfinished))) {}
    void trace_roots(Collector &collector) override {
        if (copy) copy->trace_roots(collector);
    }

    std::shared_ptr<Batch> batch;
    std::optional<LongCopy> copy;  ///< Of a large object.
};

Result go_on_copying(Process &process, Table &table, Term list);

/// Locking the table helps with the batch. Another process may have finished it, and then deleted the table.
Result await_batch(Process &process, Term identifier) {
    const LockedTable locked(identifier, Access::inspect);
    const Batch &batch = *process.trap_state<Inserting>().batch;
    if (batch.is_done()) return batch.outcome();
    return locked.is_busy() ? trap<await_batch>(process, identifier)
                            : refuse_table(process, identifier, nullptr);
}

/// The object is in the batch already, which so frees it if the process ends.
Result fill_large_object(Process &process, Term identifier, Term rest) {
    std::optional<LongCopy> &copy = process.trap_state<Inserting>().copy;
    if (!run_portion([&](std::int64_t &units) { return copy->fill(units); }))
        return trap<fill_large_object>(process, identifier, rest);
    copy.reset();
    return trap<OnTable<go_on_copying, Access::write>::call>(process, identifier, rest);
}

Result measure_large_object(Process &process, Term identifier, Term rest) {
    auto &state = process.trap_state<Inserting>();
    if (!run_portion([&](std::int64_t &units) { return state.copy->measure(units); }))
        return trap<measure_large_object>(process, identifier, rest);
    Object *object = Object::create(*state.copy);
    if (object == nullptr) return out_of_memory();
    state.batch->add(*object);
    return trap<fill_large_object>(process, identifier, rest);
}

/// Goes on with `rest` after an object that could not be copied at once.
[[gnu::cold]] Result insert_large(Process &process, Table &table, Term object, Term rest, Batch batch) {
    process.set_trap_state(new Inserting(std::move(batch)));
    process.trap_state<Inserting>().copy.emplace(object);
    return trap<measure_large_object>(process, share_resource(process.heap, table), rest);
}

/// The list is first copied, while the table is free for others.
Result insert_list(Process &process, Table &table, Term list, Batch batch) {
    for (WorkBudget budget; list.is_cons(); list = list.tail()) {
        if (!table.can_hold(list.head())) return badarg();
        Object *object = Object::create(Tuple(list.head()), LongCopy::kMostWordsAtOnce);
        if (object == nullptr)
            return insert_large(process, table, list.head(), list.tail(), std::move(batch));
        batch.add(*object);
        if (!budget.spend(16 + object->block().size())) {
            process.set_trap_state(new Inserting(std::move(batch)));
            return trap_on<go_on_copying, Access::write>(process, table, list.tail());
        }
    }
    if (!list.is_nil()) return badarg();
    if (run_portion([&](std::int64_t &units) { return batch.insert_into(table.store(), units); }))
        return batch.outcome();
    process.set_trap_state(new Inserting(std::move(batch)));
    table.adopt_batch(process.trap_state<Inserting>().batch);
    return trap<await_batch>(process, share_resource(process.heap, table));
}

Result go_on_copying(Process &process, Table &table, Term list) {
    return insert_list(process, table, list, std::move(*process.trap_state<Inserting>().batch));
}

template <Insertion kInsertion>
Result insert(Process &process, Table &table, Store &store, Term objects) {
    if (!table.can_hold(objects)) return insert_list(process, table, objects, Batch(kInsertion));
    const Tuple tuple(objects);
    if (kInsertion == Insertion::if_new && store.find(tuple[table.options.key_index]) != nullptr) {
        return "false"_atom;
    }
    Object *object = Object::create(tuple, LongCopy::kMostWordsAtOnce);
    if (object == nullptr) return insert_large(process, table, tuple, Term::nil(), Batch(kInsertion));
    return store.insert(*object) ? "true"_atom : out_of_memory();
}

Result delete_key(Process & /*process*/, Table & /*table*/, Store &store, Term key) {
    store.erase(key, Erase::all);
    return "true"_atom;
}

Result take(Process &process, Table & /*table*/, Store &store, Term key) {
    const Term objects = TRY(list_of_chain(process.heap, store.find(key)));
    if (!objects.is_nil()) store.erase(key, Erase::all);
    return objects;
}

Result delete_object(Process & /*process*/, Table &table, Store &store, Term tuple) {
    if (!table.can_hold(tuple)) return badarg();
    const Term key = Tuple(tuple)[table.options.key_index];
    std::size_t compared = 0;
    for (Object *object = store.find(key); object != nullptr; object = object->next, ++compared) {
        if (exactly_equal(object->tuple(), tuple)) object->mark();
    }
    charge_reductions(compared / 8);
    store.erase(key, Erase::marked);
    return "true"_atom;
}

Result internal_delete_all(Process &process, Table &table, Term /*unused*/) {
    const Term count = Term::small(table.store().size());
    return dispose_then(process, table.store().detach(), count);
}

}  // namespace

BuiltinTable write_builtins() {
    static constexpr BuiltinEntry entries[] = {
        table_bif<insert<Insertion::always>, Access::write, Reach::object>("insert"),
        table_bif<insert<Insertion::if_new>, Access::write, Reach::object>("insert_new"),
        table_bif<delete_key, Access::write>("delete"),
        table_bif<take, Access::write>("take"),
        table_bif<delete_object, Access::write, Reach::object>("delete_object"),
        table_bif<internal_delete_all, Access::write>("internal_delete_all"),
    };
    return entries;
}

}  // namespace clause::ets
