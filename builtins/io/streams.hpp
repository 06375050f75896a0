// Pipes, terminals and devices of the host. While one is not ready, only the process that uses it waits.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/host/input.hpp"

namespace clause {

/// Ends a builtin with `ok` once the stream has taken all of `iovec`, or with {error, Reason}. If nobody
/// reads standard output any more, it ends the system.
Result write_stream(Context &context, Descriptor stream, Term iovec);

/// Has the caller woken when `stream` is ready, as long as its builtin lasts. It becomes the trap state.
void wake_when_ready(Context &context, Descriptor stream, Readiness readiness);

}  // namespace clause
