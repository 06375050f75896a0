// A socket's dealings with its port, the poller and the processes that wait for it.
#include "native/inet/socket.hpp"

#include "core/external/external.hpp"
#include "core/scheduler/clock.hpp"
#include "core/term/bitstring.hpp"

namespace clause::inet {

Term make_result(Heap &heap, Fault fault) {
    if (fault == 0) return "ok"_atom;
    return heap.tuple("error"_atom, Atom::intern(name_of_fault(fault)));
}

Deadline deadline_after(std::int32_t milliseconds) {
    if (milliseconds == -1) return kNever;
    return monotonic_time() + std::uint32_t(milliseconds) * kNanosecondsPerMillisecond;
}

Term Socket::control(Heap &heap, std::uint32_t operation, ByteSpan data) {
    const std::uint32_t request = operation - kFirstOperation;
    Reader reader(data);
    Writer reply;
    const Fault fault = request <= UINT8_MAX ? answer(Request(request), reader, reply) : kBadPort;
    settle();
    const Term rest = heap.make_string(fault == 0 ? reply.written() : name_of_fault(fault));
    return rest.is_none() ? rest : heap.cons(Term::small(fault == 0 ? 1 : 0), rest);
}

void Socket::output(const IoVector &data) {
    Reader reader(data.chunks.empty() ? ByteSpan() : data.chunks[0].bytes);
    const std::string_view tag = reader.sized<std::uint16_t>();
    if (tag.empty()) return port_.exit("einval"_atom);
    send({port_.caller(), tag}, data, sizeof(std::uint16_t) + tag.size());
    settle();
}

void Socket::timeout() {
    alarm_ = kNever;
    expire(monotonic_time());
    settle();
}

void Socket::stop() {
    finish_waiting(kClosed);
    close();
}

void Socket::close() {
    if (state_ == State::closed) return;
    state_ = State::closed;
    is_awaiting_[0] = is_awaiting_[1] = false;
    if (settings_.may_linger) system_.stop_lingering();
    close_descriptor(std::exchange(system_.descriptor, -1));
}

/// Requests to the poller and the timer are never withdrawn. One that is no longer needed is answered in
/// vain.
void Socket::settle() {
    const auto handler = [](SharedObject *owner, Descriptor /*stream*/, Direction direction) {
        Port &port = *static_cast<Port *>(owner);
        const Entered entered(port);
        if (!entered) return;
        auto &socket = *static_cast<Socket *>(port.instance());
        socket.is_awaiting_[int(direction)] = false;
        if (!socket.is_ignored_ && socket.wants(direction)) socket.on_ready(direction);
        socket.settle();
    };
    for (const Direction direction : {Direction::read, Direction::write}) {
        if (is_awaiting_[int(direction)] || is_ignored_ || !wants(direction)) continue;
        is_awaiting_[int(direction)] = true;
        await_ready(descriptor(), direction, {handler, &port_});
    }
    if (const Deadline next = next_deadline(); next < alarm_) {
        alarm_ = next;
        const std::int64_t left = std::max<std::int64_t>(next - monotonic_time(), 0);
        port_.set_timer((left + kNanosecondsPerMillisecond - 1) / kNanosecondsPerMillisecond);
    }
}

Waiter Socket::admit_caller(Writer &reply, Deadline deadline) {
    reply.number(++last_number_);
    return {port_.caller(), last_number_, deadline};
}

void Socket::answer_waiter(const Waiter &waiter, Heap &heap, Term result) const {
    port_.send(waiter.process, heap.tuple("inet_async"_atom, port_.id(), Term::small(waiter.number), result));
}

void Socket::fail_waiter(const Waiter &waiter, Fault fault) const {
    Heap scratch;
    answer_waiter(waiter, scratch, make_result(scratch, fault));
}

void Socket::finish_waiting(Fault fault) {
    if (const std::optional<Waiter> waiter = std::exchange(waiter_, std::nullopt))
        fail_waiter(*waiter, fault);
}

void Socket::answer_sender(Sender sender, Fault fault) const {
    Heap scratch;
    const Term tag = decode_external(scratch, as_bytes(sender.tag));
    if (tag.is_none()) return port_.exit("einval"_atom);
    port_.send(sender.process,
               scratch.tuple("inet_reply"_atom, port_.id(), make_result(scratch, fault), tag));
}

void Socket::report_error(Atom tag, Fault fault) const {
    Heap scratch;
    port_.send(scratch.tuple(tag, port_.id(), Atom::intern(name_of_fault(fault))));
}

void Socket::report_empty_queue() {
    if (!extras_) return;
    Heap scratch;
    for (const Pid subscriber : std::exchange(extras_->subscribers, {}))
        port_.send(subscriber, scratch.tuple("empty_out_q"_atom, port_.id()));
}

Term Socket::make_data(Heap &heap, ByteSpan bytes, Blob *blob) const {
    const std::size_t header = std::uint32_t(settings_.header);
    const bool is_binary =
        settings_.is_binary != 0 && (settings_.delivers_terms != 0 || port_.options.is_binary);
    if (!is_binary || header > bytes.size()) return heap.make_string(as_text(bytes));
    const ByteSpan body = bytes.subspan(header);
    const Term binary = blob != nullptr ? make_binary_in(heap, *blob, body) : make_binary(heap, body);
    return header == 0 || binary.is_none() ? binary : heap.make_string(as_text(bytes.first(header)), binary);
}

void Socket::deliver_to_waiter(Heap &heap, Term packet) {
    if (const std::optional<Waiter> waiter = std::exchange(waiter_, std::nullopt))
        answer_waiter(*waiter, heap, heap.tuple("ok"_atom, packet));
}

void Socket::deliver_to_owner(Term message) {
    port_.send(message);
    count_delivery();
}

void Socket::deliver_as_port(Heap &heap, Term data, std::size_t size) {
    port_.send_data(heap, data, size);
    count_delivery();
}

void Socket::count_delivery() {
    if (active_ == Active::once) active_ = Active::no;
    if (active_ == Active::counted && --active_count_ == 0) turn_passive();
}

void Socket::turn_passive() {
    active_ = Active::no;
    Heap scratch;
    port_.send(
        scratch.tuple(type_ == SocketType::stream ? "tcp_passive"_atom : "udp_passive"_atom, port_.id()));
}

}  // namespace clause::inet
