// prim_file's NIFs that may wait for a disk or another program. Natively they run in the pool for blocking
// calls, under its rules, unless they concern the library archive. The first argument is a File or a Path.
#pragma once

#include "builtins/io/file.hpp"
#include "core/scheduler/blocking_pool.hpp"

namespace clause {

/// What an operation does with a file that is not regular.
enum class Streams : std::uint8_t {
    may_block,
    park,  ///< It parks the process while the stream is not ready, so it needs no pool.
};

bool may_block(Context &context, Term subject, Streams streams);

namespace blocking_detail {

template <BuiltinFunction kFunction>
Result with_file_held(Context &context, const Term *arguments) {
    File *file = File::from(arguments[0]);
    if (file == nullptr) return kFunction(context, arguments);
    const Lock lock(file->in_use);
    return kFunction(context, arguments);
}

template <BuiltinFunction kFunction, unsigned kArity, Streams kStreams, BuiltinFunction kThen>
Result call(Context &context, const Term *arguments) {
    if (!may_block(context, arguments[0], kStreams)) return kFunction(context, arguments);
    return run_in_pool(context, with_file_held<kFunction>, {arguments, kArity}, kThen);
}

}  // namespace blocking_detail

/// `kThen` is as for run_in_pool.
template <auto kBody, Streams kStreams = Streams::may_block, BuiltinFunction kThen = nullptr>
constexpr BuiltinEntry blocking_nif(const char *name) {
    constexpr BuiltinEntry kDirect = nif<kBody>("prim_file", "");
    BuiltinEntry entry = nif<kBody>("prim_file", name);
    if constexpr (kHasThreads)
        entry.function = blocking_detail::call<kDirect.function, kDirect.arity, kStreams, kThen>;
    return entry;
}

}  // namespace clause
