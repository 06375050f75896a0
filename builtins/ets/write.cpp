// Inserting and deleting objects.
#include <utility>

#include "builtins/ets/families.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {
namespace {

enum class Insertion : std::uint8_t { always, if_new };

/// Objects that have been copied from a list, in its order, but are not yet in the table.
class Batch final : public TrapState {
  public:
    Batch() = default;
    Batch(Batch &&other) noexcept : first_(std::exchange(other.first_, nullptr)), last_(other.last_) {}
    ~Batch() override { Object::destroy_chain(first_); }

    void add(Object &object) {
        (first_ == nullptr ? first_ : last_->next) = &object;
        last_ = &object;
    }

    Result insert_into(Store &store, Insertion insertion) {
        for (const Object *object = first_; insertion == Insertion::if_new && object != nullptr;
             object = object->next) {
            if (store.find(store.key_of(*object)) != nullptr) return "false"_atom;
        }
        while (first_ != nullptr) {
            Object &object = *first_;
            first_ = std::exchange(object.next, nullptr);
            if (!store.insert(object)) return out_of_memory();
            charge_reductions(1);
        }
        return "true"_atom;
    }

  private:
    Object *first_ = nullptr;
    Object *last_ = nullptr;
};

template <Insertion kInsertion>
Result go_on_inserting(Process &process, Table &table, Term list);

/// A list is copied in portions and then inserted at once, so that others see all of it or nothing.
template <Insertion kInsertion>
Result insert_list(Process &process, Table &table, Term list, Batch batch) {
    for (WorkBudget budget; list.is_cons(); list = list.tail()) {
        if (!table.can_hold(list.head())) return badarg();
        Object *object = Object::create(Tuple(list.head()));
        if (object == nullptr) return out_of_memory();
        batch.add(*object);
        if (!budget.spend(16 + object->block().size())) {
            process.set_trap_state(new Batch(std::move(batch)));
            return trap_on<go_on_inserting<kInsertion>, Access::write>(process, table, list.tail());
        }
    }
    return list.is_nil() ? batch.insert_into(table.store(), kInsertion) : badarg();
}

template <Insertion kInsertion>
Result go_on_inserting(Process &process, Table &table, Term list) {
    return insert_list<kInsertion>(process, table, list, std::move(process.trap_state<Batch>()));
}

template <Insertion kInsertion>
Result insert(Process &process, Table &table, Term objects) {
    if (!table.can_hold(objects)) return insert_list<kInsertion>(process, table, objects, Batch());
    const Tuple tuple(objects);
    if (kInsertion == Insertion::if_new && table.store().find(tuple[table.options.key_index]) != nullptr) {
        return "false"_atom;
    }
    Object *object = Object::create(tuple);
    return object != nullptr && table.store().insert(*object) ? "true"_atom : out_of_memory();
}

Result delete_key(Process & /*process*/, Table &table, Term key) {
    table.store().erase(key, Erase::all);
    return "true"_atom;
}

Result take(Process &process, Table &table, Term key) {
    const Term objects = TRY(list_of_chain(process.heap, table.store().find(key)));
    if (!objects.is_nil()) table.store().erase(key, Erase::all);
    return objects;
}

Result delete_object(Process & /*process*/, Table &table, Term tuple) {
    if (!table.can_hold(tuple)) return badarg();
    const Term key = Tuple(tuple)[table.options.key_index];
    std::size_t compared = 0;
    for (Object *object = table.store().find(key); object != nullptr; object = object->next, ++compared) {
        if (exactly_equal(object->tuple(), tuple)) object->mark();
    }
    charge_reductions(compared / 8);
    table.store().erase(key, Erase::marked);
    return "true"_atom;
}

Result internal_delete_all(Process &process, Table &table, Term /*unused*/) {
    const Term count = Term::small(table.store().size());
    return dispose_then(process, table.store().detach(), count);
}

}  // namespace

BuiltinTable write_builtins() {
    static constexpr BuiltinEntry entries[] = {
        table_bif<insert<Insertion::always>, Access::write>("insert"),
        table_bif<insert<Insertion::if_new>, Access::write>("insert_new"),
        table_bif<delete_key, Access::write>("delete"),
        table_bif<take, Access::write>("take"),
        table_bif<delete_object, Access::write>("delete_object"),
        table_bif<internal_delete_all, Access::write>("internal_delete_all"),
    };
    return entries;
}

}  // namespace clause::ets
