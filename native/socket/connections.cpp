// Opening, naming, connecting and closing sockets.
#include <fcntl.h>
#include <unistd.h>

#include "core/process/names.hpp"
#include "core/scheduler/blocking_pool.hpp"
#include "native/inet/name_space.hpp"
#include "native/inet/system_options.hpp"
#include "native/socket/addresses.hpp"
#include "native/socket/families.hpp"
#include "native/socket/socket.hpp"

namespace clause::sockets {
namespace {

constexpr int kDescriptorFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

bool has_registry() { return whereis("socket_registry"_atom).is_local_pid(); }

Result open_with_registry(Process &caller, std::initializer_list<Term> arguments) {
    return caller.tail_call("clause_socket"_atom, "open"_atom, {caller.heap.list(arguments)});
}

Settings settings_from(Map options) {
    Settings settings = default_settings();
    const auto take = [options](Atom key, bool &setting) {
        if (const Term value = field(options, key); value.is_boolean()) setting = value.is_true();
    };
    take("debug"_atom, settings.debugs);
    take("use_registry"_atom, settings.uses_registry);
    return settings;
}

std::optional<int> property_of(Descriptor descriptor, int option) {
    return inet::SystemSocket{descriptor}.get<int>(SOL_SOCKET, option);
}

Result open_new(Process &caller, Term domain_name, Term type_name, Term protocol_number, Map options) {
    if (!has_registry())
        return open_with_registry(caller, {domain_name, type_name, protocol_number, options});
    Heap &heap = caller.heap;
    const std::optional<int> domain = number_of(kDomains, domain_name);
    const std::optional<int> type = number_of(kTypes, type_name);
    const std::optional<int> protocol = to_int(protocol_number);
    if (!domain || !type) return invalid(heap, domain ? "type"_atom : "domain"_atom);
    if (!protocol) return failure(heap, invalid(heap, heap.tuple("protocol"_atom, protocol_number)));
    const std::optional<Bytes> name_space = bytes_of(heap, field(options, "netns"_atom));
    Descriptor descriptor = -1;
    const int fault = inet::in_name_space(std::string(name_space ? name_space->text() : ""), [&] {
        descriptor = socket(*domain, *type | kDescriptorFlags, *protocol);
        return inet::fault_of(descriptor);
    });
    if (fault != 0) return system_failure(heap, fault);
    const Identity identity{*domain, *type, property_of(descriptor, SO_PROTOCOL).value_or(*protocol)};
    return success(heap, Socket::open(caller, descriptor, identity, settings_from(options), false));
}

Result open_descriptor(Process &caller, Term number, Map options) {
    if (!has_registry()) return open_with_registry(caller, {number, options});
    Heap &heap = caller.heap;
    const Descriptor origin = to_int(number).value_or(-1);
    const auto find = [&](int option, Names names, Atom key) {
        const std::optional<int> known = property_of(origin, option);
        return known ? known : number_of(names, field(options, key));
    };
    const std::optional<int> domain = find(SO_DOMAIN, kDomains, "domain"_atom);
    const std::optional<int> type = find(SO_TYPE, kTypes, "type"_atom);
    if (!domain || !type) return invalid(heap, domain ? "type"_atom : "domain"_atom);
    const Identity identity{*domain, *type, find(SO_PROTOCOL, {}, "protocol"_atom).value_or(0), origin,
                            field(options, "dup"_atom) == Term::boolean(false)};
    const int flags = fcntl(origin, F_GETFL);
    if (flags < 0 || fcntl(origin, F_SETFL, flags | O_NONBLOCK) < 0) return system_failure(heap);
    const Descriptor descriptor = identity.is_borrowed ? origin : fcntl(origin, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) return system_failure(heap);
    Address peer;
    const bool is_connected = getpeername(descriptor, &peer.generic, &peer.size) == 0;
    return success(heap, Socket::open(caller, descriptor, identity, settings_from(options), is_connected));
}

Result bind_to(Heap &heap, Socket &socket, Term name) {
    Address address;
    if (!read_address(heap, name, address)) return invalid(heap, "sockaddr"_atom);
    if (bind(socket.descriptor(), &address.generic, address.size) < 0) return system_failure(heap);
    socket.is_bound = true;
    return "ok"_atom;
}

Result start_listening(Heap &heap, Socket &socket, Term backlog) {
    const std::optional<int> length = to_int(backlog);
    if (!length) return failure(heap, invalid(heap, heap.tuple("integer_range"_atom, backlog)));
    if (listen(socket.descriptor(), *length) < 0) return system_failure(heap);
    socket.is_listening = true;
    return "ok"_atom;
}

Result settle_connection(Heap &heap, Socket &socket, int fault) {
    if (fault != 0) return system_failure(heap, fault);
    socket.is_connected = true;
    return "ok"_atom;
}

Result finish_connecting(Process &caller, Socket &socket) {
    if (!socket.is_first(caller.pid(), Role::connector))
        return caller.error(invalid(caller.heap, "state"_atom));
    socket.end_turn(Role::connector);
    const std::optional<int> fault = property_of(socket.descriptor(), SO_ERROR);
    return settle_connection(caller.heap, socket, fault ? *fault : errno);
}

Result start_connecting(Process &caller, Socket &socket, Term handle, Term name) {
    Address address;
    if (!read_address(caller.heap, name, address)) return invalid(caller.heap, "sockaddr"_atom);
    if (socket.is_first(caller.pid(), Role::connector)) return finish_connecting(caller, socket);
    if (socket.waiting(Role::connector) != 0) return failure(caller.heap, "already"_atom);
    if (const std::optional<Result> answer = socket.take_turn(caller, Role::connector, handle))
        return *answer;
    const int fault = inet::fault_of(connect(socket.descriptor(), &address.generic, address.size));
    if (fault == EINPROGRESS) return socket.wait(caller, Role::connector, handle);
    return settle_connection(caller.heap, socket, fault);
}

Result accept_connection(Process &caller, Socket &listener, Term handle) {
    ++listener.accepts.tries;
    if (const std::optional<Result> answer = listener.take_turn(caller, Role::acceptor, handle))
        return *answer;
    const Descriptor descriptor = accept4(listener.descriptor(), nullptr, nullptr, kDescriptorFlags);
    const int fault = inet::fault_of(descriptor);
    if (fault == EAGAIN) {
        // OTP counts only the waits that are repeated.
        listener.accepts.waits += int(listener.waiting(Role::acceptor) != 0);
        listener.abort_unanswered(caller.pid(), Role::acceptor);
        return listener.wait(caller, Role::acceptor, handle);
    }
    listener.end_turn(Role::acceptor);
    ++(fault == 0 ? listener.accepts.packets : listener.accepts.fails);
    if (fault != 0) return system_failure(caller.heap, fault);
    const Identity identity{listener.identity.domain, listener.identity.type, listener.identity.protocol};
    return success(caller.heap, Socket::open(caller, descriptor, identity, listener.settings, true));
}

Result shut_down(Context &context, Socket &socket, Term how) {
    static constexpr Name kWays[] = {{"read", SHUT_RD}, {"write", SHUT_WR}, {"read_write", SHUT_RDWR}};
    const std::optional<int> way = how.is_atom() ? number_of(kWays, how) : std::nullopt;
    if (!way) return context.error(invalid(context.heap, context.heap.tuple("how"_atom, how)));
    return outcome_of(context.heap, shutdown(socket.descriptor(), *way));
}

Result start_closing(Socket &socket) {
    socket.close();
    return "ok"_atom;
}

Result close_released(Context &context, const Term *arguments) {
    return outcome_of(context.heap, close(Descriptor(arguments[0].small_value())));
}

Result finish_closing(Context &context, Socket &socket) {
    const Lock lock(socket.mutex);
    if (!socket.is_closed()) return context.error(invalid(context.heap, "state"_atom));
    const Descriptor descriptor = socket.release_descriptor();
    if (descriptor < 0) return "ok"_atom;
    const Term number = Term::small(descriptor);
    return inet::SystemSocket{descriptor}.lingers() ? run_in_pool(context, close_released, {&number, 1})
                                                    : close_released(context, &number);
}

template <auto kAsk>
Result tell_name(Heap &heap, Socket &socket) {
    Address address;
    if (kAsk(socket.descriptor(), &address.generic, &address.size) < 0) return system_failure(heap);
    return success(heap, make_address(heap, address));
}

Result cancel(Process &caller, Socket &socket, Atom operation, Term handle) {
    Role role = Role::connector;
    if (operation.text().starts_with("recv")) {
        role = Role::reader;
    } else if (operation.text().starts_with("send")) {
        role = Role::writer;
    } else if (operation == "accept"_atom) {
        role = Role::acceptor;
    } else if (operation != "connect"_atom) {
        return caller.error(invalid(caller.heap, caller.heap.tuple("operation"_atom, operation)));
    }
    return socket.cancel(caller.pid(), role, handle) ? "ok"_atom : "not_found"_atom;
}

template <class... Rest>
Result refuse_sctp(Heap &heap, Socket & /*socket*/, Rest... /*rest*/) {
    return failure(heap, "notsup"_atom);
}

}  // namespace

BuiltinTable connection_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<open_new>("prim_socket", "nif_open"),
        nif<open_descriptor>("prim_socket", "nif_open"),
        socket_nif<bind_to>("nif_bind"),
        socket_nif<start_listening>("nif_listen"),
        socket_nif<start_connecting>("nif_connect"),
        socket_nif<finish_connecting>("nif_connect"),
        socket_nif<accept_connection>("nif_accept"),
        socket_nif<shut_down>("nif_shutdown"),
        socket_nif<start_closing>("nif_close"),
        nif<finish_closing>("prim_socket", "nif_finalize_close"),
        socket_nif<tell_name<getsockname>>("nif_sockname"),
        socket_nif<tell_name<getpeername>>("nif_peername"),
        socket_nif<cancel>("nif_cancel"),
        socket_nif<refuse_sctp<Term, Term>>("nif_bind"),
        socket_nif<refuse_sctp<Term>>("nif_peeloff"),
        socket_nif<refuse_sctp<Term>>("nif_socknames"),
        socket_nif<refuse_sctp<Term>>("nif_peernames"),
    };
    return kTable;
}

}  // namespace clause::sockets
