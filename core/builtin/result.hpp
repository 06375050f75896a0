// What a builtin or an instruction's helper gives back: a term, or a failure. It is one word, so that
// compiled code can call such functions directly.
#pragma once

#include "core/term/atom.hpp"

namespace clause {

class [[nodiscard]] Result {
  public:
    /// Term::none(), which allocating functions give when memory ran out, converts to a failure.
    constexpr Result(Term term) : word_(term.word()) {}  // NOLINT(*-explicit-constructor)

    /// Raises error:`reason`.
    static constexpr Result error(Atom reason) {
        return Term::from_word((reason.word() & ~Word{0xFF}) | kErrorTag);
    }
    /// What is to happen has been recorded in the Context.
    static constexpr Result pending() { return Term::from_word(kPendingWord); }

    constexpr bool failed() const { return Header::is_header(word_); }
    constexpr Term value() const { return Term::from_word(word_); }
    constexpr bool is_pending() const { return word_ == kPendingWord; }
    constexpr bool is_error() const { return (word_ & 0xFF) == kErrorTag; }
    constexpr Atom reason() const { return Atom::from_index(word_ >> Term::kImmediateShift); }

  private:
    static constexpr Word kErrorTag = 0x0A;
    static constexpr Word kPendingWord = 0x12;

    Word word_;
};

constexpr Result badarg() { return Result::error("badarg"_atom); }
constexpr Result badarith() { return Result::error("badarith"_atom); }
constexpr Result system_limit() { return Result::error("system_limit"_atom); }
constexpr Result notsup() { return Result::error("notsup"_atom); }
/// After a failed try_allocate or its like. The process is killed.
constexpr Result out_of_memory() { return Term::none(); }

}  // namespace clause

/// The term that `expression` (a Result, or a Term that may be none) gives; returns its failure otherwise.
#define TRY(expression)                              \
    __extension__({                                  \
        const ::clause::Result tried = (expression); \
        if (tried.failed()) [[unlikely]]             \
            return tried;                            \
        tried.value();                               \
    })
