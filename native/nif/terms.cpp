// Environments; numbers, tuples and lists; and what applies to any term. Libraries pass a null environment
// where BEAM does not look at it, so these look only when they must allocate.
#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <utility>

#include "builtins/system/time.hpp"
#include "core/host/host.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/copy.hpp"
#include "core/scheduler/clock.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"
#include "native/nif/environment.hpp"

namespace clause {
namespace {

template <class Integer>
CLAUSE_INLINE int get_integer(Term term, Integer *result) {
    if (term.is_small()) [[likely]] {
        if (!std::in_range<Integer>(term.small_value())) return 0;
        *result = Integer(term.small_value());
        return 1;
    }
    if (!term.is_bignum() || Bignum(term).limbs().size() != 1) return 0;
    const __int128 magnitude = Bignum(term).limbs()[0];
    const __int128 value = Bignum(term).is_negative() ? -magnitude : magnitude;
    if (value < std::numeric_limits<Integer>::min() || value > std::numeric_limits<Integer>::max()) return 0;
    *result = Integer(value);
    return 1;
}

template <class Next>
CLAUSE_INLINE ERL_NIF_TERM make_tuple_of(Heap &heap, unsigned count, Next next) {
    const Term tuple = heap.try_object(Kind::tuple, count);
    if (tuple.is_none()) return tuple.word();
    for (Term &element : std::span(tuple.fields(), count)) element = from_c(next());
    return tuple.word();
}

template <class Next>
CLAUSE_INLINE ERL_NIF_TERM make_list_of(ErlNifEnv *env, unsigned count, Next next) {
    if (count == 0) return Term::kNilWord;
    ListBuilder list(env->heap);
    for (; count != 0; --count) list.add(from_c(next()));
    return list.finish().word();
}

/// The tuple's own words, unless one of them looks different to C.
const ERL_NIF_TERM *elements_for_c(ErlNifEnv *env, Tuple tuple) {
    const auto elements = tuple.elements();
    Word *copy = env != nullptr && std::ranges::contains(elements, Term::small(0))
                     ? env->heap.try_allocate(elements.size())
                     : nullptr;
    if (copy == nullptr) return tuple.object() + 1;
    std::ranges::transform(elements, copy, to_c);
    return copy;
}

}  // namespace

extern "C" {

ErlNifEnv *enif_alloc_env() { return new OwnEnvironment; }
void enif_free_env(ErlNifEnv *env) { delete static_cast<OwnEnvironment *>(env); }

void enif_clear_env(ErlNifEnv *env) {
    auto *own = static_cast<OwnEnvironment *>(env);
    std::destroy_at(own);
    std::construct_at(own);
}

/// Only processes take part in the release of literals.
ERL_NIF_TERM enif_make_copy(ErlNifEnv *env, ERL_NIF_TERM term) {
    if (from_c(term).is_immediate()) return term;
    const bool is_of_process = machine.context != nullptr && !env->caller.is_none();
    return to_c(copy_to_heap(env->heap, from_c(term), is_of_process ? Literals::share : Literals::copy));
}

int enif_is_atom(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_atom()); }
int enif_is_binary(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(is_binary(from_c(term))); }
int enif_is_empty_list(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_nil()); }
int enif_is_fun(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_fun()); }
int enif_is_list(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_list()); }
int enif_is_map(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_map()); }
int enif_is_number(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_number()); }
int enif_is_pid(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_pid()); }
int enif_is_port(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_port()); }
int enif_is_ref(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_reference()); }
int enif_is_tuple(ErlNifEnv * /*env*/, ERL_NIF_TERM term) { return int(from_c(term).is_tuple()); }

ErlNifTermType enif_term_type(ErlNifEnv * /*env*/, ERL_NIF_TERM given) {
    const Term term = from_c(given);
    if (term.is_atom()) return ERL_NIF_TERM_TYPE_ATOM;
    if (term.is_list()) return ERL_NIF_TERM_TYPE_LIST;
    if (term.is_integer()) return ERL_NIF_TERM_TYPE_INTEGER;
    if (term.is_bitstring()) return ERL_NIF_TERM_TYPE_BITSTRING;
    if (term.is_float()) return ERL_NIF_TERM_TYPE_FLOAT;
    if (term.is_map()) return ERL_NIF_TERM_TYPE_MAP;
    if (term.is_fun()) return ERL_NIF_TERM_TYPE_FUN;
    if (term.is_pid()) return ERL_NIF_TERM_TYPE_PID;
    if (term.is_port()) return ERL_NIF_TERM_TYPE_PORT;
    return term.is_reference() ? ERL_NIF_TERM_TYPE_REFERENCE : ERL_NIF_TERM_TYPE_TUPLE;
}

int enif_is_identical(ERL_NIF_TERM left, ERL_NIF_TERM right) {
    return int(exactly_equal(from_c(left), from_c(right)));
}

int enif_compare(ERL_NIF_TERM left, ERL_NIF_TERM right) {
    return std::clamp(compare(from_c(left), from_c(right)), -1, 1);
}

ErlNifUInt64 enif_hash(ErlNifHash type, ERL_NIF_TERM term, ErlNifUInt64 salt) {
    constexpr std::uint32_t kPhash2Range = 1 << 27;
    if (type == ERL_NIF_PHASH2) return phash2(from_c(term)) % kPhash2Range;
    if (type != ERL_NIF_INTERNAL_HASH) return 0;
    return hash_detail::scramble(internal_hash(from_c(term)) + salt);
}

size_t enif_term_size(ERL_NIF_TERM term) {
    return copy_size(from_c(term), Literals::copy, kMostCopiedWords).value_or(SIZE_MAX / sizeof(Word)) *
           sizeof(Word);
}

int enif_get_int(ErlNifEnv * /*env*/, ERL_NIF_TERM term, int *value) {
    return get_integer(from_c(term), value);
}
int enif_get_uint(ErlNifEnv * /*env*/, ERL_NIF_TERM term, unsigned *value) {
    return get_integer(from_c(term), value);
}
int enif_get_long(ErlNifEnv * /*env*/, ERL_NIF_TERM term, long *value) {
    return get_integer(from_c(term), value);
}
int enif_get_ulong(ErlNifEnv * /*env*/, ERL_NIF_TERM term, unsigned long *value) {
    return get_integer(from_c(term), value);
}

int enif_get_double(ErlNifEnv * /*env*/, ERL_NIF_TERM term, double *value) {
    if (!from_c(term).is_float()) return 0;
    *value = from_c(term).float_value();
    return 1;
}

ERL_NIF_TERM enif_make_int(ErlNifEnv * /*env*/, int value) { return to_c(Term::small(value)); }
ERL_NIF_TERM enif_make_uint(ErlNifEnv * /*env*/, unsigned value) { return to_c(Term::small(value)); }
ERL_NIF_TERM enif_make_long(ErlNifEnv *env, long value) {
    return to_c(Term::fits_small(value) ? Term::small(value) : env->heap.make_integer(value));
}
ERL_NIF_TERM enif_make_ulong(ErlNifEnv *env, unsigned long value) {
    return to_c(value <= Term::kMaxSmall ? Term::small(long(value)) : env->heap.make_unsigned(value));
}
ERL_NIF_TERM enif_make_double(ErlNifEnv *env, double value) {
    return std::isfinite(value) ? to_c(env->heap.make_float(value)) : enif_make_badarg(env);
}

ERL_NIF_TERM enif_make_ref(ErlNifEnv *env) { return to_c(env->heap.make_reference()); }

/// Every one is both positive and monotonic.
ERL_NIF_TERM enif_make_unique_integer(ErlNifEnv *env, ErlNifUniqueInteger /*properties*/) {
    return enif_make_long(env, next_unique_integer());
}

ERL_NIF_TERM enif_now_time(ErlNifEnv *env) { return to_c(make_timestamp(env->heap, unique_microseconds())); }
ERL_NIF_TERM enif_cpu_time(ErlNifEnv *env) {
    return to_c(make_timestamp(env->heap, host().cpu_nanoseconds() / 1000));
}

int enif_get_tuple(ErlNifEnv *env, ERL_NIF_TERM term, int *arity, const ERL_NIF_TERM **elements) {
    constexpr std::size_t kLargeArity = 32;
    if (!from_c(term).is_tuple()) return 0;
    const Tuple tuple(from_c(term));
    *arity = int(tuple.arity());
    if (tuple.arity() < kLargeArity || env == nullptr || env->caller.is_none()) {
        *elements = elements_for_c(env, tuple);
        return 1;
    }
    // Indexing a large tuple in a loop is not to search it each time.
    if (std::exchange(env->inspected_tuple, tuple) != tuple)
        env->inspected_elements = elements_for_c(env, tuple);
    *elements = env->inspected_elements;
    return 1;
}

ERL_NIF_TERM enif_make_tuple(ErlNifEnv *env, unsigned count, ...) {
    std::va_list elements;
    va_start(elements, count);
    const ERL_NIF_TERM tuple =
        make_tuple_of(env->heap, count, [&] { return va_arg(elements, ERL_NIF_TERM); });
    va_end(elements);
    return tuple;
}

ERL_NIF_TERM enif_make_tuple_from_array(ErlNifEnv *env, const ERL_NIF_TERM *elements, unsigned count) {
    return make_tuple_of(env->heap, count, [&] { return *elements++; });
}

ERL_NIF_TERM enif_make_list(ErlNifEnv *env, unsigned count, ...) {
    std::va_list elements;
    va_start(elements, count);
    const ERL_NIF_TERM list = make_list_of(env, count, [&] { return va_arg(elements, ERL_NIF_TERM); });
    va_end(elements);
    return list;
}

ERL_NIF_TERM enif_make_list_from_array(ErlNifEnv *env, const ERL_NIF_TERM *elements, unsigned count) {
    return make_list_of(env, count, [&] { return *elements++; });
}

ERL_NIF_TERM enif_make_list_cell(ErlNifEnv *env, ERL_NIF_TERM head, ERL_NIF_TERM tail) {
    return env->heap.cons(from_c(head), from_c(tail)).word();
}

int enif_get_list_cell(ErlNifEnv * /*env*/, ERL_NIF_TERM given, ERL_NIF_TERM *head, ERL_NIF_TERM *tail) {
    const Term list = Term::from_word(given);
    if (!list.is_cons()) return 0;
    *head = to_c(list.head());
    *tail = to_c(list.tail());
    return 1;
}

int enif_get_list_length(ErlNifEnv * /*env*/, ERL_NIF_TERM list, unsigned *length) {
    return get_integer(Term::small(list_length(from_c(list))), length);
}

int enif_make_reverse_list(ErlNifEnv *env, ERL_NIF_TERM given, ERL_NIF_TERM *result) {
    Term reversed = Term::nil();
    Term list = from_c(given);
    for (; list.is_cons(); list = list.tail()) reversed = env->heap.cons(list.head(), reversed);
    return found(list.is_nil() ? reversed : Term::none(), result);
}

}  // extern "C"

}  // namespace clause
