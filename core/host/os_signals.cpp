#include "core/host/os_signals.hpp"

#include <algorithm>

#include "core/host/events.hpp"
#include "core/process/lifetime.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/run_queue.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

#define CLAUSE_NAME(name, posix_name) #name,
constexpr std::string_view kSignalNames[] = {CLAUSE_SIGNALS(CLAUSE_NAME)};
#undef CLAUSE_NAME

/// What a shell reports of a program that SIGTERM ended.
constexpr int kTerminatedStatus = 143;

Atomic<bool> is_in_break;

void begin_break() {
    Process *menu = is_in_break.exchange(true)
                        ? nullptr
                        : create_process("undefined"_atom, Pid::from_number(0), "clause_break"_atom,
                                         "start"_atom, Term::nil());
    if (menu == nullptr) return halt(0);
    menu->inbox.priority = Priority::max;
    release(*menu);
}

}  // namespace

std::optional<OsSignal> signal_named(std::string_view name) {
    const auto *found = std::ranges::find(kSignalNames, name);
    if (found == std::end(kSignalNames) || name == "sigint") return std::nullopt;
    return OsSignal(found - kSignalNames);
}

void handle_default_signals() {
    for (const OsSignal signal : {OsSignal::sigterm, OsSignal::sigquit, OsSignal::sigusr1})
        host().set_signal_action(signal, SignalAction::report);
}

void end_break() { is_in_break.store(false); }

void report_signal(OsSignal signal) {
    if (signal == OsSignal::sigint) return begin_break();
    const Term server = whereis("erl_signal_server"_atom);
    if (server.is_local_pid()) {
        Heap arena;
        send_message(server, Pid(server),
                     arena.tuple("notify"_atom, Atom::intern(kSignalNames[int(signal)])));
    } else if (signal == OsSignal::sigterm) {
        halt(kTerminatedStatus);
    } else if (signal == OsSignal::sigquit || signal == OsSignal::sigusr1) {
        halt(signal == OsSignal::sigquit ? 0 : 1);
    }
}

}  // namespace clause
