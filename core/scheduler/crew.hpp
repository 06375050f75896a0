// The schedulers as threads: how many there are, their sleep, and pausing them. They are numbered from 0.
// In wasm there is one, which the host steps, and all of this folds away.
#pragma once

#include "core/support/target.hpp"

namespace clause {

inline constexpr unsigned kMostSchedulers = kHasThreads ? 1024 : 1;

namespace crew {

struct Member {
    unsigned index = 0;
    bool is_scheduler = false;
};

inline CLAUSE_THREAD_LOCAL constinit Member this_thread;
inline constinit unsigned size = 1;
inline constinit Atomic<unsigned> in_service{1};
inline constinit Atomic<bool> is_pause_wanted;

void sit_out_pause();

}  // namespace crew

/// Before any process runs.
void set_scheduler_counts(unsigned count, unsigned online);
inline unsigned scheduler_count() { return kHasThreads ? crew::size : 1; }

/// While they are confined, only the first is in service.
unsigned schedulers_online();
void set_schedulers_online(unsigned count, bool is_confined);

/// Only the first so many run processes. A scheduler notices a change between two time slices.
inline unsigned schedulers_in_service() { return kHasThreads ? crew::in_service.load() : 1; }

/// The scheduler that the caller is; on any other thread, the first.
inline unsigned own_scheduler() { return kHasThreads ? crew::this_thread.index : 0; }

/// Makes the caller the first scheduler, until the system halts; gives the status. The others start when
/// they are first needed.
int run_schedulers();

/// The first scheduler is always in service, so it takes the work that no other can keep.
void wake_first_scheduler();

/// Wakes one that is in service and has nothing to do, if there is any.
void wake_idle_scheduler();

/// While one exists, every other scheduler is between two time slices, asleep, or waiting to begin a Pause of
/// its own. So a builtin begins it before it looks at anything, and while it holds no lock.
class [[nodiscard]] Pause {
  public:
    Pause() {
        if constexpr (kHasThreads) begin();
    }
    ~Pause() {
        if constexpr (kHasThreads) end();
    }
    Pause(const Pause &) = delete;
    Pause &operator=(const Pause &) = delete;

    /// A scheduler calls this between two time slices.
    static void allow() {
        if constexpr (kHasThreads) {
            if (crew::is_pause_wanted.load()) [[unlikely]]
                crew::sit_out_pause();
        }
    }

  private:
    static void begin();
    static void end();
};

}  // namespace clause
