// Where a packet ends in a stream of bytes, for each of the framings that Erlang calls packet types.
#pragma once

#include <cstdint>
#include <string_view>

namespace clause {

enum class Framing : std::uint8_t {
    raw,
    length1,
    length2,
    length4,
    asn1,
    cdr,
    sunrm,
    fcgi,
    tpkt,
    ssl_tls,
    line,
    http_start,   ///< A request line or a status line.
    http_header,  ///< A field, with the lines that continue it.
};

struct PacketLimits {
    std::uint32_t packet_size = 0;  ///< A longer body or line is invalid; 0 for no limit.
    std::uint32_t line_length = 0;  ///< Cuts a longer line into packets; for HTTP, stands in for packet_size.
    char line_delimiter = '\n';
};

struct PacketExtent {
    enum class State : std::uint8_t { known, unknown, invalid };

    State state;
    /// Of the whole packet, which may be more than has come so far.
    std::size_t size = 0;
    /// The bytes at either end that Erlang code does not see.
    std::size_t hidden_front = 0;
    std::size_t hidden_back = 0;
};

/// The extent of the packet with which `bytes` start.
PacketExtent measure_packet(Framing framing, std::string_view bytes, const PacketLimits &limits);

/// Whether a packet of `ssl_tls`, or its first five bytes, is a client's hello in the format of SSL 2.
inline bool is_ssl2_hello(std::string_view packet) { return (packet[0] & 0x80) != 0 && packet[2] == 1; }

}  // namespace clause
