// Registered names.
#include "core/process/names.hpp"

#include "builtins/process/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/port/port_signals.hpp"
#include "core/process/process.hpp"

namespace clause {
namespace {

/// False if `owner` has ended.
bool release_name_at_end(Term owner) {
    return call_at_exit(Pid(owner), [](Pid pid) { release_name_of(pid); });
}

Result register_as(Context &context, Term name, Term owner) {
    if (!name.is_atom() || name == "undefined"_atom || !(owner.is_local_pid() || owner.is_local_port())) {
        return context.badarg_because("none"_atom);
    }
    if (!name_of(owner).is_none()) return context.badarg_because("registered_name"_atom);
    if (owner.is_local_port()) {
        if (PortSignals::register_as(Atom(name), owner)) return Term::boolean(true);
        return context.badarg_because(find_port(owner) ? "none"_atom : "notalive"_atom);
    }
    if (!release_name_at_end(owner)) return context.badarg_because("notalive"_atom);
    if (register_name(Atom(name), owner)) return Term::boolean(true);
    return context.badarg_because(process_exists(Pid(owner)) ? "none"_atom : "notalive"_atom);
}

Result unregister(Atom name) { return unregister_name(name) ? Term::boolean(true) : badarg(); }

Term owner_of(Atom name) {
    const Term owner = whereis(name);
    return owner.is_none() ? "undefined"_atom : owner;
}

Term registered(Heap &heap) { return heap.make_list(registered_names()); }

}  // namespace

BuiltinTable name_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<register_as>("erlang", "register"),
        bif<unregister>("erlang", "unregister"),
        bif<owner_of>("erlang", "whereis"),
        bif<registered>("erlang", "registered"),
    };
    return entries;
}

}  // namespace clause
