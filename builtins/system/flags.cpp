// erlang:system_flag.
#include "builtins/system/flags.hpp"

#include <algorithm>

#include "builtins/process/options.hpp"
#include "builtins/system/families.hpp"
#include "builtins/system/schedulers.hpp"
#include "core/builtin/builtin.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/process/reports.hpp"
#include "core/scheduler/crew.hpp"

namespace clause {
namespace {

struct NumericFlag {
    std::string_view name;
    std::int64_t least;
    std::int64_t most;
    Atomic<std::int64_t> value;
};

/// Null if there is none.
NumericFlag *numeric_flag(Term name) {
    if (!name.is_atom()) return nullptr;
    static NumericFlag numeric_flags[] = {
        {"dirty_cpu_schedulers_online", 1, scheduler_count(), Atomic<std::int64_t>(schedulers_online())},
        {"outstanding_system_requests_limit", 1, (1 << 27) - 1,
         Atomic<std::int64_t>(std::int64_t{2} * scheduler_count())},
        {"trace_control_word", 0, UINT32_MAX, Atomic<std::int64_t>(0)},
    };
    NumericFlag *flag = std::ranges::find(numeric_flags, Atom(name).text(), &NumericFlag::name);
    return flag == std::end(numeric_flags) ? nullptr : flag;
}

bool is_heap_size(Term name) { return name == "min_heap_size"_atom || name == "min_bin_vheap_size"_atom; }

Result set_default(Heap &heap, Term name, Term value) {
    Tuning tuning = default_tuning();
    const Term before = TRY(setting_of(heap, tuning, name));
    if (!read_setting(tuning, name, value)) return badarg();
    set_default_tuning(tuning);
    return before;
}

Result set_depth(Term depth) {
    if (!is_count(depth)) return badarg();
    const Term before = Term::small(backtrace_depth());
    set_backtrace_depth(std::min<std::int64_t>(depth.small_value(), kMaxBacktraceDepth));
    return before;
}

Result system_flag(Context &context, Term name, Term value) {
    if (NumericFlag *flag = numeric_flag(name)) {
        if (!value.is_small() || value.small_value() < flag->least || value.small_value() > flag->most)
            return badarg();
        return Term::small(flag->value.exchange(value.small_value()));
    }
    if (is_heap_size(name) || name == "fullsweep_after"_atom || name == "max_heap_size"_atom)
        return set_default(context.heap, name, value);
    if (name == "backtrace_depth"_atom) return set_depth(value);
    if (name == "multi_scheduling"_atom) return change_multi_scheduling(context, value);
    if (name == "schedulers_online"_atom) return change_schedulers_online(context, value);
    if (name == "system_logger"_atom)
        return value.is_local_pid() || value.is_atom() ? set_system_logger(value) : badarg();
    if (name == "time_offset"_atom) return value == "finalize"_atom ? "volatile"_atom : badarg();
    if (name == "scheduler_wall_time"_atom) {
        return value.is_boolean()
                   ? context.tail_call("erts_internal"_atom, "system_flag_scheduler_wall_time"_atom, {value})
                   : badarg();
    }
    // What is never on can be switched off.
    if (name == "reset_seq_trace"_atom) return Term::boolean(true);
    if (name == "sequential_tracer"_atom || name == "microstate_accounting"_atom)
        return value == "false"_atom ? value : notsup();
    if (name == "scheduler_bind_type"_atom) return value == "unbound"_atom ? value : notsup();
    if (name == "erts_alloc"_atom) return "notsup"_atom;
    return name == "cpu_topology"_atom || name == "internal_cpu_topology"_atom ? notsup()
                                                                               : bad_option(context);
}

}  // namespace

Term read_system_flag(Heap &heap, Term name) {
    if (const NumericFlag *flag = numeric_flag(name)) return Term::small(flag->value.load());
    if (name == "system_logger"_atom) return system_logger();
    if (name == "garbage_collection"_atom) {
        // Here alone the limit is a number rather than a map.
        const Term limit = heap.tuple("max_heap_size"_atom, Term::small(default_tuning().heap_limit.words));
        return heap.cons(limit, collector_settings(heap, default_tuning(), Term::nil()).tail());
    }
    const Term setting = name == "sensitive"_atom ? Term::none() : setting_of(heap, default_tuning(), name);
    return is_heap_size(name) || name == "fullsweep_after"_atom ? heap.tuple(name, setting) : setting;
}

BuiltinTable system_flag_builtins() {
    static constexpr BuiltinEntry entries[] = {bif<system_flag>("erlang", "system_flag")};
    return entries;
}

}  // namespace clause
