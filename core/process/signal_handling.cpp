// What a process does with each kind of signal.
#include <utility>

#include "core/interpreter/machine.hpp"
#include "core/memory/copy.hpp"
#include "core/process/monitors.hpp"
#include "core/process/process_table.hpp"
#include "core/process/signals.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

/// Whoever handles a signal has not sent it, and so is not killed if the table of bonds cannot grow.
void add_blamelessly(auto add) {
    const bool had_run_out = machine.out_of_memory;
    add();
    machine.out_of_memory = had_run_out;
}

/// What became of a signal.
enum class Outcome : std::uint8_t { done, message, deferred };

/// Joins two circular lists, each given by its last signal.
Signal *join(Signal *front, Signal *back) {
    if (front != nullptr && back != nullptr) std::swap(front->next, back->next);
    return back != nullptr ? back : front;
}

/// Gives the alias that `signal` is aimed at one use; false if it no longer works.
bool use_alias(Process &process, Signal &signal) {
    const Word reference = signal.envelope.number;
    Bond *alias = find_reference(process, reference);
    if (alias == nullptr || alias->alias == AliasMode::none) return false;
    signal.is_priority = signal.is_priority && alias->is_priority_alias;
    if (signal.kind != SignalKind::alias_message) return true;
    if (alias->alias == AliasMode::reply) {
        end_alias(process, *alias);
    } else if (alias->alias == AliasMode::reply_demonitor) {
        send_demonitor(process.pid(), alias->peer, reference);
        end_monitor(process, *alias);
    }
    return true;
}

Outcome on_exit(Process &process, Signal &signal) {
    const Term from = signal.envelope.from;
    if (signal.kind != SignalKind::link_exit && signal.term == "kill"_atom) {
        process.exit_with("killed"_atom);
    } else if (!process.traps_exits && signal.term == "normal"_atom) {
        return Outcome::done;
    } else if (!signal.move_to(process.heap)) {
        process.exit_with("killed"_atom);
    } else if (!process.traps_exits) {
        process.exit_with(signal.term);
    } else {
        signal.term = process.heap.tuple("EXIT"_atom, from, signal.term);
        return Outcome::message;
    }
    return Outcome::done;
}

Outcome on_link_exit(Process &process, Signal &signal) {
    Bond *link = process.bonds.find(Bond::link_key(signal.envelope.from));
    if (link == nullptr) return Outcome::done;
    const bool was_active = link->is_active;
    signal.is_priority = link->is_priority;
    process.bonds.erase(*link);
    return was_active ? on_exit(process, signal) : Outcome::done;
}

Outcome on_down(Process &process, Signal &signal) {
    Bond *monitor = find_reference(process, signal.envelope.number);
    if (monitor == nullptr || !monitor->is_active) return Outcome::done;
    Heap &heap = process.heap;
    const Term peer = monitor->peer;
    const Term wording = monitor->wording == nullptr ? Term::nil() : monitor->wording->copy_to(heap);
    if (wording.is_none() || !signal.move_to(heap)) {
        process.exit_with("killed"_atom);
        return Outcome::done;
    }
    const Term owner = monitor->alias == AliasMode::none ? Term::nil() : process.pid();
    const Term reference = heap.make_reference(monitor->reference(), owner);
    if (wording.is_nil()) {
        const Atom type = peer.is_port() ? "port"_atom : "process"_atom;
        signal.term = heap.tuple("DOWN"_atom, reference, type, peer, signal.term);
    } else {
        const Tuple words(wording);
        signal.term = heap.tuple(words[0], reference, words[1], words[2], signal.term);
    }
    signal.is_priority = monitor->is_priority;
    if (peer != "clock_service"_atom) end_monitor(process, *monitor);
    return Outcome::message;
}

// Two processes may link and unlink at the same moment. For both to come to the same view, one that has
// unlinked ignores the other's changes until that has confirmed the unlink.

void on_link(Process &process, Term peer) {
    if (process.bonds.find(Bond::link_key(peer)) != nullptr) return;
    if (process.is_exiting()) return send_link_exit(process.pid(), peer, "noproc"_atom);
    add_blamelessly([&] { add_link(process, peer); });
}

void on_unlink(Process &process, Term peer) {
    Bond *link = process.bonds.find(Bond::link_key(peer));
    if (link != nullptr && link->is_active) {
        link->is_active = false;
        if (link->count == 0) process.bonds.erase(*link);
    }
    if (peer.is_local_pid())
        deliver(Pid(peer), Signal::create(SignalKind::unlink_done, Term::nil(), process.pid()));
}

void on_unlink_done(Process &process, Term peer) {
    Bond *link = process.bonds.find(Bond::link_key(peer));
    if (link == nullptr || link->count == 0) return;
    --link->count;
    if (link->count == 0 && !link->is_active) process.bonds.erase(*link);
}

void on_quiet_signal(Process &process, const Signal &signal) {
    const auto [from, reference] = signal.envelope;
    if (signal.kind == SignalKind::monitor) {
        if (process.is_exiting()) return send_down(process.pid(), from, reference, "noproc"_atom);
        add_blamelessly([&] { add_watcher(process, from, reference); });
    } else if (signal.kind == SignalKind::demonitor) {
        if (Bond *watcher = process.bonds.find(Bond::watcher_key(reference))) process.bonds.erase(*watcher);
    } else if (signal.kind == SignalKind::link) {
        on_link(process, from);
    } else if (signal.kind == SignalKind::unlink) {
        on_unlink(process, from);
    } else {
        on_unlink_done(process, from);
    }
}

Outcome on_task(Process &process, const Signal &signal) {
    if (process.is_running()) return Outcome::deferred;
    const auto task = reinterpret_cast<Task>(std::uintptr_t(signal.envelope.number));
    task(process.is_exiting() ? nullptr : &process, signal.term);
    return Outcome::done;
}

Outcome handle(Process &process, Signal &signal) {
    // No answer may tell of the process's end before its name and its tables are gone.
    if (process.is_exiting() && !process.inbox.is_closed) return Outcome::deferred;
    if (signal.is_quiet()) {
        on_quiet_signal(process, signal);
        return Outcome::done;
    }
    if (signal.kind == SignalKind::task) return on_task(process, signal);
    if (process.is_exiting()) return Outcome::done;
    switch (signal.kind) {
        case SignalKind::alias_message:
            return use_alias(process, signal) ? Outcome::message : Outcome::done;
        case SignalKind::alias_exit:
            return use_alias(process, signal) ? on_exit(process, signal) : Outcome::done;
        case SignalKind::link_exit:
            return on_link_exit(process, signal);
        case SignalKind::down:
            return on_down(process, signal);
        default:
            return on_exit(process, signal);
    }
}

}  // namespace

void Process::take_signals() {
    Signal *last = nullptr;
    {
        const Lock lock(ProcessTable::lock_of(pid_));
        last = inbox.last.load();
        inbox.last.store(nullptr);
        inbox.is_notified = false;
        inbox.quiet_signals = 0;
    }
    Signal *deferred = nullptr;
    for (Signal *next = std::exchange(last->next, nullptr); next != nullptr;) {
        Signal &signal = *std::exchange(next, next->next);
        const Outcome outcome = signal.kind == SignalKind::message ? Outcome::message : handle(*this, signal);
        if (outcome == Outcome::message) {
            mailbox.add(signal);
        } else if (outcome == Outcome::done) {
            signal.destroy();
        } else {
            signal.next = &signal;
            deferred = join(deferred, &signal);
        }
    }
    if (deferred == nullptr) return;
    end_time_slice();
    const Lock lock(ProcessTable::lock_of(pid_));
    inbox.last.store(join(deferred, inbox.last.load()));
    inbox.is_notified = true;
}

}  // namespace clause
