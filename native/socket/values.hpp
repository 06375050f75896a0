// The values of options and of control messages: between terms and the system's structures.
#pragma once

#include "native/socket/terms.hpp"

namespace clause::sockets {

using Encoded = std::optional<std::string>;

struct Codec {
    /// Empty for a bad value. Null if such a value cannot be set.
    Encoded (*encode)(Term value) = nullptr;
    /// Null if such a value cannot be read.
    Term (*decode)(Heap &heap, std::string_view bytes) = nullptr;
    std::size_t size = sizeof(int);  ///< The most that `decode` needs.
};

extern const Codec kBoolean, kInteger, kReportedInteger, kText, kAlgorithm, kLinger, kDomain, kType,
    kAddressForm;
extern const Codec kTypeOfService, kHops, kMtuDiscovery, kIpv4, kMembership, kSourceMembership, kSourceFilter;
extern const Codec kIpv6Membership, kMicroseconds, kNanoseconds, kPacketInfo, kIpv6PacketInfo, kSocketAddress;
extern const Codec kExtendedError;

/// An integer or a boolean as an int, or a binary as it is.
Encoded encode_native(Heap &heap, Term value);

/// The number of a level, for `socket` or a number.
std::optional<int> level_of(Term level);

}  // namespace clause::sockets
