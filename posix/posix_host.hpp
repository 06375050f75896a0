// What the native and the WASI host have in common.
#pragma once

#include <ctime>

#include "posix/posix_files.hpp"

namespace clause {

class PosixHost : public PosixFiles {
  public:
    /// Boots the system and runs it until it halts. Gives the exit status.
    int run(int argument_count, char **arguments, std::span<const std::uint8_t> library);

    std::int64_t monotonic_nanoseconds() override;
    std::int64_t system_nanoseconds() override;
    LocalZone local_zone_at(std::int64_t posix_seconds) override;
    std::string environment() override;
    bool is_terminal(Descriptor stream) override;

  protected:
    ~PosixHost() = default;

    static std::int64_t read_clock(clockid_t clock);
    virtual int run_until_halt() = 0;
};

}  // namespace clause
