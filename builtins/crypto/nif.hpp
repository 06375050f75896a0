// How a NIF of crypto is declared and how it fails.
//
// crypto.erl expects the reason {Class, Where, Description}. A NIF only records that, through Errors, and
// gives a failed Result; its adapter raises it. So helpers need no heap, and the same code runs in the
// blocking pool.
#pragma once

#include "builtins/crypto/library.hpp"
#include "core/bits/iodata.hpp"

namespace clause::crypto {

/// The outcome of a step that has no value.
inline constexpr Result kOk = "ok"_atom;
inline constexpr int kNoArgument = -1;

/// The errors of a family. Programs match on the file, so it is the one that OTP names; the line is ours.
/// Arguments count from zero.
struct Errors {
    const char *file;

    /// `culprit`, if there is one, is printed after the description.
    Result badarg(int argument, const char *description, Term culprit = Term::none(),
                  int line = __builtin_LINE()) const;
    Result notsup(int argument, const char *description, int line = __builtin_LINE()) const;
    Result error(int argument, const char *description, int line = __builtin_LINE()) const;
    /// An error unless `status`, which is from libcrypto, is positive.
    Result check(int status, const char *description, int line = __builtin_LINE()) const {
        return status > 0 ? kOk : error(kNoArgument, description, line);
    }
};

/// Raises the error that was recorded, if that is what `result` stands for.
Result raise_recorded(Context &context, Result result);

/// libcrypto counts most lengths in an int.
inline constexpr std::int64_t kMostBytes = INT32_MAX;

/// A binary for the caller to fill.
inline NewBitstring allocate_binary(Heap &heap, std::uint64_t size) {
    return allocate_bitstring(heap, size * 8);
}

/// The first `size` bytes of `binary`.
inline Term shortened(Heap &heap, Term binary, std::uint64_t size) {
    const Bitstring whole(binary);
    return whole.bit_size() == size * 8 ? binary : make_sub_bitstring(heap, whole, 0, size * 8);
}

/// The bytes in `term`, or zero if it is not a binary.
inline std::uint64_t size_if_binary(Term term) {
    return is_binary(term) ? Bitstring(term).bit_size() / 8 : 0;
}

/// Whether a call with these arguments, which are not yet checked, may take milliseconds.
using IsLong = bool (*)(const Term *arguments);

inline bool always(const Term * /*arguments*/) { return true; }

namespace nif_detail {

/// {true, Value} or {false, Reason}, as the pool cannot raise.
Result pack_outcome(Heap &heap, Result result);
Result run_long(Context &context, BuiltinFunction packing, std::span<const Term> arguments);

template <BuiltinFunction kFunction>
Result call_and_pack(Context &context, const Term *arguments) {
    return pack_outcome(context.heap, kFunction(context, arguments));
}

template <BuiltinFunction kFunction, unsigned kArity, IsLong kIsLong>
Result call(Context &context, const Term *arguments) {
    start_library();
    if constexpr (kHasThreads && kIsLong != nullptr) {
        if (kIsLong(arguments)) return run_long(context, call_and_pack<kFunction>, {arguments, kArity});
    }
    const Result result = kFunction(context, arguments);
    return result.failed() ? raise_recorded(context, result) : result;
}

template <BuiltinFunction kFunction, unsigned kArity, unsigned... kIoData>
Result flatten_and_call(Context &context, const Term *arguments) {
    if (!(arguments[kIoData].is_cons() || ...)) return kFunction(context, arguments);
    return with_flat_iodata(context, kFunction, {arguments, kArity}, ((1U << kIoData) | ...));
}

}  // namespace nif_detail

/// Where there are threads, the calls for which `kIsLong` holds run in the blocking pool.
/// `kIoData` are the positions of the arguments that may be long iodata, which is first flattened in
/// portions.
template <auto kBody, IsLong kIsLong = nullptr, unsigned... kIoData>
constexpr BuiltinEntry crypto_nif(const char *name) {
    constexpr BuiltinEntry kDirect = nif<kBody>("crypto", "");
    BuiltinEntry entry = nif<kBody>("crypto", name);
    constexpr BuiltinFunction kCall = nif_detail::call<kDirect.function, kDirect.arity, kIsLong>;
    entry.function = kCall;
    if constexpr (sizeof...(kIoData) != 0)
        entry.function = nif_detail::flatten_and_call<kCall, kDirect.arity, kIoData...>;
    return entry;
}

}  // namespace clause::crypto
