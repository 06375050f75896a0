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
/// node:wasi ends a poll early only when all of its streams are ready.
constexpr std::int64_t kLongestSharedWait = 10 * kNanosecondsPerMillisecond;
/// What a pipe holds.
constexpr std::size_t kInputBytes = 1 << 16;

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
    nanoseconds =
        std::clamp<std::int64_t>(nanoseconds, 0, watched_.size() > 1 ? kLongestSharedWait : kLongestSleep);
    const auto milliseconds =
        int((nanoseconds + kNanosecondsPerMillisecond - 1) / kNanosecondsPerMillisecond);
    std::vector<pollfd> requests = watched_;
    if (requests.empty() && milliseconds == 0) return;
    const int timeout = std::max(milliseconds, kShortestPollMilliseconds);
    const std::int64_t start = monotonic_nanoseconds();
    const bool has_failed = poll(requests.data(), requests.size(), timeout) < 0 && errno != EINTR;
    slept_nanoseconds_ += monotonic_nanoseconds() - start;
    for (const pollfd &request : requests) {
        // If the streams cannot be polled, using them shows why.
        if (request.revents == 0 && !has_failed) continue;
        forget(request.fd, request.events);
        request.events == POLLIN ? report_input(request.fd) : report_room(request.fd);
    }
}

// Each read of standard input takes a poll, which is slow, so it is read in large pieces.
Outcome PollingHost::read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) {
    if (file != kStandardInput || offset != kAtPosition) return PosixHost::read(file, buffer, offset);
    if (unread_input_.empty()) {
        input_.resize(kInputBytes);
        const Outcome count = PosixHost::read(file, input_, offset);
        if (count.failed()) return count;
        unread_input_ = std::span(input_).first(count.value());
    }
    const std::size_t count = std::min(buffer.size(), unread_input_.size());
    std::ranges::copy(unread_input_.first(count), buffer.begin());
    unread_input_ = unread_input_.subspan(count);
    return std::int64_t(count);
}

void PollingHost::watch_input(Descriptor stream) { watch(stream, POLLIN); }

void PollingHost::watch_room(Descriptor stream) { watch(stream, POLLOUT); }

void PollingHost::watch(Descriptor stream, short event) {
    forget(stream, event);
    watched_.push_back({stream, event, 0});
}

void PollingHost::forget(Descriptor stream, short events) {
    std::erase_if(watched_, [&](const pollfd &request) {
        return request.fd == stream && (request.events & events) != 0;
    });
}

HostError PollingHost::close(Descriptor file) {
    forget(file, POLLIN | POLLOUT);
    return PosixHost::close(file);
}

}  // namespace clause
