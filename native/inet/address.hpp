// The addresses of sockets: the system's form, prim_inet's, and terms.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "core/memory/heap.hpp"
#include "native/inet/protocol.hpp"
#include "native/inet/wire.hpp"

namespace clause::inet {

/// A new one is ready to be filled in by the system.
struct Address {
    /// For a socket of `domain`, as in AF_INET. `any` and `loopback` are those of that domain.
    Fault read(Reader &reader, int domain);
    /// The family, then the port and the IP address, or the path.
    void write(Writer &writer) const;

    int domain() const { return size < sizeof(sa_family_t) ? AF_UNSPEC : generic.sa_family; }
    /// Zero unless it is an IP address.
    std::uint16_t port() const;
    /// The path of a local address; an abstract one starts with a NUL.
    std::string_view path() const;
    /// An IP address as a tuple of numbers, or else {Family, Binary}.
    Term host_term(Heap &heap) const;

    union {
        sockaddr generic;
        sockaddr_in ipv4;
        sockaddr_in6 ipv6;
        sockaddr_un local;
        sockaddr_storage storage{};
    };
    socklen_t size = sizeof(sockaddr_storage);
};

/// AF_UNSPEC unless sockets can be opened in that family.
int domain_of(std::uint8_t family);
Family family_of(int domain);

/// The bytes of the IP address in `address`; none if it is of another domain.
std::string_view ip_bytes_of(const sockaddr &address);
/// For four bytes or sixteen.
Term make_ip_address(Heap &heap, std::string_view bytes);

}  // namespace clause::inet
