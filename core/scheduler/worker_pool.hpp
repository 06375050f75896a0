// Threads that do jobs off the schedulers, in the order in which they came. Only where there are threads.
#pragma once

#include <deque>
#include <vector>

#include "core/support/threads.hpp"

namespace clause {

class Job {
  public:
    virtual void run() = 0;
    /// Called after `run`, once the thread counts as free again, so that a series of jobs in which each is
    /// caused by the last needs one thread. The pool does not touch the job afterwards.
    virtual void report() = 0;

  protected:
    ~Job() = default;
};

/// Threads are started as they are needed, and stay; so a pool is never destroyed.
class WorkerPool {
  public:
    WorkerPool(const char *name, unsigned most_threads) : name_(name), most_threads_(most_threads) {}

    /// False if there is no thread, and none can be had.
    [[nodiscard]] bool submit(Job &job);

    /// Waking a thread takes longer than a short job, so in a series of jobs both sides spin for this long.
    static constexpr std::int64_t kSpinNanoseconds = 100'000;
    /// Whether a thread is spinning, and so would begin a job at once.
    bool is_alert() const { return is_alert_.load(); }

  private:
    bool add_thread();
    Job *take_job(Doorbell &bell);
    bool spin_for_job(unsigned submitted);
    [[noreturn]] void serve();

    const char *name_;
    unsigned most_threads_;
    unsigned thread_count_ = 0;
    Atomic<unsigned> submitted_;
    Atomic<bool> is_alert_;
    Mutex mutex_;
    std::deque<Job *> waiting_;
    std::vector<Doorbell *> sleepers_;
};

}  // namespace clause
