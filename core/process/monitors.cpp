#include "core/process/monitors.hpp"

#include <utility>

#include "core/memory/copy.hpp"
#include "core/process/tasks.hpp"

namespace clause {

bool add_link(Process &process, Term peer, bool is_priority) {
    Bond &link = process.bonds.find_or_add(Bond::link_key(peer));
    link.peer = peer;
    link.is_priority = is_priority;
    return !std::exchange(link.is_active, true);
}

Term add_monitor(Process &process, Term peer, Atom type, Term item, const MonitorOptions &options) {
    StoredTerm *wording = nullptr;
    if (item != peer || peer.is_atom() || !options.tag.is_none()) {
        const Term usual_tag = type == "time_offset"_atom ? "CHANGE"_atom : "DOWN"_atom;
        StoredTerm stored(process.heap.tuple(options.tag.is_none() ? usual_tag : options.tag, type, item));
        if (stored.get().is_none()) return Term::none();
        wording = new StoredTerm(std::move(stored));
    }
    const Word number = Reference::next_number();
    Bond &monitor = process.bonds.find_or_add(Bond::reference_key(number));
    monitor.peer = peer;
    monitor.wording = wording;
    monitor.is_active = true;
    monitor.is_priority = options.is_priority;
    monitor.alias = options.alias;
    monitor.is_priority_alias = options.is_priority;
    return process.heap.make_reference(number,
                                       options.alias == AliasMode::none ? Term::nil() : process.pid());
}

void end_monitor(Process &process, Bond &bond) {
    delete std::exchange(bond.wording, nullptr);
    bond.is_active = false;
    if (bond.alias != AliasMode::explicit_unalias) process.bonds.erase(bond);
}

void end_alias(Process &process, Bond &bond) {
    bond.alias = AliasMode::none;
    if (!bond.is_active) process.bonds.erase(bond);
}

void resume(Pid target) {
    const Task task = [](Process *process, Term /*argument*/) {
        if (process != nullptr) --process->suspensions;
    };
    post_task(target, task, Term::nil());
}

}  // namespace clause
