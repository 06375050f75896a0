// Building bitstrings: the instructions bs_create_bin and bs_init_writable.
//
// Appending to an appendable slice writes past its end, so a loop of appends takes linear time. When the
// blob is full the bits move to one of twice the size; the old blob stays as it is for those who share it.
#pragma once

#include <span>

#include "core/bits/flags.hpp"
#include "core/builtin/result.hpp"

namespace clause {

class Heap;

struct Segment {
    /// The two appends come only first. private_append promises that its source is not used again.
    enum class Type : std::uint8_t {
        append,
        private_append,
        binary,
        integer,
        float_,
        string,
        utf8,
        utf16,
        utf32
    };
    static constexpr std::int64_t kAll = -1;
    static constexpr std::int64_t kDynamic = -2;

    Type type;
    std::uint8_t flags;
    std::uint16_t unit;
    std::uint32_t number;  ///< Its position in the source code, for error_info.
    /// In units; kAll or kDynamic. The utf types have none. A constant that is negative, or whose bits
    /// exceed Bitstring::kMaxBits, must be passed as kDynamic.
    std::int64_t size;
    const std::uint8_t *string;
};

/// `operands` has, for each segment but strings, its value and then, if kDynamic, its size.
/// A failure changes nothing.
Result construct_bitstring(Heap &heap, const Segment *first, std::size_t count, const Term *operands);

/// Inline, for WebAssembly passes a span through memory, which costs more than a short append does.
inline Result construct_bitstring(Heap &heap, std::span<const Segment> segments, const Term *operands) {
    return construct_bitstring(heap, segments.data(), segments.size(), operands);
}

struct ConstructionError {
    Term reason;
    Term error_info;  ///< The map that the stack trace has under this key.
};

/// After construct_bitstring has failed with an error.
ConstructionError explain_construction(Heap &heap, std::span<const Segment> segments, const Term *operands);

/// An empty binary with room for `size_hint` bytes of appends. None if memory ran out.
Term init_writable(Heap &heap, Term size_hint);

}  // namespace clause
