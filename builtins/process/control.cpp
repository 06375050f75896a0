// Stopping a process for a while: to hibernate, to be collected or checked, or at another's word.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/module_table.hpp"
#include "core/process/growth.hpp"
#include "core/process/sending.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

/// Mail that has come already ends a hibernation too.
void prepare_to_hibernate(Process &process) {
    process.mailbox.has_news = process.mailbox.size() != 0;
    process.heap.request_collection(Collection::compact);
}

Result hibernate_into(Process &process, Atom module, Atom function, Term arguments) {
    const std::int64_t arity = list_length(arguments);
    if (arity < 0) return badarg();
    if (arity > kMaxArity) return system_limit();
    prepare_to_hibernate(process);
    return process.hibernate(module, function, arguments);
}

Result hibernate(Process &process) {
    const BuiltinFunction on_message = [](Context & /*context*/, const Term * /*terms*/) -> Result {
        return "ok"_atom;
    };
    prepare_to_hibernate(process);
    return process.continue_with(on_message, {}, Stop::waiting);
}

Collection collection_named(Term name) {
    if (name == "major"_atom) return Collection::major;
    return name == "minor"_atom ? Collection::minor : Collection::none;
}

bool after_collection() { return true; }

Result garbage_collect(Context &context, Term mode) {
    if (collection_named(mode) == Collection::none) return badarg();
    context.heap.request_collection(collection_named(mode));
    return trap<after_collection>(context);
}

bool collect(Process &target, Collection kind) {
    if (!collect_on_account(target, kind)) target.exit_with("killed"_atom);
    target.stack.trim();
    return !target.is_exiting() && target.may_continue_after_collection();
}

/// `order` is {Requester, {Type, RequestId, Argument}}.
void run_system_task(Process *target, Term order) {
    const auto request = Tuple(Tuple(order)[1]);
    const bool result = target != nullptr &&
                        (request[0] == "garbage_collect"_atom ? collect(*target, collection_named(request[2]))
                                                              : runs_old_code(*target, Atom(request[2])));
    Heap scratch;
    send_message(Term::nil(), Pid(Tuple(order)[0]),
                 scratch.tuple(request[0], request[1], Term::boolean(result)));
}

Result request_system_task(Process &process, Pid target, Atom priority, Tuple request) {
    if (request.arity() != 3 || (priority != "inherit"_atom && !read_priority(priority))) return badarg();
    const bool is_valid = request[0] == "garbage_collect"_atom
                              ? collection_named(request[2]) != Collection::none
                              : request[0] == "check_process_code"_atom && request[2].is_atom();
    if (!is_valid) return badarg();
    post_task(target, run_system_task, process.heap.tuple(process.pid(), request));
    expedite(process, target);
    return after_own_signals(process, "ok"_atom);
}

/// `order` is {Suspender, IsFirst, Reply}, where Reply is [Tag] or []. Each suspender counts once.
Term take_suspension(Process &target, Heap &scratch, Term order) {
    const Tuple parts(order);
    if (parts[1].is_true()) ++target.suspensions;
    if (parts[2].is_cons())
        send_message(target.pid(), Pid(parts[0]), scratch.tuple(parts[2].head(), "suspended"_atom));
    return Term::boolean(true);
}

Result suspend_process(Process &process, Term target, Term options) {
    bool unless_suspending = false;
    bool is_asynchronous = false;
    Term reply = Term::nil();
    const bool is_valid = read_options(options, [&](Term option) {
        if (const Term tag = value_of_option(option, "asynchronous"_atom); !tag.is_none()) {
            reply = process.heap.cons(tag, Term::nil());
            return is_asynchronous = true;
        }
        return read_flag(option, "asynchronous"_atom, is_asynchronous) ||
               read_flag(option, "unless_suspending"_atom, unless_suspending);
    });
    if (!target.is_local_pid() || target == process.pid()) return "badarg"_atom;
    if (!is_valid) return "badopt"_atom;
    const auto reply_at_once = [&](Atom state) {
        if (reply.is_cons()) send_to(process, process.pid(), process.heap.tuple(reply.head(), state), false);
    };
    if (!process_exists(Pid(target))) {
        reply_at_once("exited"_atom);
        return is_asynchronous ? Term::boolean(true) : "badarg"_atom;
    }
    Bond &suspension = process.bonds.find_or_add(Bond::suspension_key(Pid(target)));
    if (unless_suspending && suspension.count != 0) {
        reply_at_once("suspended"_atom);
        return Term::boolean(false);
    }
    suspension.peer = target;
    const Term order = process.heap.tuple(process.pid(), Term::boolean(++suspension.count == 1), reply);
    return ask(process, Pid(target), take_suspension, order,
               is_asynchronous ? Term::boolean(true) : "exited"_atom);
}

Result resume_process(Process &process, Pid target) {
    Bond *suspension = process.bonds.find(Bond::suspension_key(target));
    if (suspension == nullptr) return badarg();
    const bool exists = process_exists(target);
    if (--suspension->count == 0 || !exists) {
        process.bonds.erase(*suspension);
        resume(target);
    }
    return exists ? Term::boolean(true) : badarg();
}

}  // namespace

BuiltinTable process_control_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<hibernate>("erlang", "hibernate"),
        bif<hibernate_into>("erlang", "hibernate"),
        bif<resume_process>("erlang", "resume_process"),
        bif<suspend_process>("erts_internal", "suspend_process"),
        bif<garbage_collect>("erts_internal", "garbage_collect"),
        bif<request_system_task>("erts_internal", "request_system_task"),
    };
    return entries;
}

}  // namespace clause
