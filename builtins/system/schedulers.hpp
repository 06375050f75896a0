// The system flags that take schedulers out of service.
#pragma once

#include "core/builtin/builtin.hpp"

namespace clause {

Result change_schedulers_online(Context &context, Term count);

/// `change` is block, unblock, block_normal or unblock_normal.
Result change_multi_scheduling(Context &context, Term change);
Term multi_scheduling_state();

/// The processes that have blocked multi-scheduling, with `block_normal` or with `block`.
Term list_blockers(Heap &heap, bool is_normal);

}  // namespace clause
