// Builtins that change the flow of control: raising, apply and yielding.
#include <algorithm>

#include "builtins/builtins.hpp"
#include "builtins/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/function.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/interpreter/transfer.hpp"

namespace clause {
namespace {

Result error(Term reason) { return raise({.reason = reason}); }
Result exit(Term reason) { return raise({.kind = "exit"_atom, .reason = reason}); }
Result throw_term(Term value) { return raise({.kind = "throw"_atom, .reason = value}); }

Result error_with_arguments(Term reason, Term arguments) {
    return raise({.reason = reason, .arguments = arguments});
}

Result error_with_options(Heap &heap, Term reason, Term arguments, Term options) {
    Exception exception{.reason = reason, .arguments = arguments};
    for (; options.is_cons(); options = options.tail()) {
        const Term option = options.head();
        if (value_of_option(option, "error_info"_atom).is_map()) {
            exception.details = heap.list({option});
            break;
        }
    }
    return raise(exception);
}

// Unlike `error`, these show in the stack trace themselves.
Result nif_error(Context &context, Term reason) { return context.error(reason); }
Result nif_error_with_arguments(Context &context, Term reason, Term /*arguments*/) {
    return context.error(reason);
}

/// `frame` with a location, which it may have come without; none if it is no frame.
Term complete_frame(Heap &heap, Term frame) {
    if (!frame.is_tuple() || Tuple(frame).arity() < 2) return Term::none();
    const Tuple parts(frame);
    const bool is_of_fun = parts[0].is_fun();
    if (!is_of_fun && !(parts[0].is_atom() && parts[1].is_atom())) return Term::none();
    const std::size_t location = is_of_fun ? 2 : 3;
    if (parts.arity() == location + 1) return parts[location].is_list() ? frame : Term::none();
    if (parts.arity() != location) return Term::none();
    return is_of_fun ? heap.tuple(parts[0], parts[1], Term::nil())
                     : heap.tuple(parts[0], parts[1], parts[2], Term::nil());
}

/// Bad arguments make it return badarg rather than raise it.
Result raise_with_trace(Heap &heap, Term kind, Term reason, Term trace) {
    ListBuilder frames(heap);
    for (unsigned count = 0; trace.is_cons(); trace = trace.tail(), ++count) {
        const Term frame = complete_frame(heap, trace.head());
        if (frame.is_none()) return "badarg"_atom;
        if (count == 0 || count < backtrace_depth()) frames.add(frame);
    }
    if (!trace.is_nil() || !is_exception_kind(kind)) return "badarg"_atom;
    return raise(
        {.kind = Atom(kind), .reason = reason, .trace = make_raw_trace(heap, Atom(kind), frames.finish())});
}

template <helpers::Body kFindCallee>
Result apply(Context &context, const Term *arguments) {
    return call_instead(helpers::pointee<Callable>(TRY(kFindCallee(context, arguments))));
}

bool always_true() { return true; }

Result yield(Context &context) {
    end_time_slice();
    return trap<always_true>(context);
}

Result bump_reductions(std::int64_t count) {
    if (count < 0) return badarg();
    charge_reductions(std::min<std::int64_t>(count, std::max(machine.reductions_left(), 0)));
    return Term::boolean(true);
}

BuiltinTable control_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<error>("erlang", "error"),
        bif<error_with_arguments>("erlang", "error"),
        bif<error_with_options>("erlang", "error"),
        bif<nif_error>("erlang", "nif_error"),
        bif<nif_error_with_arguments>("erlang", "nif_error"),
        bif<exit>("erlang", "exit"),
        bif<throw_term>("erlang", "throw"),
        bif<raise_with_trace>("erlang", "raise"),
        {"erlang", "apply", apply<helpers::apply_fun>, 2, BuiltinKind::bif},
        {"erlang", "apply", apply<helpers::apply_function>, 3, BuiltinKind::bif},
        bif<yield>("erlang", "yield"),
        bif<bump_reductions>("erlang", "bump_reductions"),
    };
    return kEntries;
}

}  // namespace

BuiltinFamilies control_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {control_builtins};
    return kFamilies;
}

}  // namespace clause
