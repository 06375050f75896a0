// How connections begin and end.
#include "core/process/signals.hpp"
#include "native/inet/tcp_socket.hpp"

namespace clause::inet {

Fault TcpSocket::answer(Request request, Reader &reader, Writer &reply) {
    switch (request) {
        case Request::connect:
            return connect(reader, reply);
        case Request::listen:
            return listen(reader);
        case Request::accept:
            return request_connection(reader, reply);
        case Request::receive:
            return request_input(reader, reply);
        case Request::unreceive:
            return put_back(reader);
        case Request::shutdown:
            return shut_down(reader);
        case Request::send_file:
            return send_file(reader);
        default:
            return Socket::answer(request, reader, reply);
    }
}

bool TcpSocket::wants(Direction direction) const {
    if (direction == Direction::write) return state_ == State::connecting || has_output();
    // The end of the input is told once to an owner, but to each process that asks.
    return port_.is_open() && (is_accepting() || (wants_packet() && (waiter_ || !has_input_ended_)));
}

void TcpSocket::on_ready(Direction direction) {
    if (state_ == State::listening) return serve_acceptors();
    if (state_ == State::connecting) return finish_connecting();
    if (direction == Direction::read) return receive();
    if (transfer_ && transfer_->preceding == 0) return write_file();
    write_queue();
}

Deadline TcpSocket::next_deadline() const {
    return std::min({Socket::next_deadline(), blocked_ ? blocked_->deadline : kNever,
                     is_accepting() ? acceptors_deadline_ : kNever});
}

void TcpSocket::expire(Deadline now) {
    if (Socket::next_deadline() <= now) {
        // The poller may not have been asked since the request.
        if (wants_packet() && !is_ignored()) receive();
        if (state_ == State::connecting) close();
        finish_waiting(kTimeout);
    }
    if (blocked_ && blocked_->deadline <= now) {
        unblock_sender(kTimeout);
        if (settings_.send_timeout_close != 0) {
            finish_waiting(kClosed);
            close();
        }
    }
    acceptors_deadline_ = kNever;
    acceptors_.remove_if([this, now](const Acceptor &acceptor) {
        if (acceptor.deadline > now) {
            acceptors_deadline_ = std::min(acceptors_deadline_, acceptor.deadline);
            return false;
        }
        port_.demonitor(acceptor.monitor);
        fail_waiter(acceptor, kTimeout);
        return true;
    });
}

void TcpSocket::on_options_set(bool has_set_active) {
    if (!is_active()) return;
    if (state_ != State::closed) {
        if (has_set_active) has_input_ended_ = false;
        deliver_packets();
    } else if (has_set_active) {
        report_closed();
        if (settings_.exit_on_close != 0) exit_quietly(0);
    }
}

Fault TcpSocket::connect(Reader &reader, Writer &reply) {
    if (state_ == State::closed) return kBadPort;
    if (state_ != State::open) return state_ == State::connected ? EISCONN : EINVAL;
    const std::int32_t timeout = reader.integer();
    Address address;
    if (const Fault fault = address.read(reader, system_.domain)) return fault;
    const Fault fault = fault_of(::connect(descriptor(), &address.generic, address.size));
    if (fault != 0 && fault != EINPROGRESS) return fault;
    waiter_ = admit_caller(reply, deadline_after(timeout));
    state_ = fault == 0 ? State::connected : State::connecting;
    if (fault == 0) finish_waiting(0);
    return 0;
}

void TcpSocket::finish_connecting() {
    const Fault fault = system_.get<int>(SOL_SOCKET, SO_ERROR).value_or(EBADF);
    state_ = fault == 0 ? State::connected : State::open;
    finish_waiting(fault);
}

Fault TcpSocket::listen(Reader &reader) {
    const int backlog = reader.number<std::uint16_t>();
    if (state_ == State::closed) return kBadPort;
    if (!reader.is_spent() || waiter_) return EINVAL;
    if (::listen(descriptor(), backlog) < 0) return errno;
    state_ = State::listening;
    return 0;
}

Fault TcpSocket::request_connection(Reader &reader, Writer &reply) {
    const std::int32_t timeout = reader.integer();
    if (state_ != State::listening || !reader.is_spent()) return EINVAL;
    const Waiter acceptor = admit_caller(reply, deadline_after(timeout));
    if (!is_accepting() && accept_for(acceptor)) return 0;
    if (timeout == 0) {
        fail_waiter(acceptor, kTimeout);
    } else if (const Word monitor = port_.monitor(acceptor.process)) {
        acceptors_.push_back({acceptor, monitor});
        acceptors_deadline_ = std::min(acceptors_deadline_, acceptor.deadline);
    }
    return 0;
}

bool TcpSocket::accept_for(const Waiter &acceptor) {
    const Descriptor accepted = accept4(descriptor(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (accepted < 0) {
        const Fault fault = errno;
        if (fault != EAGAIN) fail_waiter(acceptor, fault);
        return fault != EAGAIN;
    }
    const Counted<Port> port = Port::create(port_.driver(), port_.name(), acceptor.process, {});
    if (!port) {
        close_descriptor(accepted);
        fail_waiter(acceptor, kSystemLimit);
        return true;
    }
    const Entered entered(*port);
    auto *connection = new TcpSocket(*port);
    connection->state_ = State::connected;
    connection->system_ = {accepted, system_.domain};
    connection->settings_ = settings_.inherited();
    port->start(connection);
    Heap scratch;
    answer_waiter(acceptor, scratch, scratch.tuple("ok"_atom, port->id()));
    return true;
}

void TcpSocket::serve_acceptors() {
    for (; is_accepting() && accept_for(acceptors_.front()); acceptors_.pop_front())
        port_.demonitor(acceptors_.front().monitor);
}

void TcpSocket::process_exit(Word monitor, Pid /*process*/) {
    acceptors_.remove_if([monitor](const Acceptor &acceptor) { return acceptor.monitor == monitor; });
}

void TcpSocket::report_closed() {
    if (std::exchange(has_reported_closed_, true)) return;
    Heap scratch;
    port_.send(scratch.tuple("tcp_closed"_atom, port_.id()));
}

/// The owner has had a message, and gets no exit signal.
void TcpSocket::exit_quietly(Fault fault) {
    send_unlink(port_.owner(), port_.id());
    send_unlink(port_.id(), port_.owner());
    port_.exit(fault == 0 ? "normal"_atom : Atom::intern(name_of_fault(fault)));
}

void TcpSocket::close() {
    for (const Acceptor &acceptor : std::exchange(acceptors_, {})) {
        port_.demonitor(acceptor.monitor);
        fail_waiter(acceptor, kClosed);
    }
    input_ = {};
    discard_output();
    Socket::close();
}

}  // namespace clause::inet
