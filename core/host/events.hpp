// What a host tells the core: from a thread of its own, or else between steps, and then it steps again
// without sleeping.
#pragma once

#include "core/host/host.hpp"

namespace clause {

/// Answers Host::watch_input.
void report_input(Descriptor stream);

/// Answers Host::watch_room.
void report_room(Descriptor stream);

void report_signal(OsSignal signal);

}  // namespace clause
