// Ports to external programs.
#pragma once

#include "core/host/programs.hpp"
#include "core/port/stream_port.hpp"

namespace clause {

/// The environment of `request` has only the changes to the runtime's own; NAME= removes a variable.
Started start_program(Port &port, ProgramRequest request, const StreamOptions &options);

/// OTP's first port leads to the helper that starts its programs, and code that wants just any port takes it
/// from erlang:ports(). Clause needs no helper, so this one has the name and the owner, and leads nowhere.
void open_forker_port();

}  // namespace clause
