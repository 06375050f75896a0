// Reading a stream and cutting it into packets.
#include "builtins/binary/http.hpp"
#include "builtins/binary/tls_record.hpp"
#include "core/term/bitstring.hpp"
#include "native/inet/tcp_socket.hpp"

namespace clause::inet {
namespace {

struct PacketType {
    Framing framing;
    /// No packet is shorter.
    std::uint8_t least_size;
    HttpStrings strings = HttpStrings::lists;
};

/// In the order of prim_inet's numbers.
constexpr PacketType kPacketTypes[] = {
    {Framing::raw, 1},
    {Framing::length1, 1},
    {Framing::length2, 2},
    {Framing::length4, 4},
    {Framing::asn1, 2},
    {Framing::sunrm, 4},
    {Framing::cdr, 12},
    {Framing::fcgi, 8},
    {Framing::line, 1},
    {Framing::tpkt, 4},
    {Framing::http_start, 1},
    {Framing::http_header, 1},
    {Framing::ssl_tls, 5},
    {Framing::http_start, 1, HttpStrings::binaries},
    {Framing::http_header, 1, HttpStrings::binaries},
};

const PacketType &type_of(const Settings &settings) {
    const auto number = std::uint32_t(settings.packet);
    return kPacketTypes[number < std::size(kPacketTypes) ? number : 0];
}

bool is_http(Framing framing) { return framing == Framing::http_start || framing == Framing::http_header; }

Result copy_tls_record(Heap &heap, ByteSpan packet, PortId socket) {
    const Bitstring copy(TRY(make_binary(heap, packet)));
    return parse_tls_record(heap, {{copy.bits().data, packet.size()}, copy}, packet.size(), socket);
}

}  // namespace

Fault TcpSocket::request_input(Reader &reader, Writer &reply) {
    constexpr std::uint32_t kLargestRequest = 64 << 20;
    const std::int32_t timeout = reader.integer();
    const auto size = reader.number<std::uint32_t>();
    if (state_ != State::connected) {
        if (next_receive_fault_ != ENOTCONN) next_send_fault_ = ENOTCONN;
        return std::exchange(next_receive_fault_, ENOTCONN);
    }
    if (is_active() || !reader.is_spent() || (size != 0 && framing() != Framing::raw)) return EINVAL;
    if (size > kLargestRequest) return ENOMEM;
    if (waiter_) return EALREADY;
    waiter_ = admit_caller(reply, deadline_after(timeout));
    wanted_size_ = size;
    // In a conversation the answer has seldom come yet, and the poller will say when it has.
    if (is_ignored() || (timeout != 0 && was_drained_ && is_watched(descriptor(), Direction::read))) {
        deliver_packets();
    } else {
        receive();
    }
    if (timeout == 0) finish_waiting(kTimeout);
    return 0;
}

Fault TcpSocket::put_back(Reader &reader) {
    if (state_ != State::connected) return ENOTCONN;
    if (!input_.put_back(as_bytes(reader.rest()))) return ENOMEM;
    deliver_packets();
    return 0;
}

Framing TcpSocket::framing() const {
    const Framing chosen = type_of(settings_).framing;
    return chosen == Framing::http_start && is_in_http_head_ ? Framing::http_header : chosen;
}

PacketExtent TcpSocket::measure() const {
    const Framing current = framing();
    const auto buffer = std::uint32_t(settings_.buffer);
    if (current == Framing::raw && !is_active() && wanted_size_ != 0)
        return {PacketExtent::State::known, wanted_size_};
    const PacketLimits limits{std::uint32_t(settings_.packet_size), buffer, char(settings_.line_delimiter)};
    return measure_packet(current, as_text(input_.bytes()), limits);
}

std::size_t TcpSocket::deliver_packets() {
    while (wants_packet() && port_.is_open()) {
        const PacketExtent extent = measure();
        if (extent.state == PacketExtent::State::invalid) {
            end_input(EMSGSIZE);
            break;
        }
        if (extent.state == PacketExtent::State::unknown || extent.size > input_.size())
            return size_of_next_read(extent);
        deliver(extent);
    }
    return 0;
}

std::size_t TcpSocket::size_of_next_read(const PacketExtent &extent) const {
    const std::size_t held = input_.size();
    const std::size_t buffer = settings_.buffer;
    const bool is_raw = framing() == Framing::raw;
    const bool reads_ahead = settings_.read_ahead != 0 && !is_raw;
    if (extent.state == PacketExtent::State::known)
        return std::max(extent.size, reads_ahead ? buffer : 0) - held;
    if (!reads_ahead && !is_raw) return std::max<std::size_t>(type_of(settings_).least_size, held + 1) - held;
    return held < buffer ? buffer - held : held;
}

void TcpSocket::receive() {
    constexpr int kMostReads = 16;
    std::size_t wanted = deliver_packets();
    for (int reads = 0; wanted != 0 && reads < kMostReads; ++reads) {
        std::uint8_t *room = input_.room_for(wanted);
        if (room == nullptr) return end_input(ENOMEM);
        const ssize_t size = recv(descriptor(), room, wanted, 0);
        const Fault fault = fault_of(size);
        input_.grow(std::max<ssize_t>(size, 0));
        was_drained_ = size != ssize_t(wanted);
        if (fault == EAGAIN) return;
        if (size <= 0) return end_input(fault == ECONNRESET && settings_.show_econnreset == 0 ? 0 : fault);
        wanted = deliver_packets();
        if (was_drained_) return;
    }
}

Result TcpSocket::parse_http(Heap &heap, ByteSpan packet) {
    const HttpStrings strings = type_of(settings_).strings;
    const bool is_start = framing() == Framing::http_start;
    const Term parsed =
        TRY((is_start ? parse_http_start : parse_http_header)(heap, as_text(packet), strings));
    is_in_http_head_ = is_start ? Tuple(parsed)[0] != "http_error"_atom : parsed != "http_eoh"_atom;
    return parsed;
}

Result TcpSocket::take_packet(Heap &heap, const PacketExtent &extent) {
    const Framing current = settings_.delivers_terms != 0 ? framing() : Framing::raw;
    const ByteSpan whole = input_.bytes().first(extent.size);
    const ByteSpan body = whole.first(extent.size - extent.hidden_back).subspan(extent.hidden_front);
    const Result packet = is_http(current) ? parse_http(heap, whole)
                          : current == Framing::ssl_tls
                              ? copy_tls_record(heap, whole, port_.id())
                              : make_data(heap, body, input_.blob_to_share(body.size()));
    received_.add(extent.size);
    input_.drop(extent.size);
    return packet;
}

std::optional<Result> TcpSocket::receive_at_once(Heap &heap, std::uint32_t size) {
    if (input_.size() == 0 || is_active() || waiter_ || settings_.delivers_terms == 0) return std::nullopt;
    if (size != 0 && framing() != Framing::raw) return std::nullopt;
    wanted_size_ = size;
    const PacketExtent extent = measure();
    if (extent.state != PacketExtent::State::known || extent.size > input_.size()) return std::nullopt;
    return take_packet(heap, extent);
}

void TcpSocket::deliver(const PacketExtent &extent) {
    Heap scratch;
    const Result packet = take_packet(scratch, extent);
    if (packet.failed()) return end_input(ENOMEM);
    if (settings_.delivers_terms == 0) {
        if (!is_active()) waiter_.reset();
        return deliver_as_port(scratch, packet.value(),
                               extent.size - extent.hidden_front - extent.hidden_back);
    }
    if (!is_active()) return deliver_to_waiter(scratch, packet.value());
    if (framing() == Framing::ssl_tls) return deliver_to_owner(packet.value());
    deliver_to_owner(
        scratch.tuple(is_http(framing()) ? "http"_atom : "tcp"_atom, port_.id(), packet.value()));
}

/// `fault` is zero if the other side has closed.
void TcpSocket::end_input(Fault fault) {
    if (blocked_) {
        unblock_sender(kClosed);
        discard_output();
    } else if (fault == 0) {
        next_send_fault_ = kClosed;
    }
    finish_transfer(fault == 0 ? ENOTCONN : fault);
    input_ = {};
    has_input_ended_ = true;
    if (!is_active()) {
        if (settings_.exit_on_close != 0) close();
        return finish_waiting(fault == 0 ? kClosed : fault);
    }
    if (fault != 0) report_error("tcp_error"_atom, fault);
    report_closed();
    if (settings_.exit_on_close != 0) return exit_quietly(fault);
    finish_waiting(kClosed);
    if (fault != 0) close();
}

}  // namespace clause::inet
