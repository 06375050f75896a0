// Where there are threads, schedulers take turns at looking for the host's events, so that whoever finds one
// also does the work that it brings. An idle one waits for them; a busy one looks now and then.
#pragma once

#include "core/support/threads.hpp"

namespace clause {

/// At most one at a time has the post.
class [[nodiscard]] Lookout {
  public:
    /// How long a scheduler works before it looks.
    static constexpr std::int64_t kLongestAbsence = 250'000;

    Lookout();
    /// Handles the events that were found, for which the scheduler must be at work.
    ~Lookout();
    Lookout(const Lookout &) = delete;
    Lookout &operator=(const Lookout &) = delete;

    void look() const;
    /// As Doorbell::wait, but with the post an event ends it too.
    void wait(Doorbell &bell, std::int64_t deadline) const;

    /// Starts a thread that has an idle scheduler take the post, whenever the others have long been too busy
    /// to wait there. One of them may even be stuck in native code.
    static void start_supervisor();

  private:
    bool has_post_;
};

}  // namespace clause
