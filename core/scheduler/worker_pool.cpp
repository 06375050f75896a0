#include "core/scheduler/worker_pool.hpp"

namespace clause {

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

void WorkerPool::serve() {
    Doorbell bell;
    Job *finished = nullptr;
    while (true) {
        Job *job = take_job(bell);
        if (finished != nullptr) finished->report();
        finished = job;
        if (job != nullptr) {
            job->run();
        } else if constexpr (kHasThreads) {
            bell.wait();
        }
    }
}

}  // namespace clause
