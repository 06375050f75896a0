// Starting processes.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/lifetime.hpp"
#include "core/process/sending.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

constexpr std::uint64_t kReductionsPerSpawn = 8;

struct SpawnOptions {
    std::optional<bool> link;  ///< Whether it has priority.
    std::optional<MonitorOptions> monitor;
    std::optional<Tuning> tuning;
    Priority priority = Priority::normal;

    bool read(Term option) {
        if (option == "link"_atom) return read("link"_atom, Term::nil());
        if (option == "monitor"_atom) return read("monitor"_atom, Term::nil());
        return Tuple::has_arity(option, 2) && read(Tuple(option)[0], Tuple(option)[1]);
    }
    bool read(Term name, Term value) {
        if (name == "link"_atom) return (link = read_priority_option(value)).has_value();
        if (name == "monitor"_atom) return (monitor = read_monitor_options(value)).has_value();
        if (name == "priority"_atom) {
            priority = read_priority(value).value_or(Priority::normal);
            return name_of_priority(priority) == value;
        }
        if (name == "scheduler"_atom) return is_count(value) && value.small_value() <= scheduler_count();
        if (!tuning) tuning = default_tuning();
        return name != "sensitive"_atom && read_setting(*tuning, name, value);
    }
};

/// What spawn_request adds to the options.
struct ReplyOptions {
    Term tag = "spawn_reply"_atom;
    Term mode = "yes"_atom;

    bool read(Term option) {
        if (const Term value = value_of_option(option, "reply_tag"_atom); !value.is_none()) {
            tag = value;
            return true;
        }
        const Term value = value_of_option(option, "reply"_atom);
        if (value != "yes"_atom && value != "no"_atom && value != "error_only"_atom &&
            value != "success_only"_atom)
            return false;
        mode = value;
        return true;
    }
    /// `outcome` is the new pid, or why there is none.
    void send(Process &process, Term request, Term outcome) const {
        if (mode == "no"_atom || mode == (outcome.is_pid() ? "error_only"_atom : "success_only"_atom)) return;
        const Term reply =
            process.heap.tuple(tag, request, outcome.is_pid() ? "ok"_atom : "error"_atom, outcome);
        send_to(process, process.pid(), reply, false);
    }
};

struct Child {
    Process *process;  ///< Claimed; null if there was no room for it.
    Term monitor = Term::nil();
};

Child create_child(Process &parent, Atom module, Atom function, Term arguments, const SpawnOptions &options) {
    charge_reductions(kReductionsPerSpawn);
    Child child{create_process(parent.pid(), parent.group_leader, module, function, arguments)};
    if (child.process == nullptr) return child;
    const Pid pid = child.process->pid();
    child.process->inbox.priority = options.priority;
    if (options.tuning) child.process->set_tuning(*options.tuning);
    if (options.link) {
        add_link(parent, pid, *options.link);
        add_link(*child.process, parent.pid());
    }
    if (options.monitor) {
        child.monitor = add_monitor(parent, pid, "process"_atom, pid, *options.monitor);
        if (!child.monitor.is_none())
            add_watcher(*child.process, parent.pid(), Reference(child.monitor).number());
    }
    return child;
}

Result spawn_as(Process &parent, Atom module, Atom function, Term arguments, const SpawnOptions &options) {
    if (list_length(arguments) < 0) return badarg();
    const Child child = create_child(parent, module, function, arguments, options);
    if (child.process == nullptr) return system_limit();
    const Pid pid = child.process->pid();
    release(*child.process);
    return options.monitor ? Term(parent.heap.tuple(pid, TRY(child.monitor))) : Term(pid);
}

Result spawn(Process &parent, Atom module, Atom function, Term arguments) {
    return spawn_as(parent, module, function, arguments, {});
}

Result spawn_link(Process &parent, Atom module, Atom function, Term arguments) {
    SpawnOptions options;
    options.link = false;
    return spawn_as(parent, module, function, arguments, options);
}

Result spawn_opt(Process &parent, Atom module, Atom function, List arguments, Term options) {
    SpawnOptions chosen;
    if (!read_options(options, [&chosen](Term option) { return chosen.read(option); }))
        return bad_option(parent);
    return spawn_as(parent, module, function, arguments, chosen);
}

/// A request with a bad option is made, and fails.
struct Request {
    SpawnOptions spawn;
    ReplyOptions reply;
    bool is_valid = true;

    bool read(Term options) {
        return read_options(options, [this](Term option) {
            if (!reply.read(option) && !spawn.read(option)) is_valid = false;
            return true;
        });
    }
};

bool is_call(Term module, Term function, Term arguments) {
    return module.is_atom() && function.is_atom() && list_length(arguments) >= 0;
}

Result spawn_request(Process &parent, Term module, Term function, Term arguments, Term options) {
    Request request;
    if (!is_call(module, function, arguments)) return "badarg"_atom;
    if (!request.read(options)) return "badopt"_atom;
    const Child child = request.is_valid
                            ? create_child(parent, Atom(module), Atom(function), arguments, request.spawn)
                            : Child{nullptr};
    const Term identifier = child.monitor.is_boxed() ? child.monitor : parent.heap.make_reference();
    if (child.process == nullptr) {
        request.reply.send(parent, identifier, request.is_valid ? "system_limit"_atom : "badopt"_atom);
        return identifier;
    }
    request.reply.send(parent, identifier, child.process->pid());
    release(*child.process);
    return child.monitor.is_none() ? out_of_memory() : identifier;
}

Term spawn_request_elsewhere(Process &parent, Term node, Term call, Term options, Atom caller) {
    Request request;
    if (!node.is_atom() || !Tuple::has_arity(call, 3) ||
        !is_call(Tuple(call)[0], Tuple(call)[1], Tuple(call)[2]) || !request.read(options)) {
        return "badarg"_atom;
    }
    const Term identifier = parent.heap.make_reference();
    request.reply.send(parent, identifier, "noconnection"_atom);
    if (caller != "spawn_opt"_atom) return identifier;
    return parent.heap.tuple(identifier, Term::boolean(request.spawn.monitor.has_value()));
}

/// Every request has been answered by the time that its maker knows its reference.
Result spawn_request_abandon(Term request) {
    return request.is_reference() ? Term::boolean(false) : badarg();
}

Result spawn_for_system(Atom module, Atom function, Term arguments) {
    if (list_length(arguments) < 0) return badarg();
    const Term pid = spawn_system_process(module, function, arguments);
    return pid.is_none() ? system_limit() : pid;
}

}  // namespace

BuiltinTable spawn_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<spawn>("erlang", "spawn"),
        bif<spawn_link>("erlang", "spawn_link"),
        bif<spawn_opt>("erlang", "spawn_opt"),
        bif<spawn_request_abandon>("erlang", "spawn_request_abandon"),
        bif<spawn_request>("erts_internal", "spawn_request"),
        bif<spawn_request_elsewhere>("erts_internal", "dist_spawn_request"),
        bif<spawn_for_system>("erts_internal", "spawn_system_process"),
    };
    return entries;
}

}  // namespace clause
