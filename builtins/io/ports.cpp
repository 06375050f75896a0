// Ports, on a system that has no drivers and starts no programs: none can be opened, so every port is one
// that has been closed. erlang's wrappers raise the atoms that erts_internal's functions give.
#include "builtins/io/native_text.hpp"
#include "builtins/io/tables.hpp"
#include "core/host/mounts.hpp"

namespace clause {
namespace {

Atom refusal_for_program(Heap &heap, Term name) {
    std::optional<std::string> path = to_native_text(name);
    if (const std::optional<Bytes> raw = bytes_of(heap, name)) path = raw->text();
    if (!path) return "badarg"_atom;
    const Location program = locate(*path);
    FileStatus status{};
    const HostError error = program.files->status(program.path.c_str(), Links::follow, status);
    return Atom::intern(name_of(error == HostError::none ? HostError::enotsup : error));
}

Atom open_port(Heap &heap, Term name, Term settings) {
    if (list_length(settings) < 0) return "badopt"_atom;
    if (Tuple::has_arity(name, 3) && Tuple(name)[0] == "fd"_atom) return "enotsup"_atom;
    if (!Tuple::has_arity(name, 2)) return "badarg"_atom;
    const Tuple request(name);
    if (request[0] == "spawn_executable"_atom) return refusal_for_program(heap, request[1]);
    return request[0] == "spawn"_atom ? "enotsup"_atom : "badarg"_atom;
}

Term list_ports() { return Term::nil(); }

Atom port_info(Term port) {
    return port.is_local_port() || port.is_atom() ? "undefined"_atom : "badarg"_atom;
}

Atom port_info_item(Term port, Term /*item*/) {
    return port_info(port) == "undefined"_atom ? "undefined"_atom : "badtype"_atom;
}

template <class... Terms>
Atom answer_closed(Terms... /*arguments*/) {
    return "badarg"_atom;
}

template <class... Terms>
Result raise_closed(Terms... /*arguments*/) {
    return badarg();
}

Term loaded_drivers(Heap &heap) { return heap.tuple("ok"_atom, Term::nil()); }

/// OTP would start a program for this, and halt if it could not.
Result resolve_name(Context &context, Term request, Term subject) {
    return context.tail_call("clause_names"_atom, "resolve"_atom, {request, subject});
}

}  // namespace

BuiltinTable port_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<open_port>("erts_internal", "open_port"),
        bif<list_ports>("erlang", "ports"),
        bif<port_info>("erts_internal", "port_info"),
        bif<port_info_item>("erts_internal", "port_info"),
        bif<answer_closed<Term>>("erts_internal", "port_close"),
        bif<answer_closed<Term, Term>>("erts_internal", "port_connect"),
        bif<answer_closed<Term, Term, Term>>("erts_internal", "port_command"),
        bif<answer_closed<Term, Term, Term>>("erts_internal", "port_control"),
        bif<answer_closed<Term, Term, Term>>("erts_internal", "port_call"),
        bif<raise_closed<Term>>("erlang", "port_get_data"),
        bif<raise_closed<Term, Term>>("erlang", "port_set_data"),
        bif<loaded_drivers>("erl_ddll", "loaded_drivers"),
        nif<resolve_name>("inet_gethost_native", "getit"),
    };
    return kTable;
}

}  // namespace clause
