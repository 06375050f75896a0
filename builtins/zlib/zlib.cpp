// The NIFs under OTP's zlib module. That module queues input and then asks for one chunk of output after
// another, so no call here takes long.
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "builtins/builtins.hpp"
#include "core/bits/iodata.hpp"
#include "core/memory/copy.hpp"
#include "core/process/receive.hpp"

namespace clause {
namespace {

/// Binaries that wait to be read. The large ones are shared rather than copied.
class InputQueue {
  public:
    bool empty() const { return binaries_.empty(); }

    /// False if memory ran out.
    bool push(Bytes bytes) {
        if (bytes.empty()) return true;
        StoredTerm stored(bytes.term);
        if (stored.get().is_none()) return false;
        binaries_.push_back(std::move(stored));
        return true;
    }
    std::span<const std::uint8_t> front() const {
        const BitSpan bits = Bitstring(binaries_[first_].get()).bits();
        return {bits.data + offset_, std::size_t(bits.size / 8 - offset_)};
    }
    void consume(std::size_t count) {
        offset_ += count;
        if (!front().empty()) return;
        binaries_[first_++] = StoredTerm();
        offset_ = 0;
        if (first_ * 2 < binaries_.size()) return;
        binaries_.erase(binaries_.begin(), binaries_.begin() + std::ptrdiff_t(first_));
        first_ = 0;
    }

  private:
    std::vector<StoredTerm> binaries_;
    std::size_t first_ = 0;
    std::size_t offset_ = 0;
};

enum class Mode : std::uint8_t { idle, deflating, inflating, closed };

/// What inflating does with input after the end of the compressed data, as zlib.erl numbers it.
enum class AfterEnd : std::uint8_t { error, reset, cut };

/// Only the controlling process touches anything but `controller`.
struct Stream : ResourceOf<Stream> {
    /// What zlib allocates to inflate. It has the collector free streams that were never closed.
    static constexpr std::size_t kLibraryBytes = 40 << 10;

    explicit Stream(Pid creator) : ResourceOf(kLibraryBytes), controller(creator.word()) {}
    Stream(const Stream &) = delete;
    Stream &operator=(const Stream &) = delete;
    ~Stream() override { end(); }

    void forget_data() {
        input = {};
        stash.reset();
        reached_end = false;
    }
    /// Gives zlib's status.
    int end() {
        const Mode ended = std::exchange(mode, Mode::idle);
        forget_data();
        if (ended == Mode::deflating) return deflateEnd(&state);
        return ended == Mode::inflating ? inflateEnd(&state) : Z_OK;
    }

    Atomic<Word> controller;
    z_stream state{};
    Mode mode = Mode::idle;
    AfterEnd after_end = AfterEnd::cut;
    bool reached_end = false;
    InputQueue input;
    std::optional<StoredTerm> stash;
};

Result check_controller(Context &context, const Stream &stream) {
    if (stream.controller.load() == self_of(context).word()) return "ok"_atom;
    return Result::error("not_on_controlling_process"_atom);
}

Result check(Context &context, const Stream &stream, Mode expected) {
    TRY(check_controller(context, stream));
    if (stream.mode == expected) return "ok"_atom;
    return Result::error(expected == Mode::idle ? "already_initialized"_atom : "not_initialized"_atom);
}

Result from_status(int status) {
    switch (status) {
        case Z_OK:
            return "ok"_atom;
        case Z_DATA_ERROR:
            return Result::error("data_error"_atom);
        case Z_MEM_ERROR:
            return Result::error("mem_error"_atom);
        case Z_BUF_ERROR:
            return Result::error("buf_error"_atom);
        default:
            return Result::error("stream_error"_atom);
    }
}

Term open_stream(Context &context) { return context.heap.adopt_resource(*new Stream(self_of(context))); }

Result close_stream(Context &context, Stream &stream) {
    TRY(check_controller(context, stream));
    if (stream.mode == Mode::closed) return Result::error("not_initialized"_atom);
    stream.end();
    stream.mode = Mode::closed;
    return "ok"_atom;
}

Result set_controller(Context &context, Stream &stream, Pid controller) {
    TRY(check_controller(context, stream));
    stream.controller.store(controller.word());
    return "ok"_atom;
}

Result enqueue(Context &context, Stream &stream, List binaries) {
    TRY(check(context, stream, stream.mode == Mode::inflating ? Mode::inflating : Mode::deflating));
    WorkBudget budget;
    Term rest = binaries;
    for (; rest.is_cons(); rest = rest.tail()) {
        if (!budget.spend(WorkBudget::kUnitsPerReduction)) return context.heap.tuple("continue"_atom, rest);
        const std::optional<Bytes> bytes = bytes_of(context.heap, rest.head());
        if (!bytes) return badarg();
        if (!stream.input.push(*bytes)) return out_of_memory();
    }
    return rest.is_nil() ? "ok"_atom : badarg();
}

/// Runs `codec` until it has read `most_input` bytes or filled the output. Gives zlib's status.
int pump(Stream &stream, int (*codec)(z_streamp, int), std::size_t most_input, int flush) {
    z_stream &state = stream.state;
    int status = Z_OK;
    while (status == Z_OK && state.avail_out != 0 && most_input != 0 && !stream.input.empty()) {
        const std::size_t offered = std::min(stream.input.front().size(), most_input);
        state.next_in = stream.input.front().data();
        state.avail_in = offered;
        status = codec(&state, Z_NO_FLUSH);
        most_input -= offered - state.avail_in;
        stream.input.consume(offered - state.avail_in);
    }
    state.next_in = nullptr;
    state.avail_in = 0;
    return status == Z_OK && state.avail_out != 0 && stream.input.empty() ? codec(&state, flush) : status;
}

/// {continue | finished, Output} or {need_dictionary, Adler, Output}.
Result next_chunk(Heap &heap, Stream &stream, std::int64_t most_input, std::int64_t most_output,
                  std::int64_t flush) {
    constexpr std::int64_t kMostOutput = 16 << 10;
    constexpr std::uint64_t kBytesPerReduction = 8;
    if (most_input <= 0 || most_output <= 0) return badarg();
    std::uint8_t buffer[kMostOutput];
    z_stream &state = stream.state;
    state.next_out = buffer;
    state.avail_out = std::min(most_output, kMostOutput);
    const uLong read_before = state.total_in;
    const int status =
        pump(stream, stream.mode == Mode::deflating ? deflate : inflate, most_input, int(flush));
    const std::size_t produced = std::exchange(state.next_out, nullptr) - buffer;
    charge_reductions((state.total_in - read_before + produced) / kBytesPerReduction);
    // Z_BUF_ERROR says only that there was nothing to do.
    if (status < 0 && status != Z_BUF_ERROR) return from_status(status);
    stream.reached_end |= status == Z_STREAM_END;

    const Term output =
        produced == 0 ? Term::nil() : heap.cons(TRY(make_binary(heap, {buffer, produced})), Term::nil());
    if (status == Z_NEED_DICT)
        return heap.tuple("need_dictionary"_atom, heap.make_unsigned(state.adler), output);
    return heap.tuple(state.avail_out == 0 || !stream.input.empty() ? "continue"_atom : "finished"_atom,
                      output);
}

Result deflate_init(Context &context, Stream &stream, std::int64_t level, std::int64_t method,
                    std::int64_t window_bits, std::int64_t memory_level, std::int64_t strategy) {
    TRY(check(context, stream, Mode::idle));
    TRY(from_status(deflateInit2(&stream.state, level, method, window_bits, memory_level, strategy)));
    stream.mode = Mode::deflating;
    return "ok"_atom;
}

Result deflate_set_dictionary(Context &context, Stream &stream, IoData dictionary) {
    TRY(check(context, stream, Mode::deflating));
    TRY(from_status(deflateSetDictionary(&stream.state, dictionary.data(), dictionary.size())));
    return context.heap.make_unsigned(stream.state.adler);
}

Result deflate_parameters(Context &context, Stream &stream, std::int64_t level, std::int64_t strategy) {
    TRY(check(context, stream, Mode::deflating));
    // zlib.erl has just flushed, so nothing is written; but zlib refuses a null pointer.
    std::uint8_t unused = 0;
    stream.state.next_out = &unused;
    stream.state.avail_out = 0;
    const int status = deflateParams(&stream.state, int(level), int(strategy));
    stream.state.next_out = nullptr;
    return from_status(status);
}

Result deflate_chunk(Context &context, Stream &stream, std::int64_t most_input, std::int64_t most_output,
                     std::int64_t flush) {
    TRY(check(context, stream, Mode::deflating));
    return next_chunk(context.heap, stream, most_input, most_output, flush);
}

Result inflate_init(Context &context, Stream &stream, std::int64_t window_bits, std::int64_t after_end) {
    TRY(check(context, stream, Mode::idle));
    TRY(from_status(inflateInit2(&stream.state, window_bits)));
    stream.mode = Mode::inflating;
    stream.after_end = AfterEnd(after_end);
    return "ok"_atom;
}

Result inflate_set_dictionary(Context &context, Stream &stream, IoData dictionary) {
    TRY(check(context, stream, Mode::inflating));
    return from_status(inflateSetDictionary(&stream.state, dictionary.data(), dictionary.size()));
}

Result inflate_get_dictionary(Context &context, Stream &stream) {
    TRY(check(context, stream, Mode::inflating));
    uInt size = 0;
    TRY(from_status(inflateGetDictionary(&stream.state, nullptr, &size)));
    const NewBitstring dictionary = allocate_bitstring(context.heap, std::uint64_t{size} * 8);
    inflateGetDictionary(&stream.state, dictionary.data, nullptr);
    return dictionary.term;
}

Result inflate_chunk(Context &context, Stream &stream, std::int64_t most_input, std::int64_t most_output,
                     std::int64_t flush) {
    TRY(check(context, stream, Mode::inflating));
    if (stream.reached_end && !stream.input.empty()) {
        if (stream.after_end == AfterEnd::error) return from_status(Z_DATA_ERROR);
        if (stream.after_end == AfterEnd::reset) {
            TRY(from_status(inflateReset(&stream.state)));
            stream.reached_end = false;
        } else {
            stream.input = {};
        }
    }
    return next_chunk(context.heap, stream, most_input, most_output, flush);
}

template <Mode kMode>
Result reset(Context &context, Stream &stream) {
    TRY(check(context, stream, kMode));
    stream.forget_data();
    return from_status(kMode == Mode::deflating ? deflateReset(&stream.state) : inflateReset(&stream.state));
}

template <Mode kMode>
Result end(Context &context, Stream &stream) {
    TRY(check(context, stream, kMode));
    const bool is_complete = stream.input.empty() && (kMode == Mode::deflating || stream.reached_end);
    TRY(from_status(stream.end()));
    return from_status(is_complete ? Z_OK : Z_DATA_ERROR);
}

Result get_stash(Context &context, Stream &stream) {
    TRY(check_controller(context, stream));
    if (!stream.stash) return "empty"_atom;
    return context.heap.tuple("ok"_atom, TRY(stream.stash->copy_to(context.heap)));
}

Result set_stash(Context &context, Stream &stream, Term term) {
    TRY(check_controller(context, stream));
    StoredTerm stored(term);
    if (stored.get().is_none()) return out_of_memory();
    stream.stash = std::move(stored);
    return "ok"_atom;
}

Result clear_stash(Context &context, Stream &stream) {
    TRY(check_controller(context, stream));
    stream.stash.reset();
    return "ok"_atom;
}

BuiltinTable zlib_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        nif<open_stream>("zlib", "open_nif"),
        nif<close_stream>("zlib", "close_nif"),
        nif<set_controller>("zlib", "set_controller_nif"),
        nif<enqueue>("zlib", "enqueue_nif"),
        nif<deflate_init>("zlib", "deflateInit_nif"),
        nif<deflate_set_dictionary>("zlib", "deflateSetDictionary_nif"),
        nif<deflate_parameters>("zlib", "deflateParams_nif"),
        nif<deflate_chunk>("zlib", "deflate_nif"),
        nif<reset<Mode::deflating>>("zlib", "deflateReset_nif"),
        nif<end<Mode::deflating>>("zlib", "deflateEnd_nif"),
        nif<inflate_init>("zlib", "inflateInit_nif"),
        nif<inflate_set_dictionary>("zlib", "inflateSetDictionary_nif"),
        nif<inflate_get_dictionary>("zlib", "inflateGetDictionary_nif"),
        nif<inflate_chunk>("zlib", "inflate_nif"),
        nif<reset<Mode::inflating>>("zlib", "inflateReset_nif"),
        nif<end<Mode::inflating>>("zlib", "inflateEnd_nif"),
        nif<get_stash>("zlib", "getStash_nif"),
        nif<set_stash>("zlib", "setStash_nif"),
        nif<clear_stash>("zlib", "clearStash_nif"),
    };
    return kEntries;
}

}  // namespace

BuiltinFamilies zlib_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {zlib_builtins};
    return kFamilies;
}

}  // namespace clause
