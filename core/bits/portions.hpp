// What builtins on bitstrings and deep lists share in order to run in portions.
#pragma once

#include <cstring>

#include "core/bits/deep_list.hpp"
#include "core/builtin/portions.hpp"
#include "core/memory/budget.hpp"

namespace clause {

/// A plain struct as a binary, in which form it can wait among the terms of a trap.
template <class State>
Term freeze(Heap &heap, const State &state) {
    static_assert(std::is_trivially_copyable_v<State>);
    return make_binary(heap, {reinterpret_cast<const std::uint8_t *>(&state), sizeof state});
}

template <class State>
State thaw(Bytes frozen) {
    CLAUSE_ASSERT(frozen.size() == sizeof(State));
    State state{};
    std::memcpy(static_cast<void *>(&state), frozen.data(), sizeof state);
    return state;
}

/// The bytes of a bitstring that the running builtin has allocated and is still filling.
inline std::uint8_t *unfinished_bytes(Term bitstring) {
    return const_cast<std::uint8_t *>(Bitstring(bitstring).bits().data);  // NOLINT(*-const-cast)
}

template <class Job>
Result walk_in_portions(Context &context, Job job, Term list, Term kept = Term::nil());

template <class Job>
Result resume_walk(Context &context, Bytes job, Term list, Term kept) {
    return walk_in_portions(context, thaw<Job>(job), list, kept);
}

/// A job is a visitor of a DeepListWalk that also has `Result finish(Context &, WalkEnd, Term kept)`.
/// `kept` is the one term that it needs besides. If it has `attach(Heap &, Term kept)`, that is called before
/// each portion, to renew its pointers. If it has `bytes_needed()`, it ends once no memory could hold those.
template <class Job>
Result walk_in_portions(Context &context, Job job, Term list, Term kept) {
    if constexpr (requires { job.attach(context.heap, kept); }) job.attach(context.heap, kept);
    DeepListWalk walk(list);
    const WalkEnd end = run_portion([&](std::int64_t &units) { return walk.run(job, units); });
    if (end != WalkEnd::paused) return job.finish(context, end, kept);
    if constexpr (requires { job.bytes_needed(); }) {
        if (job.bytes_needed() > budget::limit()) return out_of_memory();
    }
    return trap<resume_walk<Job>>(context, TRY(freeze(context.heap, job)), walk.flat_remainder(context.heap),
                                  kept);
}

}  // namespace clause
