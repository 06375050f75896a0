#include "core/process/sending.hpp"

#include "core/builtin/builtin.hpp"
#include "core/port/port_signals.hpp"
#include "core/process/names.hpp"
#include "core/process/receive.hpp"
#include "core/process/signals.hpp"

namespace clause {
namespace {

CLAUSE_INLINE void send_to_process(Process &sender, Pid to, Term message) {
    if (to != sender.pid()) return void(send_message(sender.pid(), to, message));
    sender.handle_signals();
    sender.mailbox.add(*Signal::create_on_heap(message));
}

Sent send_to_port(Process &sender, Term port, Term message, bool may_suspend) {
    const PortReply reply =
        PortSignals::message(sender, port, message, may_suspend ? IfBusy::suspend : IfBusy::give_up);
    if (reply == PortReply::suspended) return Sent::suspended;
    return reply == PortReply::busy ? Sent::busy : Sent::ok;
}

}  // namespace

void send_to_alias(SignalKind kind, Pid from, Term alias, Term term, bool is_priority) {
    if (!Reference::matches(alias) || !Reference(alias).owner().is_local_pid()) return;
    Signal *signal = Signal::create(kind, term, from, Reference(alias).number());
    if (signal != nullptr) signal->is_priority = is_priority;
    deliver(Pid(Reference(alias).owner()), signal);
}

Sent send_to(Process &sender, Term destination, Term message, bool is_priority, bool may_suspend) {
    if (destination.is_atom()) {
        destination = whereis(Atom(destination));
    } else if (is_name_at_node(destination)) {
        if (Tuple(destination)[1] != this_node()) return Sent::not_connected;
        destination = whereis(Atom(Tuple(destination)[0]));
        if (destination.is_none()) return Sent::ok;
    }
    if (destination.is_local_pid()) {
        send_to_process(sender, Pid(destination), message);
    } else if (destination.is(Kind::external_pid) || destination.is(Kind::external_reference)) {
        return Sent::not_connected;
    } else if (destination.is_reference()) {
        send_to_alias(SignalKind::alias_message, sender.pid(), destination, message, is_priority);
    } else if (destination.is_local_port()) {
        return send_to_port(sender, destination, message, may_suspend);
    } else if (!destination.is_port() || External(destination).node() != this_node()) {
        return Sent::bad_destination;
    }
    return Sent::ok;
}

Result send(Context &context, Term to, Term message) {
    auto &sender = static_cast<Process &>(context);
    if (to.is_local_pid()) {
        send_to_process(sender, Pid(to), message);
        return message;
    }
    const Sent sent = send_to(sender, to, message, false);
    if (sent == Sent::suspended) return trap<send>(context, to, message);
    return sent == Sent::bad_destination ? badarg() : message;
}

}  // namespace clause
