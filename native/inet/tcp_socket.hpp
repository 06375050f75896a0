// A port of tcp_inet: a listener, or one end of a connection.
#pragma once

#include <list>

#include "core/bits/packet.hpp"
#include "core/builtin/result.hpp"
#include "core/port/output_queue.hpp"
#include "native/inet/input_buffer.hpp"
#include "native/inet/socket.hpp"

namespace clause::inet {

class TcpSocket final : public Socket {
  public:
    explicit TcpSocket(Port &port) : Socket(port, SocketType::stream) {}

    void process_exit(Word monitor, Pid process) override;
    std::size_t queued_bytes() const override { return queue_.size(); }
    void flush() override;

    bool can_send_at_once() const { return state_ == State::connected && !has_output(); }
    Fault send_at_once(const IoVector &data);
    /// Empty unless it is passive and the packet has been read already.
    std::optional<Result> receive_at_once(Heap &heap, std::uint32_t size);

  private:
    struct Acceptor : Waiter {
        Word monitor;
    };

    /// The one whose data took the queue over the high watermark. The port is busy while it waits.
    struct BlockedSender {
        Pid process;
        std::string tag;
        Deadline deadline;
    };

    struct FileTransfer {
        Pid process;
        Descriptor file;
        off_t offset;
        std::uint64_t left;
        std::size_t preceding;  ///< The bytes in the queue that go first.
        std::uint64_t sent = 0;
    };

    // tcp_connection.cpp
    Fault answer(Request request, Reader &reader, Writer &reply) override;
    bool wants(Direction direction) const override;
    void on_ready(Direction direction) override;
    Deadline next_deadline() const override;
    void expire(Deadline now) override;
    void on_options_set(bool has_set_active) override;
    bool is_accepting() const override { return !acceptors_.empty(); }
    void close() override;
    Fault connect(Reader &reader, Writer &reply);
    void finish_connecting();
    Fault listen(Reader &reader);
    Fault request_connection(Reader &reader, Writer &reply);
    /// False if there is no connection for it yet.
    bool accept_for(const Waiter &acceptor);
    void serve_acceptors();
    void report_closed();
    void exit_quietly(Fault fault);

    // tcp_input.cpp
    Fault request_input(Reader &reader, Writer &reply);
    Fault put_back(Reader &reader);
    bool wants_packet() const { return state_ == State::connected && (is_active() || waiter_); }
    Framing framing() const;
    PacketExtent measure() const;
    /// Delivers what is whole and wanted. Gives how many bytes to read next, which is zero if none are
    /// wanted.
    std::size_t deliver_packets();
    std::size_t size_of_next_read(const PacketExtent &extent) const;
    void receive();
    Result take_packet(Heap &heap, const PacketExtent &extent);
    void deliver(const PacketExtent &extent);
    Result parse_http(Heap &heap, ByteSpan packet);
    void end_input(Fault fault);

    // tcp_output.cpp
    void send(Sender sender, const IoVector &data, std::size_t skipped) override;
    /// Writes what it can, and queues the rest.
    Fault transmit(const IoVector &data, std::size_t skipped);
    bool has_output() const { return queue_.size() != 0 || transfer_; }
    void write_queue();
    void write_file();
    void after_writing();
    Fault send_file(Reader &reader);
    void finish_transfer(Fault fault);
    Fault shut_down(Reader &reader);
    void unblock_sender(Fault fault);
    void discard_output();
    /// Closes the socket. Gives what to tell a sender, if the caller `has_sender`.
    Fault fail_output(Fault fault, bool has_sender = false);

    InputBuffer input_;
    std::uint32_t wanted_size_ = 0;  ///< By the waiter; zero for any.
    bool was_drained_ = false;       ///< By the last read.
    bool is_in_http_head_ = false;
    bool has_input_ended_ = false;
    bool has_reported_closed_ = false;

    OutputQueue queue_;
    std::optional<BlockedSender> blocked_;
    std::unique_ptr<FileTransfer> transfer_;
    enum class Shutdown : std::uint8_t { none, pending, done } shutdown_ = Shutdown::none;

    /// What the next call gets, for a connection that ended while there was nobody to tell.
    Fault next_receive_fault_ = ENOTCONN;
    Fault next_send_fault_ = ENOTCONN;

    std::list<Acceptor> acceptors_;
    Deadline acceptors_deadline_ = kNever;  ///< No later than any of theirs.
};

}  // namespace clause::inet
