// The main loop under WASI: the one thread takes turns at stepping and waiting for events.
#pragma once

#include <poll.h>

#include <vector>

#include "posix/posix_host.hpp"

namespace clause {

class PollingHost : public PosixHost {
  public:
    Outcome read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) override;
    void watch_input(Descriptor stream) override;
    void watch_room(Descriptor stream) override;
    HostError close(Descriptor file) override;

  protected:
    ~PollingHost() = default;

    std::int64_t slept_nanoseconds() const { return slept_nanoseconds_; }

  private:
    int run_until_halt() override;
    void wait_for_events(std::int64_t nanoseconds);
    void watch(Descriptor stream, short event);
    void forget(Descriptor stream, short events);

    std::vector<pollfd> watched_;
    std::vector<std::uint8_t> input_;
    std::span<const std::uint8_t> unread_input_;
    std::int64_t slept_nanoseconds_ = 0;
};

}  // namespace clause
