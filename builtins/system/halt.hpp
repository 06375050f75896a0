// Lets a host that runs many programs in one system keep erlang:halt from ending them all.
#pragma once

namespace clause {

class Process;

/// Gives true if the system is to go on. The process that called halt never does.
using HaltHandler = bool (*)(Process &process, int status);

void set_halt_handler(HaltHandler handler);

}  // namespace clause
