// Reads a list of options.
#pragma once

#include "builtins/accelerators/walk.hpp"

namespace clause::accelerators {

/// Its first value in a list of pairs; `usual` if it is absent, and none if that is no such list.
inline Term option(Term options, Atom name, Term usual) {
    for (Walk walk; walk.enters(options); options = options.tail()) {
        if (!Tuple::has_arity(options.head(), 2)) return Term::none();
        if (Tuple(options.head())[0] == name) return Tuple(options.head())[1];
    }
    return options.is_nil() ? usual : Term::none();
}

}  // namespace clause::accelerators
