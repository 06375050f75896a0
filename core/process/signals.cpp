#include "core/process/signals.hpp"

#include <utility>

#include "core/port/port_signals.hpp"
#include "core/process/process_table.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// A process that sleeps on is woken to clear this many.
constexpr std::uint8_t kMostQuietSignals = 64;

struct ClockWatcher {
    Word key = 0;  ///< The monitor's reference.
    Pid pid = Pid::from_number(0);
};

Mutex clock_mutex;
[[clang::no_destroy]] WordTable<ClockWatcher> clock_watchers;

bool send_quietly(SignalKind kind, Term from, Term to, Word reference = 0) {
    if (!to.is_local_pid()) return PortSignals::signal(kind, from, to, reference, Term::nil());
    return deliver(Pid(to), Signal::create(kind, Term::nil(), from, reference));
}

/// News of an end must get through even if its reason is too large to copy.
void send_end(SignalKind kind, Term from, Term to, Word reference, Term reason) {
    if (!to.is_local_pid()) return void(PortSignals::signal(kind, from, to, reference, reason));
    Signal *signal = Signal::create(kind, reason, from, reference);
    deliver(Pid(to), signal != nullptr ? signal : Signal::create(kind, "system_limit"_atom, from, reference));
}

}  // namespace

bool deliver(Pid to, Signal *signal) {
    if (signal == nullptr) return false;
    {
        const Lock lock(ProcessTable::lock_of(to));
        if (Process *process = ProcessTable::find(to)) {
            Inbox &inbox = process->inbox;
            Signal *last = inbox.last.load();
            signal->next = last == nullptr ? signal : std::exchange(last->next, signal);
            inbox.last.store(signal);
            if (signal->is_quiet() && ++inbox.quiet_signals < kMostQuietSignals) return true;
            inbox.is_notified = true;
            schedule(*process);
            return true;
        }
    }
    signal->destroy();
    return false;
}

bool send_message(Term from, Pid to, Term message) {
    return deliver(to, Signal::create(SignalKind::message, message, from));
}

void send_exit(Term from, Term to, Term reason) { send_end(SignalKind::exit, from, to, 0, reason); }

bool send_link(Term from, Term to) { return send_quietly(SignalKind::link, from, to); }

bool send_unlink(Term from, Term to) { return send_quietly(SignalKind::unlink, from, to); }

void send_link_exit(Term from, Term to, Term reason) { send_end(SignalKind::link_exit, from, to, 0, reason); }

bool send_monitor(Term from, Term to, Word reference) {
    if (to != "clock_service"_atom) return send_quietly(SignalKind::monitor, from, to, reference);
    const Lock lock(clock_mutex);
    clock_watchers.find_or_add(reference).pid = Pid(from);
    return true;
}

void send_demonitor(Term from, Term to, Word reference) {
    if (to != "clock_service"_atom) return void(send_quietly(SignalKind::demonitor, from, to, reference));
    const Lock lock(clock_mutex);
    if (ClockWatcher *watcher = clock_watchers.find(reference)) clock_watchers.erase(*watcher);
}

void send_down(Term from, Term watcher, Word reference, Term reason) {
    send_end(SignalKind::down, from, watcher, reference, reason);
}

void announce_time_offset(std::int64_t offset) {
    Heap scratch;
    const Term value = scratch.make_integer(offset);
    const Lock lock(clock_mutex);
    clock_watchers.for_each([value](const ClockWatcher &watcher) {
        send_down("clock_service"_atom, watcher.pid, watcher.key, value);
    });
}

}  // namespace clause
