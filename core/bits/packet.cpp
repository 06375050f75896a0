#include "core/bits/packet.hpp"

#include <bit>
#include <limits>

namespace clause {
namespace {

constexpr PacketExtent kUnknown{PacketExtent::State::unknown};
constexpr PacketExtent kInvalid{PacketExtent::State::invalid};

constexpr PacketExtent whole(std::size_t size) { return {PacketExtent::State::known, size}; }

constexpr bool exceeds(std::uint64_t size, std::uint32_t limit) { return limit != 0 && size > limit; }

class Framer {
  public:
    Framer(std::string_view bytes, const PacketLimits &limits) : bytes_(bytes), limits_(limits) {}

    PacketExtent length_prefixed(std::size_t width) const {
        if (bytes_.size() < width) return kUnknown;
        PacketExtent extent = with_header(width, number(0, width));
        extent.hidden_front = width;
        return extent;
    }

    PacketExtent asn1() const {
        if (bytes_.size() < 2) return kUnknown;
        std::size_t length_at = 1;
        if ((number(0) & 0x1F) == 0x1F) {
            while (length_at < bytes_.size() && number(length_at) >= 0x80) ++length_at;
            if (++length_at >= bytes_.size()) return kUnknown;
        }
        const std::uint32_t length = number(length_at);
        if (length < 0x80) return with_header(length_at + 1, length);
        const std::size_t width = length & 0x7F;
        if (bytes_.size() - length_at - 1 < width) return kUnknown;
        return width > 4 ? kInvalid : with_header(length_at + 1 + width, number(length_at + 1, width));
    }

    PacketExtent cdr() const {
        if (bytes_.size() < 12) return kUnknown;
        if (!bytes_.starts_with("GIOP")) return kInvalid;
        const bool is_little_endian = (number(6) & 1) != 0;
        return with_header(12, is_little_endian ? std::byteswap(number(8, 4)) : number(8, 4));
    }

    PacketExtent sunrm() const {
        return bytes_.size() < 4 ? kUnknown : with_header(4, number(0, 4) & 0x7FFFFFFF);
    }

    PacketExtent fcgi() const {
        if (bytes_.size() < 8) return kUnknown;
        if (number(0) != 1) return kInvalid;
        PacketExtent extent = with_header(8, number(4, 2) + number(6));
        extent.hidden_back = number(6);
        return extent;
    }

    PacketExtent tpkt() const {
        if (bytes_.size() < 4) return kUnknown;
        return number(0) == 3 ? with_header(4, std::int64_t{number(2, 2)} - 4) : kInvalid;
    }

    PacketExtent ssl_tls() const {
        if (bytes_.size() < 5) return kUnknown;
        return with_header(5, is_ssl2_hello(bytes_) ? std::int64_t{number(0, 2) & 0x7FFF} - 3 : number(3, 2));
    }

    PacketExtent line() const {
        const std::size_t delimiter = bytes_.find(limits_.line_delimiter);
        const bool is_complete = delimiter != std::string_view::npos;
        const std::size_t size = is_complete ? delimiter + 1 : bytes_.size();
        if (exceeds(size, limits_.packet_size)) return kInvalid;
        if (limits_.line_length != 0 && size >= limits_.line_length) return whole(limits_.line_length);
        return is_complete ? whole(size) : kUnknown;
    }

    /// A field goes on over lines that start with a blank, so its end shows only in the byte after it.
    PacketExtent http_line(bool is_field) const {
        if (bytes_ == "\n" || bytes_ == "\r\n") return whole(bytes_.size());
        const std::uint32_t limit = limits_.packet_size != 0 ? limits_.packet_size : limits_.line_length;
        for (std::size_t end = 0;;) {
            end = bytes_.find('\n', end) + 1;
            if (end == 0) return exceeds(bytes_.size() + 1, limit) ? kInvalid : kUnknown;
            const bool may_go_on = is_field && end == bytes_.size();
            if (is_field && !may_go_on && end > 2 && (bytes_[end] == ' ' || bytes_[end] == '\t')) continue;
            if (exceeds(end, limit)) return kInvalid;
            return may_go_on ? kUnknown : whole(end);
        }
    }

  private:
    /// Big-endian.
    std::uint32_t number(std::size_t start, std::size_t width = 1) const {
        std::uint32_t value = 0;
        for (const char byte : bytes_.substr(start, width)) value = value << 8 | std::uint8_t(byte);
        return value;
    }

    PacketExtent with_header(std::size_t header, std::int64_t body) const {
        const std::uint64_t size = header + body;
        if (body < 0 || exceeds(body, limits_.packet_size) || size > std::numeric_limits<std::int32_t>::max())
            return kInvalid;
        return whole(size);
    }

    std::string_view bytes_;
    const PacketLimits &limits_;
};

}  // namespace

PacketExtent measure_packet(Framing framing, std::string_view bytes, const PacketLimits &limits) {
    const Framer framer(bytes, limits);
    switch (framing) {
        case Framing::raw:
            break;
        case Framing::length1:
            return framer.length_prefixed(1);
        case Framing::length2:
            return framer.length_prefixed(2);
        case Framing::length4:
            return framer.length_prefixed(4);
        case Framing::asn1:
            return framer.asn1();
        case Framing::cdr:
            return framer.cdr();
        case Framing::sunrm:
            return framer.sunrm();
        case Framing::fcgi:
            return framer.fcgi();
        case Framing::tpkt:
            return framer.tpkt();
        case Framing::ssl_tls:
            return framer.ssl_tls();
        case Framing::line:
            return framer.line();
        case Framing::http_start:
            return framer.http_line(false);
        case Framing::http_header:
            return framer.http_line(true);
    }
    return bytes.empty() ? kUnknown : whole(bytes.size());
}

}  // namespace clause
