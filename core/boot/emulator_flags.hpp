// The settings of the command line that builtins consult. They do not change once the system runs.
#pragma once

#include <cstdint>

namespace clause {

enum class WarningLevel : std::uint8_t { error, warning, info };

/// What ^C does.
enum class Interrupt : std::uint8_t { opens_menu, reaches_shell, ends_program, is_ignored };

struct EmulatorFlags {
    Interrupt interrupt = Interrupt::opens_menu;         ///< +B
    bool has_latin1_names = false;                       ///< +fnl: of files, and in the environment.
    bool prints_unicode = false;                         ///< +pc unicode
    WarningLevel warning_level = WarningLevel::warning;  ///< +W
    bool stresses_collector = false;                     ///< --gc-stress
};

inline constinit EmulatorFlags emulator_flags;

}  // namespace clause
