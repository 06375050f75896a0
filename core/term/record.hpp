// What the instructions and builtins for native records have in common.
//
// An `id` is {Module, Name} for an exported record, Name for a record of the current module, or '_' for
// any record. In `names_and_values` the two alternate. Failures are raised through `context`.
#pragma once

#include <optional>
#include <span>

#include "core/builtin/result.hpp"
#include "core/term/views.hpp"

namespace clause {

class Context;
class Heap;
struct Module;

/// A module's -record: the tuple {Definition, Defaults}. Each field's default is [Value], or [] for none.
class RecordDeclaration : public TermView<RecordDeclaration> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return Tuple::has_arity(term, 2); }

    Tuple definition() const { return Tuple(fields()[0]); }
    Atom name() const { return Atom(definition()[1]); }
    bool is_exported() const { return definition()[2].is_true(); }
    Tuple field_names() const { return Tuple(definition()[3]); }
    std::span<const Term> defaults() const { return Tuple(fields()[1]).elements(); }
};

/// `module` may be null.
std::optional<RecordDeclaration> find_record_declaration(const Module *module, Term name);

/// What Record::definition gives; none if memory ran out.
Term make_record_definition(Heap &heap, Atom module, Atom name, bool is_exported,
                            std::span<const Term> fields);

/// Copies `values`; none if memory ran out.
Term make_record(Heap &heap, Tuple definition, std::span<const Term> values);

/// Fields that are not named take their defaults.
Result create_record(Context &context, const Module &current, Term id,
                     std::span<const Term> names_and_values);

Result update_record_fields(Context &context, const Module &current, Term id, Term source,
                            std::span<const Term> names_and_values);

/// A copy of `source` with other values, whoever declared it.
Result with_record_fields(Context &context, Record source, std::span<const Term> names_and_values);

Result get_record_field(Context &context, Term record, Term id, Term name);

/// Whether code of `current` may match on the fields of `record`. `scope` is auto_local or external.
bool is_record_accessible(const Module &current, Record record, Term scope);

/// None if there is no such field.
Term find_record_field(Record record, Term name);

/// These raise {badrecord, Culprit} and {badfield, {{Module, Name}, Field}}.
Result bad_record(Context &context, Term culprit);
Result bad_field(Context &context, Term module, Term name, Term field);

}  // namespace clause
