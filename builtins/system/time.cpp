// Clocks and unique integers.
#include "builtins/system/time.hpp"

#include "builtins/options.hpp"
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/number/arithmetic.hpp"
#include "core/scheduler/clock.hpp"

namespace clause {
namespace {

/// Zero if `unit` is not a time unit, or is a bignum.
std::int64_t parts_per_second(Term unit) {
    if (unit == "millisecond"_atom || unit == "milli_seconds"_atom) return 1000;
    if (unit == "microsecond"_atom || unit == "micro_seconds"_atom) return 1'000'000;
    if (unit == "second"_atom || unit == "seconds"_atom) return 1;
    if (unit == "nanosecond"_atom || unit == "nano_seconds"_atom || unit == "native"_atom ||
        unit == "perf_counter"_atom) {
        return kNanosecondsPerSecond;
    }
    return is_count(unit) ? unit.small_value() : 0;
}

std::int64_t os_time() { return host().system_nanoseconds(); }

template <std::int64_t (*kClock)()>
Term read(Heap &heap) {
    return heap.make_integer(kClock());
}

/// No clock reads less than zero, so dividing rounds down.
template <std::int64_t (*kClock)()>
Result read_in_unit(Heap &heap, Term unit) {
    const std::int64_t parts = parts_per_second(unit);
    if (parts != 0 && kNanosecondsPerSecond % parts == 0)
        return heap.make_integer(kClock() / (kNanosecondsPerSecond / parts));
    if (parts == 0 && (!unit.is_bignum() || Bignum(unit).is_negative())) return badarg();
    return integer_divide(heap, TRY(multiply(heap, read<kClock>(heap), unit)),
                          Term::small(kNanosecondsPerSecond));
}

template <std::int64_t (*kClock)()>
Term timestamp(Heap &heap) {
    return make_timestamp(heap, kClock() / 1000);
}

Term now(Heap &heap) { return make_timestamp(heap, unique_microseconds()); }

Term native_unit() { return Term::small(kNanosecondsPerSecond); }

Term unique_integer(Heap &heap) { return heap.make_integer(next_unique_integer()); }

Result unique_integer_with(Heap &heap, Term modifiers) {
    const auto is_modifier = [](Term term) { return term == "positive"_atom || term == "monotonic"_atom; };
    return read_options(modifiers, is_modifier) ? unique_integer(heap) : badarg();
}

}  // namespace

BuiltinTable time_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<read<monotonic_time>>("erlang", "monotonic_time"),
        bif<read_in_unit<monotonic_time>>("erlang", "monotonic_time"),
        bif<read<system_time>>("erlang", "system_time"),
        bif<read_in_unit<system_time>>("erlang", "system_time"),
        bif<read<time_offset>>("erlang", "time_offset"),
        bif<read_in_unit<time_offset>>("erlang", "time_offset"),
        bif<timestamp<system_time>>("erlang", "timestamp"),
        bif<now>("erlang", "now"),
        bif<unique_integer>("erlang", "unique_integer"),
        bif<unique_integer_with>("erlang", "unique_integer"),
        bif<read<os_time>>("os", "system_time"),
        bif<read_in_unit<os_time>>("os", "system_time"),
        bif<timestamp<os_time>>("os", "timestamp"),
        bif<read<monotonic_time>>("os", "perf_counter"),
        bif<native_unit>("erts_internal", "time_unit"),
        bif<native_unit>("erts_internal", "perf_counter_unit"),
    };
    return entries;
}

}  // namespace clause
