// Nothing can be traced. Asking what is traced, or switching tracing off, works as where nothing is;
// switching it on raises notsup.
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/function.hpp"
#include "core/port/port.hpp"
#include "core/process/sending.hpp"

namespace clause {
namespace {

template <AtomText kText, class... Terms>
Term answer(Terms... /*arguments*/) {
    return operator""_atom < kText>();
}

Term unchanged(Term data) { return data; }

Result restore_tag(Term tag) { return tag.is_true() ? tag : badarg(); }

bool is_token_flag(Atom item) {
    return item == "send"_atom || item == "receive"_atom || item == "print"_atom ||
           item == "timestamp"_atom || item == "monotonic_timestamp"_atom ||
           item == "strict_monotonic_timestamp"_atom;
}

Result seq_trace(Atom item, Term value) {
    if (item == "sequential_trace_token"_atom && value.is_nil()) return value;
    return is_token_flag(item) && value == "false"_atom ? value : notsup();
}

Result seq_trace_info(Heap &heap, Atom item) {
    if (is_token_flag(item)) return heap.tuple(item, "false"_atom);
    return item == "label"_atom || item == "serial"_atom ? Term::nil() : badarg();
}

Result trace(Term /*tracee*/, bool is_on, List /*flags*/) { return is_on ? notsup() : Term::small(0); }

Result trace_pattern(Term /*functions*/, Term specification, List /*flags*/) {
    return specification == "false"_atom ? Term::small(0) : notsup();
}

bool is_function_item(Atom item) {
    return item == "traced"_atom || item == "match_spec"_atom || item == "meta"_atom ||
           item == "meta_match_spec"_atom || item == "call_count"_atom || item == "call_time"_atom ||
           item == "call_memory"_atom || item == "all"_atom;
}

Result function_trace_info(Heap &heap, Tuple name, Atom item) {
    if (!name[0].is_atom() || !name[1].is_atom() || !name[2].is_small() || !is_function_item(item))
        return badarg();
    const Word arity = name[2].small_value();
    const Export *function = arity <= kMaxArity ? find_export(Atom(name[0]), Atom(name[1]), arity) : nullptr;
    return heap.tuple(item,
                      function != nullptr && function->target != nullptr ? "false"_atom : "undefined"_atom);
}

Result trace_info(Heap &heap, Term tracee, Atom item) {
    if (Tuple::has_arity(tracee, 3)) return function_trace_info(heap, Tuple(tracee), item);
    if (tracee == "on_load"_atom) return heap.tuple(item, "false"_atom);
    if (tracee == "send"_atom || tracee == "receive"_atom)
        return item == "match_spec"_atom ? Result(heap.tuple(item, "true"_atom)) : badarg();
    if (item != "flags"_atom && item != "tracer"_atom) return badarg();
    if (tracee.is_local_pid() || tracee.is_local_port()) {
        const bool exists = tracee.is_local_pid() ? process_exists(Pid(tracee)) : bool(find_port(tracee));
        if (!exists) return "undefined"_atom;
    } else if (tracee != "new"_atom && tracee != "new_processes"_atom && tracee != "new_ports"_atom) {
        return badarg();
    }
    return heap.tuple(item, Term::nil());
}

Result trace_delivered(Process &process, Term tracee) {
    if (tracee != "all"_atom && !tracee.is_local_pid()) return badarg();
    const Term reference = process.heap.make_reference();
    send_to(process, process.pid(), process.heap.tuple("trace_delivered"_atom, tracee, reference), false);
    return reference;
}

Result system_profile(Term profiler, Term options) {
    return profiler == "undefined"_atom || options.is_nil() ? "undefined"_atom : notsup();
}

Result system_monitor(Term /*session*/, Term monitor, Term options) {
    return system_profile(monitor, options);
}

}  // namespace

BuiltinTable tracing_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<answer<"undefined">>("erlang", "dt_get_tag"),
        bif<answer<"undefined">>("erlang", "dt_get_tag_data"),
        bif<answer<"undefined", Term>>("erlang", "dt_put_tag"),
        bif<answer<"true", bool>>("erlang", "dt_spread_tag"),
        bif<restore_tag>("erlang", "dt_restore_tag"),
        bif<unchanged>("erlang", "dt_append_vm_tag_data"),
        bif<unchanged>("erlang", "dt_prepend_vm_tag_data"),
        bif<seq_trace>("erlang", "seq_trace"),
        bif<seq_trace_info>("erlang", "seq_trace_info"),
        bif<answer<"false", Term>>("erlang", "seq_trace_print"),
        bif<answer<"false", Term, Term>>("erlang", "seq_trace_print"),
        bif<trace_info>("erlang", "trace_info"),
        bif<trace_delivered>("erlang", "trace_delivered"),
        bif<answer<"undefined">>("erlang", "system_profile"),
        bif<system_profile>("erlang", "system_profile"),
        bif<answer<"undefined", Term>>("erts_internal", "system_monitor"),
        bif<system_monitor>("erts_internal", "system_monitor"),
        bif<trace>("erts_internal", "trace"),
        bif<trace_pattern>("erts_internal", "trace_pattern"),
        bif<answer<"false">>("erl_debugger", "supported"),
    };
    return entries;
}

}  // namespace clause
