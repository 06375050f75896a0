// What the ports of tcp_inet and udp_inet have in common.
//
// A request that may have to wait is answered at once with a number, and later by the message
// {inet_async, Port, Number, Result}. Nothing here tells the poller or the timer what to do: whenever a
// socket has been called, `settle` derives that from its state.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/port/port.hpp"
#include "native/inet/address.hpp"
#include "native/inet/settings.hpp"
#include "native/inet/system_options.hpp"
#include "native/inet/traffic.hpp"
#include "native/poller.hpp"

namespace clause::inet {

/// Of monotonic_time.
using Deadline = std::int64_t;
inline constexpr Deadline kNever = INT64_MAX;

/// `milliseconds` is unsigned, and all ones for no limit.
Deadline deadline_after(std::int32_t milliseconds);

/// `ok` or {error, Name}.
Term make_result(Heap &heap, Fault fault);

/// A process that waits for the answer to a request.
struct Waiter {
    Pid process;
    std::uint16_t number;
    Deadline deadline = kNever;
};

/// A process that waits for {inet_reply, Port, Result, Tag}. The tag is in the external format.
struct Sender {
    Pid process;
    std::string_view tag;
};

class Socket : public DriverInstance {
  public:
    Term control(Heap &heap, std::uint32_t operation, ByteSpan data) final;
    void output(const IoVector &data) final;
    void timeout() final;
    void stop() final;

  protected:
    enum class State : std::uint8_t { closed, open, listening, connecting, connected };
    enum class Active : std::uint8_t { no, always, once, counted };

    Socket(Port &port, SocketType type) : port_(port), type_(type) {}

    /// Overriders pass on the requests that they do not know.
    virtual Fault answer(Request request, Reader &reader, Writer &reply);
    /// The first `skipped` bytes of `data`, all in its first chunk, were the tag.
    virtual void send(Sender sender, const IoVector &data, std::size_t skipped) = 0;
    virtual bool wants(Direction direction) const = 0;
    /// Only called if that is still wanted.
    virtual void on_ready(Direction direction) = 0;
    virtual Deadline next_deadline() const { return waiter_ ? waiter_->deadline : kNever; }
    virtual void expire(Deadline now) = 0;
    /// After inet:setopts/2.
    virtual void on_options_set(bool /*has_set_active*/) {}
    virtual bool is_accepting() const { return false; }
    virtual void close();

    void settle();
    bool is_active() const { return active_ != Active::no; }
    bool is_ignored() const { return is_ignored_; }
    Descriptor descriptor() const { return system_.descriptor; }

    /// Writes its number.
    Waiter admit_caller(Writer &reply, Deadline deadline = kNever);
    void answer_waiter(const Waiter &waiter, Heap &heap, Term result) const;
    void fail_waiter(const Waiter &waiter, Fault fault) const;
    /// Ends the wait of `waiter_`, if there is one, with `ok` or an error.
    void finish_waiting(Fault fault);
    void answer_sender(Sender sender, Fault fault) const;
    void report_error(Atom tag, Fault fault) const;
    void report_empty_queue();

    /// A list or a binary, as the settings say; none if memory ran out. `blob`, if any, holds the bytes.
    Term make_data(Heap &heap, ByteSpan bytes, Blob *blob) const;
    /// Gives what has come in to the waiter, or `message` to the owner.
    void deliver_to_waiter(Heap &heap, Term packet);
    void deliver_to_owner(Term message);
    /// For {deliver, port}.
    void deliver_as_port(Heap &heap, Term data, std::size_t size);

    Port &port_;
    const SocketType type_;
    State state_ = State::closed;
    SystemSocket system_;
    Settings settings_;
    /// For a connection or for input.
    std::optional<Waiter> waiter_;
    Traffic received_;
    Traffic sent_;

  private:
    /// What few sockets have.
    struct Extras {
        std::string name_space;
        std::optional<Address> name;  ///< Told instead of the true one.
        std::optional<Address> peer;
        std::vector<Pid> subscribers;  ///< To the news that the queue is empty.
        std::optional<Descriptor> adopted;
    };

    Extras &extras();
    const std::string &name_space() const;
    Fault open(Reader &reader);
    Fault adopt(Reader &reader);
    Fault bind(Reader &reader, Writer &reply) const;
    Fault write_address(bool of_peer, Writer &reply) const;
    Fault pretend_address(std::optional<Address> &address, Reader &reader) const;
    Fault write_statistics(Reader &reader, Writer &reply) const;
    std::int32_t status() const;
    Fault subscribe(Reader &reader, Writer &reply);

    Fault set_options(Reader &reader);
    bool set_option(Option option, Reader &reader);
    bool set_active(Reader &reader);
    Fault get_options(Reader &reader, Writer &reply) const;
    void count_delivery();
    void turn_passive();

    Active active_ = Active::no;
    std::int16_t active_count_ = 0;
    std::uint16_t last_number_ = 0;
    bool is_ignored_ = false;
    bool is_awaiting_[2] = {};
    /// What the port's timer is set for, which is no later than any deadline.
    Deadline alarm_ = kNever;
    std::unique_ptr<Extras> extras_;
};

}  // namespace clause::inet
