// Starting the system. A host's main is:
//
//     register_all_builtins();
//     if (const std::optional<int> status = boot(settings)) return *status;
//     ... step the scheduler until it has halted ...
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/library/archive.hpp"

namespace clause {

class CodeInstaller;

struct BootSettings {
    /// The command line without the program's name. ERL_FLAGS comes from the host's environment.
    std::vector<std::string> arguments;
    /// What is mounted at /otp; nothing if it is damaged.
    std::optional<Archive> library;
    /// Null where code cannot be made at run time.
    CodeInstaller *installer = nullptr;
};

/// Loads the preloaded modules and spawns the first processes; runs no Erlang code. Gives an exit status
/// instead if all is said already, as for --help or a bad command line.
std::optional<int> boot(const BootSettings &settings);

}  // namespace clause
