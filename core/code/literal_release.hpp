// Deleting what processes may still point to: purged modules and replaced persistent terms.
//
// They wait in a queue. OTP's erts_literal_area_collector takes them one at a time, and has every process
// copy to its own heap what it still uses of the literal area.
#pragma once

#include <memory>

#include "core/term/views.hpp"

namespace clause {

class LiteralArea;
class Process;

/// Names the process that runs erts_literal_area_collector.
void set_literal_collector(Pid pid);
bool is_literal_collector(Pid pid);

/// Lets go of `owner` once every process has passed a safepoint and is rid of `area`, which may be null.
/// `owner` takes about `own_bytes` besides.
void release_later(std::shared_ptr<const void> owner, const LiteralArea *area, std::uint64_t own_bytes);

/// True if the queue holds so much memory that `pid` is to add no more. It is woken when that has changed.
bool must_await_releases(Pid pid);

/// Lets go of what the last call condemned, and condemns the next in the queue. False if there is none.
bool condemn_next_area();

/// Ends the use that `process`, which is stopped, makes of the condemned area.
void leave_condemned_area(Process &process);

}  // namespace clause
