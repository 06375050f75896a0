#include "native/native_host.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "core/host/events.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/lookout.hpp"
#include "native/poller.hpp"
#include "native/stream_room.hpp"
#include "native/terminal.hpp"

namespace clause {
namespace {

#define CLAUSE_NUMBER(name, posix_name) posix_name,
constexpr int kSignalNumbers[] = {CLAUSE_SIGNALS(CLAUSE_NUMBER)};
#undef CLAUSE_NUMBER

/// The handler writes each OsSignal to this pipe, which is watched as any other input.
int signal_pipe[2] = {-1, -1};

void forward_signal(int number) {
    const int saved_errno = errno;
    const auto signal = OsSignal(std::ranges::find(kSignalNumbers, number) - kSignalNumbers);
    [[maybe_unused]] const ssize_t dropped_if_full = write(signal_pipe[1], &signal, sizeof signal);
    errno = saved_errno;
}

void await_signals() {
    const auto report_signals = [](SharedObject *, Descriptor stream, Direction) {
        for (OsSignal signal{}; read(stream, &signal, sizeof signal) > 0;) report_signal(signal);
        await_signals();
    };
    await_ready(signal_pipe[0], Direction::read, {report_signals});
}

int usable_processors() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

NativeHost &native_host() {
    static NativeHost instance;
    return instance;
}

Host &host() { return native_host(); }

void NativeHost::take_over_process() {
    // Were one left closed, the first file to be opened would take its place.
    for (const Descriptor standard : {kStandardInput, kStandardOutput, kStandardError}) {
        if (fcntl(standard, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
    }
    std::signal(SIGPIPE, SIG_IGN);
    if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) == 0) await_signals();
}

int NativeHost::run_until_halt() {
    Lookout::start_supervisor();
    const int status = run_schedulers();
    restore_terminal();
    return status;
}

void NativeHost::watch_input(Descriptor stream) {
    const auto report = [](SharedObject *, Descriptor ready, Direction) { report_input(ready); };
    await_ready(stream, Direction::read, {report});
}

Outcome NativeHost::write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) {
    const std::size_t size = take_room(stream, bytes.size());
    return size == 0 ? HostError::eagain : PosixHost::write_at_once(stream, bytes.first(size));
}

void NativeHost::watch_room(Descriptor stream) {
    const auto report = [](SharedObject *, Descriptor ready, Direction) { report_room(ready); };
    await_ready(stream, Direction::write, {report});
}

HostError NativeHost::close(Descriptor file) {
    forget_descriptor(file);
    return PosixHost::close(file);
}

std::int64_t NativeHost::cpu_nanoseconds() { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

SystemDescription NativeHost::describe_system() {
    utsname system{};
    uname(&system);
    SystemDescription description{system.sysname, {}, usable_processors(), getpid()};
    for (char &letter : description.name) letter = char(std::tolower(letter));
    char *next = system.release;
    for (std::int32_t &number : description.version) {
        number = std::int32_t(std::strtol(next, &next, 10));
        if (*next != '.') break;
        ++next;
    }
    return description;
}

HostError NativeHost::terminal_size(Descriptor stream, TerminalSize &size) {
    winsize window{};
    if (ioctl(stream, TIOCGWINSZ, &window) < 0) return HostError::enotsup;
    size = {window.ws_col, window.ws_row};
    return HostError::none;
}

HostError NativeHost::set_terminal_mode(TerminalMode mode) { return switch_terminal(mode); }

void NativeHost::set_signal_action(OsSignal signal, SignalAction action) {
    struct sigaction handling{};
    handling.sa_flags = SA_RESTART;
    switch (action) {
        case SignalAction::system_default:
            handling.sa_handler = SIG_DFL;
            break;
        case SignalAction::ignore:
            handling.sa_handler = SIG_IGN;
            break;
        case SignalAction::report:
            handling.sa_handler = forward_signal;
            break;
    }
    sigaction(kSignalNumbers[int(signal)], &handling, nullptr);
    guard_terminal_against(kSignalNumbers[int(signal)]);
}

HostError NativeHost::set_permissions(const char *path, std::uint32_t mode) {
    return error_of(chmod(path, mode & 07777));
}

HostError NativeHost::set_owner(const char *path, std::int32_t user, std::int32_t group) {
    return error_of(chown(path, user, group));
}

void NativeHost::add_permissions(const char *path, FileStatus &status) {
    const auto allows = [&](int use, mode_t owner_bit) {
        return path != nullptr ? access(path, use) == 0 : (status.mode & owner_bit) != 0;
    };
    if (allows(R_OK, S_IRUSR)) status.access |= FileStatus::kReadable;
    if (allows(W_OK, S_IWUSR)) status.access |= FileStatus::kWritable;
}

}  // namespace clause
