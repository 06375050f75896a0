// The module `records`: reflection on native records, which ignores whether they are exported.
#include <algorithm>
#include <vector>

#include "core/builtin/builtin.hpp"
#include "core/code/module_table.hpp"
#include "core/map/map.hpp"
#include "core/support/heap_sort.hpp"
#include "core/term/record.hpp"

namespace clause {
namespace {

Result get(Term field, Record record) {
    const Term value = find_record_field(record, field);
    return value.is_none() ? badarg() : value;
}

Term get_module(Record record) { return record.module(); }
Term get_name(Record record) { return record.name(); }

Result get_field_names(Context &context, Term record) {
    if (!record.is_record()) return bad_record(context, record);
    return context.heap.make_list(Record(record).field_names().elements());
}

Result is_exported(Context &context, Term record) {
    if (!record.is_record()) return bad_record(context, record);
    return Term::boolean(Record(record).is_exported());
}

Result bad_map(Context &context, Term culprit) {
    return context.error(context.heap.tuple("badmap"_atom, culprit));
}

bool has_duplicates(std::vector<Term> atoms) {
    heap_sort(atoms, {}, &Term::word);
    return std::ranges::adjacent_find(atoms) != atoms.end();
}

Result create(Context &context, Term module, Term name, Term fields, Term options) {
    if (!module.is_atom() || !name.is_atom()) return bad_record(context, name);
    if (!options.is_map()) return bad_map(context, options);
    const Term exported = map_find(Map(options), "is_exported"_atom);
    if (Map(options).size() != 1 || !exported.is_boolean()) return badarg();

    std::vector<Term> names;
    std::vector<Term> values;
    for (; fields.is_cons(); fields = fields.tail()) {
        if (!Tuple::has_arity(fields.head(), 2)) return badarg();
        const Tuple field(fields.head());
        if (!field[0].is_atom()) return bad_field(context, module, name, field[0]);
        // There are only so many atoms, so a longer list repeats one.
        if (names.size() >= atom_table::limit) return badarg();
        names.push_back(field[0]);
        values.push_back(field[1]);
    }
    charge_reductions(names.size());
    if (!fields.is_nil() || has_duplicates(names)) return badarg();
    const Tuple definition(
        TRY(make_record_definition(context.heap, Atom(module), Atom(name), exported.is_true(), names)));
    return make_record(context.heap, definition, values);
}

Result update(Context &context, Term source, Term module, Term name, Term changes) {
    if (!source.is_record()) return bad_record(context, source);
    const Record record(source);
    if (record.module() != module || record.name() != name) return bad_record(context, name);
    if (!changes.is_map()) return bad_map(context, changes);
    // One more change than there are fields is enough to hold a bad one.
    std::vector<Term> pairs;
    for (MapCursor cursor((Map(changes))); pairs.size() / 2 <= record.values().size() && cursor.next();) {
        pairs.insert(pairs.end(), {cursor.key(), cursor.value()});
    }
    charge_reductions(Word{pairs.size()} * record.values().size() / WorkBudget::kUnitsPerReduction);
    return with_record_fields(context, record, pairs);
}

Result get_definition(Heap &heap, Atom module, Atom name) {
    const std::optional<RecordDeclaration> declaration =
        find_record_declaration(current_module(module), name);
    if (!declaration) return badarg();
    ListBuilder fields(heap);
    const Term *next_default = declaration->defaults().data();
    for (const Term field : declaration->field_names().elements()) {
        const Term given = *next_default++;
        fields.add(given.is_cons() ? heap.tuple(field, given.head()) : field);
    }
    const Term options[] = {"is_exported"_atom, Term::boolean(declaration->is_exported())};
    return heap.tuple(TRY(make_map(heap, options)), fields.finish());
}

}  // namespace

BuiltinTable record_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<get>("records", "get"),
        bif<get_module>("records", "get_module"),
        bif<get_name>("records", "get_name"),
        bif<get_field_names>("records", "get_field_names"),
        bif<is_exported>("records", "is_exported"),
        bif<create>("records", "create"),
        bif<update>("records", "update"),
        bif<get_definition>("records", "get_definition"),
    };
    return entries;
}

}  // namespace clause
