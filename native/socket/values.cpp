#include "native/socket/values.hpp"

#include <net/if.h>
#include <netinet/icmp6.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <sys/time.h>

// It needs timespec, and does not include it.
#include <linux/errqueue.h>

#include "native/socket/addresses.hpp"

namespace clause::sockets {
namespace {

constexpr Name kServices[] = {{"default", 0},
                              {"lowdelay", IPTOS_LOWDELAY},
                              {"throughput", IPTOS_THROUGHPUT},
                              {"reliability", IPTOS_RELIABILITY},
                              {"mincost", IPTOS_MINCOST}};
constexpr Name kPrecedences[] = {{"routine", 0},         {"priority", 1},      {"immediate", 2},
                                 {"flash", 3},           {"flashoverride", 4}, {"critical_ecp", 5},
                                 {"internetcontrol", 6}, {"netcontrol", 7}};
constexpr Name kCodePoints[] = {{"cs0", 0},   {"le", 1},    {"cs1", 8},   {"af11", 10}, {"af12", 12},
                                {"af13", 14}, {"cs2", 16},  {"af21", 18}, {"af22", 20}, {"af23", 22},
                                {"cs3", 24},  {"af31", 26}, {"af32", 28}, {"af33", 30}, {"cs4", 32},
                                {"af41", 34}, {"af42", 36}, {"af43", 38}, {"cs5", 40},  {"voice_admit", 44},
                                {"nqb", 45},  {"ef", 46},   {"cs6", 48},  {"cs7", 56}};
constexpr int kPrecedenceShift = 5;
constexpr int kCodePointShift = 2;

/// IPv6 has the same numbers.
constexpr Name kDiscoveryNames[] = {{"dont", IP_PMTUDISC_DONT},
                                    {"want", IP_PMTUDISC_WANT},
                                    {"do", IP_PMTUDISC_DO},
                                    {"probe", IP_PMTUDISC_PROBE}};
constexpr Names kDiscoveries = kDiscoveryNames;
constexpr Name kFilterModes[] = {{"include", MCAST_INCLUDE}, {"exclude", MCAST_EXCLUDE}};

constexpr Name kOrigins[] = {{"none", SO_EE_ORIGIN_NONE},
                             {"local", SO_EE_ORIGIN_LOCAL},
                             {"icmp", SO_EE_ORIGIN_ICMP},
                             {"icmp6", SO_EE_ORIGIN_ICMP6}};
constexpr Name kIcmpTypes[] = {{"dest_unreach", ICMP_DEST_UNREACH}, {"time_exceeded", ICMP_TIME_EXCEEDED}};
constexpr Name kIcmpCodes[] = {{"net_unreach", ICMP_NET_UNREACH},   {"host_unreach", ICMP_HOST_UNREACH},
                               {"port_unreach", ICMP_PORT_UNREACH}, {"frag_needed", ICMP_FRAG_NEEDED},
                               {"net_unknown", ICMP_NET_UNKNOWN},   {"host_unknown", ICMP_HOST_UNKNOWN}};
constexpr Name kIcmp6Types[] = {{"dest_unreach", ICMP6_DST_UNREACH},
                                {"pkt_toobig", ICMP6_PACKET_TOO_BIG},
                                {"time_exceeded", ICMP6_TIME_EXCEEDED}};
constexpr Name kIcmp6Codes[] = {{"noroute", 0},      {"adm_prohibited", 1}, {"not_neighbour", 2},
                                {"addr_unreach", 3}, {"port_unreach", 4},   {"policy_fail", 5},
                                {"reject_route", 6}};

template <class Object>
Encoded encoded_if(bool is_valid, const Object &object) {
    return is_valid ? Encoded(bytes_in(object)) : std::nullopt;
}

Encoded encoded(std::optional<int> number) { return encoded_if(number.has_value(), number.value_or(0)); }

/// The system gives some of them in one byte.
int int_in(std::string_view bytes) {
    return bytes.size() == 1 ? std::uint8_t(bytes[0]) : object_in<int>(bytes);
}

template <class Ip>
Term make_ip(Heap &heap, const Ip &ip) {
    return inet::make_ip_address(heap, bytes_in(ip));
}

Encoded encode_boolean(Term value) { return encoded_if(value.is_boolean(), int(value.is_true())); }
Term decode_boolean(Heap & /*heap*/, std::string_view bytes) { return Term::boolean(int_in(bytes) != 0); }

Encoded encode_integer(Term value) { return encoded(to_int(value)); }
Term decode_integer(Heap & /*heap*/, std::string_view bytes) { return Term::small(int_in(bytes)); }

template <const Names &kNames>
Encoded encode_named(Term value) {
    return encoded(number_of(kNames, value));
}
template <const Names &kNames>
Term decode_named(Heap & /*heap*/, std::string_view bytes) {
    return name_or_number(kNames, int_in(bytes));
}

Term decode_text(Heap &heap, std::string_view bytes) { return heap.make_string(bytes); }

Encoded encode_linger(Term value) {
    if (value == "abort"_atom) return encoded_if(true, linger{1, 0});
    const Term is_on = field(value, "onoff"_atom);
    const int seconds = to_int(field(value, "linger"_atom)).value_or(-1);
    return encoded_if(is_on.is_boolean() && seconds >= 0, linger{int(is_on.is_true()), seconds});
}

Term decode_linger(Heap &heap, std::string_view bytes) {
    const auto setting = object_in<linger>(bytes);
    return map_of(heap, {"linger"_atom, Term::small(setting.l_linger), "onoff"_atom,
                         Term::boolean(setting.l_onoff != 0)});
}

Encoded encode_service(Term value) {
    if (value.is_map()) {
        const Term service = field(value, "tos"_atom);
        const std::optional<int> bits = number_of(kServices, service);
        const std::optional<int> precedence = number_of(kPrecedences, field(value, "precedence"_atom));
        if (!bits || !precedence) return std::nullopt;
        return encoded(IPTOS_PREC(*precedence << kPrecedenceShift) |
                       IPTOS_TOS(*bits << int(service.is_small())));
    }
    if (const std::optional<int> bits = number_of(Names(kServices).subspan(1), value)) return encoded(bits);
    return encoded(
        number_of(kCodePoints, value).transform([](int point) { return point << kCodePointShift; }));
}

/// OTP names no precedence but the lowest.
Term decode_service(Heap &heap, std::string_view bytes) {
    const int bits = int_in(bytes);
    Term service = name_or_number(kServices, IPTOS_TOS(bits));
    if (service.is_small()) service = Term::small(IPTOS_TOS(bits) >> 1);
    const Term precedence = name_or_number(Names(kPrecedences).first(1), bits >> kPrecedenceShift);
    return map_of(heap, {"native"_atom, Term::small(bits), "tos"_atom,
                         map_of(heap, {"precedence"_atom, precedence, "tos"_atom, service}), "dscp"_atom,
                         name_or_number(kCodePoints, bits >> kCodePointShift)});
}

Encoded encode_hops(Term value) {
    if (value == "default"_atom) return encoded(-1);
    return is_byte(value) ? encode_integer(value) : std::nullopt;
}

Encoded encode_ipv4(Term value) {
    in_addr ip{};
    return encoded_if(read_ip(value, ip), ip);
}
Term decode_ipv4(Heap &heap, std::string_view bytes) { return make_ip(heap, object_in<in_addr>(bytes)); }

bool read_group(Term value, in_addr &group, in_addr &interface) {
    return read_ip(field(value, "multiaddr"_atom), group) &&
           read_ip(field(value, "interface"_atom), interface);
}

Encoded encode_membership(Term value) {
    ip_mreq request{};
    return encoded_if(read_group(value, request.imr_multiaddr, request.imr_interface), request);
}

Encoded encode_source_membership(Term value) {
    ip_mreq_source request{};
    return encoded_if(read_group(value, request.imr_multiaddr, request.imr_interface) &&
                          read_ip(field(value, "sourceaddr"_atom), request.imr_sourceaddr),
                      request);
}

Encoded encode_source_filter(Term value) {
    if (value == "null"_atom) return "";
    ip_msfilter filter{};
    const std::optional<int> mode = number_of(kFilterModes, field(value, "mode"_atom));
    Term sources = field(value, "slist"_atom);
    const std::int64_t count = list_length(sources);
    if (!mode || count < 0 || !read_group(value, filter.imsf_multiaddr, filter.imsf_interface))
        return std::nullopt;
    filter.imsf_fmode = *mode;
    filter.imsf_numsrc = count;
    std::string bytes(bytes_in(filter).substr(0, IP_MSFILTER_SIZE(0)));
    for (; sources.is_cons(); sources = sources.tail()) {
        const Encoded source = encode_ipv4(sources.head());
        if (!source) return std::nullopt;
        bytes += *source;
    }
    return bytes;
}

Encoded encode_ipv6_membership(Term value) {
    const std::optional<int> interface = to_int(field(value, "interface"_atom));
    ipv6_mreq request{{}, unsigned(interface.value_or(0))};
    return encoded_if(interface && read_ip(field(value, "multiaddr"_atom), request.ipv6mr_multiaddr),
                      request);
}

Encoded encode_microseconds(Term value) {
    const Term seconds = field(value, "sec"_atom);
    const Term rest = field(value, "usec"_atom);
    return encoded_if(seconds.is_small() && rest.is_small(),
                      timeval{seconds.small_value(), rest.small_value()});
}

Term decode_microseconds(Heap &heap, std::string_view bytes) {
    const auto time = object_in<timeval>(bytes);
    return map_of(heap, {"sec"_atom, heap.make_integer(time.tv_sec), "usec"_atom, Term::small(time.tv_usec)});
}

Term decode_nanoseconds(Heap &heap, std::string_view bytes) {
    const auto time = object_in<timespec>(bytes);
    return map_of(heap, {"sec"_atom, heap.make_integer(time.tv_sec), "nsec"_atom, Term::small(time.tv_nsec)});
}

Term decode_packet_info(Heap &heap, std::string_view bytes) {
    const auto info = object_in<in_pktinfo>(bytes);
    return map_of(heap, {"addr"_atom, make_ip(heap, info.ipi_addr), "ifindex"_atom,
                         Term::small(info.ipi_ifindex), "spec_dst"_atom, make_ip(heap, info.ipi_spec_dst)});
}

Term decode_ipv6_packet_info(Heap &heap, std::string_view bytes) {
    const auto info = object_in<in6_pktinfo>(bytes);
    return map_of(
        heap, {"addr"_atom, make_ip(heap, info.ipi6_addr), "ifindex"_atom, Term::small(info.ipi6_ifindex)});
}

Term decode_extended_error(Heap &heap, std::string_view bytes) {
    const auto error = object_in<sock_extended_err>(bytes);
    Names types;
    Names codes;
    if (error.ee_origin == SO_EE_ORIGIN_ICMP) {
        types = kIcmpTypes;
        if (error.ee_type == ICMP_DEST_UNREACH) codes = kIcmpCodes;
    } else if (error.ee_origin == SO_EE_ORIGIN_ICMP6) {
        types = kIcmp6Types;
        if (error.ee_type == ICMP6_DST_UNREACH) codes = kIcmp6Codes;
    }
    return map_of(
        heap, {"error"_atom, reason_of(int(error.ee_errno)), "origin"_atom,
               name_or_number(kOrigins, error.ee_origin), "type"_atom, name_or_number(types, error.ee_type),
               "code"_atom, name_or_number(codes, error.ee_code), "info"_atom, Term::small(error.ee_info),
               "data"_atom, Term::small(error.ee_data), "offender"_atom,
               make_address(heap, bytes.substr(std::min(sizeof error, bytes.size())))});
}

}  // namespace

constinit const Codec kBoolean{encode_boolean, decode_boolean};
constinit const Codec kInteger{encode_integer, decode_integer};
constinit const Codec kReportedInteger{nullptr, decode_integer};
constinit const Codec kText{to_text, decode_text, IFNAMSIZ};
/// OTP gives the name with the NULs that pad it to this size.
constinit const Codec kAlgorithm{to_text, decode_text, 15};
constinit const Codec kLinger{encode_linger, decode_linger, sizeof(linger)};
constinit const Codec kDomain{nullptr, decode_named<kDomains>};
constinit const Codec kType{nullptr, decode_named<kTypes>};
constinit const Codec kAddressForm{encode_named<kDomains>};
constinit const Codec kTypeOfService{encode_service, decode_service};
constinit const Codec kHops{encode_hops, decode_integer};
constinit const Codec kMtuDiscovery{encode_named<kDiscoveries>, decode_named<kDiscoveries>};
constinit const Codec kIpv4{encode_ipv4, decode_ipv4};
constinit const Codec kMembership{encode_membership};
constinit const Codec kSourceMembership{encode_source_membership};
constinit const Codec kSourceFilter{encode_source_filter};
constinit const Codec kIpv6Membership{encode_ipv6_membership};
constinit const Codec kMicroseconds{encode_microseconds, decode_microseconds, sizeof(timeval)};
constinit const Codec kNanoseconds{nullptr, decode_nanoseconds, sizeof(timespec)};
constinit const Codec kPacketInfo{nullptr, decode_packet_info, sizeof(in_pktinfo)};
constinit const Codec kIpv6PacketInfo{nullptr, decode_ipv6_packet_info, sizeof(in6_pktinfo)};
constinit const Codec kSocketAddress{nullptr, make_address, sizeof(sockaddr_storage)};
constinit const Codec kExtendedError{nullptr, decode_extended_error,
                                     sizeof(sock_extended_err) + sizeof(sockaddr_storage)};

Encoded encode_native(Heap &heap, Term value) {
    if (const std::optional<Bytes> bytes = bytes_of(heap, value)) return std::string(bytes->text());
    return value.is_boolean() ? encode_boolean(value) : encode_integer(value);
}

std::optional<int> level_of(Term level) { return level == "socket"_atom ? SOL_SOCKET : to_int(level); }

}  // namespace clause::sockets
