// What a NIF makes its terms in, and how terms cross between the runtime and C.
//
// An ERL_NIF_TERM is the term's own word, with one exception. On BEAM no term is the word 0, and libraries
// use that for "nothing", but here it is the integer 0. So C code sees that integer as an unused immediate.
#pragma once

#include "core/memory/heap.hpp"
#include "native/abi/abi.hpp"

namespace clause {

class NativeLibrary;

using NifFunction = ERL_NIF_TERM (*)(ErlNifEnv *env, int count, const ERL_NIF_TERM *arguments);

/// What a function gives in place of a term once it has raised an exception or scheduled another.
inline constexpr ERL_NIF_TERM kNoValue = 0;
inline constexpr ERL_NIF_TERM kZeroInC = 0xF4;

constexpr ERL_NIF_TERM to_c(Term term) { return term.word() == 0 ? kZeroInC : term.word(); }
constexpr Term from_c(ERL_NIF_TERM term) { return Term::from_word(term == kZeroInC ? 0 : term); }

/// Ends a function that tells whether it has found a term: `term` may be none.
inline int found(Term term, ERL_NIF_TERM *result) {
    if (term.is_none()) return 0;
    *result = to_c(term);
    return 1;
}

/// A call that enif_schedule_nif has asked for.
struct ScheduledCall {
    NifFunction function = nullptr;
    unsigned flags = 0;
    Term arguments = Term::nil();  ///< A tuple.
};

}  // namespace clause

/// Allocation never collects, so every term and every pointer into one lasts as long as the environment.
struct enif_environment_t {  // NOLINT(readability-identifier-naming): OTP's header names it.
    clause::Heap &heap;
    clause::NativeLibrary *library = nullptr;
    /// The calling process, or none.
    clause::Term caller = clause::Term::none();
    clause::Term exception = clause::Term::none();
    clause::ScheduledCall next{};
    /// The last large tuple that enif_get_tuple was given, and what it gave.
    clause::Term inspected_tuple = clause::Term::none();
    const ERL_NIF_TERM *inspected_elements = nullptr;
};

namespace clause {

/// One with a heap of its own: for callbacks, dirty calls and enif_alloc_env.
struct OwnEnvironment : ErlNifEnv {
    explicit OwnEnvironment(NativeLibrary *owner = nullptr) : ErlNifEnv{arena, owner} {}

    Heap arena;
};

}  // namespace clause
