#include "posix/posix_host.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "builtins/builtins.hpp"
#include "core/boot/boot.hpp"
#include "core/host/events.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/scheduler.hpp"
#include "posix/embedded_library.hpp"

extern "C" char **environ;  // NOLINT(*-redundant-declaration): wasi-libc declares it only for GNU.

namespace clause {
namespace {

/// How long input and signals may go unnoticed while processes are busy. It is long beside a poll.
constexpr std::int64_t kStepNanoseconds = (2 + 30 * kShortestPollMilliseconds) * kNanosecondsPerMillisecond;
/// WASI cannot wait without a limit for nothing.
constexpr std::int64_t kLongestSleep = 3600 * kNanosecondsPerSecond;

}  // namespace

int PosixHost::run(int argument_count, char **arguments) {
    BootSettings settings;
    if (argument_count > 0) settings.arguments.assign(arguments + 1, arguments + argument_count);
    settings.library = embedded_library();
    register_all_builtins();
    if (const std::optional<int> status = boot(settings)) return *status;
    return run_until_halt();
}

int PosixHost::run_until_halt() {
    while (true) {
        const StepOutcome outcome = step(monotonic_nanoseconds() + kStepNanoseconds);
        if (outcome.state == StepOutcome::State::halted) return outcome.status;
        const bool is_idle = outcome.state == StepOutcome::State::idle;
        wait_for_events(is_idle ? outcome.wake_at - monotonic_nanoseconds() : 0);
    }
}

void PosixHost::wait_for_events(std::int64_t nanoseconds) {
    nanoseconds = std::clamp<std::int64_t>(nanoseconds, 0, kLongestSleep);
    const auto milliseconds =
        int((nanoseconds + kNanosecondsPerMillisecond - 1) / kNanosecondsPerMillisecond);
    std::vector<pollfd> requests;
    {
        const Lock lock(watched_mutex_);
        requests = watched_;
    }
    if (requests.empty() && milliseconds == 0) return;
    const int timeout = std::max(milliseconds, kShortestPollMilliseconds);
    const std::int64_t start = monotonic_nanoseconds();
    const bool has_failed = poll(requests.data(), requests.size(), timeout) < 0 && errno != EINTR;
    slept_nanoseconds_ += monotonic_nanoseconds() - start;
    for (const pollfd &request : requests) {
        // If the streams cannot be polled, reading them shows why.
        if (request.revents == 0 && !has_failed) continue;
        forget(request.fd);
        handle_input(request.fd);
    }
}

void PosixHost::handle_input(Descriptor stream) { report_input(stream); }

void PosixHost::watch_input(Descriptor stream) {
    watch(stream);
    interrupt_wait();
}

void PosixHost::watch(Descriptor stream) {
    forget(stream);
    const Lock lock(watched_mutex_);
    watched_.push_back({stream, POLLIN, 0});
}

bool PosixHost::forget(Descriptor stream) {
    const Lock lock(watched_mutex_);
    return std::erase_if(watched_, [&](const pollfd &request) { return request.fd == stream; }) != 0;
}

HostError PosixHost::close(Descriptor file) {
    if (forget(file)) interrupt_wait();
    return PosixFiles::close(file);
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
