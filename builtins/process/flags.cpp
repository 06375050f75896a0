// process_flag.
#include <utility>

#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/process_table.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

bool is_call_count(Term value) { return is_count(value) && value.small_value() <= 10'000; }

Term set_saved_calls(Process &process, Heap & /*scratch*/, Term count) {
    Tuning tuning = process.tuning();
    const Term before = Term::small(std::exchange(tuning.saved_calls, count.small_value()));
    process.set_tuning(tuning);
    return before;
}

Result set_trap_exit(Process &process, Term value) {
    if (!value.is_boolean()) return badarg();
    // Signals that have come already are judged by the flag as it was.
    process.handle_signals();
    const Term before = Term::boolean(process.traps_exits);
    process.traps_exits = value.is_true();
    return after_own_signals(process, before);
}

Result set_priority(Process &process, Term value) {
    const std::optional<Priority> priority = read_priority(value);
    if (!priority) return badarg();
    if (*priority > process.inbox.priority) end_time_slice();
    const Lock lock(ProcessTable::lock_of(process.pid()));
    return name_of_priority(std::exchange(process.inbox.priority, *priority));
}

Result process_flag(Process &process, Term flag, Term value) {
    if (flag == "trap_exit"_atom) return set_trap_exit(process, value);
    if (flag == "priority"_atom) return set_priority(process, value);
    // No node ever comes or goes, so there is no subscription to keep. net_kernel asks only for a count.
    if ((Tuple::has_arity(flag, 2) ? Tuple(flag)[0] : flag) == "monitor_nodes"_atom)
        return value.is_boolean() ? Term::small(0) : badarg();
    if (flag == "save_calls"_atom)
        return is_call_count(value) ? set_saved_calls(process, process.heap, value) : badarg();
    if (flag == "error_handler"_atom)
        return value.is_atom() ? std::exchange(process.error_handler, Atom(value)) : badarg();

    Tuning tuning = process.tuning();
    const Term before = setting_of(process.heap, tuning, flag);
    if (before.is_none()) return bad_option(process);
    if (!read_setting(tuning, flag, value)) return badarg();
    process.set_tuning(tuning);
    return before;
}

Result process_flag_of(Process &process, Term pid, Term flag, Term value) {
    if (!pid.is_local_pid()) return "badtype"_atom;
    if (flag != "save_calls"_atom || !is_call_count(value)) return "badarg"_atom;
    return ask(process, Pid(pid), set_saved_calls, value, "badtype"_atom);
}

}  // namespace

BuiltinTable process_flag_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<process_flag>("erlang", "process_flag"),
        bif<process_flag_of>("erts_internal", "process_flag"),
    };
    return entries;
}

}  // namespace clause
