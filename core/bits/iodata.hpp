// Iodata is a binary, or a list of bytes, binaries and such lists, whose tail may be a binary.
#pragma once

#include <optional>

#include "core/builtin/builtin.hpp"

namespace clause {

/// The bytes as one binary; a binary is not copied. Empty if `term` is not iodata or memory ran out.
/// It does all its work at once, so data of any length is for the parameters below.
std::optional<Bytes> flatten_iodata(Heap &heap, Term term);

/// Ends a builtin by calling `body` with `arguments`, of which the lists at `positions` (a bit for each) have
/// been flattened in portions. A list that is not iodata becomes `undefined`, for `body` to refuse in its
/// way.
Result with_flat_iodata(Context &context, BuiltinFunction body, std::span<const Term> arguments,
                        std::uint32_t positions);

/// A builtin's parameter that takes any iodata. It is flattened in portions before the body runs.
struct IoData : Bytes {};

/// The same, for a builtin that has an error of its own: empty if the argument is not iodata.
struct MaybeIoData : std::optional<Bytes> {};

namespace builtin_detail {

template <class T>
concept TakesIoData = std::is_same_v<T, IoData> || std::is_same_v<T, MaybeIoData>;

/// Stands for a parameter whose argument is no longer a list.
template <class T>
struct Flattened;

template <auto kBody, class... Types>
    requires(TakesIoData<Types> || ...)
struct Arguments<kBody, Types...> {
    static constexpr unsigned kArity = sizeof...(Types);

    template <class... First>
    CLAUSE_INLINE static Result call_with(Context &context, const Term *terms, First &...first) {
        using Flat = Arguments<kBody, std::conditional_t<TakesIoData<Types>, Flattened<Types>, Types>...>;
        std::uint32_t lists = 0;
        unsigned index = 0;
        ((lists |= std::uint32_t{TakesIoData<Types> && terms[index].is_list()} << index, ++index), ...);
        if (lists == 0) return Flat::call_with(context, terms, first...);
        return with_flat_iodata(context, Adapter<kBody>::call, {terms, kArity}, lists);
    }
};

}  // namespace builtin_detail

template <>
struct Parameter<builtin_detail::Flattened<IoData>> : Parameter<Bytes> {
    IoData get() const { return {Parameter<Bytes>::get()}; }
};

template <>
struct Parameter<builtin_detail::Flattened<MaybeIoData>> {
    MaybeIoData value;
    bool load(Context &context, Term term) {
        value = {bytes_of(context.heap, term)};
        return true;
    }
    MaybeIoData get() const { return value; }
};

}  // namespace clause
