// The mode of the terminal on standard input, and its way back however the program ends.
#pragma once

#include "core/host/host.hpp"

namespace clause {

HostError switch_terminal(TerminalMode mode);

/// Safe in a signal handler.
void restore_terminal();

/// To be called when the action for a signal has changed. If it would now end the program with the terminal
/// switched, it is made to restore that first.
void guard_terminal_against(int signal);

}  // namespace clause
