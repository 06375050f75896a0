// Processes and ports, as a NIF or any thread of its library reaches them.
#include "core/port/port.hpp"
#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "native/nif/environment.hpp"

namespace clause {
namespace {

template <class Id>
int found_id(Term term, ERL_NIF_TERM &id) {
    return found(Id::matches(term) ? term : Term::none(), &id);
}

Term owner_of_name(Term name) { return name.is_atom() ? whereis(Atom(name)) : Term::none(); }

/// A dirty NIF whose process has been killed can reach nobody.
bool has_lost_caller(const ErlNifEnv *env) {
    return worker_thread_type != ERL_NIF_THR_UNDEFINED && env != nullptr && !env->caller.is_none() &&
           !process_exists(Pid(env->caller));
}

}  // namespace

extern "C" {

ErlNifPid *enif_self(ErlNifEnv *env, ErlNifPid *process) {
    return found(env->caller, &process->pid) != 0 ? process : nullptr;
}

int enif_get_local_pid(ErlNifEnv * /*env*/, ERL_NIF_TERM term, ErlNifPid *process) {
    return found_id<Pid>(from_c(term), process->pid);
}

int enif_get_local_port(ErlNifEnv * /*env*/, ERL_NIF_TERM term, ErlNifPort *port) {
    return found_id<PortId>(from_c(term), port->port_id);
}

int enif_whereis_pid(ErlNifEnv * /*env*/, ERL_NIF_TERM name, ErlNifPid *process) {
    return found_id<Pid>(owner_of_name(from_c(name)), process->pid);
}

int enif_whereis_port(ErlNifEnv * /*env*/, ERL_NIF_TERM name, ErlNifPort *port) {
    return found_id<PortId>(owner_of_name(from_c(name)), port->port_id);
}

void enif_set_pid_undefined(ErlNifPid *process) { process->pid = to_c("undefined"_atom); }
int enif_is_pid_undefined(const ErlNifPid *process) { return int(process->pid == to_c("undefined"_atom)); }

int enif_is_process_alive(ErlNifEnv * /*env*/, ErlNifPid *process) {
    return int(from_c(process->pid).is_local_pid() && process_exists(Pid(from_c(process->pid))));
}

int enif_is_current_process_alive(ErlNifEnv *env) {
    return int(!env->caller.is_none() && process_exists(Pid(env->caller)));
}

int enif_is_port_alive(ErlNifEnv * /*env*/, ErlNifPort *id) {
    const Counted<Port> port = find_port(from_c(id->port_id));
    return int(port && port->is_open());
}

/// The message is copied, so its environment stays as it is.
int enif_send(ErlNifEnv *env, const ErlNifPid *receiver, ErlNifEnv * /*message_env*/, ERL_NIF_TERM message) {
    if (!from_c(receiver->pid).is_local_pid() || has_lost_caller(env)) return 0;
    const Term sender = env == nullptr || env->caller.is_none() ? Term::nil() : env->caller;
    return int(send_message(sender, Pid(from_c(receiver->pid)), from_c(message)));
}

int enif_port_command(ErlNifEnv *env, const ErlNifPort *id, ErlNifEnv * /*data_env*/, ERL_NIF_TERM iodata) {
    const Counted<Port> port = find_port(from_c(id->port_id));
    Heap scratch;
    const std::optional<IoVector> data = gather_iodata(scratch, from_c(iodata));
    if (!port || !data || has_lost_caller(env)) return 0;
    const Entered entered(*port);
    if (!port->is_open() || port->instance() == nullptr) return 0;
    port->count_output(data->size);
    port->instance()->output(*data);
    return 1;
}

}  // extern "C"

}  // namespace clause
