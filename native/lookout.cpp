#include "core/scheduler/lookout.hpp"

#include <ctime>

#include "core/scheduler/crew.hpp"
#include "core/support/assert.hpp"
#include "native/poller.hpp"

namespace clause {
namespace {

Mutex post;

enum Attendance : std::uint8_t {
    absent,        ///< Nobody has waited at the post since the supervisor's last round.
    recent,        ///< Somebody has, and has left.
    waiting,       ///< Somebody has begun to since then.
    long_waiting,  ///< The supervisor sleeps until the wait ends.
};

constinit Atomic<std::uint8_t> attendance;
Doorbell supervisor_bell;

void supervise(void * /*argument*/) {
    constexpr timespec kRound{0, 5'000'000};
    while (true) {
        nanosleep(&kRound, nullptr);
        std::uint8_t seen = attendance.load();
        if (seen == absent) {
            wake_idle_scheduler();
        } else if (attendance.compare_exchange(seen, seen == recent ? absent : long_waiting) &&
                   seen != recent) {
            supervisor_bell.wait();
        }
    }
}

}  // namespace

Lookout::Lookout() : has_post_(own_scheduler() < schedulers_in_service() && post.try_lock()) {}

Lookout::~Lookout() {
    if (!has_post_) return;
    dispatch_events();
    post.unlock();
}

void Lookout::look() const {
    if (has_post_) collect_events(0);
}

void Lookout::wait(Doorbell &bell, std::int64_t deadline) const {
    if (!has_post_) return bell.wait(deadline);
    attendance.store(waiting);
    bell.wait_or_collect_events(deadline);
    if (attendance.exchange(recent) == long_waiting) supervisor_bell.ring();
}

void Lookout::start_supervisor() {
    if (scheduler_count() > 1 && !start_thread("supervisor", supervise, nullptr))
        panic("cannot start a thread");
}

}  // namespace clause
