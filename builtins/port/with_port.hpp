// How a builtin reaches the port that it is given.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/port/port.hpp"
#include "core/process/names.hpp"

namespace clause {

/// What `action` gives for the port that `name` is or names, which is entered, and may be lingering;
/// `if_gone` if there is none.
template <class Action>
Result with_any_port(Term name, Result if_gone, Action action) {
    const Counted<Port> port = find_port(name.is_atom() ? whereis(Atom(name)) : name);
    if (!port) return if_gone;
    const Entered entered(*port);
    return entered && port->instance() != nullptr ? Result(action(*port)) : if_gone;
}

template <class Action>
Result with_port(Term name, Result if_closed, Action action) {
    return with_any_port(name, if_closed,
                         [&](Port &port) { return port.is_open() ? Result(action(port)) : if_closed; });
}

}  // namespace clause
