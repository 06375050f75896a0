// How a thread waits for a lock.
#include <sched.h>

#include <ctime>

#include "core/support/shared_mutex.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

void relax_processor() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#elifdef __aarch64__
    __builtin_arm_yield();
#endif
}

}  // namespace

void Patience::wait() {
    constexpr unsigned kSpins = 100;
    constexpr unsigned kYields = 20;
    constexpr timespec kNap{0, 50'000};
    if (++waits_ % kSpins != 0) {
        relax_processor();
    } else if (waits_ <= kSpins * kYields) {
        sched_yield();
    } else {
        nanosleep(&kNap, nullptr);
    }
}

void Mutex::wait_and_lock() {
    for (Patience patience; __atomic_load_n(&is_held_, __ATOMIC_RELAXED) || !try_lock();) patience.wait();
}

}  // namespace clause
