// erlang:statistics.
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// A total that is reported with its growth since it was last asked for.
class Meter {
  public:
    Term report(Heap &heap, std::int64_t total) {
        return heap.tuple(heap.make_integer(total), heap.make_integer(total - last_.exchange(total)));
    }

  private:
    Atomic<std::int64_t> last_;
};

Meter reductions;
Meter exact_reductions;
Meter runtime;
Meter wall_clock;

/// When scheduler_wall_time was switched on, and the time that had been spent working by then.
constexpr std::int64_t kOff = -1;
Atomic<std::int64_t> measured_since{kOff};
Atomic<std::int64_t> active_before;

bool measure_wall_time(bool is_on) {
    const bool was_on = measured_since.load() != kOff;
    if (is_on == was_on) return was_on;
    measured_since.store(is_on ? monotonic_time() : kOff);
    active_before.store(scheduler_totals().active_nanoseconds);
    return was_on;
}

Term scheduler_wall_time(Heap &heap) {
    if (measured_since.load() == kOff) return "undefined"_atom;
    const Term active = heap.make_integer(scheduler_totals().active_nanoseconds - active_before.load());
    return heap.list(
        {heap.tuple(Term::small(1), active, heap.make_integer(monotonic_time() - measured_since.load()))});
}

/// None if `item` is not about run queues. There are no dirty schedulers, so their two queues are empty.
Term queue_lengths(Heap &heap, Term item) {
    const Term queued = Term::small(run_queue_length());
    const Term active = Term::small(queued.small_value() + 1);
    const Term zero = Term::small(0);
    if (item == "run_queue"_atom || item == "total_run_queue_lengths"_atom ||
        item == "total_run_queue_lengths_all"_atom)
        return queued;
    if (item == "total_active_tasks"_atom || item == "total_active_tasks_all"_atom) return active;
    if (item == "run_queue_lengths"_atom) return heap.list({queued, zero});
    if (item == "run_queue_lengths_all"_atom) return heap.list({queued, zero, zero});
    if (item == "active_tasks"_atom) return heap.list({active, zero});
    if (item == "active_tasks_all"_atom) return heap.list({active, zero, zero});
    return Term::none();
}

Result statistics(Heap &heap, Atom item) {
    const Term zero = Term::small(0);
    if (item == "reductions"_atom) return reductions.report(heap, scheduler_totals().reductions);
    if (item == "exact_reductions"_atom) return exact_reductions.report(heap, scheduler_totals().reductions);
    if (item == "runtime"_atom)
        return runtime.report(heap, host().cpu_nanoseconds() / kNanosecondsPerMillisecond);
    if (item == "wall_clock"_atom)
        return wall_clock.report(heap, monotonic_time() / kNanosecondsPerMillisecond);
    if (item == "context_switches"_atom)
        return heap.tuple(heap.make_unsigned(scheduler_totals().context_switches), zero);
    if (item == "scheduler_wall_time"_atom || item == "scheduler_wall_time_all"_atom)
        return scheduler_wall_time(heap);
    if (item == "microstate_accounting"_atom) return "undefined"_atom;
    // This counts the bytes that pass through ports.
    if (item == "io"_atom) return heap.tuple(heap.tuple("input"_atom, zero), heap.tuple("output"_atom, zero));
    if (item == "garbage_collection"_atom) {
        const CollectionTotals totals = Collector::totals();
        return heap.tuple(heap.make_unsigned(totals.collections), heap.make_unsigned(totals.words_reclaimed),
                          zero);
    }
    const Term lengths = queue_lengths(heap, item);
    return lengths.is_none() ? badarg() : lengths;
}

}  // namespace

BuiltinTable statistics_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<statistics>("erlang", "statistics"),
        bif<measure_wall_time>("erts_internal", "scheduler_wall_time"),
    };
    return entries;
}

}  // namespace clause
