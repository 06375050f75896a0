// The options that the system keeps, by name or natively.
#include "native/socket/options.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "core/support/text.hpp"
#include "native/socket/control_messages.hpp"
#include "native/socket/families.hpp"

namespace clause::sockets {
namespace {

/// No option of the system's is longer.
constexpr int kMostNativeBytes = 1 << 20;

struct Option {
    const char *name;
    int number;
    const Codec &codec;
};

Term decode_packet_options(Heap &heap, std::string_view bytes) {
    return decode_control_messages(heap, bytes).value();
}

Term decode_binary(Heap &heap, std::string_view bytes) { return make_binary(heap, bytes); }

constexpr Codec kPacketOptions{nullptr, decode_packet_options, Settings::kControlBytes};

constexpr Option kSocketOptions[] = {
    {"acceptconn", SO_ACCEPTCONN, kBoolean},
    {"bindtodevice", SO_BINDTODEVICE, kText},
    {"broadcast", SO_BROADCAST, kBoolean},
    {"debug", SO_DEBUG, kInteger},
    {"domain", SO_DOMAIN, kDomain},
    {"dontroute", SO_DONTROUTE, kBoolean},
    {"keepalive", SO_KEEPALIVE, kBoolean},
    {"linger", SO_LINGER, kLinger},
    {"oobinline", SO_OOBINLINE, kBoolean},
    {"passcred", SO_PASSCRED, kBoolean},
    {"peek_off", SO_PEEK_OFF, kInteger},
    {"priority", SO_PRIORITY, kInteger},
    {"protocol", SO_PROTOCOL, kReportedInteger},
    {"rcvbuf", SO_RCVBUF, kInteger},
    {"rcvlowat", SO_RCVLOWAT, kInteger},
    {"reuseaddr", SO_REUSEADDR, kBoolean},
    {"reuseport", SO_REUSEPORT, kBoolean},
    {"sndbuf", SO_SNDBUF, kInteger},
    {"sndlowat", SO_SNDLOWAT, kInteger},
    {"timestamp", SO_TIMESTAMP, kBoolean},
    {"timestampns", SO_TIMESTAMPNS, kBoolean},
    {"type", SO_TYPE, kType},
};

constexpr Option kIpOptions[] = {
    {"add_membership", IP_ADD_MEMBERSHIP, kMembership},
    {"add_source_membership", IP_ADD_SOURCE_MEMBERSHIP, kSourceMembership},
    {"block_source", IP_BLOCK_SOURCE, kSourceMembership},
    {"drop_membership", IP_DROP_MEMBERSHIP, kMembership},
    {"drop_source_membership", IP_DROP_SOURCE_MEMBERSHIP, kSourceMembership},
    {"freebind", IP_FREEBIND, kBoolean},
    {"hdrincl", IP_HDRINCL, kBoolean},
    {"minttl", IP_MINTTL, kInteger},
    {"msfilter", IP_MSFILTER, kSourceFilter},
    {"mtu", IP_MTU, kReportedInteger},
    {"mtu_discover", IP_MTU_DISCOVER, kMtuDiscovery},
    {"multicast_all", IP_MULTICAST_ALL, kBoolean},
    {"multicast_if", IP_MULTICAST_IF, kIpv4},
    {"multicast_loop", IP_MULTICAST_LOOP, kBoolean},
    {"multicast_ttl", IP_MULTICAST_TTL, kInteger},
    {"nodefrag", IP_NODEFRAG, kBoolean},
    {"pktinfo", IP_PKTINFO, kBoolean},
    {"pktoptions", IP_PKTOPTIONS, kPacketOptions},
    {"recverr", IP_RECVERR, kBoolean},
    {"recvopts", IP_RECVOPTS, kBoolean},
    {"recvorigdstaddr", IP_RECVORIGDSTADDR, kBoolean},
    {"recvtos", IP_RECVTOS, kBoolean},
    {"recvttl", IP_RECVTTL, kBoolean},
    {"retopts", IP_RETOPTS, kBoolean},
    {"router_alert", IP_ROUTER_ALERT, kInteger},
    {"tos", IP_TOS, kTypeOfService},
    {"transparent", IP_TRANSPARENT, kBoolean},
    {"ttl", IP_TTL, kInteger},
    {"unblock_source", IP_UNBLOCK_SOURCE, kSourceMembership},
};

constexpr Option kIpv6Options[] = {
    {"add_membership", IPV6_ADD_MEMBERSHIP, kIpv6Membership},
    {"addrform", IPV6_ADDRFORM, kAddressForm},
    {"authhdr", IPV6_AUTHHDR, kBoolean},
    {"drop_membership", IPV6_DROP_MEMBERSHIP, kIpv6Membership},
    {"dstopts", IPV6_DSTOPTS, kBoolean},
    {"hoplimit", IPV6_HOPLIMIT, kBoolean},
    {"hopopts", IPV6_HOPOPTS, kBoolean},
    {"mtu", IPV6_MTU, kInteger},
    {"mtu_discover", IPV6_MTU_DISCOVER, kMtuDiscovery},
    {"multicast_hops", IPV6_MULTICAST_HOPS, kHops},
    {"multicast_if", IPV6_MULTICAST_IF, kInteger},
    {"multicast_loop", IPV6_MULTICAST_LOOP, kBoolean},
    {"recverr", IPV6_RECVERR, kBoolean},
    {"recvhoplimit", IPV6_RECVHOPLIMIT, kBoolean},
    {"recvpktinfo", IPV6_RECVPKTINFO, kBoolean},
    {"recvtclass", IPV6_RECVTCLASS, kBoolean},
    {"router_alert", IPV6_ROUTER_ALERT, kInteger},
    {"rthdr", IPV6_RTHDR, kBoolean},
    {"tclass", IPV6_TCLASS, kInteger},
    {"unicast_hops", IPV6_UNICAST_HOPS, kHops},
    {"v6only", IPV6_V6ONLY, kBoolean},
};

constexpr Option kTcpOptions[] = {
    {"congestion", TCP_CONGESTION, kAlgorithm}, {"cork", TCP_CORK, kBoolean},
    {"keepcnt", TCP_KEEPCNT, kInteger},         {"keepidle", TCP_KEEPIDLE, kInteger},
    {"keepintvl", TCP_KEEPINTVL, kInteger},     {"maxseg", TCP_MAXSEG, kInteger},
    {"nodelay", TCP_NODELAY, kBoolean},         {"user_timeout", TCP_USER_TIMEOUT, kInteger},
};

constexpr Option kUdpOptions[] = {{"cork", UDP_CORK, kBoolean}};

struct Level {
    const char *name;
    int number;
    std::span<const Option> options;
    std::string_view unsupported;  ///< Those that OTP names, and does not offer on Linux.
};

constexpr Level kLevels[] = {
    {"socket", SOL_SOCKET, kSocketOptions,
     "acceptfilter bsp_state busy_poll error exclusiveaddruse mark max_msg_size maxdg peercred rcvbufforce "
     "rcvtimeo rxq_ovfl setfib sndbufforce sndtimeo"},
    {"ip", IPPROTO_IP, kIpOptions, "dontfrag options recvdstaddr recvif sendsrcaddr"},
    {"ipv6", IPPROTO_IPV6, kIpv6Options,
     "auth_level checksum esp_network_level esp_trans_level faith flowinfo ipcomp_level join_group "
     "leave_group pktoptions portrange use_min_mtu"},
    {"tcp", IPPROTO_TCP, kTcpOptions, "info md5sig noopt nopush syncnt"},
    {"udp", IPPROTO_UDP, kUdpOptions, ""},
};

/// One that does nothing if there is no such option.
Codec codec_of(int level_number, int number) {
    for (const Level &level : kLevels) {
        if (level.number != level_number) continue;
        for (const Option &option : level.options) {
            if (option.number == number) return option.codec;
        }
    }
    return {};
}

Result set_option(Process &caller, Socket &socket, Term level_name, Term option, Term value,
                  std::int64_t is_native) {
    Heap &heap = caller.heap;
    const std::optional<int> number = to_int(option);
    if (number && level_name == "otp"_atom) return set_own_option(caller, socket, *number, value);
    const std::optional<int> level = level_of(level_name);
    if (!level || !number) return invalid(heap, "socket_option"_atom);
    const auto encode = codec_of(*level, *number).encode;
    if (is_native == 0 && encode == nullptr) return invalid(heap, "socket_option"_atom);
    const Encoded bytes = is_native != 0 ? encode_native(heap, value) : encode(value);
    if (!bytes)
        return is_native != 0 ? failure(heap, invalid(heap, "value"_atom)) : invalid(heap, "value"_atom);
    return outcome_of(heap, setsockopt(socket.descriptor(), *level, *number, bytes->data(), bytes->size()));
}

/// Some options read a question from the buffer, which starts with `bytes`.
Result read_option(Heap &heap, Socket &socket, int level, int number, const Codec &codec,
                   std::string bytes = {}) {
    bytes.resize(codec.size);
    socklen_t size = bytes.size();
    if (getsockopt(socket.descriptor(), level, number, bytes.data(), &size) < 0) return system_failure(heap);
    return success(heap, codec.decode(heap, std::string_view(bytes).substr(0, size)));
}

Result get_option(Context &context, Socket &socket, Term level_name, Term option) {
    const std::optional<int> number = to_int(option);
    if (number && level_name == "otp"_atom) return get_own_option(context, socket, *number);
    const std::optional<int> level = level_of(level_name);
    if (!level || !number || codec_of(*level, *number).decode == nullptr)
        return invalid(context.heap, "socket_option"_atom);
    return read_option(context.heap, socket, *level, *number, codec_of(*level, *number));
}

/// Only SCTP has options of another `kind` than `native`.
Result get_native_option(Heap &heap, Socket &socket, Term level_name, Term option, Atom kind, Term form) {
    if (kind != "native"_atom) return invalid(heap, "socket_option"_atom);
    const std::optional<int> level = level_of(level_name);
    const std::optional<int> number = to_int(option);
    if (!level || !number) return badarg();
    if (form == "integer"_atom) return read_option(heap, socket, *level, *number, kInteger);
    if (form == "boolean"_atom) return read_option(heap, socket, *level, *number, kBoolean);
    const std::optional<Bytes> question = bytes_of(heap, form);
    const std::size_t size = question ? question->size() : to_int(form).value_or(-1);
    if (size > kMostNativeBytes) return invalid(heap, "value"_atom);
    return read_option(heap, socket, *level, *number, {nullptr, decode_binary, size},
                       std::string(question ? question->text() : ""));
}

}  // namespace

Term list_options(Heap &heap) {
    ListBuilder levels(heap);
    for (const Level &level : kLevels) {
        ListBuilder options(heap);
        for (const Option &option : level.options)
            options.add(heap.tuple(Atom::intern(option.name), Term::small(option.number)));
        for (const std::string_view name : split(level.unsupported, ' ')) {
            if (!name.empty()) options.add(Atom::intern(name));
        }
        levels.add(heap.tuple(Atom::intern(level.name), Term::small(level.number), options.finish()));
    }
    return levels.finish();
}

BuiltinTable option_builtins() {
    static constexpr BuiltinEntry kTable[] = {socket_nif<set_option>("nif_setopt"),
                                              socket_nif<get_option>("nif_getopt"),
                                              socket_nif<get_native_option>("nif_getopt")};
    return kTable;
}

}  // namespace clause::sockets
