// Dictionaries: bytes that one context copies, or prepared ones, which any number of contexts share.
#include "builtins/zstd/codec.hpp"
#include "builtins/zstd/families.hpp"
#include "core/bits/iodata.hpp"
#include "core/builtin/portions.hpp"
#include "core/scheduler/blocking_pool.hpp"

namespace clause::zstd {
namespace {

template <class Prepared>
struct Dictionary : ResourceOf<Dictionary<Prepared>> {
    Dictionary(Prepared *made, std::size_t bytes) : ResourceOf<Dictionary>(bytes), prepared(made) {}

    const std::unique_ptr<Prepared, Free> prepared;
};

template <class Prepared>
Term adopt(Heap &heap, Prepared *made, std::size_t bytes, Atom refusal) {
    if (made == nullptr) return heap.tuple("error"_atom, refusal);
    charge_work(bytes);
    return heap.adopt_resource(*new Dictionary(made, bytes));
}

Term index_dictionary(Heap &heap, Bytes bytes, std::int64_t level) {
    ZSTD_CDict *made = ZSTD_createCDict(bytes.data(), bytes.size(), int(level));
    return adopt(heap, made, ZSTD_sizeof_CDict(made), "invalid_compress_dict"_atom);
}

Result prepare_for_compressing(Context &context, Bytes bytes, Term level) {
    if (!is_int(level)) return badarg();
    if (!kHasThreads || bytes.size() <= ZSTD_BLOCKSIZE_MAX)
        return index_dictionary(context.heap, bytes, level.small_value());
    const Term arguments[] = {bytes.term, level};
    return run_in_pool(context, nif<index_dictionary>("zstd", "").function, arguments);
}

Term prepare_for_decompressing(Heap &heap, Bytes bytes) {
    ZSTD_DDict *made = ZSTD_createDDict(bytes.data(), bytes.size());
    return adopt(heap, made, ZSTD_sizeof_DDict(made), "invalid_decompress_dict"_atom);
}

template <class State, auto kLoad>
Result load(Context &context, Codec<State> &codec, MaybeIoData bytes) {
    TRY(check_owner(context, codec));
    if (!bytes) return badarg();
    TRY(from_status(context, kLoad(codec.state.get(), bytes->data(), bytes->size())));
    codec.dictionary = {};
    return "ok"_atom;
}

template <class State, class Prepared, auto kRefer>
Result refer_to(Context &context, Codec<State> &codec, Term handle) {
    TRY(check_owner(context, codec));
    Dictionary<Prepared> *dictionary = Dictionary<Prepared>::from(handle);
    if (dictionary == nullptr) return badarg();
    TRY(from_status(context, kRefer(codec.state.get(), dictionary->prepared.get())));
    codec.dictionary = Counted<SharedObject>(dictionary);
    return "ok"_atom;
}

template <class Prepared, auto kIdentify>
Term id_of_prepared(Dictionary<Prepared> &dictionary) {
    return Term::small(kIdentify(dictionary.prepared.get()));
}

Term id_of_bytes(IoData bytes) { return Term::small(ZSTD_getDictID_fromDict(bytes.data(), bytes.size())); }

constexpr BuiltinEntry kEntries[] = {
    nif<prepare_for_compressing>("zstd", "create_cdict_nif"),
    nif<load<ZSTD_CCtx, ZSTD_CCtx_loadDictionary>>("zstd", "load_compress_dictionary_nif"),
    nif<refer_to<ZSTD_CCtx, ZSTD_CDict, ZSTD_CCtx_refCDict>>("zstd", "ref_compress_dictionary_nif"),
    nif<id_of_prepared<ZSTD_CDict, ZSTD_getDictID_fromCDict>>("zstd", "getDictId_fromCDict_nif"),
    nif<prepare_for_decompressing>("zstd", "create_ddict_nif"),
    nif<load<ZSTD_DCtx, ZSTD_DCtx_loadDictionary>>("zstd", "load_decompress_dictionary_nif"),
    nif<refer_to<ZSTD_DCtx, ZSTD_DDict, ZSTD_DCtx_refDDict>>("zstd", "ref_decompress_dictionary_nif"),
    nif<id_of_prepared<ZSTD_DDict, ZSTD_getDictID_fromDDict>>("zstd", "getDictId_fromDDict_nif"),
    nif<id_of_bytes>("zstd", "getDictId_fromDict_nif"),
};

}  // namespace
}  // namespace clause::zstd

clause::BuiltinTable clause::zstd_dictionary_builtins() { return zstd::kEntries; }
