#include "core/scheduler/run_queue.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/process/process_table.hpp"
#include "core/scheduler/crew.hpp"

namespace clause {
namespace {

/// Max and high priority exclude all below them; low gets a turn after every few of normal.
class alignas(kThreadSpacing) RunQueue {
  public:
    /// The process's own priority is not to be read without the lock of its pid.
    struct Turn {
        Process *process;
        Priority priority;
    };

    void push(Process &process, Priority priority) {
        const Lock lock(mutex_);
        Line &line = line_of(priority);
        process.next_in_queue = nullptr;
        (line.first == nullptr ? line.first : line.last->next_in_queue) = &process;
        line.last = &process;
        length_.store(length_.load() + 1);
    }
    /// Without a process if the queue is empty.
    Turn pop() {
        const Lock lock(mutex_);
        if (length_.load() == 0) return {};
        length_.store(length_.load() - 1);
        Line &line = next_line();
        Process *process = line.first;
        line.first = process->next_in_queue;
        return {process, Priority(&line - lines_)};
    }

    void move_to(RunQueue &other, std::size_t count) {
        for (; count != 0; --count) {
            const Turn turn = pop();
            if (turn.process == nullptr) return;
            other.push(*turn.process, turn.priority);
        }
    }
    /// Gives them as a list.
    Process *take_dead() {
        const Lock lock(mutex_);
        Process *dead = nullptr;
        for (Line &line : lines_) {
            for (Process **link = &line.first; *link != nullptr;) {
                Process &process = **link;
                if (process.is_dead) {
                    *link = std::exchange(process.next_in_queue, std::exchange(dead, &process));
                    length_.store(length_.load() - 1);
                } else {
                    line.last = &process;
                    link = &process.next_in_queue;
                }
            }
        }
        return dead;
    }
    std::size_t length() const { return length_.load(); }

    Atomic<bool> is_on_offer;

  private:
    static constexpr unsigned kNormalTurnsPerLow = 8;

    struct Line {
        Process *first = nullptr;
        Process *last = nullptr;
    };

    Line &line_of(Priority priority) { return lines_[std::size_t(priority)]; }
    bool has(Priority priority) { return line_of(priority).first != nullptr; }
    Line &next_line() {
        if (has(Priority::max)) return line_of(Priority::max);
        if (has(Priority::high)) return line_of(Priority::high);
        if (!has(Priority::low)) return line_of(Priority::normal);
        if (has(Priority::normal) && ++normal_turns_ <= kNormalTurnsPerLow) return line_of(Priority::normal);
        normal_turns_ = 0;
        return line_of(Priority::low);
    }

    Mutex mutex_;
    Line lines_[4];
    Atomic<std::size_t> length_;
    unsigned normal_turns_ = 0;
};

constinit RunQueue queues[kMostSchedulers];

RunQueue &own_queue() { return queues[own_scheduler()]; }

void end_park_if_woken(Process &process) {
    if (process.stop != Stop::parked || !process.inbox.is_woken) return;
    process.inbox.is_woken = false;
    process.stop = Stop::preempted;
}

}  // namespace

void schedule(Process &process) {
    if (process.inbox.is_claimed || process.inbox.is_queued) return;
    process.inbox.is_queued = true;
    own_queue().push(process, process.inbox.priority);
    if (kHasThreads && !crew::this_thread.is_scheduler) wake_first_scheduler();
}

Process *claim_next() {
    while (Process *process = own_queue().pop().process) {
        const Lock lock(ProcessTable::lock_of(process->pid()));
        process->inbox.is_queued = false;
        if (process->inbox.is_claimed) continue;
        process->inbox.is_claimed = true;
        end_park_if_woken(*process);
        return process;
    }
    return nullptr;
}

Claim try_claim(Pid pid) {
    const Lock lock(ProcessTable::lock_of(pid));
    Process *process = ProcessTable::find(pid);
    if (process == nullptr || process->inbox.is_claimed) return {nullptr, process != nullptr};
    process->inbox.is_claimed = true;
    end_park_if_woken(*process);
    return {process, false};
}

void release(Process &process) {
    {
        const Lock lock(ProcessTable::lock_of(process.pid()));
        process.inbox.is_claimed = false;
        if (!process.is_dead) {
            end_park_if_woken(process);
            if (process.inbox.is_notified || process.can_run()) schedule(process);
            return;
        }
        if (process.inbox.is_queued) return;
    }
    delete &process;
}

void free_dead_in_queues() {
    for (RunQueue &queue : std::span(queues, scheduler_count())) {
        for (Process *dead = queue.take_dead(); dead != nullptr;)
            delete std::exchange(dead, dead->next_in_queue);
    }
}

std::size_t run_queue_length(unsigned scheduler) { return queues[scheduler].length(); }

void offer_work(bool is_overloaded) {
    own_queue().is_on_offer.store(is_overloaded);
    if (is_overloaded) wake_idle_scheduler();
}

void steal_work() {
    // Moving more at once would keep the thief from working, and it soon comes again.
    constexpr std::size_t kMostAtOnce = 256;
    RunQueue &own = own_queue();
    const std::size_t own_length = own.length();
    RunQueue *longest = nullptr;
    std::size_t longest_length = own_length;
    for (RunQueue &queue : std::span(queues, schedulers_in_service())) {
        const std::size_t length = &queue != &own && queue.is_on_offer.load() ? queue.length() : 0;
        if (length <= longest_length) continue;
        longest = &queue;
        longest_length = length;
    }
    // The other scheduler has one more: the process that it is running.
    if (longest != nullptr)
        longest->move_to(own, std::min((longest_length + 1 - own_length) / 2, kMostAtOnce));
}

void hand_over_work() {
    if (own_queue().length() == 0) return;
    own_queue().move_to(queues[0], SIZE_MAX);
    wake_first_scheduler();
}

void wake(Pid pid) {
    const Lock lock(ProcessTable::lock_of(pid));
    if (Process *process = ProcessTable::find(pid)) {
        process->inbox.is_woken = true;
        schedule(*process);
    }
}

}  // namespace clause
