// Limits on printing that a term stays well within, so that its text is the same as without them.
#pragma once

#include "builtins/accelerators/term_text.hpp"

namespace clause::accelerators {

/// As in the options of io_lib.
struct PrintLimits {
    static constexpr Term kNone = Term::small(-1);

    Term depth = kNone;
    Term characters = kNone;
    Term maps_order = "undefined"_atom;

    /// It errs on the side of false.
    bool leave_alone(Heap &heap, Term term, TermStyle style) const;
};

}  // namespace clause::accelerators
