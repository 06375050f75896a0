// A library that tells of its life. The environment variable FAULT has it describe itself wrongly.
#include "nif_helpers.h"

typedef struct {
    int version;
    ErlNifResourceType *type;
} Library;

static void tell(ErlNifEnv *env, const char *event) {
    ErlNifEnv *own = enif_alloc_env();
    ErlNifPid observer;
    const int version = ((Library *)enif_priv_data(env))->version;
    if (enif_whereis_pid(env, ATOM(observer), &observer))
        enif_send(env, &observer, own,
                  enif_make_tuple2(own, enif_make_atom(own, event), enif_make_int(own, version)));
    enif_free_env(own);
}

static void destroy(ErlNifEnv *env, void *) { tell(env, "destroyed"); }

/// A version that is negative fails.
static int load(ErlNifEnv *env, void **data, ERL_NIF_TERM info) {
    ErlNifResourceFlags tried = 0;
    Library library = {int_of(env, info),
                       enif_open_resource_type(env, nullptr, "token", destroy,
                                               ERL_NIF_RT_CREATE | ERL_NIF_RT_TAKEOVER, &tried)};
    if (library.version < 0) return library.version;
    *data = memcpy(enif_alloc(sizeof library), &library, sizeof library);
    tell(env, tried == ERL_NIF_RT_CREATE ? "created" : "taken_over");
    return 0;
}

static int upgrade(ErlNifEnv *env, void **data, void **old_data, ERL_NIF_TERM info) {
    return ((Library *)*old_data)->version < abs(int_of(env, info)) ? load(env, data, info) : 99;
}

static void unload(ErlNifEnv *env, void *data) {
    tell(env, "unloaded");
    enif_free(data);
}

NIF(version) { return enif_make_int(env, ((Library *)enif_priv_data(env))->version); }

NIF(token) {
    void *object = enif_alloc_resource(((Library *)enif_priv_data(env))->type, 1);
    const ERL_NIF_TERM term = enif_make_resource(env, object);
    enif_release_resource(object);
    return term;
}

NIF(spin) {
    enif_consume_timeslice(env, 100);
    return enif_schedule_nif(env, "spin", 0, spin, 0, args);
}

static int has_fault(const char *name) {
    char fault[32];
    size_t size = sizeof fault;
    return enif_getenv("FAULT", fault, &size) == 0 && strcmp(fault, name) == 0;
}

ErlNifEntry *nif_init(void) {
    static ErlNifFunc functions[3];
    static ErlNifEntry entry;
    functions[0] = (ErlNifFunc){"version", has_fault("arity") ? 5 : 0, version, has_fault("flags") ? 3 : 0};
    functions[1] = (ErlNifFunc){has_fault("duplicate") ? "version" : "token", 0, token, 0};
    functions[2] = (ErlNifFunc){has_fault("undeclared") ? "plain" : "spin", 0, spin, 0};
    entry = (ErlNifEntry){has_fault("old") ? 1 : ERL_NIF_MAJOR_VERSION,
                          has_fault("new") ? 99 : ERL_NIF_MINOR_VERSION,
                          has_fault("name") ? "other" : "versioned",
                          3,
                          functions,
                          load,
                          nullptr,
                          has_fault("no_upgrade") ? nullptr : upgrade,
                          unload,
                          has_fault("variant") ? "beam.other" : ERL_NIF_VM_VARIANT,
                          1,
                          sizeof(ErlNifResourceTypeInit),
                          "erts-99"};
    return has_fault("null") ? nullptr : &entry;
}
