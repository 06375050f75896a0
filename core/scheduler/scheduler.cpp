#include "core/scheduler/scheduler.hpp"

#include <utility>

#include "core/interpreter/machine.hpp"
#include "core/process/lifetime.hpp"
#include "core/process/reports.hpp"
#include "core/process/signals.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// The clock is read after this much work, in reductions, of which a context switch counts as a few.
constexpr std::int32_t kWorkBetweenPolls = 24'000;
constexpr std::int32_t kWorkOfSwitch = 16;

constexpr std::int64_t kRunning = INT64_MIN;
Atomic<std::int64_t> halt_status{kRunning};

bool has_halted() { return halt_status.load() != kRunning; }

std::int32_t spent_of_slice() { return kSliceReductions - machine.reductions_left(); }

class Scheduler {
  public:
    StepOutcome step(std::int64_t host_deadline) {
        deadline_ = host_deadline == StepOutcome::kNever ? host_deadline : host_deadline - monotonic_origin();
        poll();
        step_start_ = now_;
        const StepOutcome outcome = run_until_deadline();
        totals_.active_nanoseconds += now_ - step_start_;
        return outcome;
    }

    std::int32_t renew_slice(Process &process) {
        if (work_left_ <= 0) poll();
        if (now_ >= deadline_ || run_queue_length() != 0 || process.inbox.last.load() != nullptr ||
            has_halted())
            return 0;
        account_for_slice(process);
        return kSliceReductions;
    }

    SchedulerTotals totals() const {
        return {totals_.reductions + spent_of_slice(), totals_.context_switches,
                totals_.active_nanoseconds + monotonic_time() - step_start_};
    }

  private:
    /// It does some work even if the deadline has passed already.
    StepOutcome run_until_deadline() {
        while (!has_halted()) {
            Process *process = claim_next();
            if (process != nullptr) give_turn(*process);
            if (process == nullptr || work_left_ <= 0) poll();
            if (has_halted()) break;
            if (process == nullptr && run_queue_length() == 0) {
                const std::int64_t wake_at =
                    next_timer_ == INT64_MAX ? StepOutcome::kNever : next_timer_ + monotonic_origin();
                return {.state = StepOutcome::State::idle, .wake_at = wake_at};
            }
            if (now_ >= deadline_) return {.state = StepOutcome::State::busy};
        }
        return {.state = StepOutcome::State::halted, .status = int(halt_status.load())};
    }

    void poll() {
        now_ = monotonic_time();
        work_left_ = kWorkBetweenPolls;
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
        if (std::exchange(machine.out_of_memory, false)) refill_memory_reserve();
        process.handle_signals();
        if (machine.out_of_memory) {
            process.stop = Stop::out_of_memory;
        } else if (!process.is_exiting() && process.can_run()) {
            process.mailbox.has_news = false;
            process.stop = execute(process, kSliceReductions);
            ++totals_.context_switches;
            account_for_slice(process);
        }
        if (process.is_exiting() || process.stop >= Stop::exited) return end(process);
        release(process);
    }

    void account_for_slice(Process &process) {
        const std::int32_t spent = spent_of_slice();
        process.reductions += spent;
        totals_.reductions += spent;
        work_left_ -= spent;
    }

    static void end(Process &process) {
        const bool ran_dry = process.stop == Stop::out_of_memory;
        if (ran_dry) {
            log_error(process.pid(), process.group_leader, "Process ~p ran out of memory and was killed~n",
                      {process.pid()});
        } else if (process.stop == Stop::crashed && !process.is_exiting()) {
            log_error(process.pid(), process.group_leader, "Error in process ~p with exit value:~n~p~n",
                      {process.pid(), process.exit_reason()});
        }
        if (!process.is_exiting()) process.exit_with(ran_dry ? "killed"_atom : process.exit_reason());
        terminate(process);
        release(process);
    }

    SchedulerTotals totals_;
    std::int64_t now_ = 0;  ///< As last read.
    std::int64_t step_start_ = 0;
    std::int64_t deadline_ = 0;
    std::int64_t next_timer_ = 0;
    std::int64_t next_clock_check_ = 0;
    std::int32_t work_left_ = 0;  ///< Until the next poll.
};

CLAUSE_THREAD_LOCAL constinit Scheduler scheduler;

}  // namespace

StepOutcome step(std::int64_t deadline) { return scheduler.step(deadline); }

void halt(int status) {
    std::int64_t expected = kRunning;
    halt_status.compare_exchange(expected, status);
    end_time_slice();
}

std::int32_t Process::renew_slice() { return scheduler.renew_slice(*this); }

SchedulerTotals scheduler_totals() { return scheduler.totals(); }

std::uint64_t reductions_of(const Process &process) {
    return process.reductions + (process.is_running() ? spent_of_slice() : 0);
}

}  // namespace clause
