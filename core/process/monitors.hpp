// A process's own side of links, monitors and aliases.
#pragma once

#include "core/process/process.hpp"

namespace clause {

struct MonitorOptions {
    Term tag = Term::none();
    AliasMode alias = AliasMode::none;
    bool is_priority = false;
};

/// Notes a link to `peer`, which is the caller's to tell. False if there was one already.
bool add_link(Process &process, Term peer, bool is_priority = false);

/// Notes a monitor of `peer`, which is the caller's to tell. Its message will name `type` and `item`.
/// None if memory ran out.
Term add_monitor(Process &process, Term peer, Atom type, Term item, const MonitorOptions &options);

/// Notes that `watcher` monitors this process.
inline void add_watcher(Process &process, Term watcher, Word reference) {
    process.bonds.find_or_add(Bond::watcher_key(reference)).peer = watcher;
}

/// The process's monitor or alias with this reference number; null if there is none.
inline Bond *find_reference(const Process &process, Word reference) {
    return process.bonds.find(Bond::reference_key(reference));
}

/// Each ends one half of a reference's bond, which goes once both are ended. The peer is not told.
void end_monitor(Process &process, Bond &bond);
void end_alias(Process &process, Bond &bond);

/// Undoes one suspension of `target` by some process.
void resume(Pid target);

}  // namespace clause
