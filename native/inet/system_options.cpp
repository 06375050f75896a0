#include "native/inet/system_options.hpp"

#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <cstring>

#include "native/inet/address.hpp"

namespace clause::inet {
namespace {

enum class Refusal : std::uint8_t { ignored, reported };

struct IntegerOption {
    Option option;
    int level;
    int name;
    Refusal refusal = Refusal::ignored;
    int ipv6_name = 0;  ///< Stands in for it on an IPv6 socket.
};

constexpr IntegerOption kIntegerOptions[] = {
    {Option::reuseaddr, SOL_SOCKET, SO_REUSEADDR},
    {Option::reuseport, SOL_SOCKET, SO_REUSEPORT},
    {Option::reuseport_lb, SOL_SOCKET, SO_REUSEPORT},
    {Option::keepalive, SOL_SOCKET, SO_KEEPALIVE},
    {Option::dontroute, SOL_SOCKET, SO_DONTROUTE},
    {Option::broadcast, SOL_SOCKET, SO_BROADCAST},
    {Option::sndbuf, SOL_SOCKET, SO_SNDBUF},
    {Option::recbuf, SOL_SOCKET, SO_RCVBUF},
    {Option::priority, SOL_SOCKET, SO_PRIORITY, Refusal::reported},
    {Option::tos, IPPROTO_IP, IP_TOS, Refusal::reported},
    {Option::ttl, IPPROTO_IP, IP_TTL, Refusal::reported},
    {Option::recvtos, IPPROTO_IP, IP_RECVTOS, Refusal::reported},
    {Option::recvttl, IPPROTO_IP, IP_RECVTTL, Refusal::reported},
    {Option::multicast_ttl, IPPROTO_IP, IP_MULTICAST_TTL, Refusal::ignored, IPV6_MULTICAST_HOPS},
    {Option::multicast_loop, IPPROTO_IP, IP_MULTICAST_LOOP, Refusal::ignored, IPV6_MULTICAST_LOOP},
    {Option::tclass, IPPROTO_IPV6, IPV6_TCLASS, Refusal::reported},
    {Option::recvtclass, IPPROTO_IPV6, IPV6_RECVTCLASS, Refusal::reported},
    {Option::ipv6_v6only, IPPROTO_IPV6, IPV6_V6ONLY, Refusal::reported},
    {Option::nodelay, IPPROTO_TCP, TCP_NODELAY},
    {Option::nopush, IPPROTO_TCP, TCP_CORK},
    {Option::keepcnt, IPPROTO_TCP, TCP_KEEPCNT},
    {Option::keepidle, IPPROTO_TCP, TCP_KEEPIDLE},
    {Option::keepintvl, IPPROTO_TCP, TCP_KEEPINTVL},
    {Option::user_timeout, IPPROTO_TCP, TCP_USER_TIMEOUT},
};

std::optional<IntegerOption> find_integer_option(Option option, int domain) {
    const auto *found = std::ranges::find(kIntegerOptions, option, &IntegerOption::option);
    if (found == std::end(kIntegerOptions)) return std::nullopt;
    if (domain == AF_INET6 && found->ipv6_name != 0) return {{option, IPPROTO_IPV6, found->ipv6_name}};
    return *found;
}

struct AncillaryKind {
    Option option;
    int level;
    int type;
    const char *name;
};

constexpr AncillaryKind kAncillaryKinds[] = {
    {Option::tos, IPPROTO_IP, IP_TOS, "tos"},
    {Option::ttl, IPPROTO_IP, IP_TTL, "ttl"},
    {Option::tclass, IPPROTO_IPV6, IPV6_TCLASS, "tclass"},
};

void for_each_ancillary(msghdr &message, auto visit) {
    for (cmsghdr *item = CMSG_FIRSTHDR(&message); item != nullptr; item = CMSG_NXTHDR(&message, item)) {
        for (const AncillaryKind &kind : kAncillaryKinds) {
            if (kind.level != item->cmsg_level || kind.type != item->cmsg_type) continue;
            int value = *CMSG_DATA(item);
            if (item->cmsg_len == CMSG_LEN(sizeof value)) std::memcpy(&value, CMSG_DATA(item), sizeof value);
            visit(kind, value);
        }
    }
}

bool set_integer(const SystemSocket &socket, const IntegerOption &option, int value) {
    // Linux derives a priority from the type of service.
    const auto priority =
        option.option == Option::tos ? socket.get<int>(SOL_SOCKET, SO_PRIORITY) : std::nullopt;
    const bool is_set = socket.set(option.level, option.name, value);
    if (priority) socket.set(SOL_SOCKET, SO_PRIORITY, *priority);
    return is_set || option.refusal == Refusal::ignored;
}

bool set_membership(const SystemSocket &socket, bool joins, Reader &reader) {
    const int domain = domain_of(reader.integer());
    const int index = reader.integer();
    if (domain != socket.domain) return false;
    if (domain == AF_INET) {
        const ip_mreqn request{reader.object<in_addr>(), reader.object<in_addr>(), index};
        socket.set(IPPROTO_IP, joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP, request);
    } else {
        const ipv6_mreq request{reader.object<in6_addr>(), unsigned(index)};
        socket.set(IPPROTO_IPV6, joins ? IPV6_ADD_MEMBERSHIP : IPV6_DROP_MEMBERSHIP, request);
    }
    return true;
}

bool set_bytes(const SystemSocket &socket, int level, int name, std::string_view value) {
    return setsockopt(socket.descriptor, level, name, value.data(), value.size()) == 0;
}

/// The system gets `value`, and leaves its answer there.
bool get_bytes(const SystemSocket &socket, int level, int name, std::string &value) {
    auto size = socklen_t(value.size());
    if (getsockopt(socket.descriptor, level, name, value.data(), &size) < 0) return false;
    value.resize(std::min<std::size_t>(size, value.size()));
    return true;
}

bool get_raw(const SystemSocket &socket, Reader &reader, Writer &writer) {
    constexpr std::uint32_t kLargest = 64 * 1024;
    const int level = reader.integer();
    const int name = reader.integer();
    const bool has_argument = reader.byte() != 0;
    const auto size = reader.number<std::uint32_t>();
    if (size > kLargest) return false;
    std::string value = has_argument ? std::string(reader.text(size)) : std::string(size, '\0');
    if (!get_bytes(socket, level, name, value)) return true;
    writer.byte(std::uint8_t(Option::raw));
    writer.integer(level);
    writer.integer(name);
    writer.sized<std::uint32_t>(value);
    return true;
}

/// The writers of values, below, give false if the socket has none.
bool write_packet_options(const SystemSocket &socket, Writer &writer) {
    AncillaryBuffer buffer;
    socklen_t size = sizeof buffer;
    const bool is_ipv4 = socket.domain == AF_INET;
    if (getsockopt(socket.descriptor, is_ipv4 ? int{IPPROTO_IP} : int{IPPROTO_IPV6},
                   is_ipv4 ? IP_PKTOPTIONS : IPV6_2292PKTOPTIONS, &buffer, &size) < 0)
        return false;
    msghdr message{};
    message.msg_control = &buffer;
    message.msg_controllen = size;
    Writer items;
    for_each_ancillary(message, [&items](const AncillaryKind &kind, int value) {
        items.byte(std::uint8_t(kind.option));
        items.integer(value);
    });
    writer.sized<std::uint32_t>(items.written());
    return true;
}

bool write_multicast_interface(const SystemSocket &socket, Writer &writer) {
    const bool is_ipv4 = socket.domain == AF_INET;
    const auto value = is_ipv4 ? socket.get<int>(IPPROTO_IP, IP_MULTICAST_IF)
                               : socket.get<int>(IPPROTO_IPV6, IPV6_MULTICAST_IF);
    if (!value) return false;
    writer.integer(is_ipv4 ? int(ntohl(*value)) : *value);
    writer.integer(family_of(socket.domain));
    return true;
}

bool write_linger(const SystemSocket &socket, Writer &writer) {
    const auto value = socket.get<linger>(SOL_SOCKET, SO_LINGER);
    if (!value) return false;
    writer.integer(value->l_onoff);
    writer.integer(value->l_linger);
    return true;
}

bool write_device(const SystemSocket &socket, Writer &writer) {
    std::string name(IFNAMSIZ, '\0');
    if (!get_bytes(socket, SOL_SOCKET, SO_BINDTODEVICE, name)) return false;
    writer.sized<std::uint32_t>(std::string_view(name).substr(0, name.find('\0')));
    return true;
}

bool write_integer(const SystemSocket &socket, const IntegerOption &option, Writer &writer) {
    const auto value = socket.get<int>(option.level, option.name);
    if (value) writer.integer(*value);
    return value.has_value();
}

}  // namespace

bool SystemSocket::set_option(Option option, Reader &reader) const {
    if (const auto known = find_integer_option(option, domain))
        return set_integer(*this, *known, reader.integer());
    switch (option) {
        case Option::linger:
            set(SOL_SOCKET, SO_LINGER, linger{reader.integer(), reader.integer()});
            return true;
        case Option::multicast_if:
            if (domain == AF_INET) set(IPPROTO_IP, IP_MULTICAST_IF, reader.object<in_addr>());
            if (domain == AF_INET6) set(IPPROTO_IPV6, IPV6_MULTICAST_IF, reader.integer());
            return domain == AF_INET || domain == AF_INET6;
        case Option::add_membership:
        case Option::drop_membership:
            return set_membership(*this, option == Option::add_membership, reader);
        case Option::bind_to_device:
            return set_bytes(*this, SOL_SOCKET, SO_BINDTODEVICE, reader.sized<std::uint32_t>());
        case Option::raw: {
            const int level = reader.integer();
            const int name = reader.integer();
            set_bytes(*this, level, name, reader.sized<std::uint32_t>());
            return true;
        }
        default:
            return false;
    }
}

bool SystemSocket::get_option(Option option, Reader &reader, Writer &writer) const {
    if (option == Option::raw) return get_raw(*this, reader, writer);
    const bool is_ip = domain == AF_INET || domain == AF_INET6;
    Writer value;
    bool has_value = false;
    if (const auto known = find_integer_option(option, domain)) {
        has_value = write_integer(*this, *known, value);
    } else if (option == Option::linger) {
        has_value = write_linger(*this, value);
    } else if (option == Option::bind_to_device) {
        has_value = write_device(*this, value);
    } else if (option == Option::multicast_if && is_ip) {
        has_value = write_multicast_interface(*this, value);
    } else if (option == Option::pktoptions && is_ip) {
        has_value = write_packet_options(*this, value);
    } else {
        return false;
    }
    if (!has_value) return true;
    writer.byte(std::uint8_t(option));
    writer.text(value.written());
    return true;
}

bool SystemSocket::lingers() const {
    const linger setting = get<linger>(SOL_SOCKET, SO_LINGER).value_or(linger{});
    return setting.l_onoff != 0 && setting.l_linger != 0;
}

void SystemSocket::stop_lingering() const {
    if (lingers()) set(SOL_SOCKET, SO_LINGER, linger{});
}

bool read_ancillary(Reader &reader, msghdr &message) {
    constexpr std::size_t kItemSize = CMSG_SPACE(sizeof(int));
    std::size_t size = 0;
    for (; reader.has_more(); size += kItemSize) {
        const auto *kind = std::ranges::find(kAncillaryKinds, Option(reader.byte()), &AncillaryKind::option);
        if (kind == std::end(kAncillaryKinds) || size + kItemSize > message.msg_controllen) return false;
        auto *item = reinterpret_cast<cmsghdr *>(static_cast<char *>(message.msg_control) + size);
        std::memset(item, 0, kItemSize);
        item->cmsg_len = CMSG_LEN(sizeof(int));
        item->cmsg_level = kind->level;
        item->cmsg_type = kind->type;
        const int value = reader.integer();
        std::memcpy(CMSG_DATA(item), &value, sizeof value);
    }
    message.msg_controllen = size;
    return reader.is_spent();
}

Term make_ancillary(Heap &heap, msghdr &message) {
    ListBuilder items(heap);
    for_each_ancillary(message, [&](const AncillaryKind &kind, int value) {
        items.add(heap.tuple(Atom::intern(kind.name), Term::small(value)));
    });
    return items.finish();
}

}  // namespace clause::inet
