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
    unsigned async_threads = 1;                          ///< +A
    unsigned dirty_cpu_threads = 0;                      ///< +SDcpu; zero for one to each scheduler.
    unsigned dirty_io_threads = 10;                      ///< +SDio
    bool stresses_collector = false;                     ///< --gc-stress
    bool uses_accelerators = true;                       ///< --no-accelerators
};

inline constinit EmulatorFlags emulator_flags;

inline unsigned dirty_cpu_thread_count(unsigned schedulers) {
    const unsigned asked = emulator_flags.dirty_cpu_threads;
    return asked != 0 && asked < schedulers ? asked : schedulers;
}

}  // namespace clause
