// The BIFs and NIFs of OTP that Clause does not have, by reason. They raise notsup. The NIFs for sockets
// (prim_socket, prim_net) need no entries where a host lacks them, as their stubs do that.
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

Result refuse(Context & /*context*/, const Term * /*arguments*/) { return notsup(); }

constexpr BuiltinEntry missing_bif(const char *module, const char *name, std::uint8_t arity) {
    return {module, name, refuse, arity, BuiltinKind::bif};
}

constexpr BuiltinEntry missing_nif(const char *module, const char *name, std::uint8_t arity) {
    return {module, name, refuse, arity, BuiltinKind::nif};
}

Term list_unavailable(Heap &heap) {
    ListBuilder names(heap);
    for (const BuiltinEntry &entry : unavailable_builtins()) {
        if (entry.function != refuse) continue;
        names.add(heap.tuple(Atom::intern(entry.module), Atom::intern(entry.name), Term::small(entry.arity)));
    }
    return names.finish();
}

constexpr BuiltinEntry kEntries[] = {
    bif<list_unavailable>("clause", "unavailable_builtins"),

    // BEAM's debugger, allocators, lock counting and test hooks.
    missing_bif("erl_debugger", "breakpoint", 3),
    missing_bif("erl_debugger", "breakpoints", 1),
    missing_bif("erl_debugger", "breakpoints", 3),
    missing_bif("erl_debugger", "instrumentations", 0),
    missing_bif("erl_debugger", "peek_stack_frame_slot", 4),
    missing_bif("erl_debugger", "peek_xreg", 3),
    missing_bif("erl_debugger", "register", 1),
    missing_bif("erl_debugger", "stack_frames", 2),
    missing_bif("erl_debugger", "toggle_instrumentations", 1),
    missing_bif("erl_debugger", "unregister", 2),
    missing_bif("erl_debugger", "whereis", 0),
    missing_bif("erl_debugger", "xregs_count", 1),
    missing_bif("erts_debug", "breakpoint", 2),
    missing_bif("erts_debug", "copy_shared", 2),
    missing_bif("erts_debug", "dirty", 3),
    missing_bif("erts_debug", "dirty_cpu", 2),
    missing_bif("erts_debug", "dirty_io", 2),
    missing_bif("erts_debug", "disassemble", 1),
    missing_bif("erts_debug", "get_internal_state", 1),
    missing_bif("erts_debug", "instructions", 0),
    missing_bif("erts_debug", "interpreter_size", 0),
    missing_bif("erts_debug", "lcnt_clear", 0),
    missing_bif("erts_debug", "lcnt_collect", 0),
    missing_bif("erts_debug", "lcnt_control", 1),
    missing_bif("erts_debug", "lcnt_control", 2),
    missing_bif("erts_debug", "map_info", 1),
    missing_bif("erts_debug", "set_internal_state", 2),
    missing_bif("erts_internal", "gather_alloc_histograms", 1),
    missing_bif("erts_internal", "gather_carrier_info", 1),
    missing_bif("erts_internal", "no_aux_work_threads", 0),
    missing_bif("erts_internal", "notify_breakpoint_hit", 3),

    // Only for the processes that serve BEAM's dirty schedulers.
    missing_bif("erts_internal", "check_dirty_process_code", 2),
    missing_bif("erts_internal", "dirty_process_handle_signals", 1),
    missing_bif("erts_internal", "request_system_task", 4),

    // Tracing, but for the calls that OTP makes in passing, which tracing.cpp answers.
    missing_nif("erl_tracer", "enabled", 3),
    missing_nif("erl_tracer", "trace", 5),
    missing_bif("erts_internal", "trace", 4),
    missing_bif("erts_internal", "trace_info", 3),
    missing_bif("erts_internal", "trace_pattern", 4),
    missing_bif("erts_internal", "trace_session_create", 3),
    missing_bif("erts_internal", "trace_session_destroy", 1),
    missing_bif("erts_trace_cleaner", "check", 0),
    missing_bif("erts_trace_cleaner", "send_trace_clean_signal", 1),

    // Distribution.
    missing_bif("erlang", "dist_ctrl_get_data", 1),
    missing_bif("erlang", "dist_ctrl_get_data_notification", 1),
    missing_bif("erlang", "dist_ctrl_get_opt", 2),
    missing_bif("erlang", "dist_ctrl_input_handler", 2),
    missing_bif("erlang", "dist_ctrl_put_data", 2),
    missing_bif("erlang", "dist_ctrl_set_opt", 3),
    missing_bif("erlang", "dist_get_stat", 1),
    missing_bif("erlang", "setnode", 2),
    missing_bif("erts_debug", "dist_ext_to_term", 2),
    missing_bif("erts_internal", "abort_pending_connection", 2),
    missing_bif("erts_internal", "create_dist_channel", 3),
    missing_bif("erts_internal", "get_dflags", 0),
    missing_bif("erts_internal", "new_connection", 1),

};

}  // namespace

BuiltinTable unavailable_builtins() { return kEntries; }

}  // namespace clause
