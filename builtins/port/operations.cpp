// Commands, control and calls, and changing hands. erlang's wrappers raise the atoms that these give.
#include "builtins/options.hpp"
#include "builtins/port/families.hpp"
#include "builtins/port/with_port.hpp"
#include "core/bits/iodata.hpp"
#include "core/port/port_signals.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

constexpr Atom kBadarg = "badarg"_atom;
constexpr Term kTrue = Term::boolean(true);

Result port_command(Process &process, Term name, Term data, Term options) {
    bool forces = false;
    bool gives_up = false;
    const bool is_valid = read_options(options, [&](Term option) {
        return read_flag(option, "force"_atom, forces) || read_flag(option, "nosuspend"_atom, gives_up);
    });
    if (!is_valid) return "badopt"_atom;
    if (is_long_to_gather(data)) {
        const Term arguments[] = {name, data, options};
        return with_flat_iodata(process, bif<port_command>("erts_internal", "port_command").function,
                                arguments, 0b010);
    }
    const IfBusy if_busy = forces ? IfBusy::force : gives_up ? IfBusy::give_up : IfBusy::suspend;
    const Term answer = TRY(with_port(name, kBadarg, [&](Port &port) -> Result {
        if (forces && !port.driver().takes_forced_output()) return "notsup"_atom;
        const PortReply reply = PortSignals::command(process, port, data, if_busy);
        if (reply == PortReply::suspended) return trap<port_command>(process, name, data, options);
        return reply == PortReply::bad_data ? Term(kBadarg) : Term::boolean(reply == PortReply::done);
    }));
    // The port may have failed, and taken the caller with it.
    return after_own_signals(process, answer);
}

bool is_operation(Term term) { return is_count(term) && term.small_value() <= UINT32_MAX; }

Result port_control(Process &process, Term name, Term operation, MaybeIoData bytes) {
    if (!bytes || !is_operation(operation)) return kBadarg;
    return with_port(name, kBadarg, [&](Port &port) -> Result {
        if (const std::optional<Atom> relay = port.driver().relay())
            return process.tail_call(*relay, "control"_atom, {port.id(), operation, bytes->term});
        const Term answer =
            PortSignals::instance_for(process, port).control(process.heap, operation.small_value(), *bytes);
        return answer.is_none() ? kBadarg : answer;
    });
}

Result port_call(Process &process, Term name, Term operation, Term data) {
    if (!is_operation(operation)) return kBadarg;
    return with_port(name, kBadarg, [&](Port &port) -> Result {
        if (const std::optional<Atom> relay = port.driver().relay())
            return process.tail_call(*relay, "call"_atom, {port.id(), operation, data});
        const Term answer =
            PortSignals::instance_for(process, port).call(process.heap, operation.small_value(), data);
        if (answer.is_none()) return kBadarg;
        return process.heap.tuple("ok"_atom, answer);
    });
}

Result port_close(Process &process, Term name) {
    const Term answer = TRY(with_port(name, kBadarg, [](Port &port) {
        port.exit("normal"_atom);
        return kTrue;
    }));
    return after_own_signals(process, answer);
}

Result port_connect(Process &process, Term name, Term owner) {
    if (!owner.is_local_pid() || !process_exists(Pid(owner))) return kBadarg;
    const Term answer = TRY(with_port(name, kBadarg, [owner](Port &port) {
        PortSignals::connect(port, Pid(owner));
        return kTrue;
    }));
    return after_own_signals(process, answer);
}

Result port_set_data(Term name, Term data) {
    StoredTerm stored(data);
    if (stored.get().is_none()) return out_of_memory();
    return with_port(name, badarg(), [&stored](Port &port) {
        std::swap(PortSignals::data_of(port), stored);
        return kTrue;
    });
}

Result port_get_data(Heap &heap, Term name) {
    return with_port(name, badarg(),
                     [&heap](Port &port) { return PortSignals::data_of(port).copy_to(heap); });
}

}  // namespace

BuiltinTable port_operation_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<port_command>("erts_internal", "port_command"),
        bif<port_control>("erts_internal", "port_control"),
        bif<port_call>("erts_internal", "port_call"),
        bif<port_close>("erts_internal", "port_close"),
        bif<port_connect>("erts_internal", "port_connect"),
        bif<port_set_data>("erlang", "port_set_data"),
        bif<port_get_data>("erlang", "port_get_data"),
    };
    return kTable;
}

}  // namespace clause
