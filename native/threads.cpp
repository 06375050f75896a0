#include "core/support/threads.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "core/scheduler/clock.hpp"
#include "native/poller.hpp"

namespace clause {
namespace {

struct Start {
    const char *name;
    void (*body)(void *argument);
    void *argument;
};

void *run_thread(void *allocated) {
    const Start start = *static_cast<Start *>(allocated);
    delete static_cast<Start *>(allocated);
    pthread_setname_np(pthread_self(), start.name);
    start.body(start.argument);
    return nullptr;
}

}  // namespace

bool start_thread(const char *name, void (*body)(void *argument), void *argument) {
    auto *start = new Start{name, body, argument};
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, run_thread, start) != 0) {
        delete start;
        return false;
    }
    pthread_detach(thread);
    return true;
}

void Doorbell::ring() {
    const std::uint32_t found = state_.exchange(rung);
    if (found == awaited) syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1);
    if (found == polling) interrupt_collection();
}

void Doorbell::wait_or_collect_events(std::int64_t deadline) {
    std::uint32_t expected = quiet;
    collect_events(state_.compare_exchange(expected, polling) ? deadline : 0);
    state_.exchange(quiet);
}

void Doorbell::wait(std::int64_t deadline) {
    if (std::uint32_t expected = quiet; state_.compare_exchange(expected, awaited)) {
        const timespec until{deadline / kNanosecondsPerSecond, deadline % kNanosecondsPerSecond};
        syscall(SYS_futex, &state_, FUTEX_WAIT_BITSET_PRIVATE, unsigned{awaited},
                deadline == INT64_MAX ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
    }
    state_.exchange(quiet);
}

}  // namespace clause
