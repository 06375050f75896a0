#include "builtins/crypto/nif.hpp"

#include <openssl/err.h>

#include "core/map/map.hpp"
#include "core/scheduler/blocking_pool.hpp"
#include "core/term/print.hpp"

namespace clause::crypto {
namespace {

struct Failure {
    Atom kind;
    const char *file;
    int line;
    int argument;
    const char *description;
    Term culprit;
};

CLAUSE_THREAD_LOCAL Failure recorded;

/// No NIF raises this reason by itself.
constexpr Result kRecorded = Result::error("undefined"_atom);

Result record(const Failure &failure) {
    ERR_clear_error();
    recorded = failure;
    return kRecorded;
}

bool is_recorded(Result result) { return result.value() == kRecorded.value(); }

Result make_reason(Heap &heap) {
    constexpr std::size_t kLongestCulprit = 40;
    std::string description = recorded.description;
    if (!recorded.culprit.is_none()) description += print_term(recorded.culprit, kLongestCulprit);
    const Term where[] = {"c_file_name"_atom,        TRY(heap.make_string(recorded.file)),
                          "c_file_line_num"_atom,    Term::small(recorded.line),
                          "c_function_arg_num"_atom, Term::small(recorded.argument)};
    return heap.tuple(recorded.kind, TRY(make_map(heap, where)), TRY(heap.make_string(description)));
}

Result unpack_outcome(Context &context, const Term *packed) {
    const Tuple outcome(*packed);
    return outcome[0].is_true() ? outcome[1] : context.error(outcome[1]);
}

}  // namespace

Result Errors::badarg(int argument, const char *description, Term culprit, int line) const {
    return record({"badarg"_atom, file, line, argument, description, culprit});
}

Result Errors::notsup(int argument, const char *description, int line) const {
    return record({"notsup"_atom, file, line, argument, description, Term::none()});
}

Result Errors::error(int argument, const char *description, int line) const {
    return record({"error"_atom, file, line, argument, description, Term::none()});
}

Result raise_recorded(Context &context, Result result) {
    return is_recorded(result) ? context.error(TRY(make_reason(context.heap))) : result;
}

Result nif_detail::pack_outcome(Heap &heap, Result result) {
    if (is_recorded(result)) return heap.tuple("false"_atom, TRY(make_reason(heap)));
    return heap.tuple("true"_atom, TRY(result));
}

Result nif_detail::run_long(Context &context, BuiltinFunction packing, std::span<const Term> arguments) {
    return run_in_pool(context, packing, arguments, unpack_outcome);
}

}  // namespace clause::crypto
