// Where a process is in its code, for stack traces, process_info and purging.
#pragma once

#include "core/term/term.hpp"

namespace clause {

class Context;
class Heap;
struct Module;

/// How many frames a stack trace has: system_flag(backtrace_depth, _).
unsigned backtrace_depth();
void set_backtrace_depth(unsigned depth);
inline constexpr unsigned kMaxBacktraceDepth = 64;

/// [{Module, Function, Arity, Location}], innermost first, built on `heap`. `context` is stopped, or is
/// the caller of the running builtin, which is left out.
Term current_stack_trace(Heap &heap, const Context &context, unsigned depth);

/// Whether `context` is in, or will return to, code of `module`.
bool runs_code_of(const Context &context, const Module &module);

}  // namespace clause
