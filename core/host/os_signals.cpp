#include "core/host/os_signals.hpp"

#include <algorithm>

#include "core/host/events.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

#define CLAUSE_NAME(name, posix_name) #name,
constexpr std::string_view kSignalNames[] = {CLAUSE_SIGNALS(CLAUSE_NAME)};
#undef CLAUSE_NAME

/// What a shell reports of a program that SIGTERM ended.
constexpr int kTerminatedStatus = 143;

}  // namespace

std::optional<OsSignal> signal_named(std::string_view name) {
    const auto *found = std::ranges::find(kSignalNames, name);
    if (found == std::end(kSignalNames)) return std::nullopt;
    return OsSignal(found - kSignalNames);
}

void report_signal(OsSignal signal) {
    const Term server = whereis("erl_signal_server"_atom);
    if (server.is_local_pid()) {
        Heap arena;
        send_message(server, Pid(server),
                     arena.tuple("notify"_atom, Atom::intern(kSignalNames[int(signal)])));
    } else if (signal == OsSignal::sigterm) {
        halt(kTerminatedStatus);
    }
}

}  // namespace clause
