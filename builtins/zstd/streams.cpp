// Making contexts and running data through them. zstd.erl asks for one buffer of output after another, but
// any amount of input may go into one, so that is fed in slices.
#include "builtins/binary/part.hpp"
#include "builtins/zstd/codec.hpp"
#include "builtins/zstd/families.hpp"
#include "core/builtin/portions.hpp"
#include "core/scheduler/blocking_pool.hpp"

namespace clause::zstd {
namespace {

constexpr std::size_t kSlice = ZSTD_BLOCKSIZE_MAX;
/// Output starts this far into its blob, on a cache line. Some processors copy several times slower to an
/// address that is only a few bytes further into its page than the source, as a blob's first byte would be.
constexpr std::size_t kPadding = 64 - sizeof(Blob);

template <auto kCreate>
Result open(Context &context) {
    auto *state = kCreate();
    if (state == nullptr) return out_of_memory();
    return context.heap.adopt_resource(*new Codec(self_of(context), state));
}

template <class State>
Result close(Context &context, Codec<State> &codec) {
    TRY(check_owner(context, codec));
    codec.is_closed.store(true);
    codec.state.reset();
    codec.dictionary = {};
    codec.output = {};
    return "ok"_atom;
}

template <class State, auto kReset>
Result reset(Context &context, Codec<State> &codec) {
    TRY(check_owner(context, codec));
    return from_status(context, kReset(codec.state.get(), ZSTD_reset_session_only));
}

/// What differs between the two directions.
template <class State>
struct Direction;

template <>
struct Direction<ZSTD_CCtx> {
    static constexpr std::int64_t kBytesPerUnit = 1;

    static std::size_t buffer_size() { return ZSTD_CStreamOutSize(); }
    static std::size_t step(ZSTD_CCtx *state, ZSTD_outBuffer &output, ZSTD_inBuffer &input,
                            ZSTD_EndDirective end) {
        return ZSTD_compressStream2(state, &output, &input, end);
    }
    /// The library takes a frame's size from a first call that ends it, which slicing would hide.
    /// It refuses the pledge, as it should, if the frame has begun.
    static void expect_last(ZSTD_CCtx *state, std::size_t size) { ZSTD_CCtx_setPledgedSrcSize(state, size); }
    /// Whether a single block takes many time slices.
    static bool is_slow(const ZSTD_CCtx *state) {
        constexpr int kFirstSlowLevel = 13;
        int level = 0;
        int strategy = 0;
        ZSTD_CCtx_getParameter(state, ZSTD_c_compressionLevel, &level);
        ZSTD_CCtx_getParameter(state, ZSTD_c_strategy, &strategy);
        return level >= kFirstSlowLevel || strategy >= ZSTD_btlazy2;
    }
};

template <>
struct Direction<ZSTD_DCtx> {
    static constexpr std::int64_t kBytesPerUnit = 4;

    static std::size_t buffer_size() { return ZSTD_DStreamOutSize(); }
    static std::size_t step(ZSTD_DCtx *state, ZSTD_outBuffer &output, ZSTD_inBuffer &input,
                            ZSTD_EndDirective /*end*/) {
        return ZSTD_decompressStream(state, &output, &input);
    }
    static void expect_last(ZSTD_DCtx * /*state*/, std::size_t /*size*/) {}
    static bool is_slow(const ZSTD_DCtx * /*state*/) { return false; }
};

/// A buffer that is mostly full becomes the binary; from others the bytes are copied.
template <class State>
Term take_output(Heap &heap, Codec<State> &codec) {
    const std::size_t size = codec.output_size;
    if (size < codec.output->capacity() / 4 * 3)
        return make_binary(heap, {codec.output->data() + kPadding, size});
    Blob &blob = *codec.output;
    blob.retain();
    codec.output = {};
    const Term owner = heap.adopt_blob(blob);
    return Term::boxed_at(new (heap.allocate(Slice::kWords))
                              Slice{Slice::kPlain, owner, blob.data(), kPadding * 8, (kPadding + size) * 8});
}

/// Feeds the next slice of `data`, and gives {Codec, Rest, Directive, Status}, where the status is the
/// library's or [] if there is more to do. The last slice is the longest, so that the library sees the end
/// coming as it would without slices, and makes the same bytes.
template <class State>
Result feed_slice(Heap &heap, Term handle, Bytes data, std::int64_t directive) {
    Codec<State> &codec = *Codec<State>::from(handle);
    const bool is_last = data.size() <= 2 * kSlice;
    ZSTD_inBuffer input{data.data(), is_last ? data.size() : kSlice, 0};
    ZSTD_outBuffer output{codec.output->data() + kPadding, Direction<State>::buffer_size(),
                          codec.output_size};
    std::size_t status = 0;
    do {
        status = Direction<State>::step(codec.state.get(), output, input,
                                        is_last ? ZSTD_EndDirective(directive) : ZSTD_e_continue);
    } while (ZSTD_isError(status) == 0 && input.pos < input.size && output.pos < output.size);
    charge_work((input.pos + output.pos - codec.output_size) / Direction<State>::kBytesPerUnit);
    codec.output_size = output.pos;
    const bool goes_on = !is_last && ZSTD_isError(status) == 0 && output.pos < output.size;
    return heap.tuple(handle, Part{input.pos, data.size() - input.pos}.cut_from(heap, data.term),
                      Term::small(directive), goes_on ? Term::nil() : Term::small(std::ptrdiff_t(status)));
}

template <class State>
Result feed(Context &context, Term handle, Bytes data, std::int64_t directive);

/// {continue, Rest, Output} or {continue | flush | done, Output}, once there are no more slices to feed.
template <class State>
Result after_slice(Context &context, Tuple fed) {
    if (fed[3].is_nil()) return trap<feed<State>>(context, fed[0], fed[1], fed[2]);
    const auto status = std::size_t(fed[3].small_value());
    TRY(from_status(context, status));
    Codec<State> &codec = *Codec<State>::from(fed[0]);
    const bool has_more = status != 0 && codec.output_size == Direction<State>::buffer_size();
    const Term output = TRY(take_output(context.heap, codec));
    if (Binary(fed[1]).size() != 0) return context.heap.tuple("continue"_atom, fed[1], output);
    if (fed[2] == Term::small(ZSTD_e_continue)) return context.heap.tuple("continue"_atom, output);
    return context.heap.tuple(has_more ? "flush"_atom : "done"_atom, output);
}

template <class State>
Result feed(Context &context, Term handle, Bytes data, std::int64_t directive) {
    constexpr std::size_t kLeastForPool = 4 << 10;
    if (kHasThreads && data.size() >= kLeastForPool &&
        Direction<State>::is_slow(Codec<State>::from(handle)->state.get())) {
        const Term arguments[] = {handle, data.term, Term::small(directive)};
        return run_in_pool(context, nif<feed_slice<State>>("zstd", "").function, arguments,
                           nif<after_slice<State>>("zstd", "").function);
    }
    return after_slice<State>(context, Tuple(TRY(feed_slice<State>(context.heap, handle, data, directive))));
}

template <class State>
Result stream(Context &context, Term handle, Term binary, std::int64_t directive) {
    Codec<State> *codec = Codec<State>::from(handle);
    if (codec == nullptr) return badarg();
    TRY(check_owner(context, *codec));
    const std::optional<Bytes> data = bytes_of(context.heap, binary);
    if (!data || directive < ZSTD_e_continue || directive > ZSTD_e_end) return badarg();
    if (!codec->output)
        codec->output = Counted<Blob>::adopt(Blob::create(kPadding + Direction<State>::buffer_size()));
    if (!codec->output) return out_of_memory();
    codec->output_size = 0;
    if (directive == ZSTD_e_end) Direction<State>::expect_last(codec->state.get(), data->size());
    return feed<State>(context, handle, *data, directive);
}

constexpr BuiltinEntry kEntries[] = {
    nif<open<ZSTD_createCCtx>>("zstd", "init_compress_nif"),
    nif<stream<ZSTD_CCtx>>("zstd", "compress_stream_nif"),
    nif<reset<ZSTD_CCtx, ZSTD_CCtx_reset>>("zstd", "compress_reset_nif"),
    nif<close<ZSTD_CCtx>>("zstd", "compress_close_nif"),
    nif<open<ZSTD_createDCtx>>("zstd", "init_decompress_nif"),
    nif<stream<ZSTD_DCtx>>("zstd", "decompress_stream_nif"),
    nif<reset<ZSTD_DCtx, ZSTD_DCtx_reset>>("zstd", "decompress_reset_nif"),
    nif<close<ZSTD_DCtx>>("zstd", "decompress_close_nif"),
};

}  // namespace
}  // namespace clause::zstd

clause::BuiltinTable clause::zstd_stream_builtins() { return zstd::kEntries; }
