// Finding tables and asking about them. No protection stands in the way of these.
#include <cmath>

#include "builtins/binary/shared_binaries.hpp"
#include "builtins/ets/families.hpp"
#include "builtins/ets/option_names.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "builtins/system/time.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/term/identity.hpp"

namespace clause::ets {
namespace {

Term fixation_info(Heap &heap, const Table &table, bool is_monotonic) {
    if (table.fixations().empty()) return "false"_atom;
    Term fixers = Term::nil();
    for (const auto [pid, count] : table.fixations())
        fixers = heap.cons(heap.tuple(pid, Term::small(count)), fixers);
    return heap.tuple(is_monotonic ? heap.make_integer(table.fixed_at())
                                   : make_timestamp(heap, (table.fixed_at() + time_offset()) / 1000),
                      fixers);
}

/// Buckets; the mean, deviation, expected deviation, least and most of the keys that hash to one;
/// tombstones; locks.
Term statistics(Heap &heap, const Table &table) {
    if (table.is_ordered()) return "false"_atom;
    Spread spread;
    table.store().survey(spread);
    const double buckets = spread.buckets;
    const double mean = spread.keys / buckets;
    return heap.tuple(Term::small(spread.buckets), heap.make_float(mean),
                      heap.make_float(std::sqrt(spread.sum_of_squares / buckets - mean * mean)),
                      heap.make_float(std::sqrt(mean * (1 - 1 / buckets))), Term::small(spread.least),
                      Term::small(spread.most), Term::small(spread.tombstones), Term::small(spread.parts));
}

Result describe(Heap &heap, Table &table, Term item) {
    const TableOptions &options = table.options;
    if (item == "size"_atom) return Term::small(table.store().size());
    if (item == "type"_atom) return type_names()[std::size_t(options.type)];
    if (item == "keypos"_atom) return Term::small(std::int64_t(options.key_index) + 1);
    if (item == "memory"_atom) return Term::small(table.bytes() / sizeof(Word));
    if (item == "id"_atom) return share_resource(heap, table);
    if (item == "name"_atom) return table.name;
    if (item == "named_table"_atom) return Term::boolean(options.is_named);
    if (item == "owner"_atom) return table.owner();
    if (item == "heir"_atom) return table.heir.pid ? Term(*table.heir.pid) : "none"_atom;
    if (item == "protection"_atom) return protection_names()[std::size_t(table.protection)];
    if (item == "node"_atom) return this_node();
    if (item == "compressed"_atom) return Term::boolean(options.is_compressed);
    if (item == "read_concurrency"_atom) return Term::boolean(options.has_read_concurrency);
    if (item == "write_concurrency"_atom) return options.write_concurrency;
    if (item == "decentralized_counters"_atom) return Term::boolean(options.has_decentralized_counters);
    if (item == "fixed"_atom) return Term::boolean(!table.fixations().empty());
    if (item == "safe_fixed"_atom) return fixation_info(heap, table, false);
    if (item == "safe_fixed_monotonic_time"_atom) return fixation_info(heap, table, true);
    if (item == "stats"_atom) return statistics(heap, table);
    return badarg();
}

Result no_table(Context &context, Term identifier) {
    return is_table_identifier(identifier) ? "undefined"_atom : refuse_table(context, identifier, nullptr);
}

Result info_item(Context &context, Term identifier, Term item) {
    if (item == "binary"_atom)
        return context.tail_call("erts_internal"_atom, "ets_info_binary"_atom, {identifier});
    const LockedTable locked(identifier, Access::inspect);
    if (locked.is_busy()) return trap<info_item>(context, identifier, item);
    return locked.get() == nullptr ? no_table(context, identifier)
                                   : describe(context.heap, *locked.get(), item);
}

Result info(Context &context, Term identifier) {
    const LockedTable locked(identifier, Access::inspect);
    if (locked.is_busy()) return trap<info>(context, identifier);
    if (locked.get() == nullptr) return no_table(context, identifier);
    ListBuilder items(context.heap);
    for (const Atom item :
         {"id"_atom, "decentralized_counters"_atom, "read_concurrency"_atom, "write_concurrency"_atom,
          "compressed"_atom, "memory"_atom, "owner"_atom, "heir"_atom, "name"_atom, "size"_atom, "node"_atom,
          "named_table"_atom, "type"_atom, "keypos"_atom, "protection"_atom}) {
        items.add(context.heap.tuple(item, TRY(describe(context.heap, *locked.get(), item))));
    }
    return items.finish();
}

Result ets_lookup_binary_info(Process &process, Table &table, Term key) {
    Heap &heap = process.heap;
    ListBuilder binaries(heap);
    for (const Object *object = table.store().find(key); object != nullptr; object = object->next) {
        list_shared_binaries(heap, object->holders(), binaries);
    }
    return binaries.finish();
}

Term whereis(Heap &heap, Atom name) {
    const Counted<Table> table = find_named_table(name);
    return !table ? "undefined"_atom : share_resource(heap, *table);
}

/// ets:all/0 waits for one {Reference, Tables} from each scheduler. The first has them all.
Result internal_request_all(Process &process) {
    Heap &heap = process.heap;
    Term tables = Term::nil();
    for (const Counted<Table> &table : all_tables()) {
        const TableLock::Hold hold(table->lock, false);
        if (!table->is_deleted()) tables = heap.cons(table->identifier(heap), tables);
        charge_reductions(1);
    }
    const Term reference = heap.make_reference();
    for (unsigned sent = 0; sent < scheduler_count(); ++sent) {
        send_message(process.pid(), process.pid(), heap.tuple(reference, sent == 0 ? tables : Term::nil()));
    }
    return reference;
}

}  // namespace

BuiltinTable info_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<info>("ets", "info"),
        bif<info_item>("ets", "info"),
        bif<whereis>("ets", "whereis"),
        bif<internal_request_all>("ets", "internal_request_all"),
        table_bif<ets_lookup_binary_info, Access::read>("ets_lookup_binary_info", "erts_internal"),
    };
    return entries;
}

}  // namespace clause::ets
