// Passing many bytes through libcrypto without holding up the scheduler.
#pragma once

#include <algorithm>

#include "builtins/crypto/nif.hpp"
#include "core/scheduler/blocking_pool.hpp"

namespace clause::crypto {

/// A time slice's worth, and a multiple of every cipher's block.
inline constexpr std::size_t kPortionBytes = 64 << 10;

/// More than this goes to the pool if it cannot go in portions.
inline constexpr std::size_t kMostAtOnce = 16 * kPortionBytes;

inline void charge_bytes(std::size_t count) {
    constexpr std::size_t kBytesPerReduction = 16;
    charge_reductions(count / kBytesPerReduction);
}

namespace portions_detail {

template <class Job>
struct Progress final : TrapState {
    Progress(Job &&started, std::uint64_t total) : job(std::move(started)), size(total) {}

    Job job;
    std::uint64_t size;
    std::uint64_t done = 0;
};

template <class Job>
Result finish(Context &context, Job &job, Term kept) {
    if constexpr (requires { job.finish(context, kept); }) {
        return job.finish(context, kept);
    } else {
        return job.finish(context.heap, kept);
    }
}

template <class Job>
Result next_portion(Context &context, Term kept, Term sources) {
    auto &progress = context.trap_state<Progress<Job>>();
    const std::size_t count = std::min<std::uint64_t>(progress.size - progress.done, kPortionBytes);
    charge_bytes(count);
    TRY(raise_recorded(context, progress.job.step(progress.done, count)));
    progress.done += count;
    if (progress.done < progress.size) return trap<next_portion<Job>>(context, kept, sources);
    return raise_recorded(context, finish(context, progress.job, kept));
}

}  // namespace portions_detail

template <class Job>
Result run_at_once(Context &context, Job &job, std::size_t size, Term kept) {
    charge_bytes(size);
    TRY(job.step(0, size));
    return portions_detail::finish(context, job, kept);
}

/// Calls `job.step(offset, count)` until `size` bytes are done, and ends in `job.finish(heap, kept)`.
/// That may take the context instead, and start another job, which destroys this one.
/// The job may point into resources, and into binaries of `size` bytes, since large ones never move. Those
/// must be `kept` or among the `sources`.
template <class Job, class... Terms>
Result run_in_portions(Context &context, Job job, std::uint64_t size, Term kept, Terms... sources) {
    if (size <= kPortionBytes || is_in_pool()) return run_at_once(context, job, size, kept);
    context.set_trap_state(new portions_detail::Progress<Job>(std::move(job), size));
    return portions_detail::next_portion<Job>(context, kept, context.heap.tuple(sources...));
}

}  // namespace clause::crypto
