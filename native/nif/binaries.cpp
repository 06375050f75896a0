// Binaries, I/O vectors and I/O queues. An ErlNifBinary that the library owns has its Blob in `ref_bin`.
#include <algorithm>

#include "core/bits/iodata.hpp"
#include "core/external/external.hpp"
#include "core/memory/allocator.hpp"
#include "native/abi/io_queue.hpp"
#include "native/nif/environment.hpp"

struct erts_io_queue : clause::IoQueue {};  // NOLINT(readability-identifier-naming): OTP's header names it.

namespace clause {
namespace {

/// The bits of ErlNifIOVec::flags, which say what enif_free_iovec has to free besides the binaries.
constexpr int kOwnsItself = 1;
constexpr int kOwnsArrays = 2;

int lend(const std::optional<Bytes> &bytes, ErlNifBinary *binary) {
    if (!bytes) return 0;
    *binary = {bytes->size(), const_cast<std::uint8_t *>(bytes->data()), nullptr, {}};
    return 1;
}

int give(Blob *blob, std::size_t size, ErlNifBinary *binary) {
    if (blob == nullptr) return 0;
    *binary = {size, blob->data(), blob, {}};
    return 1;
}

Blob *blob_in(const ErlNifBinary &binary) { return static_cast<Blob *>(binary.ref_bin); }

/// Memory that lasts as long as `env`, or if that is null until it is freed.
template <class T>
T *allocate_array(ErlNifEnv *env, std::size_t count) {
    static_assert(sizeof(T) % sizeof(Word) == 0);
    return static_cast<T *>(env != nullptr ? env->heap.try_allocate(count * sizeof(T) / sizeof(Word))
                                           : try_allocate_memory(count * sizeof(T)));
}

/// With no environment to keep the binary alive, the vector takes a reference, or a copy.
void add_piece(ErlNifEnv *env, ErlNifIOVec &vector, Term binary) {
    Heap scratch;
    const std::optional<Bytes> bytes = bytes_of(env != nullptr ? env->heap : scratch, binary);
    if (!bytes || bytes->empty()) return;
    const std::uint8_t *data = bytes->data();
    Blob *blob = blob_of(bytes->term);
    if (env == nullptr && blob != nullptr) {
        blob->retain();
    } else if (env == nullptr) {
        blob = copy_to_blob(*bytes, bytes->size());
        if (blob == nullptr) panic("out of memory");
        data = blob->data();
    }
    vector.iov[vector.iovcnt] = {reinterpret_cast<char *>(const_cast<std::uint8_t *>(data)), bytes->size()};
    vector.ref_bins[vector.iovcnt++] = as_driver_binary(blob);
    vector.size += bytes->size();
}

}  // namespace

extern "C" {

int enif_inspect_binary(ErlNifEnv *env, ERL_NIF_TERM given, ErlNifBinary *binary) {
    const Term term = Term::from_word(given);
    if (!term.is_bitstring()) return 0;
    const BitSpan bits = Bitstring(term).bits();
    if (bits.offset != 0 || bits.size % 8 != 0) return lend(bytes_of(env->heap, term), binary);
    return lend(Bytes{{bits.data, bits.size / 8}, Bitstring(term)}, binary);
}

int enif_inspect_iolist_as_binary(ErlNifEnv *env, ERL_NIF_TERM iodata, ErlNifBinary *binary) {
    return lend(flatten_iodata(env->heap, from_c(iodata)), binary);
}

int enif_alloc_binary(size_t size, ErlNifBinary *binary) {
    return give(copy_to_blob({}, size), size, binary);
}

/// A binary that is only lent becomes a copy that the library owns.
int enif_realloc_binary(ErlNifBinary *binary, size_t size) {
    Blob *old = blob_in(*binary);
    if (old == nullptr) return give(copy_to_blob({binary->data, binary->size}, size), size, binary);
    const std::size_t room = old->capacity();
    if (size <= room && size >= room / 2) return give(old, size, binary);
    // Room to spare keeps a run of small steps from copying at each.
    const std::size_t capacity = size > room ? std::max(size, room + room / 4) : size;
    if (give(copy_to_blob({old->data(), std::min(room, size)}, capacity), size, binary) == 0) return 0;
    old->release();
    return 1;
}

void enif_release_binary(ErlNifBinary *binary) {
    if (Blob *blob = blob_in(*binary)) blob->release();
    binary->ref_bin = nullptr;
}

/// `binary` can still be read afterwards.
ERL_NIF_TERM enif_make_binary(ErlNifEnv *env, ErlNifBinary *binary) {
    const ByteSpan bytes(binary->data, binary->size);
    Blob *blob = blob_in(*binary);
    const Term term =
        blob != nullptr ? make_binary_in(env->heap, *blob, bytes) : make_binary(env->heap, bytes);
    if (blob != nullptr) {
        blob->release();
        lend(bytes_of(env->heap, term), binary);
    }
    return to_c(term);
}

unsigned char *enif_make_new_binary(ErlNifEnv *env, size_t size, ERL_NIF_TERM *term) {
    const NewBitstring made = allocate_bitstring(env->heap, std::min<Word>(size, UINT64_MAX / 8) * 8);
    *term = to_c(made.term);
    return made.data;
}

ERL_NIF_TERM enif_make_sub_binary(ErlNifEnv *env, ERL_NIF_TERM whole, size_t start, size_t size) {
    return to_c(make_sub_bitstring(env->heap, Bitstring(from_c(whole)), start * 8, size * 8));
}

int enif_term_to_binary(ErlNifEnv * /*env*/, ERL_NIF_TERM term, ErlNifBinary *binary) {
    Heap scratch;
    const std::optional<Bytes> bytes = bytes_of(scratch, encode_external(scratch, from_c(term)));
    if (!bytes) return 0;
    Blob *blob = blob_of(bytes->term);
    if (blob == nullptr || blob->data() != bytes->data())
        return give(copy_to_blob(*bytes, bytes->size()), bytes->size(), binary);
    blob->retain();
    return give(blob, bytes->size(), binary);
}

size_t enif_binary_to_term(ErlNifEnv *env, const unsigned char *data, size_t size, ERL_NIF_TERM *result,
                           unsigned options) {
    if (options != 0 && options != ERL_NIF_BIN2TERM_SAFE) return 0;
    std::size_t used = 0;
    return found(decode_external(env->heap, {data, size}, {.safe = options != 0}, &used), result) != 0 ? used
                                                                                                       : 0;
}

int enif_inspect_iovec(ErlNifEnv *env, size_t most, ERL_NIF_TERM binaries, ERL_NIF_TERM *tail,
                       ErlNifIOVec **result) {
    std::size_t count = 0;
    Term rest = from_c(binaries);
    for (; rest.is_cons() && count < most; rest = rest.tail(), ++count) {
        if (!is_binary(rest.head())) return 0;
    }
    if (!rest.is_list()) return 0;

    const bool is_given = *result != nullptr;
    const bool is_long = count > ERL_NIF_IOVEC_SIZE;
    ErlNifIOVec *vector = is_given ? *result : allocate_array<ErlNifIOVec>(env, 1);
    if (vector == nullptr) return 0;
    vector->iovcnt = 0;
    vector->size = 0;
    vector->iov = is_long ? allocate_array<SysIOVec>(env, count) : vector->small_iov;
    vector->ref_bins = is_long ? allocate_array<void *>(env, count) : vector->small_ref_bin;
    vector->flags = (is_given ? 0 : kOwnsItself) | (is_long ? kOwnsArrays : 0);
    if (vector->iov == nullptr || vector->ref_bins == nullptr) return 0;
    for (Term cell = from_c(binaries); cell != rest; cell = cell.tail()) add_piece(env, *vector, cell.head());
    *result = vector;
    *tail = to_c(rest);
    return 1;
}

void enif_free_iovec(ErlNifIOVec *vector) {
    for (void *binary : std::span(vector->ref_bins, vector->iovcnt))
        as_blob(static_cast<ErlDrvBinary *>(binary))->release();
    if ((vector->flags & kOwnsArrays) != 0) {
        free_memory(vector->iov);
        free_memory(vector->ref_bins);
    }
    if ((vector->flags & kOwnsItself) != 0) free_memory(vector);
}

ErlNifIOQueue *enif_ioq_create(ErlNifIOQueueOpts options) {
    return options == ERL_NIF_IOQ_NORMAL ? new ErlNifIOQueue : nullptr;
}

void enif_ioq_destroy(ErlNifIOQueue *queue) { delete queue; }
size_t enif_ioq_size(ErlNifIOQueue *queue) { return queue->size(); }

int enif_ioq_enq_binary(ErlNifIOQueue *queue, ErlNifBinary *binary, size_t skipped) {
    const bool fits = skipped <= binary->size;
    if (fits) queue->push_back({{binary->data + skipped, binary->size - skipped}, blob_in(*binary)});
    enif_release_binary(binary);
    return int(fits);
}

int enif_ioq_enqv(ErlNifIOQueue *queue, ErlNifIOVec *vector, size_t skipped) {
    const PieceVector pieces{{vector->iov, std::size_t(vector->iovcnt)},
                             reinterpret_cast<ErlDrvBinary **>(vector->ref_bins)};
    return int(pieces.for_each_after(skipped, [queue](IoChunk chunk) { queue->push_back(chunk); }));
}

int enif_ioq_deq(ErlNifIOQueue *queue, size_t bytes, size_t *left) {
    if (!queue->drop(bytes)) return 0;
    if (left != nullptr) *left = queue->size();
    return 1;
}

SysIOVec *enif_ioq_peek(ErlNifIOQueue *queue, int *count) {
    *count = queue->piece_count();
    return queue->pieces();
}

int enif_ioq_peek_head(ErlNifEnv *env, ErlNifIOQueue *queue, size_t *size, ERL_NIF_TERM *head) {
    if (queue->size() == 0) return 0;
    const auto [data, length] = *queue->pieces();
    if (size != nullptr) *size = length;
    return found(make_binary_in(env->heap, *as_blob(*queue->binaries()), byte_span(data, length)), head);
}

}  // extern "C"

}  // namespace clause
