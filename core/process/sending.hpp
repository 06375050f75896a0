// Sending a message to any of the things that Erlang code can name as a destination.
#pragma once

#include "core/process/process.hpp"

namespace clause {

enum class Sent : std::uint8_t { ok, not_connected, bad_destination };

/// A message to nobody is `ok` unless it is aimed at a name. Only an alias can grant priority.
Sent send_to(Process &sender, Term destination, Term message, bool is_priority);

/// The process that `term` is an alias of, or none.
inline Term owner_of_alias(Term term) {
    return Reference::matches(term) && Reference(term).owner().is_local_pid() ? Reference(term).owner()
                                                                              : Term::none();
}

/// There is no distribution, so this is the only node.
inline Atom this_node() { return "nonode@nohost"_atom; }

/// Whether `term` is {Name, Node}.
inline bool is_name_at_node(Term term) {
    return Tuple::has_arity(term, 2) && Tuple(term)[0].is_atom() && Tuple(term)[1].is_atom();
}

}  // namespace clause
