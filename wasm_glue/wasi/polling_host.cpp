#include "wasm_glue/wasi/polling_host.hpp"

#include <algorithm>
#include <cerrno>

#include "core/host/events.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

/// How long input may go unnoticed while processes are busy. It is long beside a poll.
constexpr std::int64_t kStepNanoseconds = (2 + 30 * kShortestPollMilliseconds) * kNanosecondsPerMillisecond;
/// WASI cannot wait without a limit for nothing.
constexpr std::int64_t kLongestSleep = 3600 * kNanosecondsPerSecond;

}  // namespace

int PollingHost::run_until_halt() {
    while (true) {
        const StepOutcome outcome = step(monotonic_nanoseconds() + kStepNanoseconds);
        if (outcome.state == StepOutcome::State::halted) return outcome.status;
        const bool is_idle = outcome.state == StepOutcome::State::idle;
        wait_for_events(is_idle ? outcome.wake_at - monotonic_nanoseconds() : 0);
    }
}

void PollingHost::wait_for_events(std::int64_t nanoseconds) {
    nanoseconds = std::clamp<std::int64_t>(nanoseconds, 0, kLongestSleep);
    const auto milliseconds =
        int((nanoseconds + kNanosecondsPerMillisecond - 1) / kNanosecondsPerMillisecond);
    std::vector<pollfd> requests = watched_;
    if (requests.empty() && milliseconds == 0) return;
    const int timeout = std::max(milliseconds, kShortestPollMilliseconds);
    const std::int64_t start = monotonic_nanoseconds();
    const bool has_failed = poll(requests.data(), requests.size(), timeout) < 0 && errno != EINTR;
    slept_nanoseconds_ += monotonic_nanoseconds() - start;
    for (const pollfd &request : requests) {
        // If the streams cannot be polled, reading them shows why.
        if (request.revents == 0 && !has_failed) continue;
        forget(request.fd);
        report_input(request.fd);
    }
}

void PollingHost::watch_input(Descriptor stream) {
    forget(stream);
    watched_.push_back({stream, POLLIN, 0});
}

void PollingHost::forget(Descriptor stream) {
    std::erase_if(watched_, [&](const pollfd &request) { return request.fd == stream; });
}

HostError PollingHost::close(Descriptor file) {
    forget(file);
    return PosixHost::close(file);
}

}  // namespace clause
