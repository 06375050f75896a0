#include "core/port/port_signals.hpp"

#include "core/interpreter/machine.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "core/process/reports.hpp"
#include "core/process/signals.hpp"

namespace clause {
namespace {

/// A call of a driver is likely to make a system call.
constexpr std::int32_t kReductionsOfDriverCall = 20;

/// The Value of {`tag`, Value}; none for any other term.
Term tagged(Term term, Term tag) {
    return Tuple::has_arity(term, 2) && Tuple(term)[0] == tag ? Tuple(term)[1] : Term::none();
}

}  // namespace

Term PortSignals::finish_opening(Process &opener, Port &port, Started started) {
    port.start(started.instance);
    if (started.instance == nullptr) return started.error;
    if (port.awaited_start_ != 0) return opener.heap.make_reference(port.awaited_start_);
    return port.id();
}

DriverInstance &PortSignals::instance_for(Process &caller, Port &port) {
    charge_reductions(kReductionsOfDriverCall);
    port.caller_ = caller.pid();
    return *port.instance_;
}

PortReply PortSignals::command(Process &sender, Port &port, Term data, IfBusy if_busy) {
    if (port.is_busy() && if_busy != IfBusy::force) {
        if (if_busy == IfBusy::give_up) return PortReply::busy;
        port.suspended_.push_back(sender.pid());
        ++sender.suspensions;
        end_time_slice();
        return PortReply::suspended;
    }
    const std::optional<IoVector> vector = gather_iodata(sender.heap, data);
    if (!vector) {
        log_error(sender.pid(), sender.group_leader, "Bad value on output port '~s'~n",
                  {sender.heap.make_string(port.name())});
        return PortReply::bad_data;
    }
    port.count_output(vector->size);
    instance_for(sender, port).output(*vector);
    return PortReply::done;
}

void PortSignals::connect(Port &port, Pid owner) {
    port.owner_.store(owner.word());
    port.link_to(owner);
}

PortReply PortSignals::message(Process &sender, Term id, Term message, IfBusy if_busy) {
    const Counted<Port> port = find_port(id);
    if (!port) return PortReply::closed;
    const Entered entered(*port);
    if (!port->is_open() || port->instance_ == nullptr) return PortReply::closed;
    const Pid owner = port->owner();
    const Term request = tagged(message, owner);
    if (const Term data = tagged(request, "command"_atom); !data.is_none()) {
        const PortReply reply = command(sender, *port, data, if_busy);
        if (reply != PortReply::bad_data) return reply;
    } else if (request == "close"_atom) {
        port->confirms_close_ = true;
        port->close("normal"_atom);
        return PortReply::done;
    } else if (const Term heir = tagged(request, "connect"_atom); heir.is_local_pid()) {
        port->owner_.store(heir.word());
        port->send(owner, sender.heap.tuple(id, "connected"_atom));
        return PortReply::done;
    }
    send_exit(id, owner, "badsig"_atom);
    return PortReply::done;
}

bool PortSignals::signal(SignalKind kind, Term from, Term id, Word reference, Term reason) {
    const Counted<Port> port = find_port(id);
    if (!port) return false;
    const Entered entered(*port);
    Bonds &bonds = port->bonds_;
    const auto forget = [&bonds](Word key) {
        Bond *bond = bonds.find(key);
        if (bond != nullptr) bonds.erase(*bond);
        return bond != nullptr;
    };
    if (kind == SignalKind::down && entered && !port->monitored_process(reference).is_none()) {
        // The driver may still ask whom the monitor was of.
        port->instance_->process_exit(reference, Pid(from));
        return forget(Bond::reference_key(reference));
    }
    if (!port->is_open()) return false;
    if (kind == SignalKind::link) {
        Bond &link = bonds.find_or_add(Bond::link_key(from));
        link.peer = from;
        link.is_active = true;
    } else if (kind == SignalKind::unlink) {
        forget(Bond::link_key(from));
    } else if (kind == SignalKind::monitor) {
        bonds.find_or_add(Bond::watcher_key(reference)).peer = from;
    } else if (kind == SignalKind::demonitor) {
        forget(Bond::watcher_key(reference));
    } else if (kind == SignalKind::link_exit) {
        if (forget(Bond::link_key(from)) && (reason != "normal"_atom || from == port->owner()))
            port->close(reason);
    } else if (kind == SignalKind::exit) {
        port->close(reason);
    }
    return true;
}

void PortSignals::close_all() {
    for (const Counted<Port> &port : all_ports()) {
        const Entered entered(*port);
        port->is_silent_ = true;
        port->close("normal"_atom);
    }
}

bool PortSignals::register_as(Atom name, Term id) {
    const Counted<Port> port = find_port(id);
    if (!port) return false;
    const Entered entered(*port);
    return port->is_open() && register_name(name, id);
}

}  // namespace clause
