// Sending the signals that are not plain messages. A sender is a pid or a port; terms are copied.
// Those that give a bool give false if the receiver does not exist.
#pragma once

#include "core/process/signal.hpp"
#include "core/term/views.hpp"

namespace clause {

/// Takes ownership of `signal`, which is null if there was no memory for it.
bool deliver(Pid to, Signal *signal);

/// As exit/2.
void send_exit(Term from, Term to, Term reason);

/// `to` is a pid or a port, and the sender has changed its own side already. If `to` exits before it has
/// seen a link, the sender gets that link's exit with the reason `noproc`.
bool send_link(Term from, Term to);
bool send_unlink(Term from, Term to);
/// The sender has ended. The receiver ignores this unless it is linked to the sender.
void send_link_exit(Term from, Term to, Term reason);

/// `to` is a pid, a port or `clock_service`; `reference` is the number of the monitor's reference.
bool send_monitor(Term from, Term to, Word reference);
void send_demonitor(Term from, Term to, Word reference);
void send_down(Term from, Term watcher, Word reference, Term reason);

/// Tells the monitors of `clock_service`.
void announce_time_offset(std::int64_t offset);

}  // namespace clause
