// External programs, by posix_spawn. Each is watched through a pidfd, so SIGCHLD stays the user's.
#pragma once

#include "core/host/programs.hpp"

namespace clause {

ProgramHost &native_programs();

}  // namespace clause
