// Sending messages and exit signals.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/receive.hpp"
#include "core/process/sending.hpp"
#include "core/process/signals.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

Result send_with_options(Process &process, Term destination, Term message, Term options) {
    bool no_connect = false;
    bool no_suspend = false;
    bool is_priority = false;
    const bool is_valid = read_options(options, [&](Term option) {
        return read_flag(option, "noconnect"_atom, no_connect) ||
               read_flag(option, "nosuspend"_atom, no_suspend) ||
               read_flag(option, "priority"_atom, is_priority);
    });
    if (!is_valid) return bad_option(process);
    const Sent sent = send_to(process, destination, message, is_priority, !no_suspend);
    if (sent == Sent::suspended) return trap<send_with_options>(process, destination, message, options);
    if (sent == Sent::busy) return "nosuspend"_atom;
    if (sent == Sent::bad_destination) return badarg();
    return sent == Sent::not_connected && no_connect ? "noconnect"_atom : "ok"_atom;
}

Result exit_signal_with_options(Process &process, Term destination, Term reason, Term options) {
    const std::optional<bool> is_priority = read_priority_option(options);
    if (!destination.is_pid() && !destination.is_port() && !destination.is_reference()) return badarg();
    if (!is_priority) return bad_option(process);
    if (destination.is_reference()) {
        send_to_alias(SignalKind::alias_exit, process.pid(), destination, reason, *is_priority);
    } else {
        send_exit(process.pid(), destination, reason);
        expedite(process, destination);
    }
    return after_own_signals(process, Term::boolean(true));
}

Result exit_signal(Process &process, Term destination, Term reason) {
    return exit_signal_with_options(process, destination, reason, Term::nil());
}

/// Unlike exit_signal, it lets a process end itself with the reason `normal`.
Result exit_with_options(Process &process, Term destination, Term reason, Term options) {
    if (destination == process.pid() && reason == "normal"_atom && !process.traps_exits &&
        read_priority_option(options)) {
        process.exit_with(reason);
    }
    return exit_signal_with_options(process, destination, reason, options);
}

Result exit_other(Process &process, Term destination, Term reason) {
    return exit_with_options(process, destination, reason, Term::nil());
}

}  // namespace

BuiltinTable send_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<send>("erlang", "!"),
        bif<send>("erlang", "send"),
        bif<send_with_options>("erlang", "send"),
        bif<exit_other>("erlang", "exit"),
        bif<exit_with_options>("erlang", "exit"),
        bif<exit_signal>("erlang", "exit_signal"),
        bif<exit_signal_with_options>("erlang", "exit_signal"),
    };
    return entries;
}

}  // namespace clause
