// How long a comparison may run, and what it is charged.
#include "core/term/pair_walk.hpp"

#include <vector>

#include "core/builtin/portions.hpp"

namespace clause {
namespace {

/// A whole time slice's worth, however much of this one is left, since pausing an instruction is dear.
constexpr std::int64_t kPortionUnits = 1 << 17;

struct PausedComparison final : TrapState {
    explicit PausedComparison(PairWalk &begun) : walk(begun.pair) {
        for (const PairWalk::Run &run : std::span(begun.pending.data(), begun.pending.size()))
            walk.pending.push(run);
    }
    bool is_comparison() const override { return true; }
    void trace_roots(Collector &collector) override {
        collector.trace(walk.pair.a);
        collector.trace(walk.pair.b);
        for (PairWalk::Run &run : std::span(walk.pending.data(), walk.pending.size())) {
            collector.trace(run.a);
            collector.trace(run.b);
        }
    }

    PairWalk walk;
    ComparisonSite site;
};

CLAUSE_INLINE int run_charged(PairWalk::Portion portion, PairWalk &walk, std::int64_t granted) {
    std::int64_t units = granted;
    const int verdict = portion(walk, units);
    if (granted - units >= WorkBudget::kUnitsPerReduction) charge_work(granted - units);
    return verdict;
}

/// False if the memory has run out. The walk is then lost, and the process is to be killed.
bool make_room_for_portion(PairWalk &walk) {
    return walk.pending.make_room(std::min<std::size_t>(walk.pending.size(), 2 * kPortionUnits));
}

[[gnu::cold]] int go_on(PairWalk::Portion portion, Context &context) {
    auto &paused = context.trap_state<PausedComparison>();
    if (!make_room_for_portion(paused.walk)) return kUndecided;
    const int verdict = run_charged(portion, paused.walk, kPortionUnits);
    if (verdict == kUndecided) return verdict;
    context.heap.reserve(paused.site.heap_words);
    context.set_trap_state(nullptr);
    return verdict;
}

/// Needs only a short stack, and pays with time. When that is full, the pair that was entered halfway down is
/// compared by itself. If it is equal, the walk above it starts again, and passes over it.
[[gnu::cold]] int compare_in_stages(PairWalk::Portion portion, Pair &outcome) {
    constexpr std::size_t kHalfway = 120'000;
    std::vector<Pair> stages{outcome};
    std::vector<Pair> settled;
    while (!stages.empty()) {
        PairWalk walk(stages.back());
        Pair halfway{};
        int verdict = kUndecided;
        while (verdict == kUndecided && walk.pending.size() < 2 * kHalfway) {
            const Pair pair = walk.pair;
            const std::size_t height = walk.pending.size();
            verdict = run_charged(portion, walk, 1);
            if (verdict != kUndecided || height > kHalfway || walk.pending.size() <= kHalfway) continue;
            halfway = pair;
            if (!std::ranges::contains(settled, pair)) continue;
            walk.pending.truncate(height);
            walk.pair.b = walk.pair.a;
        }
        outcome = walk.pair;
        if (verdict == kUndecided) {
            stages.push_back(halfway);
        } else if (verdict == 0) {
            settled.push_back(stages.back());
            stages.pop_back();
        } else {
            return verdict;
        }
    }
    return 0;
}

}  // namespace

int compare_at_once(PairWalk::Portion portion, Pair &pair) {
    PairWalk walk(pair);
    int verdict = kUndecided;
    do {
        verdict = run_charged(portion, walk, kPortionUnits);
        // Even a process that is to be killed must not act on a wrong verdict, say in a shared table.
        if (verdict == kUndecided && !make_room_for_portion(walk)) return compare_in_stages(portion, pair);
    } while (verdict == kUndecided);
    pair = walk.pair;
    return verdict;
}

int compare_in_portions(PairWalk::Portion portion, Pair first) {
    Context &context = *machine.context;
    if (context.has_paused_comparison()) return go_on(portion, context);
    PairWalk walk(first);
    const int verdict = run_charged(portion, walk, kPortionUnits);
    if (verdict == kUndecided) context.set_trap_state(new PausedComparison(walk));
    return verdict;
}

ComparisonSite &paused_comparison_site() { return machine.context->trap_state<PausedComparison>().site; }

}  // namespace clause
