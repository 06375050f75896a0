// Resources, messages, monitors, descriptors, threads, and calls that take long.
#include <errno.h>
#include <unistd.h>

#include "nif_helpers.h"

/// What happens to one is reported to the process that made it.
typedef struct {
    ErlNifPid owner;
    int number;
    ErlNifMonitor monitor;
    int pipe[2];
    char text[100];
} Thing;

static ErlNifResourceType *thing_type;

static void report(ErlNifEnv *env, Thing *thing, const char *event, ERL_NIF_TERM detail) {
    ErlNifEnv *own = enif_alloc_env();
    enif_send(env, &thing->owner, own,
              enif_make_tuple3(own, enif_make_atom(own, event), enif_make_int(own, thing->number), detail));
    enif_free_env(own);
}

static void destroy(ErlNifEnv *env, void *thing) { report(env, thing, "destroyed", ATOM(thing)); }

static void stop(ErlNifEnv *env, void *thing, ErlNifEvent event, int) {
    close(event);
    close(((Thing *)thing)->pipe[1]);
    report(env, thing, "stopped", ATOM(thing));
}

static void down(ErlNifEnv *env, void *thing, ErlNifPid *process, ErlNifMonitor *monitor) {
    if (enif_compare_monitors(monitor, &((Thing *)thing)->monitor) == 0)
        report(env, thing, "down", enif_make_pid(env, process));
}

static void answer(ErlNifEnv *, void *thing, void *result) { *(int *)result = ((Thing *)thing)->number; }

static void say_goodbye(void *) { printf("halting\n"); }

static int load(ErlNifEnv *env, void **, ERL_NIF_TERM) {
    const ErlNifResourceTypeInit callbacks = {destroy, stop, down, 4, answer};
    thing_type = enif_init_resource_type(env, "thing", &callbacks, ERL_NIF_RT_CREATE, nullptr);
    return thing_type == nullptr || enif_set_option(env, ERL_NIF_OPT_ON_HALT, say_goodbye) != 0 ||
           enif_set_option(env, ERL_NIF_OPT_DELAY_HALT) != 0 ||
           enif_set_option(env, ERL_NIF_OPT_DELAY_HALT) == 0;
}

static Thing *thing_of(ErlNifEnv *env, ERL_NIF_TERM term) {
    void *thing = nullptr;
    return enif_get_resource(env, term, thing_type, &thing) ? thing : nullptr;
}

NIF(make) {
    Thing *thing = enif_alloc_resource(thing_type, sizeof *thing);
    enif_self(env, &thing->owner);
    thing->number = int_of(env, args[0]);
    memset(thing->text, 'x', sizeof thing->text);
    const ERL_NIF_TERM term = enif_make_resource(env, thing);
    enif_release_resource(thing);
    CHECK(enif_sizeof_resource(thing) == sizeof *thing);
    return term;
}

NIF(number) {
    int result = 0;
    CHECK(enif_dynamic_resource_call(env, ATOM(nif_processes), ATOM(other), args[0], &result) != 0);
    if (enif_dynamic_resource_call(env, ATOM(nif_processes), ATOM(thing), args[0], &result) != 0)
        return enif_make_badarg(env);
    return enif_make_int(env, result);
}

NIF(text) {
    Thing *thing = thing_of(env, args[0]);
    return enif_make_resource_binary(env, thing, thing->text, int_of(env, args[1]));
}

NIF(watch) {
    Thing *thing = thing_of(env, args[0]);
    ErlNifPid process;
    if (!enif_get_local_pid(env, args[1], &process) && !enif_whereis_pid(env, args[1], &process))
        enif_set_pid_undefined(&process);
    const int is_alive = enif_is_process_alive(env, &process);
    CHECK((enif_monitor_process(env, thing, &process, &thing->monitor) == 0) == is_alive);
    return is_alive ? enif_make_monitor_term(env, &thing->monitor) : ATOM(noproc);
}

NIF(unwatch) {
    Thing *thing = thing_of(env, args[0]);
    return enif_demonitor_process(env, thing, &thing->monitor) == 0 ? ATOM(true) : ATOM(false);
}

NIF(use_pipe) {
    Thing *thing = thing_of(env, args[0]);
    const ERL_NIF_TERM action = args[1];
    char byte = 0;
    if (action == ATOM(open)) return enif_make_int(env, pipe(thing->pipe));
    if (action == ATOM(write)) return enif_make_long(env, write(thing->pipe[1], &byte, 1));
    if (action == ATOM(read)) return enif_make_long(env, read(thing->pipe[0], &byte, 1));
    if (enif_is_tuple(env, action))
        return enif_make_int(env, enif_select_read(env, thing->pipe[0], thing, nullptr, action, nullptr));
    const int flags = action == ATOM(stop)     ? ERL_NIF_SELECT_STOP
                      : action == ATOM(cancel) ? ERL_NIF_SELECT_READ | ERL_NIF_SELECT_CANCEL
                                               : ERL_NIF_SELECT_READ;
    return enif_make_int(env, enif_select(env, thing->pipe[0], flags, thing, nullptr,
                                          enif_is_ref(env, action) ? action : ATOM(undefined)));
}

/// The threads take turns in sending the numbers up to `last`.
typedef struct {
    ErlNifPid receiver;
    ErlNifMutex *mutex;
    ErlNifCond *turn;
    ErlNifTSDKey key;
    int started;
    int next;
    int last;
} Relay;

enum { kRunners = 3 };

static void *run_relay(void *argument) {
    Relay *relay = argument;
    ErlNifEnv *env = enif_alloc_env();
    enif_tsd_set(relay->key, env);
    enif_mutex_lock(relay->mutex);
    for (int own = relay->started++; own <= relay->last; own += kRunners) {
        while (relay->next != own) enif_cond_wait(relay->turn, relay->mutex);
        enif_send(nullptr, &relay->receiver, env,
                  enif_make_tuple2(env, ATOM(relay), enif_make_int(env, relay->next++)));
        enif_clear_env(env);
        enif_cond_broadcast(relay->turn);
    }
    enif_mutex_unlock(relay->mutex);
    const int is_sound = enif_tsd_get(relay->key) == env && enif_thread_type() == ERL_NIF_THR_UNDEFINED;
    enif_tsd_set(relay->key, nullptr);
    enif_free_env(env);
    enif_thread_exit(is_sound ? enif_thread_self() : nullptr);
    return nullptr;
}

NIF(relay) {
    Relay shared = {
        .mutex = enif_mutex_create("baton"), .turn = enif_cond_create("turn"), .last = int_of(env, args[0])};
    ErlNifTid runners[kRunners];
    ErlNifThreadOpts *options = enif_thread_opts_create("options");
    options->suggested_stack_size = 32;
    CHECK(enif_self(env, &shared.receiver) && enif_tsd_key_create("key", &shared.key) == 0);
    for (int index = 0; index < kRunners; ++index)
        CHECK(enif_thread_create("runner", &runners[index], run_relay, &shared, options) == 0);
    for (int index = 0; index < kRunners; ++index) {
        void *result = nullptr;
        CHECK(strcmp(enif_thread_name(runners[index]), "runner") == 0 &&
              !enif_equal_tids(runners[index], enif_thread_self()));
        CHECK(enif_thread_join(runners[index], &result) == 0 && result == runners[index]);
    }
    ErlNifRWLock *lock = enif_rwlock_create("lock");
    enif_rwlock_rlock(lock);
    CHECK(enif_rwlock_tryrwlock(lock) == EBUSY && strcmp(enif_mutex_name(shared.mutex), "baton") == 0);
    enif_rwlock_runlock(lock);
    enif_rwlock_destroy(lock);
    enif_tsd_key_destroy(shared.key);
    enif_thread_opts_destroy(options);
    enif_cond_destroy(shared.turn);
    enif_mutex_destroy(shared.mutex);
    return ATOM(ok);
}

/// (List, Sum, Slices): adds up the list, a few elements in each time slice.
NIF(sum) {
    ERL_NIF_TERM head = 0, rest = args[0];
    int total = int_of(env, args[1]);
    while (enif_get_list_cell(env, rest, &head, &rest)) {
        if (int_of(env, head) < 0) return enif_make_badarg(env);
        total += int_of(env, head);
        if (!enif_consume_timeslice(env, 10)) continue;
        const ERL_NIF_TERM state[] = {rest, enif_make_int(env, total),
                                      enif_make_int(env, int_of(env, args[2]) + 1)};
        return enif_schedule_nif(env, "sum", 0, sum, 3, state);
    }
    return enif_make_tuple2(env, enif_make_int(env, total), args[2]);
}

/// (Flags, Seen): goes on with each of the flags in turn, and notes on what kind of thread it has run.
NIF(hop) {
    ERL_NIF_TERM flags = 0,
                 state[] = {0, enif_make_list_cell(env, enif_make_int(env, enif_thread_type()), args[1])};
    if (!enif_get_list_cell(env, args[0], &flags, &state[0])) return state[1];
    return enif_schedule_nif(env, "hop", int_of(env, flags), hop, 2, state);
}

/// (Observer, Thing): says that it has begun, and stays until its process is killed.
NIF(linger) {
    ErlNifPid observer;
    CHECK(enif_get_local_pid(env, args[0], &observer) && enif_send(env, &observer, nullptr, ATOM(lingering)));
    while (enif_is_current_process_alive(env)) usleep(1000);
    report(nullptr, thing_of(env, args[1]), "orphaned", ATOM(thing));
    return ATOM(ok);
}

NIF(outlast_halt) {
    ErlNifPid observer;
    CHECK(enif_get_local_pid(env, args[0], &observer) && enif_send(env, &observer, nullptr, ATOM(lingering)));
    usleep(100000);
    (void)!write(STDERR_FILENO, "awaited\n", 8);
    return ATOM(ok);
}

static ErlNifFunc functions[] = {
    {"make", 1, make, 0},
    {"number", 1, number, 0},
    {"text", 2, text, 0},
    {"watch", 2, watch, 0},
    {"unwatch", 1, unwatch, 0},
    {"use_pipe", 2, use_pipe, 0},
    {"relay", 1, relay, ERL_NIF_DIRTY_JOB_IO_BOUND},
    {"sum", 3, sum, 0},
    {"hop", 2, hop, 0},
    {"linger", 2, linger, ERL_NIF_DIRTY_JOB_CPU_BOUND},
    {"outlast_halt", 1, outlast_halt, ERL_NIF_DIRTY_JOB_IO_BOUND},
};

ERL_NIF_INIT(nif_processes, functions, load, nullptr, nullptr, nullptr)
