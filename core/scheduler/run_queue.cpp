#include "core/scheduler/run_queue.hpp"

#include "core/process/process_table.hpp"

namespace clause {
namespace {

/// Max and high priority exclude all below them; low gets a turn after every few of normal.
class RunQueue {
  public:
    void push(Process &process) {
        const Lock lock(mutex_);
        Line &line = line_of(process.inbox.priority);
        process.next_in_queue = nullptr;
        (line.first == nullptr ? line.first : line.last->next_in_queue) = &process;
        line.last = &process;
        length_.store(length_.load() + 1);
    }
    Process *pop() {
        const Lock lock(mutex_);
        if (length_.load() == 0) return nullptr;
        length_.store(length_.load() - 1);
        Line &line = next_line();
        Process *process = line.first;
        line.first = process->next_in_queue;
        return process;
    }
    std::size_t length() const { return length_.load(); }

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

constinit RunQueue queue;

void end_park_if_woken(Process &process) {
    if (process.stop != Stop::parked || !process.inbox.is_woken) return;
    process.inbox.is_woken = false;
    process.stop = Stop::preempted;
}

}  // namespace

void schedule(Process &process) {
    if (process.inbox.is_claimed || process.inbox.is_queued) return;
    process.inbox.is_queued = true;
    queue.push(process);
}

Process *claim_next() {
    while (Process *process = queue.pop()) {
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

std::size_t run_queue_length() { return queue.length(); }

void wake(Pid pid) {
    const Lock lock(ProcessTable::lock_of(pid));
    if (Process *process = ProcessTable::find(pid)) {
        process->inbox.is_woken = true;
        schedule(*process);
    }
}

}  // namespace clause
