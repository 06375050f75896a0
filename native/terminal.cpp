#include "native/terminal.hpp"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "posix/posix_files.hpp"

namespace clause {
namespace {

constexpr int kFatalSignals[] = {SIGHUP, SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,
                                 SIGFPE, SIGUSR1, SIGSEGV, SIGUSR2, SIGALRM, SIGTERM, SIGXCPU};

Mutex switch_mutex;
Atomic<bool> is_switched;
termios original;  ///< While it is switched.

void restore_and_die(int signal) {
    restore_terminal();
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

termios settings_for(TerminalMode mode) {
    termios settings = original;
    settings.c_iflag &= ~ICRNL;
    settings.c_oflag &= ~OPOST;
    settings.c_lflag &= ~(ICANON | ECHO);
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
    if (mode == TerminalMode::all_keys) settings.c_cc[VINTR] = _POSIX_VDISABLE;
    return settings;
}

}  // namespace

HostError switch_terminal(TerminalMode mode) {
    const Lock lock(switch_mutex);
    if (mode == TerminalMode::lines) {
        restore_terminal();
        return HostError::none;
    }
    if (!is_switched.load()) {
        if (tcgetattr(kStandardInput, &original) < 0) return last_error();
        is_switched.store(true);
        for (const int signal : kFatalSignals) guard_terminal_against(signal);
        // For a NIF or a driver that calls exit.
        [[maybe_unused]] static const int once = std::atexit(restore_terminal);
    }
    const termios settings = settings_for(mode);
    return error_of(tcsetattr(kStandardInput, TCSANOW, &settings));
}

void restore_terminal() {
    if (is_switched.exchange(false)) tcsetattr(kStandardInput, TCSANOW, &original);
}

void guard_terminal_against(int signal) {
    if (!is_switched.load() || !std::ranges::contains(kFatalSignals, signal)) return;
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    if (present.sa_handler == SIG_DFL) (void)std::signal(signal, restore_and_die);
}

}  // namespace clause
