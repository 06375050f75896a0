// Raising. An exception carries a raw trace, which is cheap to make: the code addresses of its frames.
// Only code that looks at the stack trace pays for names and lines.
#pragma once

#include "core/builtin/result.hpp"

namespace clause {

class Context;
class Heap;
struct BuiltinEntry;
struct Op;

struct Exception {
    Atom kind = "error"_atom;
    Term reason = Term::nil();
    /// If it is a list, it is shown in place of the arity of the innermost function.
    Term arguments = Term::none();
    /// More items for the location of the innermost function, such as error_info.
    Term details = Term::nil();
    /// The raw trace of an exception that is raised again.
    Term trace = Term::none();
    /// Whether the builtin that raises it heads the trace, and the cause that it gives.
    bool blames_builtin = false;
    Term cause = Term::none();
};

inline bool is_exception_kind(Term term) {
    return term == "error"_atom || term == "exit"_atom || term == "throw"_atom;
}

/// The result of a builtin or a helper that raises `exception`.
Result raise(const Exception &exception);

/// `undef`, with the call as its whole stack trace.
Exception undefined_function(Heap &heap, Term module, Term name, Term arguments);

/// Where an exception is raised.
struct Origin {
    const Op *site;  ///< The instruction; null if the innermost frame is the return address on the stack.
    const BuiltinEntry *builtin;
    const Term *arguments;  ///< The builtin's.
};

/// Gives `exception` a raw trace unless it has one. The stack's top must be current.
Term capture_trace(Context &context, const Exception &exception, const Origin &origin);

/// A raw trace that stands for `frames`, a finished stack trace.
Term make_raw_trace(Heap &heap, Atom kind, Term frames);
Term build_stack_trace(Heap &heap, Term raw_trace);
Atom kind_of_trace(Term raw_trace);
Term with_kind(Heap &heap, Term raw_trace, Atom kind);

}  // namespace clause
