// The start and the end of a process.
#pragma once

#include "core/process/process.hpp"

namespace clause {

/// A new process that is to run apply(module, function, arguments), with a copy of `arguments`, which is a
/// proper list. The caller has it claimed, and releases it (run_queue.hpp). Null if there is no room for it.
Process *create_process(Term parent, Term group_leader, Atom module, Atom function, Term arguments);

/// Does all that others can see of the end of a claimed process that is exiting. Releasing it then frees it.
void terminate(Process &process);

}  // namespace clause
