#include "core/port/last_flush.hpp"

#include "core/port/port_signals.hpp"
#include "core/port/port_table.hpp"
#include "core/process/tasks.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

constexpr int kStatusOfTimeout = 255;

constinit Atomic<bool> has_begun;
constinit Timer next_look;
std::int64_t deadline = kEndOfTime;

void halt_if_flushed(Word status) {
    if (PortTable::count() == 0) return halt(int(status));
    const std::int64_t now = monotonic_time();
    if (now >= deadline) return halt(kStatusOfTimeout);
    // Not start_after: a scheduler may sleep after a timer's action without another look at the clock.
    next_look.start_at(now + kNanosecondsPerMillisecond, halt_if_flushed, status);
}

}  // namespace

bool is_halting_in_order() { return has_begun.load(); }

void halt_when_flushed(int status, std::optional<std::int64_t> milliseconds) {
    const Pause pause;
    if (has_begun.exchange(true)) return;
    if (milliseconds) deadline = monotonic_time() + *milliseconds * kNanosecondsPerMillisecond;
    PortSignals::close_all();
    if (PortTable::count() != 0) {
        const Task suspend = [](Process *process, Term /*argument*/) {
            if (process != nullptr) ++process->suspensions;
        };
        for (const Pid pid : all_processes()) post_task(pid, suspend, Term::nil());
    }
    halt_if_flushed(status);
}

}  // namespace clause
