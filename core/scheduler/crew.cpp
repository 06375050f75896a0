#include "core/scheduler/crew.hpp"

#include <span>

#include "core/host/host.hpp"
#include "core/memory/budget.hpp"
#include "core/scheduler/lookout.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/support/threads.hpp"

namespace clause {
namespace {

constinit Atomic<unsigned> online_count{1};

struct alignas(kThreadSpacing) Seat {
    /// Held by its scheduler whenever that may be in a time slice, and by whoever has paused it.
    Mutex working;
    Doorbell bell;
    Atomic<bool> is_awake;  ///< Only a hint of whom to wake.
    Atomic<bool> has_thread;
};

constinit Seat seats[kMostSchedulers];
/// Held throughout a Pause. Nobody waits for it while holding a seat.
Mutex pause_mutex;
/// Relieving a shortage ends processes, and an exit hook may begin a Pause too.
CLAUSE_THREAD_LOCAL constinit unsigned pause_depth = 0;

std::span<Seat> all_seats() { return {seats, scheduler_count()}; }

/// The seat is held before and after.
void rest(Seat &seat, const StepOutcome &outcome) {
    if constexpr (kHasThreads) {
        const Lookout lookout;
        if (outcome.state == StepOutcome::State::busy) return lookout.look();
        seat.working.unlock();
        seat.is_awake.store(false);
        lookout.wait(seat.bell, outcome.wake_at);
        seat.is_awake.store(true);
        seat.working.lock();
    }
}

/// Gives the status of the halt.
int serve(Seat &seat) {
    crew::this_thread = {unsigned(&seat - seats), true};
    seat.is_awake.store(true);
    budget::give_credit();
    const Lock lock(seat.working);
    while (true) {
        const StepOutcome outcome = step(host().monotonic_nanoseconds() + Lookout::kLongestAbsence);
        if (outcome.state == StepOutcome::State::halted) return outcome.status;
        rest(seat, outcome);
    }
}

/// If no thread can be had, the seat stays awake and empty, and the other schedulers do the work.
void wake(Seat &seat) {
    if constexpr (kHasThreads) {
        if (seat.has_thread.exchange(true)) return seat.bell.ring();
        (void)start_thread("scheduler", [](void *own) { serve(*static_cast<Seat *>(own)); }, &seat);
    }
}

}  // namespace

void set_scheduler_counts(unsigned count, unsigned online) {
    crew::size = count;
    set_schedulers_online(online, false);
    seats[0].has_thread.store(true);
}

unsigned schedulers_online() { return online_count.load(); }

void set_schedulers_online(unsigned count, bool is_confined) {
    online_count.store(count);
    crew::in_service.store(is_confined ? 1 : count);
}

int run_schedulers() { return serve(seats[0]); }

void wake_first_scheduler() {
    if constexpr (kHasThreads) seats[0].bell.ring();
}

void wake_idle_scheduler() {
    for (Seat &seat : all_seats().first(schedulers_in_service())) {
        if (!seat.is_awake.load() && !seat.is_awake.exchange(true)) return wake(seat);
    }
}

void crew::sit_out_pause() {
    Seat &own = seats[own_scheduler()];
    own.working.unlock();
    const Lock lock(pause_mutex);
    own.working.lock();
}

void Pause::begin() {
    if (pause_depth++ != 0) return;
    if (crew::this_thread.is_scheduler) seats[own_scheduler()].working.unlock();
    pause_mutex.lock();
    crew::is_pause_wanted.store(true);
    for (Seat &seat : all_seats()) seat.working.lock();
}

void Pause::end() {
    if (--pause_depth != 0) return;
    crew::is_pause_wanted.store(false);
    for (Seat &seat : all_seats()) {
        if (!crew::this_thread.is_scheduler || &seat != &seats[own_scheduler()]) seat.working.unlock();
    }
    pause_mutex.unlock();
}

}  // namespace clause
