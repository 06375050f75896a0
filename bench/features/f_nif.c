// The NIFs of f_nif.erl.
#include <erl_nif.h>

#define NIF(name) static ERL_NIF_TERM name(ErlNifEnv *env, int, const ERL_NIF_TERM args[])

static ErlNifResourceType *box_type;
static ERL_NIF_TERM ok;

static void destroy_box(ErlNifEnv *, void *box) { *(long *)box = 0; }

static int load(ErlNifEnv *env, void **, ERL_NIF_TERM) {
    ok = enif_make_atom(env, "ok");
    box_type = enif_open_resource_type(env, nullptr, "box", destroy_box, ERL_NIF_RT_CREATE, nullptr);
    return box_type == nullptr;
}

NIF(add) {
    long left = 0, right = 0;
    if (!enif_get_long(env, args[0], &left) || !enif_get_long(env, args[1], &right))
        return enif_make_badarg(env);
    return enif_make_long(env, left + right);
}

/// From [{Key, Value}] to {ok, [{Value, Key}]}, reversed.
NIF(swap_pairs) {
    ERL_NIF_TERM pair = 0, swapped = enif_make_list(env, 0);
    const ERL_NIF_TERM *elements = nullptr;
    int arity = 0;
    for (ERL_NIF_TERM rest = args[0]; enif_get_list_cell(env, rest, &pair, &rest);) {
        if (!enif_get_tuple(env, pair, &arity, &elements) || arity != 2) return enif_make_badarg(env);
        swapped = enif_make_list_cell(env, enif_make_tuple2(env, elements[1], elements[0]), swapped);
    }
    return enif_make_tuple2(env, ok, swapped);
}

NIF(copy_binary) {
    ErlNifBinary given, copy;
    if (!enif_inspect_binary(env, args[0], &given) || !enif_alloc_binary(given.size, &copy))
        return enif_make_badarg(env);
    memcpy(copy.data, given.data, given.size);
    return enif_make_binary(env, &copy);
}

NIF(box) {
    long *object = enif_alloc_resource(box_type, sizeof *object);
    const ERL_NIF_TERM term =
        enif_get_long(env, args[0], object) ? enif_make_resource(env, object) : enif_make_badarg(env);
    enif_release_resource(object);
    return term;
}

NIF(unbox) {
    void *object = nullptr;
    if (!enif_get_resource(env, args[0], box_type, &object)) return enif_make_badarg(env);
    return enif_make_long(env, *(long *)object);
}

static ErlNifFunc functions[] = {
    {"add", 2, add, 0},
    {"dirty_add", 2, add, ERL_NIF_DIRTY_JOB_CPU_BOUND},
    {"swap_pairs", 1, swap_pairs, 0},
    {"copy_binary", 1, copy_binary, 0},
    {"box", 1, box, 0},
    {"unbox", 1, unbox, 0},
};

ERL_NIF_INIT(f_nif, functions, load, nullptr, nullptr, nullptr)
