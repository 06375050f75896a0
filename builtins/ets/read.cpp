// Reading a table by key, and stepping from key to key.
#include "builtins/ets/families.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "core/builtin/portions.hpp"

namespace clause::ets {
namespace {

Result lookup(Process &process, Table & /*table*/, Store &store, Term key) {
    return list_of_chain(process.heap, store.find(key));
}

Result member(Process & /*process*/, Table & /*table*/, Store &store, Term key) {
    return Term::boolean(store.find(key) != nullptr);
}

/// A part of an object, as a term of `heap`.
Result copy_out(Heap &heap, Term part) {
    if (part.is_immediate()) return part;
    const std::size_t used = heap.young_words_used();
    const Term copy = copy_to_heap(heap, part);
    charge_work(heap.young_words_used() - used);
    return copy;
}

/// `otherwise` is none if there is no default.
Result lookup_element_or(Process &process, Table &table, Store &store, Term key, Term position,
                         Term otherwise) {
    if (!position.is_small() || position.small_value() < 1) return badarg();
    const Object *object = store.find(key);
    if (object == nullptr) return otherwise.is_none() ? process.badarg_because("badkey"_atom) : otherwise;
    const Word index = position.small_value() - 1;
    Term elements = Term::nil();
    for (; object != nullptr; object = object->next) {
        if (index >= object->tuple().arity()) return badarg();
        const Term element = TRY(copy_out(process.heap, object->tuple()[index]));
        if (!table.is_bag()) return element;
        elements = process.heap.cons(element, elements);
    }
    return elements;
}

Result lookup_element(Process &process, Table &table, Store &store, Term key, Term position) {
    return lookup_element_or(process, table, store, key, position, Term::none());
}

enum class Gives : std::uint8_t { key, key_and_objects };

Result report(Heap &heap, const Table &table, const Object *chain, Gives gives) {
    if (chain == nullptr) return end_of_table();
    const Term key = TRY(copy_out(heap, table.store().key_of(*chain)));
    return gives == Gives::key ? key : heap.tuple(key, TRY(list_of_chain(heap, chain)));
}

template <Direction kDirection, Gives kGives>
Result first(Process &process, Table &table) {
    return report(process.heap, table, table.store().first(kDirection), kGives);
}

template <Direction kDirection, Gives kGives>
Result next(Process &process, Table &table, Term key) {
    const std::optional<Object *> chain = table.store().next(key, kDirection);
    return chain ? report(process.heap, table, *chain, kGives) : badarg();
}

Result slot(Process &process, Table &table, Term number) {
    const Word count = table.store().slot_count();
    if (!number.is_small() || Word(number.small_value()) > count) return badarg();
    if (Word(number.small_value()) == count) return end_of_table();
    return list_of_chain(process.heap, table.store().slot(number.small_value()));
}

}  // namespace

BuiltinTable read_builtins() {
    using enum Direction;
    using enum Gives;
    static constexpr BuiltinEntry entries[] = {
        table_bif<lookup, Access::read>("lookup"),
        table_bif<member, Access::read>("member"),
        table_bif<lookup_element, Access::read>("lookup_element"),
        table_bif<lookup_element_or, Access::read>("lookup_element"),
        table_bif<first<forward, key>, Access::read>("first"),
        table_bif<first<backward, key>, Access::read>("last"),
        table_bif<next<forward, key>, Access::read>("next"),
        table_bif<next<backward, key>, Access::read>("prev"),
        table_bif<first<forward, key_and_objects>, Access::read>("first_lookup"),
        table_bif<first<backward, key_and_objects>, Access::read>("last_lookup"),
        table_bif<next<forward, key_and_objects>, Access::read>("next_lookup"),
        table_bif<next<backward, key_and_objects>, Access::read>("prev_lookup"),
        table_bif<first<forward, key>, Access::read>("ets_raw_first", "erts_internal"),
        table_bif<next<forward, key>, Access::read>("ets_raw_next", "erts_internal"),
        table_bif<slot, Access::read>("slot"),
    };
    return entries;
}

}  // namespace clause::ets
