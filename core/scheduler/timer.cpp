#include "core/scheduler/timer.hpp"

#include <deque>
#include <optional>
#include <vector>

#include "core/scheduler/crew.hpp"

namespace clause {

/// A list of the timers that have no deadline yet, and a binary heap of the rest.
class TimerQueue {
  public:
    struct Entry {
        std::int64_t time;  ///< The duration while it is undated.
        std::uint64_t serial;
        Timer *timer;
        Timer::Action action;
        Word argument;
        unsigned starter = own_scheduler();

        bool precedes(const Entry &other) const {
            return time != other.time ? time < other.time : serial < other.serial;
        }
    };

    void start(Timer::State state, Entry entry) {
        const Lock lock(mutex_);
        entry.serial = ++last_serial_;
        add(state, entry);
    }
    void cancel(Timer &timer) {
        const Lock lock(mutex_);
        if (timer.state_.load() == Timer::undated) {
            place(undated_, timer.index_, undated_.back());
            undated_.pop_back();
        } else if (timer.state_.load() == Timer::dated) {
            remove_dated(timer.index_);
        }
        timer.state_.store(Timer::idle);
    }
    /// Another scheduler may have started its timers long after this one read `now`.
    void date_own(std::int64_t now) {
        const Lock lock(mutex_);
        std::size_t kept = 0;
        for (Entry &entry : undated_) {
            if (kHasThreads && entry.starter != own_scheduler()) {
                place(undated_, kept++, entry);
            } else {
                entry.time += now;
                add(Timer::dated, entry);
            }
        }
        undated_.resize(kept);
    }

    /// Empty if none is due; `next` is then the first deadline.
    std::optional<Entry> expire_one(std::int64_t now, std::int64_t &next) {
        const Lock lock(mutex_);
        next = dated_.empty() ? INT64_MAX : dated_.front().time;
        if (next > now) return std::nullopt;
        const Entry due = dated_.front();
        remove_dated(0);
        due.timer->state_.store(Timer::expired);
        return due;
    }

  private:
    static void place(auto &entries, std::size_t index, const Entry &entry) {
        entries[index] = entry;
        entry.timer->index_ = index;
    }
    void add(Timer::State state, const Entry &entry) {
        entry.timer->state_.store(state);
        if (state == Timer::dated) {
            dated_.push_back(entry);
            settle(dated_.size() - 1, entry);
        } else {
            entry.timer->index_ = undated_.size();
            undated_.push_back(entry);
        }
    }
    void remove_dated(std::size_t index) {
        const Entry last = dated_.back();
        dated_.pop_back();
        if (index < dated_.size()) settle(index, last);
    }
    /// Puts `entry` in the heap, starting from the hole at `index`.
    void settle(std::size_t index, const Entry &entry) {
        for (; index > 0 && entry.precedes(dated_[(index - 1) / 2]); index = (index - 1) / 2) {
            place(dated_, index, dated_[(index - 1) / 2]);
        }
        for (std::size_t child = index * 2 + 1; child < dated_.size(); child = index * 2 + 1) {
            if (child + 1 < dated_.size() && dated_[child + 1].precedes(dated_[child])) ++child;
            if (!dated_[child].precedes(entry)) break;
            place(dated_, index, dated_[child]);
            index = child;
        }
        place(dated_, index, entry);
    }

    Mutex mutex_;
    std::vector<Entry> undated_;
    std::deque<Entry> dated_;  ///< It grows by small blocks, for which there is a reserve.
    std::uint64_t last_serial_ = 0;
};

namespace {
[[clang::no_destroy]] TimerQueue timers;
/// Keeps the actions in the order of their deadlines.
Mutex expiry_mutex;
}  // namespace

void Timer::start_after(std::int64_t duration, Action action, Word argument) {
    timers.start(undated, {duration, 0, this, action, argument});
}

void Timer::start_at(std::int64_t deadline, Action action, Word argument) {
    timers.start(dated, {deadline, 0, this, action, argument});
}

void Timer::cancel() { timers.cancel(*this); }

std::int64_t Timer::expire_until(std::int64_t now) {
    timers.date_own(now);
    const Lock lock(expiry_mutex);
    std::int64_t next = 0;
    while (const std::optional<TimerQueue::Entry> due = timers.expire_one(now, next))
        due->action(due->argument);
    return next;
}

}  // namespace clause
