#include "core/term/record.hpp"

#include <algorithm>

#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/interpreter/context.hpp"

namespace clause {
namespace {

/// Where `record` keeps the field, or null.
Term *field_of(Record record, Term name) {
    const std::span<const Term> names = record.field_names().elements();
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) return &record.values()[index];
    }
    return nullptr;
}

Result field_error(Context &context, Atom reason, Term module, Term name, Term field) {
    Heap &heap = context.heap;
    return context.error(heap.tuple(reason, heap.tuple(heap.tuple(module, name), field)));
}

bool is_exported_as(Record record, Term id) {
    return Tuple::has_arity(id, 2) && record.module() == Tuple(id)[0] && record.name() == Tuple(id)[1] &&
           record.is_exported();
}

/// `record` has just been made.
Result set_fields(Context &context, Record record, std::span<const Term> names_and_values) {
    for (std::size_t index = 0; index + 1 < names_and_values.size(); index += 2) {
        Term *field = field_of(record, names_and_values[index]);
        if (field == nullptr)
            return bad_field(context, record.module(), record.name(), names_and_values[index]);
        *field = names_and_values[index + 1];
    }
    return record;
}

}  // namespace

Result bad_record(Context &context, Term culprit) {
    return context.error(context.heap.tuple("badrecord"_atom, culprit));
}

Result bad_field(Context &context, Term module, Term name, Term field) {
    return field_error(context, "badfield"_atom, module, name, field);
}

std::optional<RecordDeclaration> find_record_declaration(const Module *module, Term name) {
    if (module == nullptr) return std::nullopt;
    for (const Term declared : module->records) {
        if (RecordDeclaration(declared).name() == name) return RecordDeclaration(declared);
    }
    return std::nullopt;
}

Term make_record_definition(Heap &heap, Atom module, Atom name, bool is_exported,
                            std::span<const Term> fields) {
    const Term names = heap.make_tuple(fields);
    return names.is_none() ? names : heap.tuple(module, name, Term::boolean(is_exported), names);
}

Term make_record(Heap &heap, Tuple definition, std::span<const Term> values) {
    const Term record = heap.try_object(Kind::record, 1 + values.size());
    if (record.is_none()) return record;
    record.fields()[0] = definition;
    std::ranges::copy(values, record.fields() + 1);
    return record;
}

Result create_record(Context &context, const Module &current, Term id,
                     std::span<const Term> names_and_values) {
    const bool is_remote = Tuple::has_arity(id, 2) && Tuple(id)[0].is_atom();
    const std::optional<RecordDeclaration> declaration =
        is_remote ? find_record_declaration(current_module(Atom(Tuple(id)[0])), Tuple(id)[1])
                  : find_record_declaration(&current, id);
    if (!declaration || (is_remote && !declaration->is_exported())) {
        return bad_record(context, is_remote ? id : context.heap.tuple(current.name, id));
    }

    const Record record(TRY(make_record(context.heap, declaration->definition(), declaration->defaults())));
    // A record that fails is never reached, so the collector does not meet these nones.
    for (Term &value : record.values()) value = value.is_cons() ? value.head() : Term::none();
    TRY(set_fields(context, record, names_and_values));
    const std::span<const Term> values = record.values();
    const auto missing = std::ranges::find(values, Term::none());
    if (missing == values.end()) return record;
    return field_error(context, "novalue"_atom, record.module(), record.name(),
                       record.field_names()[missing - values.begin()]);
}

Result update_record_fields(Context &context, const Module &current, Term id, Term source,
                            std::span<const Term> names_and_values) {
    const auto is_meant = [&](Record record) {
        if (id == "_"_atom) return is_record_accessible(current, record, "auto_local"_atom);
        return id.is_atom() ? record.module() == current.name && record.name() == id
                            : is_exported_as(record, id);
    };
    if (!source.is_record() || !is_meant(Record(source))) return bad_record(context, source);
    return with_record_fields(context, Record(source), names_and_values);
}

Result with_record_fields(Context &context, Record source, std::span<const Term> names_and_values) {
    const Record copy(TRY(make_record(context.heap, source.definition(), source.values())));
    return set_fields(context, copy, names_and_values);
}

Result get_record_field(Context &context, Term record, Term id, Term name) {
    // OTP is laxer here than in an update: without a module in `id` it does not ask whose record it is.
    const auto is_meant = [id](Record found) {
        return id == found.name() || id == "_"_atom || is_exported_as(found, id);
    };
    if (!record.is_record() || !is_meant(Record(record))) return bad_record(context, record);
    const Term *field = field_of(Record(record), name);
    return field != nullptr ? *field
                            : bad_field(context, Record(record).module(), Record(record).name(), name);
}

bool is_record_accessible(const Module &current, Record record, Term scope) {
    return record.is_exported() || (scope == "auto_local"_atom && record.module() == current.name);
}

Term find_record_field(Record record, Term name) {
    const Term *field = field_of(record, name);
    return field != nullptr ? *field : Term::none();
}

}  // namespace clause
