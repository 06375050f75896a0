// Sending a message to any of the things that Erlang code can name as a destination.
#pragma once

#include "core/process/process.hpp"
#include "core/term/identity.hpp"

namespace clause {

enum class Sent : std::uint8_t {
    ok,
    not_connected,
    bad_destination,
    busy,       ///< The port is, and the sender would not be suspended.
    suspended,  ///< By a busy port. The sender is to trap, and try again.
};

/// A message to nobody is `ok` unless it is aimed at a name. Only an alias can grant priority.
Sent send_to(Process &sender, Term destination, Term message, bool is_priority, bool may_suspend = true);

/// Does nothing if the reference `alias` is not an alias.
void send_to_alias(SignalKind kind, Pid from, Term alias, Term term, bool is_priority);

/// Why the External `pid` cannot be reached: it is of another node, or of an earlier life of this one.
inline Atom why_unreachable(Term pid) {
    return External(pid).node() == this_node() ? "noproc"_atom : "noconnection"_atom;
}

/// Whether `term` is {Name, Node}.
inline bool is_name_at_node(Term term) {
    return Tuple::has_arity(term, 2) && Tuple(term)[0].is_atom() && Tuple(term)[1].is_atom();
}

}  // namespace clause
