// Links.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/sending.hpp"
#include "core/process/signals.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

/// What a link to something that cannot be reached comes to.
Result link_in_vain(Process &process, Term peer, Atom reason, bool is_priority) {
    if (process.traps_exits) {
        process.handle_signals();
        Signal *message = Signal::create_on_heap(process.heap.tuple("EXIT"_atom, peer, reason));
        message->is_priority = is_priority;
        process.mailbox.add(*message);
    } else if (reason == "noproc"_atom) {
        return Result::error(reason);
    } else {
        process.exit_with(reason);
    }
    return after_own_signals(process, Term::boolean(true));
}

Result link_with_options(Process &process, Term peer, Term options) {
    const std::optional<bool> is_priority = read_priority_option(options);
    if (!is_priority) return bad_option(process);
    if (peer.is(Kind::external_pid)) return link_in_vain(process, peer, why_unreachable(peer), *is_priority);
    if (!peer.is_local_pid() && !peer.is_local_port()) return badarg();
    if (peer == process.pid() || !add_link(process, peer, *is_priority) || send_link(process.pid(), peer)) {
        return Term::boolean(true);
    }
    process.bonds.erase(*process.bonds.find(Bond::link_key(peer)));
    return link_in_vain(process, peer, "noproc"_atom, *is_priority);
}

Result link(Process &process, Term peer) { return link_with_options(process, peer, Term::nil()); }

Result unlink(Process &process, Term peer) {
    if (!peer.is_pid() && !peer.is_port()) return badarg();
    Bond *link = peer.is_immediate() ? process.bonds.find(Bond::link_key(peer)) : nullptr;
    if (link == nullptr || !link->is_active) return Term::boolean(true);
    link->is_active = false;
    ++link->count;
    // Only a process confirms an unlink.
    if (!send_unlink(process.pid(), peer) || peer.is_local_port()) process.bonds.erase(*link);
    return Term::boolean(true);
}

}  // namespace

BuiltinTable link_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<link>("erlang", "link"),
        bif<link_with_options>("erlang", "link"),
        bif<unlink>("erlang", "unlink"),
    };
    return entries;
}

}  // namespace clause
