#include "posix/posix_host.hpp"

#include <unistd.h>

#include <ctime>

#include "builtins/builtins.hpp"
#include "core/boot/boot.hpp"
#include "core/scheduler/clock.hpp"

extern "C" char **environ;  // NOLINT(*-redundant-declaration): wasi-libc declares it only for GNU.

namespace clause {

int PosixHost::run(int argument_count, char **arguments, std::span<const std::uint8_t> library) {
    BootSettings settings;
    if (argument_count > 0) settings.arguments.assign(arguments + 1, arguments + argument_count);
    settings.library = Archive::open(library);
    register_all_builtins();
    if (const std::optional<int> status = boot(settings)) return *status;
    return run_until_halt();
}

std::int64_t PosixHost::read_clock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

std::int64_t PosixHost::monotonic_nanoseconds() { return read_clock(CLOCK_MONOTONIC); }
std::int64_t PosixHost::system_nanoseconds() { return read_clock(CLOCK_REALTIME); }

LocalZone PosixHost::local_zone_at(std::int64_t posix_seconds) {
    const std::time_t moment = posix_seconds;
    std::tm local{};
    if (localtime_r(&moment, &local) == nullptr) return {0, false};
    return {std::int32_t(local.tm_gmtoff), local.tm_isdst > 0};
}

std::string PosixHost::environment() {
    std::string block;
    for (char **entry = environ; *entry != nullptr; ++entry) block.append(*entry).push_back('\0');
    return block;
}

bool PosixHost::is_terminal(Descriptor stream) { return isatty(stream) != 0; }

}  // namespace clause
