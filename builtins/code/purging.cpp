// The runtime's side of erts_code_purger and erts_literal_area_collector. Only they may drive it.
#include "core/builtin/builtin.hpp"
#include "core/code/function.hpp"
#include "core/code/literal_release.hpp"
#include "core/code/module_table.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

bool check_process_code(Context &context, Atom name) { return runs_old_code(context, name); }

Result purge_module(Process &process, Atom name, Atom step) {
    if (!process.is_system || process.initial_call.module != "erts_code_purger"_atom.index()) return notsup();
    CodeChange change;
    if (step == "prepare"_atom || step == "prepare_on_load"_atom) {
        return Term::boolean(change.begin_purge(name, step == "prepare_on_load"_atom));
    }
    const bool completes = step == "complete"_atom;
    if ((!completes && step != "abort"_atom) || !change.end_purge(name, completes)) return badarg();
    return Term::boolean(completes);
}

/// Where a call of a fun waits while its code may yet be purged.
Result pending_purge_lambda(Process &process, Term module, Fun fun, Term arguments) {
    const Callable &callable = fun.callable();
    if (callable.role == Callable::Role::lambda &&
        CodeChange().wake_after_purge(static_cast<const Lambda &>(callable), process.pid())) {
        return park<pending_purge_lambda>(process, module, fun, arguments);
    }
    return process.tail_call("erlang"_atom, "apply"_atom, {fun, arguments});
}

Result release_area_switch(Process &process) {
    if (!is_literal_collector(process.pid())) return notsup();
    return Term::boolean(condemn_next_area());
}

/// `request` is {Collector, {Area, How, Pid}}.
void copy_literals(Process *target, Term request) {
    if (target != nullptr) leave_condemned_area(*target);
    const auto id = Tuple(Tuple(request)[1]);
    Heap scratch;
    send_message(id[2], Pid(Tuple(request)[0]), scratch.tuple("copy_literals"_atom, id, "ok"_atom));
}

Result send_copy_request(Process &process, Pid target, Term area, Atom how) {
    if (!is_literal_collector(process.pid())) return notsup();
    post_task(target, copy_literals,
              process.heap.tuple(process.pid(), process.heap.tuple(area, how, target)));
    return "ok"_atom;
}

}  // namespace

BuiltinTable purging_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<check_process_code>("erts_internal", "check_process_code"),
        bif<purge_module>("erts_internal", "purge_module"),
        nif<pending_purge_lambda>("erts_code_purger", "pending_purge_lambda"),
        bif<release_area_switch>("erts_literal_area_collector", "release_area_switch"),
        bif<send_copy_request>("erts_literal_area_collector", "send_copy_request"),
    };
    return entries;
}

}  // namespace clause
