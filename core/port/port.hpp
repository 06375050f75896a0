// A port. Unlike a process it has no inbox: whoever has a signal or an event for it *enters* it, which takes
// its lock, and runs its driver (driver.hpp) then and there. So a thread that polls or works for a driver
// keeps a Counted<Port>, and does this:
//
//     if (const Entered entered(*port); entered) instance->on_readable();
//
// A port ends only as the outermost Entered is left, so `stop` is never called from within the driver.
// Unless it says otherwise, a function of Port needs the port to be entered.
#pragma once

#include <optional>

#include "core/memory/copy.hpp"
#include "core/port/driver.hpp"
#include "core/process/bonds.hpp"
#include "core/scheduler/timer.hpp"

namespace clause {

/// Those of open_port's options that are not about programs.
struct PortOptions {
    bool is_binary = false;
    bool reports_eof = false;
    bool has_input = true;
    bool has_output = true;
    bool is_parallel = false;
    std::uint8_t packet_bytes = 0;  ///< For the driver to act on.
    std::uint32_t line_length = 0;  ///< If not zero, the port cuts the data that it sends into lines.
};

class Port final : public SharedObject {
  public:
    /// A port that has no instance yet: enter it, and call `start`. This is also how
    /// a driver opens one itself, as for an accepted connection. Null if there are too many.
    static Counted<Port> create(Driver &driver, std::string name, Pid owner, const PortOptions &options);
    /// Links it to its owner. It ends without a signal if there is no instance, and at once if the owner is
    /// gone.
    void start(DriverInstance *instance);
    void start_unlinked(DriverInstance *instance) { instance_ = instance; }
    /// Called in Driver::start, it has open_port wait for acknowledge_start, which may give it an error to
    /// raise. After an error the port ends without a signal.
    void defer_start();
    void acknowledge_start(std::optional<Atom> error = std::nullopt);

    // These may be called by any thread, without entering.

    PortId id() const { return id_; }
    Pid owner() const { return Pid(Term::from_word(owner_.load())); }
    Driver &driver() const { return *driver_; }
    const std::string &name() const { return name_; }
    /// Whether Erlang code can reach it.
    bool is_open() const { return state_.load() == State::open; }
    /// Sends a copy of `message`, which may be in any heap or arena. False if there is no such process.
    bool send(Pid to, Term message) const;
    bool send(Term message) const { return send(owner(), message); }
    /// For port_info and statistics(io). Commands and send_data count by themselves.
    void count_input(std::size_t bytes);
    void count_output(std::size_t bytes);

    /// Null until it has started.
    DriverInstance *instance() const { return instance_; }
    /// The process whose command, control, call or open_port the driver is, or was last, called for.
    Pid caller() const { return caller_; }

    /// Sends {Port, {data, Data}} to the owner, unless the port is closing. Data is the bytes of `header` in
    /// a list, whose tail is `body`: a binary or more bytes, as the options say. `blob`, if any, holds
    /// `body`.
    void send_data(ByteSpan body, ByteSpan header = {}, Blob *blob = nullptr);
    /// The same for Data that is made already, on `heap`, and has `bytes` bytes.
    void send_data(Heap &heap, Term data, std::size_t bytes);

    /// While it is busy, whoever sends it a command is suspended.
    void set_busy(bool is_busy);
    bool is_busy() const { return is_busy_; }

    /// There is one timer, and setting it replaces the last.
    void set_timer(std::uint64_t milliseconds);
    void cancel_timer() { timer_.reset(); }
    std::uint64_t timer_milliseconds_left() const;

    /// Gives the number by which process_exit names the monitor; zero if there is no such process.
    Word monitor(Pid process);
    /// False if there is no such monitor.
    bool demonitor(Word monitor);
    /// None if there is no such monitor.
    Term monitored_process(Word monitor) const;

    /// Closes it with a copy of `reason`. If it is lingering already, its queued output is given up.
    void exit(Term reason);
    /// Sends {Port, eof} if the options ask for that, and otherwise exits with `normal`.
    void end_input();

    PortOptions options;
    std::optional<std::int64_t> os_pid;

  private:
    friend class Entered;
    friend class PortSignals;
    friend class PortInspector;
    friend class PortTable;

    /// `closing` lasts until the port is left; `lingering` until its output has been written.
    enum State : std::uint8_t { open, closing, lingering, stopped };

    Port(Driver &driver, std::string name, Pid owner, const PortOptions &chosen);
    ~Port() override;

    void leave() {
        --entries_;
        lock_.unlock();
    }
    void settle_and_leave();
    void link_to(Pid process);
    void close(Term reason);
    void stop();
    void announce_exit();
    void send_lines(ByteSpan bytes, ByteSpan header);
    ByteSpan send_full_pieces(ByteSpan line, std::size_t kept, ByteSpan header);
    void send_piece(Atom ending, ByteSpan piece, ByteSpan header);
    void send_message_of(Heap &heap, Term data) const;

    PortId id_ = PortId::from_number(0);
    Atomic<Word> owner_;
    Atomic<std::uint8_t> state_;
    bool is_busy_ = false;
    bool is_killed_ = false;       ///< It does not linger.
    bool confirms_close_ = false;  ///< The owner is to get {Port, closed}.
    bool is_silent_ = false;       ///< Its links and monitors are not to hear of its end.
    bool is_acknowledged_ = false;
    unsigned entries_ = 0;
    Pid caller_;
    Counted<Driver> driver_;
    DriverInstance *instance_ = nullptr;
    PortLock own_lock_;
    PortLock &lock_;
    Bonds bonds_;
    Timer timer_;
    std::int64_t deadline_ = 0;
    Word awaited_start_ = 0;  ///< The reference that open_port waits for, if the start was deferred.
    Atomic<std::uint64_t> input_bytes_;
    Atomic<std::uint64_t> output_bytes_;
    std::vector<Pid> suspended_;
    std::string name_;
    std::vector<std::uint8_t> line_;  ///< The start of a line whose end has not come.
    StoredTerm reason_;
    StoredTerm data_;  ///< Of port_set_data.
};

/// Holds a port's lock. The port is the caller's to keep alive. One port may be entered from within another
/// only if they share their lock, or always in the same order, such as a listener before its connections.
class [[nodiscard]] Entered {
  public:
    explicit Entered(Port &port) : port_(port) {
        port.lock_.lock();
        ++port.entries_;
    }
    ~Entered() {
        if (port_.entries_ == 1 && !port_.is_open()) [[unlikely]] {
            port_.settle_and_leave();
        } else {
            port_.leave();
        }
    }
    Entered(const Entered &) = delete;
    Entered &operator=(const Entered &) = delete;

    /// False once the driver has been stopped.
    explicit operator bool() const { return port_.state_.load() != Port::stopped; }

  private:
    Port &port_;
};

/// A port that has not stopped, though it may no longer be open; null if `id` is anything else.
Counted<Port> find_port(Term id);
/// In the order of their creation.
std::vector<Counted<Port>> all_ports();

}  // namespace clause
