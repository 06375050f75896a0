#include "core/scheduler/worker_pool.hpp"

#include "core/scheduler/clock.hpp"

namespace clause {
namespace {

/// A thread that has spun in vain, as it does when it shares its core, sleeps after so many jobs before it
/// tries again.
constexpr unsigned kJobsBetweenTries = 64;

}  // namespace

bool WorkerPool::submit(Job &job) {
    Doorbell *sleeper = nullptr;
    {
        const Lock lock(mutex_);
        if (!sleepers_.empty()) {
            sleeper = sleepers_.back();
            sleepers_.pop_back();
        } else if (!add_thread() && thread_count_ == 0) {
            return false;
        }
        waiting_.push_back(&job);
    }
    if constexpr (kHasThreads) {
        if (sleeper != nullptr) sleeper->ring();
    }
    submitted_.add(1);
    return true;
}

bool WorkerPool::add_thread() {
    if constexpr (kHasThreads) {
        const auto body = [](void *pool) { static_cast<WorkerPool *>(pool)->serve(); };
        if (thread_count_ == most_threads_ || !start_thread(name_, body, this)) return false;
        ++thread_count_;
    }
    return kHasThreads;
}

/// Null if there is none, and then `bell` will be rung.
Job *WorkerPool::take_job(Doorbell &bell) {
    const Lock lock(mutex_);
    std::erase(sleepers_, &bell);
    if (waiting_.empty()) {
        sleepers_.push_back(&bell);
        return nullptr;
    }
    Job *job = waiting_.front();
    waiting_.pop_front();
    return job;
}

/// Whether a job came in time. `submitted` is the count before it.
bool WorkerPool::spin_for_job(unsigned submitted) {
    if (is_alert_.exchange(true)) return false;
    const std::int64_t deadline = monotonic_time() + kSpinNanoseconds;
    while (submitted_.load() == submitted && monotonic_time() < deadline) {
    }
    is_alert_.store(false);
    return monotonic_time() < deadline;
}

void WorkerPool::serve() {
    Doorbell bell;
    Job *finished = nullptr;
    unsigned jobs_until_try = kJobsBetweenTries;
    while (true) {
        const unsigned submitted = submitted_.load();
        Job *job = take_job(bell);
        if (finished != nullptr) finished->report();
        if (finished != nullptr && job == nullptr && --jobs_until_try == 0)
            jobs_until_try = spin_for_job(submitted) ? 1 : kJobsBetweenTries;
        finished = job;
        if (job != nullptr) {
            job->run();
        } else if constexpr (kHasThreads) {
            bell.wait();
        }
    }
}

}  // namespace clause
