// The options of open_port.
#pragma once

#include "core/host/programs.hpp"
#include "core/port/stream_port.hpp"

namespace clause {

struct PortSettings {
    PortOptions port;
    StreamOptions stream;
    ProgramRequest program;  ///< Without its path and its first argument.
    std::optional<std::string> first_argument;
    bool has_arguments = false;  ///< `args` or `arg0` was given.
};

/// Gives the error, if there is one.
std::optional<Atom> read_port_settings(Heap &heap, Term options, PortSettings &settings);

/// The bytes of a command, a path or an argument: characters, an atom, or a binary, which is taken as it is.
std::optional<std::string> to_system_text(Heap &heap, Term text);

}  // namespace clause
