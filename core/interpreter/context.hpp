// The part of a process that running code needs: its memory, where it goes on, and what a builtin has
// asked for. Process (core/process) derives from it and adds identity, signals and scheduling.
#pragma once

#include <initializer_list>
#include <span>

#include "core/builtin/result.hpp"
#include "core/memory/collector.hpp"
#include "core/memory/heap.hpp"
#include "core/memory/stack.hpp"

namespace clause {

class Context;
struct BuiltinEntry;
struct Function;
struct Op;

using BuiltinFunction = Result (*)(Context &context, const Term *arguments);

/// Why `execute` returned.
enum class Stop : std::uint8_t {
    preempted,  ///< Runnable.
    waiting,    ///< In a receive: run it again when a message comes or its timer ends.
    parked,     ///< In a builtin: run it again when the event that it waits for has come.
    exited,     ///< Its code ended: see Context::exit_reason.
    crashed,    ///< As exited, by an uncaught error or throw, which is to be logged.
    out_of_memory,
};

/// C++ state that a builtin keeps from one portion to the next.
class TrapState {
  public:
    TrapState() = default;
    TrapState(const TrapState &) = delete;
    TrapState &operator=(const TrapState &) = delete;
    virtual ~TrapState() = default;
    /// Overridden by a state that holds terms of the process's heap.
    virtual void trace_roots(Collector & /*collector*/) {}
    virtual bool is_comparison() const { return false; }
};

class Context : public RootSet {
  public:
    static constexpr std::size_t kMaxTrapTerms = 8;

    Heap heap;
    Stack stack;
    /// The module whose undefined_function/3 is called for code that is not loaded.
    Atom error_handler = "error_handler"_atom;

    Context() = default;
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    // A builtin ends in one of the following to do other than return a value.

    /// An error whose stack trace starts with the builtin and its arguments. A `cause` goes in error_info.
    Result error(Term reason, Term cause = Term::none());
    Result badarg_because(Term cause) { return error("badarg"_atom, cause); }
    /// Goes on as a call of module:function(arguments), whose result becomes the builtin's.
    Result tail_call(Atom module, Atom function, std::initializer_list<Term> arguments);
    /// Passes a safepoint, stops for `stop` unless that is `preempted` and reductions remain, and then calls
    /// `continuation` with `terms`. Its errors are the builtin's. See trap and park in builtin.hpp.
    Result continue_with(BuiltinFunction continuation, std::initializer_list<Term> terms, Stop stop);
    /// Drops the stack, and goes on with apply(module, function, arguments) once a message has come.
    Result hibernate(Atom module, Atom function, Term arguments);

    /// Takes ownership. The state is deleted when the builtin ends or the process dies.
    void set_trap_state(TrapState *state);
    /// A builtin that has ended without trapping may have left a state of its own.
    bool has_paused_comparison() const { return trap_state_ != nullptr && trap_state_->is_comparison(); }
    template <class State>
    State &trap_state() const {
        return *static_cast<State *>(trap_state_);
    }

    /// Sets a new process to run apply(module, function, arguments); `arguments` is on its heap.
    void begin(Atom module, Atom function, Term arguments);
    /// For a process that is not running: lets go of its stack, its registers and a builtin's state.
    void forget_calls();
    /// Sets such a process to run `function`, which need not be exported. False if there is no memory.
    [[nodiscard]] bool begin(Function &function, std::span<const Term> arguments);
    /// After Stop::exited or Stop::crashed; on the heap.
    Term exit_reason() const { return saved_[0]; }

    /// Collects a process that is not running. False if there was no memory for it.
    [[nodiscard]] bool collect(Collection kind, const LiteralArea *condemned = nullptr);

    /// Overriders call this one too.
    void trace_roots(Collector &collector) override;
    /// Called after each collection at a safepoint. False ends the time slice, as for max_heap_size.
    virtual bool may_continue_after_collection() { return true; }
    /// Called when there was no memory for such a collection. False ends the process.
    virtual bool may_go_uncollected() { return false; }
    /// Called when the reductions of a slice are spent. If nothing else waits for this thread it may give
    /// the next slice's, and the process runs on without unwinding its compiled code.
    virtual std::int32_t renew_slice() { return 0; }

    /// Where it goes on.
    const Op *pc = nullptr;
    /// The builtin that has trapped, until it ends.
    const BuiltinEntry *builtin = nullptr;
    /// How many X registers it goes on with.
    unsigned live = 0;

  protected:
    ~Context();

  private:
    friend class Transfer;
    static constexpr unsigned kInlineSaved = 3;

    unsigned saved_capacity_ = kInlineSaved;
    Term *saved_ = inline_saved_;  ///< The live X registers while it is not running.
    Term inline_saved_[kInlineSaved]{};
    struct Trap *trap_ = nullptr;
    TrapState *trap_state_ = nullptr;
};

/// Runs `context` for about `reductions`. Afterwards machine.reductions_left() tells how many it left.
/// To end the slice early, as when it has been sent an exit signal by itself, call end_time_slice.
Stop execute(Context &context, std::int32_t reductions);

}  // namespace clause
