#include "native/inet/udp_socket.hpp"

#include "core/memory/scratch_array.hpp"

namespace clause::inet {
namespace {

msghdr describe_message(Address &address, iovec &body, AncillaryBuffer &ancillary) {
    return {&address.generic, address.size, &body, 1, &ancillary, sizeof ancillary, 0};
}

}  // namespace

Fault UdpSocket::answer(Request request, Reader &reader, Writer &reply) {
    if (request == Request::connect) return connect(reader, reply);
    if (request == Request::receive_datagram) return request_input(reader, reply);
    return Socket::answer(request, reader, reply);
}

/// Without an address it undoes the connection.
Fault UdpSocket::connect(Reader &reader, Writer &reply) {
    if (state_ == State::closed) return kBadPort;
    Address address;
    if (reader.has_more()) {
        reader.integer();  // It never has to wait.
        if (const Fault fault = address.read(reader, system_.domain)) return fault;
    }
    state_ = State::open;
    if (::connect(descriptor(), &address.generic, address.size) < 0) return errno;
    if (address.domain() != AF_UNSPEC) state_ = State::connected;
    fail_waiter(admit_caller(reply), 0);
    return 0;
}

void UdpSocket::send(Sender sender, const IoVector &data, std::size_t skipped) {
    // The address may lie in several chunks, and a datagram is small.
    ScratchArray<std::uint8_t> joined;
    ByteSpan bytes = data.chunks[0].bytes;
    if (data.chunks.size() > 1) {
        if (data.size <= INT32_MAX) joined = ScratchArray<std::uint8_t>(data.size);
        if (!joined) return answer_sender(sender, EMSGSIZE);
        std::uint8_t *next = joined.data();
        for (const IoChunk &chunk : data.chunks) next = std::ranges::copy(chunk.bytes, next).out;
        bytes = {joined.data(), data.size};
    }
    Reader reader(bytes.subspan(skipped));
    answer_sender(sender, send_datagram(reader));
}

Fault UdpSocket::send_datagram(Reader &reader) {
    if (state_ == State::closed) return EINVAL;
    Address address;
    const Fault unusable = address.read(reader, system_.domain);
    // A connected socket is given `any`, even if it is local.
    if (unusable != 0 && (state_ != State::connected || unusable != EINVAL)) return unusable;
    Reader options(as_bytes(reader.sized<std::uint32_t>()));
    const std::string_view bytes = reader.rest();
    iovec body{const_cast<char *>(bytes.data()), bytes.size()};
    AncillaryBuffer ancillary;
    msghdr message = describe_message(address, body, ancillary);
    if (reader.is_spoiled() || !read_ancillary(options, message)) return EINVAL;
    if (state_ == State::connected) message.msg_name = nullptr;
    sent_.add(bytes.size());
    return fault_of(sendmsg(descriptor(), &message, MSG_NOSIGNAL));
}

Fault UdpSocket::request_input(Reader &reader, Writer &reply) {
    const std::int32_t timeout = reader.integer();
    reader.integer();  // A length means nothing for datagrams.
    if (state_ == State::closed) return kBadPort;
    if (is_active() || !reader.is_spent()) return EINVAL;
    if (waiter_) return EALREADY;
    waiter_ = admit_caller(reply, deadline_after(timeout));
    if (!receive_datagram() && timeout == 0) finish_waiting(kTimeout);
    return 0;
}

bool UdpSocket::wants(Direction direction) const {
    return direction == Direction::read && state_ != State::closed && (is_active() || waiter_);
}

void UdpSocket::on_ready(Direction direction) {
    constexpr std::int32_t kMostAtOnce = 1000;
    std::int32_t left = std::min(settings_.read_packets, kMostAtOnce);
    while (receive_datagram() && --left > 0 && wants(direction)) {
    }
}

void UdpSocket::expire(Deadline now) {
    if (next_deadline() <= now) finish_waiting(kTimeout);
}

bool UdpSocket::receive_datagram() {
    const ScratchArray<std::uint8_t> buffer(settings_.buffer);
    Address source;
    iovec body{buffer.data(), std::size_t(settings_.buffer)};
    AncillaryBuffer ancillary;
    msghdr message = describe_message(source, body, ancillary);
    const ssize_t size = buffer ? recvmsg(descriptor(), &message, 0) : -1;
    if (size >= 0) {
        source.size = message.msg_namelen;
        deliver(source, {buffer.data(), std::size_t(size)}, message);
        return true;
    }
    const Fault fault = buffer ? errno : ENOMEM;
    if (fault == EAGAIN) return false;
    if (is_active()) {
        report_error("udp_error"_atom, fault);
    } else {
        finish_waiting(fault);
    }
    return true;
}

void UdpSocket::deliver(const Address &source, ByteSpan bytes, msghdr &message) {
    received_.add(bytes.size());
    Heap scratch;
    Writer addressed;
    const bool is_for_port = is_active() && settings_.delivers_terms == 0;
    if (!is_active() || is_for_port) source.write(addressed);
    if (is_for_port) {
        addressed.text(as_text(bytes));
        bytes = as_bytes(addressed.written());
    }
    Term data = make_data(scratch, bytes, nullptr);
    if (!is_active() && !data.is_none()) data = scratch.make_string(addressed.written(), data);
    if (data.is_none()) return port_.exit("enomem"_atom);
    if (is_for_port) return deliver_as_port(scratch, data, bytes.size());

    const Term ancillary = make_ancillary(scratch, message);
    if (!is_active())
        return deliver_to_waiter(scratch, ancillary.is_nil() ? data : scratch.tuple(data, ancillary));
    const Term host = source.host_term(scratch);
    const Term port = Term::small(source.port());
    deliver_to_owner(ancillary.is_nil() ? scratch.tuple("udp"_atom, port_.id(), host, port, data)
                                        : scratch.tuple("udp"_atom, port_.id(), host, port, ancillary, data));
}

}  // namespace clause::inet
