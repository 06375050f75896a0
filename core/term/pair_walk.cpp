// How long a comparison may run, and what it is charged.
#include "core/term/pair_walk.hpp"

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

[[gnu::cold]] int go_on(PairWalk::Portion portion, Context &context) {
    auto &paused = context.trap_state<PausedComparison>();
    WorkStack<PairWalk::Run> &pending = paused.walk.pending;
    if (!pending.make_room(std::min<std::size_t>(pending.size(), 2 * kPortionUnits))) return kUndecided;
    const int verdict = run_charged(portion, paused.walk, kPortionUnits);
    if (verdict == kUndecided) return verdict;
    context.heap.reserve(paused.site.heap_words);
    context.set_trap_state(nullptr);
    return verdict;
}

}  // namespace

int compare_at_once(PairWalk::Portion portion, Pair first) {
    PairWalk walk(first);
    return run_charged(portion, walk, INT64_MAX);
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
