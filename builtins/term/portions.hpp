// What the builtins of this folder share in order to run in portions.
#pragma once

#include "core/builtin/portions.hpp"
#include "core/interpreter/helpers.hpp"

namespace clause {

/// The cells or entries in a portion of work that cannot stop just anywhere.
inline constexpr std::size_t kPortionSize = 1 << 15;

/// lists:reverse/2, with which a builtin that has gathered its result backwards ends.
Result reverse_onto(Context &context, Term list, Term tail);

template <auto kThen, class... Terms>
Result count_on(Context &context, Term rest, std::int64_t cells, Terms... terms) {
    cells += helpers::skip_cells(rest);
    if (rest.is_cons()) return trap<count_on<kThen, Terms...>>(context, rest, Term::small(cells), terms...);
    return rest.is_nil() ? kThen(context, cells, terms...) : badarg();
}

/// Counts `list`, which must be proper, in portions, and ends in `kThen(context, length, terms...)`.
template <auto kThen, class... Terms>
Result with_length(Context &context, Term list, Terms... terms) {
    return count_on<kThen>(context, list, 0, terms...);
}

/// Keeps a walk over terms from one portion to the next. `Walk` has `roots()` and `advance(..., units)`.
template <class Walk>
class PausableWalk final : public TrapState {
  public:
    template <class... Arguments>
    explicit PausableWalk(Arguments &&...arguments) : walk(std::forward<Arguments>(arguments)...) {}

    /// Runs one portion; true if that was the last.
    template <class... Arguments>
    bool advance(Arguments... arguments) {
        return run_portion([&](std::int64_t &units) { return walk.advance(arguments..., units); });
    }
    void trace_roots(Collector &collector) override {
        collector.trace(walk.roots());
        if constexpr (requires { walk.more_roots(); }) collector.trace(walk.more_roots());
    }

    Walk walk;
};

/// Makes a walk the trap state of the running builtin.
template <class Walk, class... Arguments>
void start_walk(Context &context, Arguments &&...arguments) {
    context.set_trap_state(new PausableWalk<Walk>(std::forward<Arguments>(arguments)...));
}

/// Runs one portion of that walk. Gives `finish(walk)` if it is done, and else `pause()`, which traps.
template <class Walk, class... Arguments>
Result advance_walk(Context &context, auto finish, auto pause, Arguments... arguments) {
    auto &state = context.trap_state<PausableWalk<Walk>>();
    if (!state.advance(arguments...)) return pause();
    const Result result = finish(state.walk);
    context.set_trap_state(nullptr);
    return result;
}

}  // namespace clause
