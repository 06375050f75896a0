// Which processes and nodes there are, and who is who.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/map/map.hpp"
#include "core/memory/copy.hpp"
#include "core/process/sending.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

Term self(Process &process) { return process.pid(); }
Term make_ref(Heap &heap) { return heap.make_reference(); }
Term node() { return this_node(); }

Result node_of(Term term) {
    if (External::matches(term)) return External(term).node();
    return term.is_pid() || term.is_port() || term.is_reference() ? this_node() : badarg();
}

Term visible_nodes() { return Term::nil(); }

Result nodes(Heap &heap, Term types) {
    bool includes_this = false;
    const auto read = [&includes_this](Term type) {
        return read_flag(type, "this"_atom, includes_this) || read_flag(type, "known"_atom, includes_this) ||
               type == "visible"_atom || type == "hidden"_atom || type == "connected"_atom;
    };
    if (!read(types) && !read_options(types, read)) return badarg();
    return includes_this ? heap.list({this_node()}) : Term::nil();
}

Result nodes_with_info(Heap &heap, Term types, Map wanted) {
    Term info = TRY(make_map(heap, {}));
    for (MapCursor cursor(wanted); cursor.next();) {
        const bool is_type = cursor.key() == "node_type"_atom;
        if (!cursor.value().is_boolean() || (!is_type && cursor.key() != "connection_id"_atom))
            return badarg();
        if (cursor.value().is_true())
            info = map_put(heap, Map(info), cursor.key(), is_type ? "this"_atom : "undefined"_atom);
    }
    return TRY(nodes(heap, types)).is_nil() ? Term::nil() : heap.list({heap.tuple(this_node(), info)});
}

Result monitor_node_with_options(Context &context, Term node, Term is_on, Term options) {
    if (!read_options(options, [](Term option) { return option == "allow_passive_connect"_atom; }))
        return bad_option(context);
    if (node.is_atom() && node != this_node()) return Result::error("notalive"_atom);
    return node.is_atom() && is_on.is_boolean() ? Term::boolean(true) : badarg();
}

Result monitor_node(Context &context, Term node, Term is_on) {
    return monitor_node_with_options(context, node, is_on, Term::nil());
}

Term processes(Heap &heap) {
    const std::vector<Pid> pids = all_processes();
    charge_reductions(pids.size() / 8);
    ListBuilder list(heap);
    for (const Pid pid : pids) list.add(pid);
    return list.finish();
}

/// The iterator takes all the pids in its first batch.
Result processes_next(Heap &heap, std::int64_t batch) {
    if (batch == 0) return heap.tuple(Term::small(1), processes(heap));
    return batch == 1 ? "none"_atom : badarg();
}

Result is_process_alive(Process &process, Pid pid) {
    const Question question = [](Process & /*target*/, Heap & /*scratch*/, Term /*argument*/) {
        return Term::boolean(true);
    };
    return ask(process, pid, question, Term::nil(), Term::boolean(false));
}

/// `order` starts with the process that waits for {Reference, Answer}, and the reference.
void answer_order(Term order, Term answer) {
    Heap scratch;
    send_message(Term::nil(), Pid(Tuple(order)[0]), scratch.tuple(Tuple(order)[1], answer));
}

Result request_liveness(Process &process, Pid pid, Reference reference) {
    const Task task = [](Process *target, Term order) {
        answer_order(order, Term::boolean(target != nullptr));
    };
    post_task(pid, task, process.heap.tuple(process.pid(), reference));
    return after_own_signals(process, "ok"_atom);
}

/// A process whose call runs on another thread is parked meanwhile, and takes signals as any other does.
bool is_executing_dirty(Pid /*pid*/) { return false; }

Result is_system_process(Process &process, Pid pid) {
    const Question question = [](Process &target, Heap & /*scratch*/, Term /*argument*/) {
        return Term::boolean(target.is_system);
    };
    return ask(process, pid, question, Term::nil(), Term::boolean(false));
}

Term group_leader(Process &process) { return process.group_leader; }

Term adopt_group_leader(Process &target, Heap & /*scratch*/, Term leader) {
    const Term copy = copy_to_heap(target.heap, leader);
    if (copy.is_none()) return copy;
    target.group_leader = copy;
    return Term::boolean(true);
}

Result set_group_leader(Process &process, Term leader, Term pid) {
    if (!leader.is_pid() || !pid.is_pid()) return "badarg"_atom;
    if (!pid.is_local_pid()) return Term::boolean(true);
    return ask(process, Pid(pid), adopt_group_leader, leader, "badarg"_atom);
}

Result request_group_leader(Process &process, Term leader, Pid pid, Reference reference) {
    if (!leader.is_pid()) return badarg();
    const Task task = [](Process *target, Term order) {
        const bool is_set =
            target != nullptr && adopt_group_leader(*target, target->heap, Tuple(order)[2]).is_true();
        answer_order(order, is_set ? "true"_atom : "badarg"_atom);
    };
    post_task(pid, task, process.heap.tuple(process.pid(), reference, leader));
    return after_own_signals(process, "ok"_atom);
}

}  // namespace

BuiltinTable process_identity_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<self>("erlang", "self"),
        bif<make_ref>("erlang", "make_ref"),
        bif<node>("erlang", "node"),
        bif<node_of>("erlang", "node"),
        bif<visible_nodes>("erlang", "nodes"),
        bif<nodes>("erlang", "nodes"),
        bif<nodes_with_info>("erlang", "nodes"),
        bif<monitor_node>("erlang", "monitor_node"),
        bif<monitor_node_with_options>("erlang", "monitor_node"),
        bif<processes>("erlang", "processes"),
        bif<is_process_alive>("erlang", "is_process_alive"),
        bif<group_leader>("erlang", "group_leader"),
        bif<processes_next>("erts_internal", "processes_next"),
        bif<is_system_process>("erts_internal", "is_system_process"),
        bif<set_group_leader>("erts_internal", "group_leader"),
        bif<request_group_leader>("erts_internal", "group_leader"),
        bif<request_liveness>("erts_internal", "is_process_alive"),
        bif<is_executing_dirty>("erts_internal", "is_process_executing_dirty"),
    };
    return entries;
}

}  // namespace clause
