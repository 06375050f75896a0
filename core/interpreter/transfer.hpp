// Every change of course that is not a plain jump, call or return, for both tiers.
// Each needs context.stack.top to be current, may change it, and gives the op to go on with.
#pragma once

#include "core/interpreter/context.hpp"
#include "core/interpreter/exception.hpp"

namespace clause {

struct Callable;

/// Ops that belong to no function.
namespace system_ops {
extern const Op *const kLeave;     ///< Ends `execute`.
extern const Op *const kStart;     ///< Applies x0 to x2 on an empty stack.
extern const Op *const kExit;      ///< What a process's first function returns to.
extern const Op *const kContinue;  ///< Runs the next portion of a builtin.
extern const Op *const kReturn;
}  // namespace system_ops

class Transfer {
  public:
    /// Starts a time slice, and gives how it ended once kLeave has been reached.
    static const Op *begin_slice(Context &context, std::int32_t reductions);
    static Stop end_slice();

    /// Collects if that is due; then goes on at `pc`, now or in a later slice.
    static const Op *safepoint(Context &context, const Op *pc, unsigned live);
    /// A safepoint that leaves the stack in its place. False if the caller must go to a real one.
    static bool refuel(Context &context, unsigned live);
    static const Op *stop(Context &context, Stop reason, const Op *pc, unsigned live);
    static const Op *exit(Context &context, Stop stop, Term reason);
    /// Goes on at `pc` with room for `words` more on the stack.
    static const Op *grow_stack(Context &context, std::size_t words, const Op *pc);

    /// Enters `callee`, whose arguments are in the X registers and whose return address has been pushed.
    static const Op *call(Context &context, Callable &callee);

    /// Acts on the failure of a builtin or a helper. If it goes on elsewhere first, it will come back to
    /// `return_to`, or if that is null to the return address on the stack.
    static const Op *fail(Context &context, Result failure, const Origin &origin,
                          const Op *return_to = nullptr);

    static const Op *start(Context &context);
    static const Op *continue_builtin(Context &context);

  private:
    friend class Context;

    static bool collect_if_due(Context &context, unsigned live);
    static void save_registers(Context &context, unsigned live);
    static const Op *call_error_handler(Context &context, Callable &callee);
    static const Op *unwind(Context &context, const Exception &exception, const Origin &origin);
    static const Op *suspend_builtin(Context &context, const BuiltinEntry &builtin);
    static void end_trap(Context &context);
};

/// The result of a builtin that goes on as a call of `callee`, whose arguments it has put in the X registers.
Result call_instead(Callable &callee);

}  // namespace clause
