// The contexts of OTP's zstd module, and what all its NIFs share.
#pragma once

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <memory>

#include "core/builtin/builtin.hpp"
#include "core/memory/counted.hpp"
#include "core/process/receive.hpp"

namespace clause::zstd {

/// Frees whatever the library has made.
struct Free {
    void operator()(ZSTD_CCtx *state) const { ZSTD_freeCCtx(state); }
    void operator()(ZSTD_DCtx *state) const { ZSTD_freeDCtx(state); }
    void operator()(ZSTD_CDict *dictionary) const { ZSTD_freeCDict(dictionary); }
    void operator()(ZSTD_DDict *dictionary) const { ZSTD_freeDDict(dictionary); }
};

/// A context for one direction. It belongs for good to the process that made it.
template <class State>
struct Codec : ResourceOf<Codec<State>> {
    /// The library allocates as it goes, so this is only a guess for the collector: a block's buffers.
    static constexpr std::size_t kTypicalBytes = 256 << 10;

    Codec(Pid creator, State *made) : ResourceOf<Codec>(kTypicalBytes), owner(creator), state(made) {}

    const Pid owner;
    /// All that another process may read besides `owner`.
    Atomic<bool> is_closed;
    /// Keeps alive the prepared dictionary that `state` refers to.
    Counted<SharedObject> dictionary;
    std::unique_ptr<State, Free> state;
    /// Where the output of the running call gathers.
    Counted<Blob> output;
    std::size_t output_size = 0;
};

using Compressor = Codec<ZSTD_CCtx>;
using Decompressor = Codec<ZSTD_DCtx>;

template <class State>
Result check_owner(Context &context, const Codec<State> &codec) {
    if (codec.is_closed.load()) return badarg();
    return codec.owner == self_of(context) ? Result("ok"_atom)
                                           : Result::error("not_on_controlling_process"_atom);
}

/// `ok`, or the error {zstd_error, Message}.
inline Result from_status(Context &context, std::size_t status) {
    if (ZSTD_isError(status) == 0) return "ok"_atom;
    const Term message = TRY(make_binary(context.heap, std::string_view(ZSTD_getErrorName(status))));
    return context.error(context.heap.tuple("zstd_error"_atom, message));
}

inline bool is_int(Term term) { return term.is_small() && term.small_value() == int(term.small_value()); }

}  // namespace clause::zstd
