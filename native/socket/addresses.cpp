#include "native/socket/addresses.hpp"

#include <net/if_arp.h>
#include <netpacket/packet.h>

#include "native/socket/terms.hpp"

namespace clause::sockets {
namespace {

constexpr std::size_t kFamilyBytes = sizeof(sa_family_t);

constexpr Name kHardware[] = {
    {"netrom", ARPHRD_NETROM},     {"ether", ARPHRD_ETHER},     {"eether", ARPHRD_EETHER},
    {"ax25", ARPHRD_AX25},         {"pronet", ARPHRD_PRONET},   {"chaos", ARPHRD_CHAOS},
    {"ieee802", ARPHRD_IEEE802},   {"arcnet", ARPHRD_ARCNET},   {"appletlk", ARPHRD_APPLETLK},
    {"dlci", ARPHRD_DLCI},         {"atm", ARPHRD_ATM},         {"metricom", ARPHRD_METRICOM},
    {"ieee1394", ARPHRD_IEEE1394}, {"eui64", ARPHRD_EUI64},     {"infiniband", ARPHRD_INFINIBAND},
    {"tunnel", ARPHRD_TUNNEL},     {"tunnel6", ARPHRD_TUNNEL6}, {"loopback", ARPHRD_LOOPBACK},
    {"localtlk", ARPHRD_LOCALTLK}, {"none", ARPHRD_NONE},       {"void", ARPHRD_VOID}};

constexpr Name kPacketTypes[] = {{"host", PACKET_HOST},           {"broadcast", PACKET_BROADCAST},
                                 {"multicast", PACKET_MULTICAST}, {"otherhost", PACKET_OTHERHOST},
                                 {"outgoing", PACKET_OUTGOING},   {"loopback", PACKET_LOOPBACK},
                                 {"fastroute", PACKET_FASTROUTE}};

/// The elements of a tuple, each in `width` bytes, most significant first.
bool read_parts(Term term, std::span<std::uint8_t> bytes, std::size_t width) {
    if (!Tuple::has_arity(term, bytes.size() / width)) return false;
    auto next = bytes.begin();
    for (const Term part : Tuple(term).elements()) {
        if (!part.is_small() || part.small_value() >> (8 * width) != 0) return false;
        if (width == 2) *next++ = part.small_value() >> 8;
        *next++ = part.small_value();
    }
    return true;
}

bool read_port(Term term, in_port_t &port) {
    const std::optional<int> number = to_int(field(term, "port"_atom));
    port = htons(number.value_or(0));
    return number.has_value();
}

bool read_ipv6(Term term, sockaddr_in6 &address) {
    const std::optional<int> flow = to_int(field(term, "flowinfo"_atom));
    const std::optional<int> scope = to_int(field(term, "scope_id"_atom));
    if (!flow || !scope) return false;
    address.sin6_flowinfo = *flow;
    address.sin6_scope_id = *scope;
    return read_port(term, address.sin6_port) && read_ip(field(term, "addr"_atom), address.sin6_addr);
}

/// What follows the family, as it is. A path gets a NUL, unless it is abstract.
bool read_rest(Heap &heap, Term term, Address &address, bool is_path) {
    const std::optional<Bytes> bytes = bytes_of(heap, term);
    if (!bytes) return false;
    const bool is_terminated = is_path && !bytes->empty() && bytes->front() != 0;
    const std::size_t size = kFamilyBytes + bytes->size() + int(is_terminated);
    if (size > (is_path ? sizeof address.local : sizeof address.storage)) return false;
    bytes->text().copy(reinterpret_cast<char *>(&address.storage) + kFamilyBytes, bytes->size());
    address.size = size;
    return true;
}

bool read_link(Heap &heap, Term term, Address &address) {
    const std::optional<int> protocol = to_int(field(term, "protocol"_atom));
    const std::optional<int> index = to_int(field(term, "ifindex"_atom));
    const std::optional<int> hardware = number_of(kHardware, field(term, "hatype"_atom));
    const std::optional<int> type = number_of(kPacketTypes, field(term, "pkttype"_atom));
    const std::optional<Bytes> bytes = bytes_of(heap, field(term, "addr"_atom));
    auto &link = reinterpret_cast<sockaddr_ll &>(address.storage);
    if (!protocol || !index || !hardware || !type || !bytes || bytes->size() > sizeof link.sll_addr)
        return false;
    link.sll_protocol = htons(*protocol);
    link.sll_ifindex = *index;
    link.sll_hatype = *hardware;
    link.sll_pkttype = *type;
    link.sll_halen = bytes->text().copy(reinterpret_cast<char *>(link.sll_addr), bytes->size());
    address.size = sizeof link;
    return true;
}

Term make_link(Heap &heap, const sockaddr_ll &link) {
    return map_of(heap, {"family"_atom, name_or_number(kDomains, AF_PACKET), "protocol"_atom,
                         Term::small(ntohs(link.sll_protocol)), "ifindex"_atom, Term::small(link.sll_ifindex),
                         "hatype"_atom, name_or_number(kHardware, link.sll_hatype), "pkttype"_atom,
                         name_or_number(kPacketTypes, link.sll_pkttype), "addr"_atom,
                         make_binary(heap, bytes_in(link.sll_addr).substr(0, link.sll_halen))});
}

}  // namespace

bool read_ip(Term term, in_addr &ip) {
    if (!term.is_atom()) return read_parts(term, {reinterpret_cast<std::uint8_t *>(&ip), sizeof ip}, 1);
    static constexpr Name kSpecial[] = {
        {"any", INADDR_ANY}, {"loopback", INADDR_LOOPBACK}, {"broadcast", int(INADDR_BROADCAST)}};
    const std::optional<int> number = number_of(kSpecial, term);
    ip.s_addr = htonl(number.value_or(0));
    return number.has_value();
}

bool read_ip(Term term, in6_addr &ip) {
    ip = term == "loopback"_atom ? in6addr_loopback : in6addr_any;
    return term == "loopback"_atom || term == "any"_atom || read_parts(term, ip.s6_addr, 2);
}

bool read_address(Heap &heap, Term term, Address &address) {
    const Term family = field(term, "family"_atom);
    const std::optional<int> domain = number_of(kDomains, family);
    if (!domain) return false;
    address.generic.sa_family = *domain;
    switch (family.is_atom() ? *domain : AF_UNSPEC) {
        case AF_INET:
            address.size = sizeof address.ipv4;
            return read_port(term, address.ipv4.sin_port) &&
                   read_ip(field(term, "addr"_atom), address.ipv4.sin_addr);
        case AF_INET6:
            address.size = sizeof address.ipv6;
            return read_ipv6(term, address.ipv6);
        case AF_UNIX:
            return read_rest(heap, field(term, "path"_atom), address, true);
        case AF_PACKET:
            return read_link(heap, term, address);
        default:
            return read_rest(heap, field(term, "addr"_atom), address, false);
    }
}

Term make_address(Heap &heap, const Address &address) {
    switch (address.domain()) {
        case AF_INET:
            return map_of(heap, {"addr"_atom, address.host_term(heap), "family"_atom, "inet"_atom,
                                 "port"_atom, Term::small(address.port())});
        case AF_INET6:
            return map_of(heap,
                          {"addr"_atom, address.host_term(heap), "family"_atom, "inet6"_atom, "flowinfo"_atom,
                           Term::small(address.ipv6.sin6_flowinfo), "port"_atom, Term::small(address.port()),
                           "scope_id"_atom, Term::small(address.ipv6.sin6_scope_id)});
        case AF_UNIX:
            return map_of(heap,
                          {"family"_atom, "local"_atom, "path"_atom, make_binary(heap, address.path())});
        case AF_PACKET:
            return make_link(heap, reinterpret_cast<const sockaddr_ll &>(address.storage));
        default:
            const std::string_view all = bytes_in(address.storage).substr(0, address.size);
            return map_of(heap,
                          {"addr"_atom, make_binary(heap, all.substr(std::min(kFamilyBytes, all.size()))),
                           "family"_atom, name_or_number(kDomains, address.domain())});
    }
}

Term make_address(Heap &heap, std::string_view bytes) {
    Address address;
    address.size = bytes.copy(reinterpret_cast<char *>(&address.storage), sizeof address.storage);
    return make_address(heap, address);
}

Term make_address(Heap &heap, const sockaddr &address) {
    std::size_t size = sizeof address;
    if (address.sa_family == AF_INET6) size = sizeof(sockaddr_in6);
    if (address.sa_family == AF_PACKET) size = sizeof(sockaddr_ll);
    return make_address(heap, std::string_view(reinterpret_cast<const char *>(&address), size));
}

Term make_hardware_address(Heap &heap, const sockaddr &address) {
    return map_of(heap, {"addr"_atom, make_binary(heap, bytes_in(address.sa_data)), "family"_atom,
                         name_or_number(kHardware, address.sa_family)});
}

}  // namespace clause::sockets
