#include "native/socket/ioctl.hpp"

#include <net/if.h>
#include <sys/ioctl.h>

#include "core/map/map.hpp"
#include "native/socket/addresses.hpp"
#include "native/socket/families.hpp"
#include "native/socket/socket.hpp"

namespace clause::sockets {
namespace {

constexpr Name kRequestNames[] = {{"nread", FIONREAD},
                                  {"atmark", SIOCATMARK},
                                  {"gifconf", SIOCGIFCONF},
                                  {"gifname", SIOCGIFNAME},
                                  {"gifindex", SIOCGIFINDEX},
                                  {"gifflags", SIOCGIFFLAGS},
                                  {"gifaddr", SIOCGIFADDR},
                                  {"gifdstaddr", SIOCGIFDSTADDR},
                                  {"gifbrdaddr", SIOCGIFBRDADDR},
                                  {"gifnetmask", SIOCGIFNETMASK},
                                  {"gifhwaddr", SIOCGIFHWADDR},
                                  {"gifmtu", SIOCGIFMTU},
                                  {"giftxqlen", SIOCGIFTXQLEN},
                                  {"gifmap", SIOCGIFMAP},
                                  {"sifflags", SIOCSIFFLAGS},
                                  {"sifaddr", SIOCSIFADDR},
                                  {"sifdstaddr", SIOCSIFDSTADDR},
                                  {"sifbrdaddr", SIOCSIFBRDADDR},
                                  {"sifmtu", SIOCSIFMTU},
                                  {"siftxqlen", SIOCSIFTXQLEN}};

Result list_interfaces(Heap &heap, Descriptor descriptor) {
    ifconf request{};
    if (ioctl(descriptor, SIOCGIFCONF, &request) < 0) return system_failure(heap);
    std::vector<ifreq> entries(request.ifc_len / sizeof(ifreq) + 1);
    request.ifc_req = entries.data();
    if (ioctl(descriptor, SIOCGIFCONF, &request) < 0) return system_failure(heap);
    ListBuilder interfaces(heap);
    for (const ifreq &entry : std::span(entries).first(request.ifc_len / sizeof(ifreq))) {
        interfaces.add(TRY(map_of(heap, {"name"_atom, heap.make_string(entry.ifr_name), "addr"_atom,
                                         make_address(heap, entry.ifr_addr)})));
    }
    return success(heap, interfaces.finish());
}

Result ask_socket(Heap &heap, Socket &socket, std::int64_t request) {
    if (request == SIOCGIFCONF) return list_interfaces(heap, socket.descriptor());
    if (request != FIONREAD && request != SIOCATMARK) return system_failure(heap, ENOTSUP);
    int answer = 0;
    if (ioctl(socket.descriptor(), request, &answer) < 0) return system_failure(heap);
    return success(heap, request == FIONREAD ? Term::small(answer) : Term::boolean(answer != 0));
}

bool read_name(Term name, ifreq &interface) {
    const std::optional<std::string> text = to_text(name);
    if (text) text->copy(interface.ifr_name, IFNAMSIZ - 1);
    return text.has_value();
}

Term decode_name(Heap &heap, const ifreq &interface) { return heap.make_string(interface.ifr_name); }
Term decode_number(Heap & /*heap*/, const ifreq &interface) { return Term::small(interface.ifr_ifindex); }
Term decode_address(Heap &heap, const ifreq &interface) {
    return make_address(heap, bytes_in(interface.ifr_addr));
}
Term decode_hardware(Heap &heap, const ifreq &interface) {
    return make_hardware_address(heap, interface.ifr_hwaddr);
}

Term decode_flags(Heap &heap, const ifreq &interface) {
    return make_flags(heap, kInterfaceFlags, std::uint16_t(interface.ifr_flags));
}

Term decode_map(Heap &heap, const ifreq &interface) {
    const ifmap &map = interface.ifr_map;
    return map_of(heap, {Atom::intern("mem_start"), heap.make_unsigned(map.mem_start),
                         Atom::intern("mem_end"), heap.make_unsigned(map.mem_end), Atom::intern("base_addr"),
                         Term::small(map.base_addr), Atom::intern("irq"), Term::small(map.irq),
                         Atom::intern("dma"), Term::small(map.dma), "port"_atom, Term::small(map.port)});
}

struct Question {
    int request;
    Term (*decode)(Heap &heap, const ifreq &interface);
};

constexpr Question kQuestions[] = {
    {SIOCGIFNAME, decode_name},       {SIOCGIFINDEX, decode_number},    {SIOCGIFMTU, decode_number},
    {SIOCGIFTXQLEN, decode_number},   {SIOCGIFADDR, decode_address},    {SIOCGIFDSTADDR, decode_address},
    {SIOCGIFBRDADDR, decode_address}, {SIOCGIFNETMASK, decode_address}, {SIOCGIFHWADDR, decode_hardware},
    {SIOCGIFFLAGS, decode_flags},     {SIOCGIFMAP, decode_map}};

Result ask_interface(Heap &heap, Socket &socket, std::int64_t request, Term subject) {
    ifreq interface{};
    if (request == SIOCGIFNAME) {
        interface.ifr_ifindex = to_int(subject).value_or(0);
    } else if (!read_name(subject, interface)) {
        return badarg();
    }
    for (const Question &question : kQuestions) {
        if (question.request != request) continue;
        if (ioctl(socket.descriptor(), request, &interface) < 0) return system_failure(heap);
        return success(heap, question.decode(heap, interface));
    }
    return system_failure(heap, ENOTSUP);
}

/// `changes` maps bits to whether they are to be set.
void change_flags(ifreq &interface, Map changes) {
    for (MapCursor cursor(changes); cursor.next();) {
        const int bits = to_int(cursor.key()).value_or(0);
        interface.ifr_flags =
            short(cursor.value().is_true() ? interface.ifr_flags | bits : interface.ifr_flags & ~bits);
    }
}

Result change_interface(Heap &heap, Socket &socket, std::int64_t request, Term name, Term value) {
    ifreq interface{};
    Address address;
    if (!read_name(name, interface)) return badarg();
    if (request == SIOCSIFFLAGS) {
        if (!value.is_map()) return badarg();
        if (ioctl(socket.descriptor(), SIOCGIFFLAGS, &interface) < 0) return system_failure(heap);
        change_flags(interface, Map(value));
    } else if (request == SIOCSIFMTU || request == SIOCSIFTXQLEN) {
        const std::optional<int> number = to_int(value);
        if (!number) return badarg();
        interface.ifr_mtu = *number;
    } else if (request == SIOCSIFADDR || request == SIOCSIFDSTADDR || request == SIOCSIFBRDADDR) {
        if (!read_address(heap, value, address)) return failure(heap, invalid(heap, value));
        interface.ifr_addr = address.generic;
    } else {
        return system_failure(heap, ENOTSUP);
    }
    return outcome_of(heap, ioctl(socket.descriptor(), request, &interface));
}

}  // namespace

constinit const Names kIoctlRequests = kRequestNames;

BuiltinTable ioctl_builtins() {
    static constexpr BuiltinEntry kTable[] = {socket_nif<ask_socket>("nif_ioctl"),
                                              socket_nif<ask_interface>("nif_ioctl"),
                                              socket_nif<change_interface>("nif_ioctl")};
    return kTable;
}

}  // namespace clause::sockets
