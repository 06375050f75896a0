// What the command line has set, and what else booting asks for.
#include "builtins/io/tables.hpp"
#include "core/boot/emulator_flags.hpp"
#include "core/builtin/builtin.hpp"
#include "core/interpreter/tiering.hpp"

namespace clause {
namespace {

Atom begin_program() {
    set_collection_stress(emulator_flags.stresses_collector);
    return "ok"_atom;
}

Atom printable_range() { return emulator_flags.prints_unicode ? "unicode"_atom : "latin1"_atom; }

Atom warning_map() {
    if (emulator_flags.warning_level == WarningLevel::warning) return "warning"_atom;
    return emulator_flags.warning_level == WarningLevel::error ? "error"_atom : "info"_atom;
}

/// Whether the node of a process knows the Unicode I/O protocol.
Result has_unicode_io(Term pid) { return pid.is_pid() ? Term::boolean(pid.is_local_pid()) : badarg(); }

/// In place of the function of `io` that adapts each request to its server: see library/clause_io.erl.
Result adapt_io_request(Context &context, Term server, Term request, Term /*may_convert*/) {
    if (!server.is_local_pid()) return context.heap.tuple("false"_atom, request);
    return context.tail_call("clause_io"_atom, "adapt_request"_atom, {server, request});
}

Result send_to_io_driver(Context &context, Term driver, Term request) {
    return context.tail_call("clause_io"_atom, "send_to_driver"_atom, {driver, request});
}

/// For heart. The schedulers are alive if this runs.
Result system_check(Atom subject) { return subject == "schedulers"_atom ? "ok"_atom : badarg(); }

}  // namespace

BuiltinTable startup_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<begin_program>("clause_script", "begin_program"),
        nif<adapt_io_request>("io", "bc_req"),
        nif<send_to_io_driver>("group", "send_drv"),
        bif<printable_range>("io", "printable_range"),
        bif<warning_map>("error_logger", "warning_map"),
        bif<has_unicode_io>("net_kernel", "dflag_unicode_io"),
        bif<system_check>("erts_internal", "system_check"),
    };
    return kTable;
}

}  // namespace clause
