// Running C++ code on behalf of a process while it is stopped: to inspect it, collect it or change it.
// The code runs after the signals that the caller has sent to that process before.
#pragma once

#include "core/process/process.hpp"

namespace clause {

/// `target` is null if the process is gone. `argument` is for reading only: it must not become part of a
/// term that outlasts the call.
using Task = void (*)(Process *target, Term argument);

/// Has `task` called exactly once, with a copy of `argument`: later, unless the process is gone already.
/// A process may give itself a task, which ends its time slice.
void post_task(Pid target, Task task, Term argument);

/// The answer may be made of `scratch`, the target's heap and `argument`; it is copied. None is a failure
/// for want of memory. A process that asks itself is running, and its own heap is the scratch.
using Question = Term (*)(Process &target, Heap &scratch, Term argument);

/// Ends a builtin with the answer to `question`, or with the immediate `if_gone`. It may park the asker.
Result ask(Process &asker, Pid target, Question question, Term argument, Term if_gone);

/// Has `target` act on its signals now if it would otherwise wait behind processes that `sender` outranks.
void expedite(const Process &sender, Term target);

/// Ends a builtin with `result`, unless a signal that the process has just sent itself stops it first.
Result after_own_signals(Process &process, Term result);

}  // namespace clause
