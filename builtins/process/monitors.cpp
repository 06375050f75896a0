// Monitors and aliases.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/names.hpp"
#include "core/process/sending.hpp"
#include "core/process/signals.hpp"

namespace clause {
namespace {

/// `peer` is [] if there is nothing to monitor.
Result start_monitor(Process &process, Term peer, Atom type, Term item, const MonitorOptions &options) {
    const Reference reference(TRY(add_monitor(process, peer, type, item, options)));
    if (peer != process.pid() && !send_monitor(process.pid(), peer, reference.number())) {
        const Atom reason = item.is(Kind::external_pid) ? why_unreachable(item) : "noproc"_atom;
        send_down(peer, process.pid(), reference.number(), reason);
    }
    return reference;
}

bool is_stale_port(Term term) { return term.is(Kind::external_port) && External(term).node() == this_node(); }

Result monitor_as(Process &process, Term type, Term item, const MonitorOptions &options) {
    if (type == "time_offset"_atom) {
        return item == "clock_service"_atom ? start_monitor(process, item, Atom(type), item, options)
                                            : badarg();
    }
    if (type != "process"_atom && type != "port"_atom) return process.badarg_because("badtype"_atom);
    const auto is_of_type = [type](Term peer) {
        return type == "port"_atom ? peer.is_local_port() : peer.is_local_pid();
    };
    if (is_of_type(item)) return start_monitor(process, item, Atom(type), item, options);

    Term peer = Term::nil();
    if (item.is_atom()) item = process.heap.tuple(item, this_node());
    if (is_name_at_node(item) && Tuple(item)[1] == this_node()) {
        if (const Term owner = whereis(Atom(Tuple(item)[0])); is_of_type(owner)) peer = owner;
    } else if (type == "port"_atom ? !is_stale_port(item) : !item.is(Kind::external_pid)) {
        return badarg();
    }
    return start_monitor(process, peer, Atom(type), item, options);
}

Result monitor(Process &process, Term type, Term item) { return monitor_as(process, type, item, {}); }

Result monitor_with_options(Process &process, Term type, Term item, Term options) {
    const std::optional<MonitorOptions> chosen = read_monitor_options(options);
    return chosen ? monitor_as(process, type, item, *chosen) : bad_option(process);
}

Bond *bond_of(const Process &process, Term reference) {
    return Reference::matches(reference) ? find_reference(process, Reference(reference).number()) : nullptr;
}

Result demonitor_with_options(Process &process, Term reference, Term options) {
    bool flushes = false;
    bool informs = false;
    const bool is_valid = read_options(options, [&](Term option) {
        return read_flag(option, "flush"_atom, flushes) || read_flag(option, "info"_atom, informs);
    });
    if (!is_valid || !reference.is_reference() || reference.is(Kind::external_reference)) return badarg();
    Bond *monitor = bond_of(process, reference);
    const bool was_active = monitor != nullptr && monitor->is_active;
    const bool repeats = was_active && monitor->peer == "clock_service"_atom;
    if (was_active) {
        send_demonitor(process.pid(), monitor->peer, monitor->reference());
        end_monitor(process, *monitor);
    }
    const Term result = Term::boolean(was_active || !informs);
    if (!flushes || (was_active && !repeats) || process.mailbox.size() == 0) return result;
    return process.tail_call("erts_internal"_atom, "flush_monitor_messages"_atom,
                             {reference, Term::boolean(repeats), result});
}

Result demonitor(Process &process, Term reference) {
    return demonitor_with_options(process, reference, Term::nil());
}

Result alias(Process &process, Term options) {
    AliasMode mode = AliasMode::explicit_unalias;
    bool is_priority = false;
    const bool is_valid = read_options(options, [&](Term option) {
        if (option != "reply"_atom && option != "explicit_unalias"_atom)
            return read_flag(option, "priority"_atom, is_priority);
        mode = option == "reply"_atom ? AliasMode::reply : AliasMode::explicit_unalias;
        return true;
    });
    if (!is_valid) return badarg();
    const Word number = Reference::next_number();
    Bond &bond = process.bonds.find_or_add(Bond::reference_key(number));
    bond.alias = mode;
    bond.is_priority_alias = is_priority;
    return process.heap.make_reference(number, process.pid());
}

Result unalias(Process &process, Term reference) {
    if (!reference.is_reference()) return badarg();
    Bond *bond = bond_of(process, reference);
    if (bond == nullptr || bond->alias == AliasMode::none) return Term::boolean(false);
    end_alias(process, *bond);
    return Term::boolean(true);
}

}  // namespace

BuiltinTable monitor_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<monitor>("erlang", "monitor"),     bif<monitor_with_options>("erlang", "monitor"),
        bif<demonitor>("erlang", "demonitor"), bif<demonitor_with_options>("erlang", "demonitor"),
        bif<alias>("erlang", "alias"),         bif<unalias>("erlang", "unalias"),
    };
    return entries;
}

}  // namespace clause
