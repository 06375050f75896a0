// Writing to a stream. What the system does not take at once is queued; a sender waits only if it finds a
// queue and leaves it above the high watermark.
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <climits>

#include "native/inet/tcp_socket.hpp"

namespace clause::inet {
namespace {

/// The pieces for one system call. What does not fit is left out.
class Gathered {
  public:
    explicit Gathered(std::size_t most_bytes) : room_(most_bytes) {}

    /// `skipped` is within the first chunk.
    void add(std::span<const IoChunk> chunks, std::size_t skipped = 0) {
        for (const IoChunk &chunk : chunks) {
            if (count_ == IOV_MAX || room_ == 0) return;
            const ByteSpan bytes = chunk.bytes.subspan(std::exchange(skipped, 0));
            const std::size_t size = std::min(bytes.size(), room_);
            if (size != 0) pieces_[count_++] = {const_cast<std::uint8_t *>(bytes.data()), size};
            room_ -= size;
        }
    }

    /// Gives the bytes written, or a Fault negated.
    ssize_t write_to(Descriptor stream) {
        const msghdr message{nullptr, 0, pieces_, count_, nullptr, 0, 0};
        const ssize_t written = count_ == 1
                                    ? ::send(stream, pieces_[0].iov_base, pieces_[0].iov_len, MSG_NOSIGNAL)
                                    : sendmsg(stream, &message, MSG_NOSIGNAL);
        if (written >= 0) return written;
        return errno == EAGAIN ? 0 : -errno;
    }

  private:
    iovec pieces_[IOV_MAX];
    std::size_t count_ = 0;
    std::size_t room_;
};

/// A reader that keeps up must not hold the scheduler.
constexpr std::size_t kMostBytesAtOnce = 4 << 20;

std::size_t width_of_length(Framing framing) {
    if (framing == Framing::length4) return 4;
    if (framing == Framing::length2) return 2;
    return framing == Framing::length1 ? 1 : 0;
}

}  // namespace

void TcpSocket::send(Sender sender, const IoVector &data, std::size_t skipped) {
    if (state_ != State::connected) {
        if (next_send_fault_ == ECONNRESET) next_receive_fault_ = kClosed;
        return answer_sender(sender, std::exchange(next_send_fault_, ENOTCONN));
    }
    const bool finds_queue = has_output();
    if (const Fault fault = transmit(data, skipped)) return answer_sender(sender, fault);
    if (!finds_queue || queue_.size() < std::size_t(settings_.high_watermark))
        return answer_sender(sender, 0);
    if (settings_.send_timeout == 0) return answer_sender(sender, kTimeout);
    blocked_ = {sender.process, std::string(sender.tag), deadline_after(settings_.send_timeout)};
    port_.set_busy(true);
}

Fault TcpSocket::send_at_once(const IoVector &data) {
    const Fault fault = transmit(data, 0);
    settle();
    return fault;
}

Fault TcpSocket::transmit(const IoVector &data, std::size_t skipped) {
    if (shutdown_ == Shutdown::pending) return fail_output(EPIPE, true);
    const std::uint32_t length = htonl(data.size - skipped);
    const ByteSpan prefix = ByteSpan(reinterpret_cast<const std::uint8_t *>(&length), sizeof length)
                                .last(width_of_length(framing()));
    const IoChunk front[] = {{prefix}};
    const std::size_t size = prefix.size() + data.size - skipped;
    sent_.add(size);

    std::size_t written = 0;
    if (size != 0 && !has_output() && settings_.delay_send == 0 && !is_ignored()) {
        Gathered pieces(kMostBytesAtOnce);
        pieces.add(front);
        pieces.add(data.chunks, skipped);
        const ssize_t outcome = pieces.write_to(descriptor());
        if (outcome < 0) return fail_output(Fault(-outcome), true);
        written = outcome;
    }
    if (written == size) return 0;
    const std::size_t written_of_prefix = std::min(written, prefix.size());
    const bool is_queued = queue_.add(front, written_of_prefix) &&
                           queue_.add(data.chunks, skipped + written - written_of_prefix);
    return is_queued ? 0 : fail_output(ENOMEM, true);
}

void TcpSocket::write_queue() {
    Gathered pieces(transfer_ ? std::min(transfer_->preceding, kMostBytesAtOnce) : kMostBytesAtOnce);
    pieces.add(queue_.chunks());
    const ssize_t written = pieces.write_to(descriptor());
    if (written < 0) return void(fail_output(Fault(-written)));
    queue_.drop(written);
    if (transfer_) transfer_->preceding -= written;
    after_writing();
}

void TcpSocket::after_writing() {
    if (queue_.size() <= std::size_t(settings_.low_watermark)) unblock_sender(0);
    if (has_output()) return;
    report_empty_queue();
    if (shutdown_ != Shutdown::pending) return;
    shutdown_ = Shutdown::done;
    if (shutdown(descriptor(), SHUT_WR) < 0) fail_output(errno);
}

Fault TcpSocket::send_file(Reader &reader) {
    const auto file = reader.object<Descriptor>();
    const auto offset = reader.number<off_t>();
    const auto size = reader.number<std::uint64_t>();
    if (!reader.is_spent() || transfer_) return EINVAL;
    if (state_ != State::connected) return ENOTCONN;
    // The file is closed if its process ends.
    const Descriptor own = fcntl(file, F_DUPFD_CLOEXEC, 0);
    if (own < 0) return errno;
    transfer_ = std::make_unique<FileTransfer>(port_.caller(), own, offset, size, queue_.size());
    return 0;
}

void TcpSocket::write_file() {
    FileTransfer &transfer = *transfer_;
    const ssize_t written = sendfile(descriptor(), transfer.file, &transfer.offset,
                                     std::min<std::uint64_t>(transfer.left, kMostBytesAtOnce));
    if (written < 0) {
        if (errno != EAGAIN) fail_output(errno);
        return;
    }
    transfer.left -= written;
    transfer.sent += written;
    if (written != 0 && transfer.left != 0) return;
    finish_transfer(0);
    after_writing();
}

void TcpSocket::finish_transfer(Fault fault) {
    const std::unique_ptr<FileTransfer> transfer = std::move(transfer_);
    if (!transfer) return;
    ::close(transfer->file);
    const bool is_closed = fault == ENOTCONN || fault == ECONNRESET || fault == EPIPE;
    Heap scratch;
    const Term result =
        fault == 0 ? scratch.tuple("ok"_atom, Term::small(std::uint32_t(transfer->sent)),
                                   scratch.make_unsigned(transfer->sent >> 32))
                   : scratch.tuple("error"_atom, Atom::intern(name_of_fault(is_closed ? kClosed : fault)));
    port_.send(transfer->process, scratch.tuple("sendfile"_atom, port_.id(), result));
}

Fault TcpSocket::shut_down(Reader &reader) {
    const int how = reader.byte();
    if (state_ != State::connected) return ENOTCONN;
    if (!reader.is_spent()) return EINVAL;
    if (how != SHUT_RD && has_output()) {
        shutdown_ = Shutdown::pending;
        return how == SHUT_WR ? 0 : fault_of(shutdown(descriptor(), SHUT_RD));
    }
    if (shutdown(descriptor(), how) < 0) return errno;
    if (how != SHUT_RD) shutdown_ = Shutdown::done;
    return 0;
}

void TcpSocket::unblock_sender(Fault fault) {
    const std::optional<BlockedSender> blocked = std::exchange(blocked_, std::nullopt);
    if (!blocked) return;
    port_.set_busy(false);
    answer_sender({blocked->process, blocked->tag}, fault);
}

void TcpSocket::discard_output() {
    unblock_sender(kClosed);
    finish_transfer(kClosed);
    queue_.drop(queue_.size());
    report_empty_queue();
}

void TcpSocket::flush() {
    const linger lingering = system_.get<linger>(SOL_SOCKET, SO_LINGER).value_or(linger{});
    if (transfer_ || is_ignored() || (lingering.l_onoff != 0 && lingering.l_linger == 0)) discard_output();
    finish_waiting(kClosed);
}

Fault TcpSocket::fail_output(Fault fault, bool has_sender) {
    // Unless this side has shut down, a broken pipe is a reset that came earlier.
    const bool is_reset = fault == ECONNRESET || (fault == EPIPE && shutdown_ == Shutdown::none);
    const Fault shown = is_reset && settings_.show_econnreset != 0 ? ECONNRESET : kClosed;
    if (is_active() && port_.is_open()) {
        if (shown == ECONNRESET) report_error("tcp_error"_atom, shown);
        report_closed();
    } else {
        if (!has_sender && !blocked_ && !transfer_) next_send_fault_ = shown;
        next_receive_fault_ = shown;
    }
    finish_waiting(kClosed);
    finish_transfer(fault);
    unblock_sender(shown);
    close();
    if (is_active() && settings_.exit_on_close != 0) exit_quietly(0);
    return shown;
}

}  // namespace clause::inet
