// Builtins that use a match specification without a table.
#include "builtins/ets/match_spec.hpp"

#include "builtins/ets/families.hpp"
#include "builtins/ets/trace_forms.hpp"
#include "core/builtin/builtin.hpp"
#include "core/term/print.hpp"

namespace clause::ets {
namespace {

Result match_spec_compile(Heap &heap, Term source) {
    std::string error;
    const Counted<MatchSpec> spec = MatchSpec::compile(source, error);
    if (!spec) return error.empty() ? out_of_memory() : badarg();
    return share_resource(heap, *spec);
}

bool is_compiled_ms(Term term) { return MatchSpec::from(term) != nullptr; }

Result match_spec_run_r(Context &context, Term subjects, Term compiled, Term results) {
    const MatchSpec *spec = MatchSpec::from(compiled);
    if (spec == nullptr) return badarg();
    Matcher matcher(context, *spec, Matcher::Results::owned);
    WorkBudget budget;
    for (; subjects.is_cons(); subjects = subjects.tail()) {
        if (!budget.spend(matcher.cost()))
            return trap<match_spec_run_r>(context, subjects, compiled, results);
        const Term result = matcher.run(subjects.head());
        if (matcher.ran_out_of_memory()) return out_of_memory();
        if (!result.is_none()) results = context.heap.cons(result, results);
    }
    return subjects.is_nil() ? results : badarg();
}

Term refusal(Heap &heap, std::string_view error) {
    const Term text = heap.make_string(error);
    return text.is_none() ? text : heap.tuple("error"_atom, heap.list({heap.tuple("error"_atom, text)}));
}

/// A list that ends in '_' matches any further arguments.
bool is_head_for_tracing(Term head) {
    if (is_match_variable(head)) return true;
    while (head.is_cons()) head = head.tail();
    return head.is_nil() || head == "_"_atom;
}

/// A head for tracing matches a list of arguments, but may be written as a tuple. Gives the first head that
/// is neither, in a tuple.
Result with_lists_as_heads(Heap &heap, Term clauses) {
    ListBuilder converted(heap);
    for (; clauses.is_cons() && Tuple::has_arity(clauses.head(), 3); clauses = clauses.tail()) {
        const Tuple clause(clauses.head());
        const Term head = clause[0].is_tuple() ? TRY(heap.make_list(Tuple(clause[0]).elements())) : clause[0];
        if (!is_head_for_tracing(head)) return heap.tuple(head);
        converted.add(heap.tuple(head, clause[1], clause[2]));
    }
    return converted.finish(clauses);
}

/// OTP takes no notice of what the arguments of a traced call end in.
Term proper_part(Heap &heap, Term list) {
    ListBuilder elements(heap);
    for (; list.is_cons(); list = list.tail()) elements.add(list.head());
    return elements.finish();
}

std::string complaint_about_head(Term head) {
    if (!head.is_cons()) return "Match head is invalid in this context.";
    return "Match expression part " + print_term(head) + " is not a proper list.";
}

Term trace_flags(Heap &heap, Tuple outcome) {
    ListBuilder flags(heap);
    if (outcome[TraceForm::kReturnTrace].is_true()) flags.add("return_trace"_atom);
    if (outcome[TraceForm::kExceptionTrace].is_true()) flags.add("exception_trace"_atom);
    return flags.finish();
}

Result match_spec_test(Context &context, Term subject, Term source, Atom dialect) {
    const bool is_for_tracing = dialect == "trace"_atom;
    if (is_for_tracing ? !subject.is_list() : dialect != "table"_atom) return badarg();
    Heap &heap = context.heap;
    if (is_for_tracing && source.is_list()) {
        source = TRY(with_lists_as_heads(heap, source));
        subject = proper_part(heap, subject);
        if (source.is_tuple()) return refusal(heap, complaint_about_head(Tuple(source)[0]));
    }
    std::string error;
    const Counted<MatchSpec> spec =
        MatchSpec::compile(source, error, is_for_tracing ? Dialect::trace : Dialect::table);
    if (!spec) return error.empty() ? out_of_memory() : refusal(heap, error);
    Matcher matcher(context, *spec, Matcher::Results::owned);
    const Term result = matcher.run(subject);
    if (matcher.ran_out_of_memory()) return out_of_memory();
    if (result.is_none()) return heap.tuple("ok"_atom, "false"_atom, Term::nil(), Term::nil());
    if (!is_for_tracing) return heap.tuple("ok"_atom, result, Term::nil(), Term::nil());
    const Tuple outcome(result);
    return heap.tuple("ok"_atom, outcome[TraceForm::kMessage], trace_flags(heap, outcome), Term::nil());
}

}  // namespace

BuiltinTable match_spec_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<match_spec_compile>("ets", "match_spec_compile"),
        bif<is_compiled_ms>("ets", "is_compiled_ms"),
        bif<match_spec_run_r>("ets", "match_spec_run_r"),
        bif<match_spec_test>("erlang", "match_spec_test"),
    };
    return entries;
}

}  // namespace clause::ets
