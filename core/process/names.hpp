// The registered names of processes and ports.
#pragma once

#include <vector>

#include "core/term/atom.hpp"

namespace clause {

/// False if the name is taken or `owner` has one. Whoever ends `owner` calls release_name_of.
bool register_name(Atom name, Term owner);
/// False if nothing has that name.
bool unregister_name(Atom name);
void release_name_of(Term owner);

/// These two give none if there is none.
Term whereis(Atom name);
Term name_of(Term owner);

std::vector<Term> registered_names();

}  // namespace clause
