// Shorthand for the NIFs of the tests.
#pragma once

#include <erl_nif.h>

#define NIF(name)                                                        \
    static ERL_NIF_TERM name(ErlNifEnv *env, [[maybe_unused]] int count, \
                             [[maybe_unused]] const ERL_NIF_TERM args[])

/// Raises {failed, Line} unless `condition` holds.
#define CHECK(condition)         \
    if (!(condition))            \
    return enif_raise_exception( \
        env, enif_make_tuple2(env, enif_make_atom(env, "failed"), enif_make_int(env, __LINE__)))

#define ATOM(name) enif_make_atom(env, #name)

static inline int int_of(ErlNifEnv *env, ERL_NIF_TERM term) {
    int value = 0;
    return enif_get_int(env, term, &value) ? value : -1;
}
