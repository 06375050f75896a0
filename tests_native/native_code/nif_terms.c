// The functions of erl_nif.h that take terms apart and make them.
#include <math.h>

#include "nif_helpers.h"

static ERL_NIF_TERM atom_from_load;

static int load(ErlNifEnv *env, void **data, ERL_NIF_TERM info) {
    atom_from_load = ATOM(made_in_load);
    *data = &atom_from_load;
    return int_of(env, info);
}

static ERL_NIF_TERM rebuilt(ErlNifEnv *env, ERL_NIF_TERM term);

static ERL_NIF_TERM rebuilt_tuple(ErlNifEnv *env, ERL_NIF_TERM term) {
    int arity = 0;
    const ERL_NIF_TERM *elements = nullptr;
    CHECK(enif_get_tuple(env, term, &arity, &elements));
    ERL_NIF_TERM *copies = enif_alloc(sizeof term * (arity + 1));
    for (int index = 0; index < arity; ++index) copies[index] = rebuilt(env, elements[index]);
    const ERL_NIF_TERM tuple = enif_make_tuple_from_array(env, copies, arity);
    enif_free(copies);
    return tuple;
}

static ERL_NIF_TERM rebuilt_map(ErlNifEnv *env, ERL_NIF_TERM term) {
    ERL_NIF_TERM map = enif_make_new_map(env), key = 0, value = 0;
    ErlNifMapIterator iterator;
    CHECK(enif_map_iterator_create(env, term, &iterator, ERL_NIF_MAP_ITERATOR_FIRST));
    for (; enif_map_iterator_get_pair(env, &iterator, &key, &value); enif_map_iterator_next(env, &iterator))
        CHECK(enif_make_map_put(env, map, rebuilt(env, key), ATOM(unset), &map));
    CHECK(enif_map_iterator_is_tail(env, &iterator));
    while (enif_map_iterator_prev(env, &iterator)) {
        CHECK(enif_map_iterator_get_pair(env, &iterator, &key, &value));
        CHECK(enif_make_map_update(env, map, key, rebuilt(env, value), &map));
    }
    CHECK(enif_map_iterator_is_head(env, &iterator));
    enif_map_iterator_destroy(env, &iterator);
    return map;
}

static ERL_NIF_TERM rebuilt(ErlNifEnv *env, ERL_NIF_TERM term) {
    ErlNifSInt64 integer = 0;
    ErlNifUInt64 natural = 0;
    double real = 0;
    char text[1024];
    ErlNifBinary binary;
    ERL_NIF_TERM head = 0, tail = 0;
    // Libraries take 0 for the lack of a term.
    CHECK(term != 0);
    if (enif_get_int64(env, term, &integer)) return enif_make_int64(env, integer);
    if (enif_get_uint64(env, term, &natural)) return enif_make_uint64(env, natural);
    if (enif_get_double(env, term, &real)) return enif_make_double(env, real);
    if (enif_get_atom(env, term, text, sizeof text, ERL_NIF_UTF8)) {
        CHECK(enif_make_existing_atom(env, text, &head, ERL_NIF_UTF8) && head == term);
        return head;
    }
    if (enif_inspect_binary(env, term, &binary)) {
        memcpy(enif_make_new_binary(env, binary.size, &head), binary.data, binary.size);
        return head;
    }
    if (enif_get_list_cell(env, term, &head, &tail))
        return enif_make_list_cell(env, rebuilt(env, head), rebuilt(env, tail));
    if (enif_is_tuple(env, term)) return rebuilt_tuple(env, term);
    return enif_is_map(env, term) ? rebuilt_map(env, term) : enif_make_copy(env, term);
}

NIF(rebuild) { return rebuilt(env, args[0]); }

/// By way of an environment of its own, and of the external format.
NIF(round_trip) {
    ErlNifEnv *other = enif_alloc_env();
    ErlNifBinary encoded;
    ERL_NIF_TERM decoded = 0;
    CHECK(enif_term_to_binary(other, rebuilt(other, enif_make_copy(other, args[0])), &encoded));
    enif_clear_env(other);
    CHECK(enif_binary_to_term(other, encoded.data, encoded.size - 1, &decoded, 0) == 0);
    CHECK(enif_binary_to_term(other, encoded.data, encoded.size, &decoded, ERL_NIF_BIN2TERM_SAFE) ==
          encoded.size);
    enif_release_binary(&encoded);
    decoded = enif_make_copy(env, decoded);
    enif_free_env(other);
    return decoded;
}

NIF(describe) {
    int (*const tests[])(ErlNifEnv *, ERL_NIF_TERM) = {
        enif_is_atom,   enif_is_binary, enif_is_empty_list, enif_is_fun, enif_is_list, enif_is_map,
        enif_is_number, enif_is_pid,    enif_is_port,       enif_is_ref, enif_is_tuple};
    char answers[16] = {};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; ++index)
        answers[index] = tests[index](env, args[0]) ? 'x' : '.';
    return enif_make_tuple2(env, enif_make_int(env, enif_term_type(env, args[0])),
                            enif_make_string(env, answers, ERL_NIF_LATIN1));
}

/// Which of the C types hold the term.
NIF(fits) {
    int small = 0;
    unsigned natural = 0;
    long large = 0;
    unsigned long large_natural = 0;
    return enif_make_list4(env, enif_make_int(env, enif_get_int(env, args[0], &small)),
                           enif_make_int(env, enif_get_uint(env, args[0], &natural)),
                           enif_make_int(env, enif_get_long(env, args[0], &large)),
                           enif_make_int(env, enif_get_ulong(env, args[0], &large_natural)));
}

NIF(compare) {
    const int order = enif_compare(args[0], args[1]);
    return enif_make_tuple2(env, enif_make_int(env, (order > 0) - (order < 0)),
                            enif_make_int(env, enif_is_identical(args[0], args[1])));
}

NIF(hash) { return enif_make_uint64(env, enif_hash(ERL_NIF_PHASH2, args[0], 0)); }

/// (String or atom, Room, Encoding): the status, the length and the bytes.
NIF(read_text) {
    char text[64] = {};
    unsigned length = 999;
    const ErlNifCharEncoding encoding = int_of(env, args[2]);
    const int is_atom = enif_is_atom(env, args[0]);
    const int status =
        (is_atom ? enif_get_atom : enif_get_string)(env, args[0], text, int_of(env, args[1]), encoding);
    (is_atom ? enif_get_atom_length : enif_get_string_length)(env, args[0], &length, encoding);
    return enif_make_tuple3(env, enif_make_int(env, status), enif_make_uint(env, length),
                            enif_make_string(env, status != 0 ? text : "", ERL_NIF_LATIN1));
}

NIF(make_text) {
    ErlNifBinary bytes;
    ERL_NIF_TERM atom = ATOM(refused);
    CHECK(enif_inspect_iolist_as_binary(env, args[0], &bytes));
    enif_make_new_atom_len(env, (char *)bytes.data, bytes.size, &atom, int_of(env, args[1]));
    return enif_make_tuple2(env, atom,
                            enif_make_string_len(env, (char *)bytes.data, bytes.size, int_of(env, args[1])));
}

NIF(reverse) {
    unsigned length = 0;
    ERL_NIF_TERM reversed = 0;
    if (!enif_get_list_length(env, args[0], &length)) return enif_make_badarg(env);
    CHECK(enif_make_reverse_list(env, args[0], &reversed));
    return enif_make_tuple2(env, enif_make_uint(env, length), reversed);
}

/// Makes a map of two tuples, and takes out the first key.
NIF(zip) {
    int size = 0;
    const ERL_NIF_TERM *keys = nullptr, *values = nullptr;
    ERL_NIF_TERM map = 0, first = 0, unused = 0;
    size_t map_size = 0;
    CHECK(enif_get_tuple(env, args[0], &size, &keys) && enif_get_tuple(env, args[1], &size, &values));
    if (!enif_make_map_from_arrays(env, (ERL_NIF_TERM *)keys, (ERL_NIF_TERM *)values, size, &map))
        return ATOM(duplicate);
    CHECK(enif_get_map_size(env, map, &map_size) && map_size == (size_t)size);
    CHECK(enif_get_map_value(env, map, keys[0], &first) && enif_make_map_remove(env, map, keys[0], &map));
    CHECK(!enif_get_map_value(env, map, keys[0], &unused) &&
          !enif_make_map_update(env, map, keys[0], first, &unused));
    return enif_make_tuple2(env, first, map);
}

/// Repeats a binary, growing the result each time; gives that and all of it but the ends.
NIF(repeat) {
    ErlNifBinary part, whole;
    CHECK(enif_inspect_binary(env, args[0], &part) && enif_alloc_binary(0, &whole));
    for (int left = int_of(env, args[1]); left > 0; --left) {
        CHECK(enif_realloc_binary(&whole, whole.size + part.size));
        memcpy(whole.data + whole.size - part.size, part.data, part.size);
    }
    const size_t size = whole.size;
    const ERL_NIF_TERM binary = enif_make_binary(env, &whole);
    return enif_make_tuple2(env, binary, enif_make_sub_binary(env, binary, 1, size - 2));
}

/// Queues a list of binaries twice, in batches, and takes it all out but for `args[1]` bytes at each start.
NIF(through_queue) {
    ErlNifIOQueue *queue = enif_ioq_create(ERL_NIF_IOQ_NORMAL);
    const size_t skipped = int_of(env, args[1]);
    ErlNifIOVec own, *vector = nullptr;
    ERL_NIF_TERM rest = 0, head = 0, pieces = enif_make_list(env, 0);
    if (!enif_inspect_iovec(nullptr, 1000, args[0], &rest, &vector)) {
        enif_ioq_destroy(queue);
        return enif_make_badarg(env);
    }
    CHECK(enif_ioq_enqv(queue, vector, 0) && enif_ioq_size(queue) == vector->size);
    enif_free_iovec(vector);
    CHECK(!enif_ioq_deq(queue, enif_ioq_size(queue) + 1, nullptr) && enif_ioq_deq(queue, skipped, nullptr));
    for (rest = args[0], vector = &own; !enif_is_empty_list(env, rest);) {
        const size_t skip = rest == args[0] ? skipped : 0;
        CHECK(enif_inspect_iovec(env, 20, rest, &rest, &vector) && enif_ioq_enqv(queue, vector, skip));
    }
    ErlNifBinary last;
    CHECK(enif_alloc_binary(2, &last));
    memcpy(last.data, "?!", 2);
    CHECK(enif_ioq_enq_binary(queue, &last, 1));
    int piece_count = 0;
    for (size_t size = 0; enif_ioq_peek_head(env, queue, &size, &head); enif_ioq_deq(queue, size, nullptr)) {
        CHECK(enif_ioq_peek(queue, &piece_count)->iov_len == size && piece_count > 0);
        pieces = enif_make_list2(env, pieces, head);
    }
    enif_ioq_destroy(queue);
    return pieces;
}

NIF(print) {
    char text[200];
    const int length =
        enif_snprintf(text, sizeof text, "%d %T %5.2f%% %T %s %*d %lld %%T %T %c", 7, args[0], 0.5, ATOM(two),
                      "end", 3, 1, 3LL, enif_make_string(env, "%s", ERL_NIF_LATIN1), 'T');
    return enif_make_string_len(env, text, length, ERL_NIF_LATIN1);
}

NIF(fail) {
    ERL_NIF_TERM reason = 0;
    CHECK(!enif_has_pending_exception(env, &reason));
    const ERL_NIF_TERM result =
        args[0] == ATOM(infinity) ? enif_make_double(env, INFINITY) : enif_raise_exception(env, args[0]);
    CHECK(enif_is_exception(env, result) && enif_has_pending_exception(env, nullptr));
    return ATOM(ignored);
}

NIF(check_system) {
    ErlNifSysInfo system;
    char value[8];
    size_t size = 2;
    unsigned index = 0;
    enif_system_info(&system, sizeof system);
    CHECK(enif_priv_data(env) == &atom_from_load && args[0] == atom_from_load);
    CHECK(args[1] == enif_make_int(nullptr, 0));
    CHECK(enif_getenv("CLAUSE_UNSET", value, &size) < 0);
    CHECK(enif_getenv("CLAUSE_SET", value, &size) > 0);
    size = sizeof value;
    CHECK(enif_getenv("CLAUSE_SET", value, &size) == 0 && size == 3 && strcmp(value, "yes") == 0);
    CHECK(enif_convert_time_unit(-1001, ERL_NIF_MSEC, ERL_NIF_SEC) == -2);
    CHECK(enif_convert_time_unit(3, ERL_NIF_SEC, ERL_NIF_USEC) == 3000000);
    CHECK(enif_monotonic_time((ErlNifTimeUnit)9) == ERL_NIF_TIME_ERROR);
    CHECK(enif_get_atom_cache_index(env, args[0], &index) && index <= enif_max_atom_cache_index());
    CHECK(enif_term_size(enif_make_tuple2(env, args[0], args[1])) == 3 * sizeof(ERL_NIF_TERM));
    CHECK(enif_hash(ERL_NIF_INTERNAL_HASH, args[0], 1) != enif_hash(ERL_NIF_INTERNAL_HASH, args[0], 2));
    return enif_make_tuple6(
        env, enif_make_string(env, system.otp_release, ERL_NIF_LATIN1),
        enif_make_int(env, system.scheduler_threads),
        enif_make_int64(env, enif_monotonic_time(ERL_NIF_USEC) + enif_time_offset(ERL_NIF_USEC)),
        enif_now_time(env), enif_make_unique_integer(env, ERL_NIF_UNIQUE_MONOTONIC), enif_make_ref(env));
}

static ErlNifFunc functions[] = {
    {"rebuild", 1, rebuild, 0},
    {"dirty_rebuild", 1, rebuild, ERL_NIF_DIRTY_JOB_CPU_BOUND},
    {"round_trip", 1, round_trip, 0},
    {"describe", 1, describe, 0},
    {"fits", 1, fits, 0},
    {"compare", 2, compare, 0},
    {"hash", 1, hash, 0},
    {"read_text", 3, read_text, 0},
    {"make_text", 2, make_text, 0},
    {"reverse", 1, reverse, 0},
    {"zip", 2, zip, 0},
    {"repeat", 2, repeat, 0},
    {"through_queue", 2, through_queue, 0},
    {"print", 1, print, 0},
    {"fail", 1, fail, 0},
    {"dirty_fail", 1, fail, ERL_NIF_DIRTY_JOB_IO_BOUND},
    {"check_system", 2, check_system, 0},
};

ERL_NIF_INIT(nif_terms, functions, load, nullptr, nullptr, nullptr)
