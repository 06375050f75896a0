// erlang:statistics.
#include <algorithm>

#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/port/port_table.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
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

template <auto kFigure>
std::uint64_t sum_over_schedulers() {
    std::uint64_t sum = 0;
    for (unsigned index = 0; index < scheduler_count(); ++index) sum += totals_of_scheduler(index).*kFigure;
    return sum;
}

std::uint64_t total_reductions() { return sum_over_schedulers<&SchedulerTotals::reductions>(); }

/// When scheduler_wall_time was switched on, and the time that each had spent working by then.
constexpr std::int64_t kOff = -1;
Mutex wall_time_mutex;
std::int64_t measured_since = kOff;
std::int64_t active_before[kMostSchedulers];

bool measure_wall_time(bool is_on) {
    const Lock lock(wall_time_mutex);
    const bool was_on = measured_since != kOff;
    if (is_on == was_on) return was_on;
    measured_since = is_on ? monotonic_time() : kOff;
    for (unsigned index = 0; index < scheduler_count(); ++index)
        active_before[index] = totals_of_scheduler(index).active_nanoseconds;
    return was_on;
}

Term scheduler_wall_time(Heap &heap) {
    const Lock lock(wall_time_mutex);
    if (measured_since == kOff) return "undefined"_atom;
    ListBuilder times(heap);
    for (unsigned index = 0; index < scheduler_count(); ++index) {
        // A scheduler records a change a moment after it has read the clock.
        const std::int64_t active = totals_of_scheduler(index).active_nanoseconds - active_before[index];
        const std::int64_t total = monotonic_time() - measured_since;
        times.add(heap.tuple(Term::small(index + 1),
                             heap.make_integer(std::clamp<std::int64_t>(active, 0, total)),
                             heap.make_integer(total)));
    }
    return times.finish();
}

/// None if `item` is not about run queues. The two queues of dirty schedulers count as empty.
Term queue_lengths(Heap &heap, Atom item) {
    std::string_view name = item.text();
    const bool has_both_dirty_queues = name.ends_with("_all");
    if (has_both_dirty_queues) name.remove_suffix(std::string_view("_all").size());
    const bool is_total = item == "run_queue"_atom || name.starts_with("total_");
    if (name.starts_with("total_")) name.remove_prefix(std::string_view("total_").size());
    const bool counts_running = name == "active_tasks";
    if (!counts_running && name != "run_queue_lengths" && item != "run_queue"_atom) return Term::none();

    ListBuilder lengths(heap);
    std::int64_t total = 0;
    for (unsigned index = 0; index < scheduler_count(); ++index) {
        const std::int64_t length =
            run_queue_length(index) + (counts_running && totals_of_scheduler(index).is_active ? 1 : 0);
        lengths.add(Term::small(length));
        total += length;
    }
    lengths.add(Term::small(0));
    if (has_both_dirty_queues) lengths.add(Term::small(0));
    return is_total ? Term::small(total) : lengths.finish();
}

Result statistics(Heap &heap, Atom item) {
    const Term zero = Term::small(0);
    if (item == "reductions"_atom) return reductions.report(heap, total_reductions());
    if (item == "exact_reductions"_atom) return exact_reductions.report(heap, total_reductions());
    if (item == "runtime"_atom)
        return runtime.report(heap, host().cpu_nanoseconds() / kNanosecondsPerMillisecond);
    if (item == "wall_clock"_atom)
        return wall_clock.report(heap, monotonic_time() / kNanosecondsPerMillisecond);
    if (item == "context_switches"_atom)
        return heap.tuple(heap.make_unsigned(sum_over_schedulers<&SchedulerTotals::context_switches>()),
                          zero);
    if (item == "scheduler_wall_time"_atom || item == "scheduler_wall_time_all"_atom)
        return scheduler_wall_time(heap);
    if (item == "microstate_accounting"_atom) return "undefined"_atom;
    if (item == "io"_atom) {
        return heap.tuple(heap.tuple("input"_atom, heap.make_unsigned(PortTable::input_bytes.load())),
                          heap.tuple("output"_atom, heap.make_unsigned(PortTable::output_bytes.load())));
    }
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
