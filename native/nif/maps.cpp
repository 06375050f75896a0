// Maps and their iterators. An iterator's `idx` counts from 1; 0 is the head, and size + 1 the tail.
#include <vector>

#include "core/map/map.hpp"
#include "core/support/work_stack.hpp"
#include "native/nif/environment.hpp"

/// The entries of a hash map as far as an iterator has come, since it may go back.
struct ErtsDynamicWStack_ {  // NOLINT(readability-identifier-naming): OTP's header names it.
    clause::MapCursor cursor;
    std::vector<std::pair<clause::Term, clause::Term>> entries{};
};

namespace clause {
namespace {

/// Gives what `operation` makes of a map, which may be none.
template <class Operation>
int with_map(ERL_NIF_TERM map, ERL_NIF_TERM *result, Operation operation) {
    return from_c(map).is_map() ? found(operation(Map(from_c(map))), result) : 0;
}

std::pair<Term, Term> entry_at(const ErlNifMapIterator &iterator, std::size_t index) {
    if (const Term map = from_c(iterator.map); FlatMap::matches(map))
        return {FlatMap(map).keys()[index], FlatMap(map).values()[index]};
    auto &[cursor, entries] = *iterator.u.hash.wstack;
    while (entries.size() <= index && cursor.next()) entries.emplace_back(cursor.key(), cursor.value());
    return entries[index];
}

}  // namespace

extern "C" {

ERL_NIF_TERM enif_make_new_map(ErlNifEnv *env) { return to_c(make_map(env->heap, {})); }

int enif_make_map_from_arrays(ErlNifEnv *env, ERL_NIF_TERM *keys, ERL_NIF_TERM *values, size_t count,
                              ERL_NIF_TERM *result) {
    WorkStack<Term, 2 * FlatMap::kMaxSize> pairs;
    for (std::size_t index = 0; index < count; ++index) {
        pairs.push(from_c(keys[index]));
        pairs.push(from_c(values[index]));
    }
    const Term map = make_map(env->heap, {pairs.data(), pairs.size()});
    return map.is_none() || Map(map).size() != count ? 0 : found(map, result);
}

int enif_get_map_size(ErlNifEnv * /*env*/, ERL_NIF_TERM map, size_t *size) {
    if (!from_c(map).is_map()) return 0;
    *size = Map(from_c(map)).size();
    return 1;
}

int enif_get_map_value(ErlNifEnv * /*env*/, ERL_NIF_TERM given, ERL_NIF_TERM key, ERL_NIF_TERM *value) {
    return with_map(given, value, [=](Map map) { return map_find(map, from_c(key)); });
}

int enif_make_map_put(ErlNifEnv *env, ERL_NIF_TERM given, ERL_NIF_TERM key, ERL_NIF_TERM value,
                      ERL_NIF_TERM *result) {
    return with_map(given, result,
                    [=](Map map) { return map_put(env->heap, map, from_c(key), from_c(value)); });
}

int enif_make_map_update(ErlNifEnv *env, ERL_NIF_TERM given, ERL_NIF_TERM key, ERL_NIF_TERM value,
                         ERL_NIF_TERM *result) {
    return with_map(given, result,
                    [=](Map map) { return map_update(env->heap, map, from_c(key), from_c(value)); });
}

int enif_make_map_remove(ErlNifEnv *env, ERL_NIF_TERM given, ERL_NIF_TERM key, ERL_NIF_TERM *result) {
    return with_map(given, result, [=](Map map) { return map_remove(env->heap, map, from_c(key)); });
}

int enif_map_iterator_create(ErlNifEnv * /*env*/, ERL_NIF_TERM given, ErlNifMapIterator *iterator,
                             ErlNifMapIteratorEntry start) {
    if (!from_c(given).is_map() ||
        (start != ERL_NIF_MAP_ITERATOR_FIRST && start != ERL_NIF_MAP_ITERATOR_LAST))
        return 0;
    const Map map(from_c(given));
    iterator->map = given;
    iterator->size = map.size();
    iterator->idx = start == ERL_NIF_MAP_ITERATOR_FIRST ? 1 : map.size();
    iterator->u.hash.wstack = map.is_flat() ? nullptr : new ErtsDynamicWStack_{MapCursor(map)};
    return 1;
}

void enif_map_iterator_destroy(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator) {
    delete std::exchange(iterator->u.hash.wstack, nullptr);
}

int enif_map_iterator_is_head(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator) {
    return int(iterator->size == 0 || iterator->idx == 0);
}

int enif_map_iterator_is_tail(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator) {
    return int(iterator->size == 0 || iterator->idx > iterator->size);
}

int enif_map_iterator_next(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator) {
    if (iterator->idx <= iterator->size) ++iterator->idx;
    return int(iterator->idx <= iterator->size);
}

int enif_map_iterator_prev(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator) {
    if (iterator->idx != 0) --iterator->idx;
    return int(iterator->idx != 0);
}

int enif_map_iterator_get_pair(ErlNifEnv * /*env*/, ErlNifMapIterator *iterator, ERL_NIF_TERM *key,
                               ERL_NIF_TERM *value) {
    if (iterator->idx == 0 || iterator->idx > iterator->size) return 0;
    const auto entry = entry_at(*iterator, iterator->idx - 1);
    *key = to_c(entry.first);
    *value = to_c(entry.second);
    return 1;
}

}  // extern "C"

}  // namespace clause
