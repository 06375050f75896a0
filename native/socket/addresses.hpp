// Addresses as `socket` writes them: maps with a family.
#pragma once

#include "native/inet/address.hpp"

namespace clause::sockets {

using inet::Address;

/// For what prim_socket:enc_sockaddr gave. False if it is no address.
bool read_address(Heap &heap, Term term, Address &address);
/// A tuple, `any`, `loopback` or, for IPv4, `broadcast`.
bool read_ip(Term term, in_addr &ip);
bool read_ip(Term term, in6_addr &ip);

/// These give none if memory ran out.
Term make_address(Heap &heap, const Address &address);
/// For the bytes of a sockaddr.
Term make_address(Heap &heap, std::string_view bytes);
/// For one whose family tells its size.
Term make_address(Heap &heap, const sockaddr &address);
/// For one whose family is a type of hardware.
Term make_hardware_address(Heap &heap, const sockaddr &address);

}  // namespace clause::sockets
