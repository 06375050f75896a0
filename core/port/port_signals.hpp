// What processes do to ports. Each takes effect before it returns, so signals keep their order.
#pragma once

#include "core/port/port.hpp"
#include "core/process/signal.hpp"

namespace clause {

class Process;

/// What a sender wants if the port is busy.
enum class IfBusy : std::uint8_t { suspend, give_up, force };

enum class PortReply : std::uint8_t {
    done,
    closed,
    bad_data,
    busy,
    suspended,  ///< The sender is to trap, and try again.
};

class PortSignals {
  public:
    /// Ends the opening of an entered port. Gives the port, the atom to raise, or the reference of the
    /// message that will hold one of these.
    static Term finish_opening(Process &opener, Port &port, Started started);

    /// `Port ! message`.
    static PortReply message(Process &sender, Term port, Term message, IfBusy if_busy);

    /// An exit signal, or one about a link or a monitor. False if there is no such port.
    static bool signal(SignalKind kind, Term from, Term port, Word reference, Term reason);

    /// False if the port is closed, or cannot have the name.
    static bool register_as(Atom name, Term port);

    /// For a halt: closes every port, and tells no process.
    static void close_all();

    // The rest are for a port that is entered and open.

    static PortReply command(Process &sender, Port &port, Term data, IfBusy if_busy);
    static DriverInstance &instance_for(Process &caller, Port &port);
    /// Unlike the message, it links the new owner.
    static void connect(Port &port, Pid owner);

    /// The term of port_set_data.
    static StoredTerm &data_of(Port &port) { return port.data_; }
};

}  // namespace clause
