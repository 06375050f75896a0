#include "native/inet/address.hpp"

#include <cstddef>

#include "core/term/bitstring.hpp"

namespace clause::inet {
namespace {

constexpr std::size_t kPathOffset = offsetof(sockaddr_un, sun_path);

Fault read_path(Address &address, std::string_view path) {
    const bool is_abstract = path.starts_with('\0');
    const std::size_t size = path.size() + (is_abstract ? 0 : 1);
    if (size > sizeof address.local.sun_path) return EINVAL;
    path.copy(address.local.sun_path, path.size());
    address.size = kPathOffset + size;
    return 0;
}

void read_ipv4(Address &address, Reader &reader, std::uint8_t family) {
    address.size = sizeof address.ipv4;
    address.ipv4.sin_port = reader.object<in_port_t>();
    if (family == family_loopback) address.ipv4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (family == family_ipv4) address.ipv4.sin_addr = reader.object<in_addr>();
}

void read_ipv6(Address &address, Reader &reader, std::uint8_t family) {
    address.size = sizeof address.ipv6;
    address.ipv6.sin6_port = reader.object<in_port_t>();
    if (family == family_loopback) address.ipv6.sin6_addr = in6addr_loopback;
    if (family != family_ipv6) return;
    address.ipv6.sin6_addr = reader.object<in6_addr>();
    address.ipv6.sin6_flowinfo = reader.object<std::uint32_t>();
    address.ipv6.sin6_scope_id = reader.number<std::uint32_t>();
}

}  // namespace

int domain_of(std::uint8_t family) {
    if (family == family_ipv4) return AF_INET;
    if (family == family_ipv6) return AF_INET6;
    return family == family_local ? AF_UNIX : AF_UNSPEC;
}

Family family_of(int domain) {
    if (domain == AF_INET) return family_ipv4;
    if (domain == AF_INET6) return family_ipv6;
    if (domain == AF_UNIX) return family_local;
    return domain == AF_UNSPEC ? family_unspecified : family_unknown;
}

Fault Address::read(Reader &reader, int domain) {
    const std::uint8_t family = reader.byte();
    const bool is_symbolic = family == family_any || family == family_loopback;
    if (!is_symbolic && domain_of(family) != domain) return family == family_local ? EINVAL : EAFNOSUPPORT;
    generic.sa_family = domain;
    if (domain == AF_INET) {
        read_ipv4(*this, reader, family);
    } else if (domain == AF_INET6) {
        read_ipv6(*this, reader, family);
    } else if (is_symbolic) {
        reader.object<in_port_t>();
        return EINVAL;
    } else if (const Fault fault = read_path(*this, reader.sized<std::uint8_t>())) {
        return fault;
    }
    return reader.is_spoiled() ? EINVAL : 0;
}

void Address::write(Writer &writer) const {
    writer.byte(family_of(domain()));
    if (domain() == AF_UNIX) writer.sized<std::uint8_t>(path());
    if (domain() != AF_INET && domain() != AF_INET6) return;
    writer.number(port());
    writer.text(ip_bytes_of(generic));
}

std::uint16_t Address::port() const {
    if (domain() == AF_INET) return ntohs(ipv4.sin_port);
    return domain() == AF_INET6 ? ntohs(ipv6.sin6_port) : 0;
}

std::string_view Address::path() const {
    const std::string_view all = bytes_in(local.sun_path).substr(0, size - kPathOffset);
    return all.starts_with('\0') ? all : all.substr(0, all.find('\0'));
}

Term Address::host_term(Heap &heap) const {
    if (domain() == AF_INET || domain() == AF_INET6) return make_ip_address(heap, ip_bytes_of(generic));
    if (domain() == AF_UNIX) return heap.tuple("local"_atom, make_binary(heap, path()));
    return heap.tuple(domain() == AF_UNSPEC ? "unspec"_atom : "undefined"_atom, make_binary(heap, ""));
}

std::string_view ip_bytes_of(const sockaddr &address) {
    if (address.sa_family == AF_INET)
        return bytes_in(reinterpret_cast<const sockaddr_in &>(address).sin_addr);
    if (address.sa_family != AF_INET6) return {};
    return bytes_in(reinterpret_cast<const sockaddr_in6 &>(address).sin6_addr);
}

Term make_ip_address(Heap &heap, std::string_view bytes) {
    const bool is_ipv4 = bytes.size() == sizeof(in_addr);
    Reader reader(as_bytes(bytes));
    Term parts[8];
    std::size_t count = 0;
    while (reader.has_more())
        parts[count++] = Term::small(is_ipv4 ? reader.byte() : reader.number<std::uint16_t>());
    return heap.make_tuple({parts, count});
}

}  // namespace clause::inet
