// What the native and the WASI host have in common, the main loop included.
#pragma once

#include <poll.h>

#include <ctime>
#include <vector>

#include "core/support/target.hpp"
#include "posix/posix_files.hpp"

namespace clause {

class PosixHost : public PosixFiles {
  public:
    /// Boots the system and runs it until it halts. Gives the exit status.
    int run(int argument_count, char **arguments);

    std::int64_t monotonic_nanoseconds() override;
    std::int64_t system_nanoseconds() override;
    LocalZone local_zone_at(std::int64_t posix_seconds) override;
    std::string environment() override;
    void watch_input(Descriptor stream) override;
    bool is_terminal(Descriptor stream) override;
    HostError close(Descriptor file) override;

  protected:
    ~PosixHost() = default;

    static std::int64_t read_clock(clockid_t clock);
    std::int64_t slept_nanoseconds() const { return slept_nanoseconds_; }
    /// A watched stream has become ready, and is no longer watched.
    virtual void handle_input(Descriptor stream);
    /// By default one thread takes turns at stepping and waiting for events.
    virtual int run_until_halt();
    /// The streams to be watched have changed, which matters if another thread is waiting for them.
    virtual void interrupt_wait() {}
    void watch(Descriptor stream);
    void wait_for_events(std::int64_t nanoseconds);

  private:
    /// False if it was not being watched.
    bool forget(Descriptor stream);

    Mutex watched_mutex_;
    std::vector<pollfd> watched_;
    std::int64_t slept_nanoseconds_ = 0;
};

}  // namespace clause
