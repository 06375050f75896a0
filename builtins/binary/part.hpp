// A range of bytes in a binary.
#pragma once

#include "core/memory/heap.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

struct Part {
    std::size_t start;
    std::size_t size;

    /// A negative `length` reaches back from `position`. Empty unless all of it is within `total` bytes.
    static std::optional<Part> within(std::uint64_t total, std::int64_t position, std::int64_t length) {
        const std::int64_t start = length < 0 ? position + length : position;
        const std::int64_t size = length < 0 ? -length : length;
        if (start < 0 || std::uint64_t(start + size) > total) return std::nullopt;
        return Part{std::size_t(start), std::size_t(size)};
    }
    /// From the term {Position, Length}.
    static std::optional<Part> within(std::uint64_t total, Term pair) {
        if (!Tuple::has_arity(pair, 2)) return std::nullopt;
        const Term position = Tuple(pair)[0];
        const Term length = Tuple(pair)[1];
        if (!position.is_small() || !length.is_small()) return std::nullopt;
        return within(total, position.small_value(), length.small_value());
    }

    bool operator==(const Part &) const = default;
    std::size_t end() const { return start + size; }
    Term as_pair(Heap &heap) const { return heap.tuple(heap.make_unsigned(start), heap.make_unsigned(size)); }
    Term cut_from(Heap &heap, Bitstring whole) const {
        return make_sub_bitstring(heap, whole, std::uint64_t{start} * 8, std::uint64_t{size} * 8);
    }
};

/// A parameter for a binary of which little is read, so that it is not copied if it starts inside a byte.
class Binary : public Bitstring {
  public:
    using Bitstring::Bitstring;
    static bool matches(Term term) { return is_binary(term); }

    std::uint64_t size() const { return bit_size() / 8; }
};

}  // namespace clause
