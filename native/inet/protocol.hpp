// The numbers that prim_inet uses, which OTP defines in inet_int.hrl.
#pragma once

#include <cerrno>
#include <cstdint>

#include "native/error_names.hpp"

namespace clause::inet {

/// What port_control's operation exceeds kFirstOperation by.
enum class Request : std::uint8_t {
    open = 1,
    close = 2,
    connect = 3,
    peer = 4,
    name = 5,
    bind = 6,
    set_options = 7,
    get_options = 8,
    statistics = 11,
    host_name = 12,
    adopt = 13,
    descriptor = 14,
    type = 15,
    status = 16,
    service_by_name = 17,
    service_by_port = 18,
    set_name = 19,
    set_peer = 20,
    interface_names = 21,
    get_interface = 22,
    set_interface = 23,
    subscribe = 24,
    interface_addresses = 25,
    accept = 26,
    listen = 27,
    ignore = 28,
    names = 29,
    peers = 30,
    receive = 42,
    unreceive = 43,
    shutdown = 44,
    send_file = 45,
    receive_datagram = 60,
};

inline constexpr std::uint32_t kFirstOperation = 0x03f1a300;

enum Family : std::uint8_t {
    family_unspecified = 0,
    family_ipv4 = 1,
    family_ipv6 = 2,
    family_any = 3,
    family_loopback = 4,
    family_local = 5,
    family_unknown = 6,
};

enum class SocketType : std::uint8_t { stream = 1, datagram = 2 };

enum class Option : std::uint8_t {
    reuseaddr = 0,
    keepalive = 1,
    dontroute = 2,
    linger = 3,
    broadcast = 4,
    sndbuf = 6,
    recbuf = 7,
    priority = 8,
    tos = 9,
    nodelay = 10,
    multicast_if = 11,
    multicast_ttl = 12,
    multicast_loop = 13,
    add_membership = 14,
    drop_membership = 15,
    ipv6_v6only = 16,
    reuseport = 17,
    reuseport_lb = 18,
    exclusiveaddruse = 19,
    buffer = 20,
    header = 21,
    active = 22,
    packet = 23,
    mode = 24,
    deliver = 25,
    exit_on_close = 26,
    high_watermark = 27,
    low_watermark = 28,
    send_timeout = 30,
    delay_send = 31,
    packet_size = 32,
    read_packets = 33,
    raw = 34,
    send_timeout_close = 35,
    high_msgq_watermark = 36,
    low_msgq_watermark = 37,
    netns = 38,
    show_econnreset = 39,
    line_delimiter = 40,
    tclass = 41,
    bind_to_device = 42,
    recvtos = 43,
    recvtclass = 44,
    pktoptions = 45,
    ttl = 46,
    recvttl = 47,
    nopush = 48,
    read_ahead = 49,
    non_block_send = 50,
    keepcnt = 51,
    keepidle = 52,
    keepintvl = 53,
    user_timeout = 54,
    debug = 99,
};

/// Zero for success, a value of errno, or one of the drivers' own errors below.
using Fault = int;
inline constexpr Fault kBadPort = -1;
inline constexpr Fault kClosed = -2;
inline constexpr Fault kTimeout = -3;
inline constexpr Fault kSystemLimit = -4;

inline const char *name_of_fault(Fault fault) {
    constexpr const char *kOwn[] = {"exbadport", "closed", "timeout", "system_limit"};
    return fault < 0 ? kOwn[-fault - 1] : name_of_error(fault);
}

/// For what a system call gave.
inline Fault fault_of(std::int64_t result) { return result < 0 ? errno : 0; }

}  // namespace clause::inet
