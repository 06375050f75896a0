// Builtins that use a match specification without a table.
#include "builtins/ets/match_spec.hpp"

#include "builtins/ets/families.hpp"
#include "core/builtin/builtin.hpp"

namespace clause::ets {
namespace {

Result match_spec_compile(Heap &heap, Term source) {
    std::string error;
    const Retained<MatchSpec> spec = MatchSpec::compile(source, error);
    if (spec == nullptr) return error.empty() ? out_of_memory() : badarg();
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

Result match_spec_test(Context &context, Term subject, Term source, Atom dialect) {
    if (dialect != "table"_atom) return dialect == "trace"_atom ? notsup() : badarg();
    Heap &heap = context.heap;
    std::string error;
    const Retained<MatchSpec> spec = MatchSpec::compile(source, error);
    if (spec == nullptr) {
        if (error.empty()) return out_of_memory();
        return heap.tuple("error"_atom, heap.list({heap.tuple("error"_atom, TRY(heap.make_string(error)))}));
    }
    Matcher matcher(context, *spec, Matcher::Results::owned);
    const Term result = matcher.run(subject);
    if (matcher.ran_out_of_memory()) return out_of_memory();
    return heap.tuple("ok"_atom, result.is_none() ? "false"_atom : result, Term::nil(), Term::nil());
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
