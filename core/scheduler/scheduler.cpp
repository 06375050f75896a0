#include "core/scheduler/scheduler.hpp"

#include "core/interpreter/machine.hpp"
#include "core/memory/budget.hpp"
#include "core/process/growth.hpp"
#include "core/process/lifetime.hpp"
#include "core/process/reports.hpp"
#include "core/process/shortage.hpp"
#include "core/process/signals.hpp"
#include "core/process/system_server.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// The clock is read after this much work, in reductions, of which a context switch counts as a few.
constexpr std::int32_t kWorkBetweenPolls = 24'000;
constexpr std::int32_t kWorkOfSwitch = 16;
/// Work that is done sooner than this is not worth waking a thread and warming another cache.
constexpr std::int64_t kWorkWorthSharing = kSliceReductions / 2;

constexpr std::int64_t kRunning = INT64_MIN;
Atomic<std::int64_t> halt_status{kRunning};

bool has_halted() { return halt_status.load() != kRunning; }

std::int32_t spent_of_slice() { return kSliceReductions - machine.reductions_left(); }

/// What one scheduler has done. Only that one writes it.
class alignas(kThreadSpacing) Ledger {
  public:
    void add_reductions(std::int32_t count) { reductions_.store(reductions_.load() + count); }
    void add_switch() { switches_.store(switches_.load() + 1); }
    void begin_activity(std::int64_t now) { activity_.store(activity_.load() - 2 * now + 1); }
    void end_activity(std::int64_t now) { activity_.store(activity_.load() + 2 * now - 1); }

    SchedulerTotals totals() const {
        const std::int64_t activity = activity_.load();
        const bool is_active = (activity & 1) != 0;
        return {reductions_.load(), switches_.load(), (activity >> 1) + (is_active ? monotonic_time() : 0),
                is_active};
    }

  private:
    Atomic<std::uint64_t> reductions_;
    Atomic<std::uint64_t> switches_;
    /// One word, to be read at once: the low bit is set while it is active, and the rest is the sum of the
    /// ends of activity less that of the beginnings.
    Atomic<std::int64_t> activity_;
};

constinit Ledger ledgers[kMostSchedulers];

Ledger &own_ledger() { return ledgers[own_scheduler()]; }

std::size_t own_queue_length() { return run_queue_length(own_scheduler()); }

class Scheduler {
  public:
    StepOutcome step(std::int64_t host_deadline) {
        deadline_ = host_deadline == StepOutcome::kNever ? host_deadline : host_deadline - monotonic_origin();
        poll();
        own_ledger().begin_activity(now_);
        const StepOutcome outcome = run_until_deadline();
        own_ledger().end_activity(now_);
        return outcome;
    }

    std::int32_t renew_slice(Process &process) {
        if (work_left_ <= 0) poll();
        if (now_ >= deadline_ || own_queue_length() != 0 || process.inbox.last.load() != nullptr ||
            has_halted() || is_wanted_elsewhere() || budget::is_watched.load())
            return 0;
        account_for_slice(process);
        return kSliceReductions;
    }

  private:
    static bool is_wanted_elsewhere() {
        return kHasThreads && (crew::is_pause_wanted.load() || own_scheduler() >= schedulers_in_service());
    }

    /// It does some work even if the deadline has passed already.
    StepOutcome run_until_deadline() {
        while (!has_halted()) {
            Pause::allow();
            const bool was_watched = budget::is_watched.load();
            if (was_watched && budget::is_short.load()) relieve_shortage();
            if (own_scheduler() >= schedulers_in_service()) {
                poll();
                hand_over_work();
                return idle_outcome();
            }
            Process *process = claim_next();
            if (process != nullptr) {
                const Pid pid = process->pid();
                const std::int64_t balance = budget::account.balance();
                give_turn(*process);
                if (was_watched || budget::is_watched.load()) [[unlikely]]
                    note_growth(pid, budget::account.balance() - balance);
            }
            if (process == nullptr || work_left_ <= 0) {
                if (kHasThreads) share_work();
                poll();
            }
            if (has_halted()) break;
            if (process == nullptr && own_queue_length() == 0) return idle_outcome();
            if (now_ >= deadline_) return {.state = StepOutcome::State::busy};
        }
        return {.state = StepOutcome::State::halted, .status = int(halt_status.load())};
    }

    /// Each scheduler that sleeps has seen all the timers that it started, so none is overlooked.
    StepOutcome idle_outcome() const {
        return {.state = StepOutcome::State::idle,
                .wake_at = next_timer_ == INT64_MAX ? StepOutcome::kNever : next_timer_ + monotonic_origin()};
    }

    /// The first in the queue is about to run, and each of the others is taken to need what the latest turns
    /// did. An offer is renewed at every poll, so nothing is lost if a wake misses.
    void share_work() const {
        const std::int64_t waiting = std::int64_t(own_queue_length()) - 1;
        const std::int64_t done = kWorkBetweenPolls - work_left_;
        offer_work(waiting > 0 && waiting * done >= kWorkWorthSharing * turns_);
        steal_work();
    }

    void poll() {
        now_ = monotonic_time();
        work_left_ = kWorkBetweenPolls;
        turns_ = 0;
        if (now_ >= next_clock_check_) {
            next_clock_check_ = now_ + kNanosecondsPerSecond;
            if (correct_time_offset(now_)) announce_time_offset(time_offset());
        }
        next_timer_ = Timer::expire_until(now_);
    }

    CLAUSE_INLINE void give_turn(Process &process) {
        // Another process claimed and ended it while it was in the queue.
        if (process.is_dead) return release(process);
        work_left_ -= kWorkOfSwitch;
        if (kHasThreads) ++turns_;
        // It is not to die of the links and monitors that others heap on it.
        process.handle_signals();
        if (!process.is_exiting() && process.can_run()) {
            process.mailbox.has_news = false;
            process.stop = execute(process, kSliceReductions);
            own_ledger().add_switch();
            account_for_slice(process);
        }
        if (process.is_exiting() || process.stop >= Stop::exited) return end(process);
        release(process);
    }

    void account_for_slice(Process &process) {
        const std::int32_t spent = spent_of_slice();
        process.reductions += spent;
        own_ledger().add_reductions(spent);
        work_left_ -= spent;
    }

    static void end(Process &process) {
        const bool ran_dry = process.stop == Stop::out_of_memory;
        if (ran_dry) {
            if (!process.is_exiting() && process.server != nullptr && process.server->recover())
                return release(process);
            note_memory_kill(process);
        } else if (process.stop == Stop::crashed && !process.is_exiting()) {
            log_error(process.pid(), process.group_leader, "Error in process ~p with exit value:~n~p~n",
                      {process.pid(), process.exit_reason()});
        }
        if (!process.is_exiting()) process.exit_with(ran_dry ? "killed"_atom : process.exit_reason());
        terminate(process);
        release(process);
    }

    std::int64_t now_ = 0;  ///< As last read.
    std::int64_t deadline_ = 0;
    std::int64_t next_timer_ = 0;
    std::int64_t next_clock_check_ = 0;
    std::int32_t work_left_ = 0;  ///< Until the next poll.
    std::int32_t turns_ = 0;      ///< Since the last poll.
};

CLAUSE_THREAD_LOCAL constinit Scheduler scheduler;

}  // namespace

StepOutcome step(std::int64_t deadline) { return scheduler.step(deadline); }

void halt(int status) {
    std::int64_t expected = kRunning;
    halt_status.compare_exchange(expected, status);
    end_time_slice();
    wake_first_scheduler();
}

std::int32_t Process::renew_slice() { return scheduler.renew_slice(*this); }

SchedulerTotals totals_of_scheduler(unsigned index) {
    SchedulerTotals totals = ledgers[index].totals();
    if (index == own_scheduler()) totals.reductions += spent_of_slice();
    return totals;
}

std::uint64_t reductions_of(const Process &process) {
    return process.reductions + (process.is_running() ? spent_of_slice() : 0);
}

}  // namespace clause
