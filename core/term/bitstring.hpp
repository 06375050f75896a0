// A bitstring of up to 64 bytes lies on the heap. A larger one is a slice of a shared blob.
// A match context is a slice too: the only kind whose start moves, and whose owner may be heap bits.
#pragma once

#include <bit>
#include <optional>
#include <span>
#include <string_view>

#include "core/term/term.hpp"

namespace clause {

class Heap;

/// Bits in memory, most significant first. `offset` is below 8.
struct BitSpan {
    const std::uint8_t *data;
    unsigned offset;
    std::uint64_t size;

    static BitSpan at(const std::uint8_t *base, std::uint64_t start, std::uint64_t size) {
        return {base + start / 8, unsigned(start % 8), size};
    }
    BitSpan subspan(std::uint64_t start, std::uint64_t count) const {
        return at(data, offset + start, count);
    }
};

/// Copies `source` to `offset` bits after `destination`, keeping the bits on both sides.
void copy_bits(std::uint8_t *destination, std::uint64_t offset, BitSpan source);

/// The bits past `size` are unspecified.
struct HeapBits {
    static constexpr std::uint64_t kMaxBits = 64 * std::uint64_t{8};
    static constexpr std::size_t words_for(std::uint64_t bits) { return 2 + (bits + 63) / 64; }

    Word header;
    std::uint64_t size;

    std::uint8_t *data() { return reinterpret_cast<std::uint8_t *>(this + 1); }
    /// The first byte is the least significant.
    Word word(std::size_t index) const { return reinterpret_cast<const Word *>(this + 1)[index]; }
    static HeapBits &of(Term term) { return *reinterpret_cast<HeapBits *>(term.object()); }
    static HeapBits &create_at(Word *words, std::uint64_t bits) {
        words[0] = Header(Kind::heap_bits, words_for(bits) - 1).word();
        words[1] = bits;
        return *reinterpret_cast<HeapBits *>(words);
    }
};

struct Slice {
    static constexpr std::size_t kWords = 5;
    static constexpr Word kPlain = Header(Kind::slice, kWords - 1).word();
    static constexpr Word kMatchContext = Header(Kind::slice, kWords - 1, 1).word();
    /// It alone may write to its blob past `end`. Appending passes the right on; copies do not get it.
    static constexpr Word kAppendable = Header(Kind::slice, kWords - 1, 2).word();

    Word header;
    Term owner;                     ///< A blob holder, or heap bits.
    alignas(8) std::uint8_t *base;  ///< The owner's first byte.
    std::uint64_t start;            ///< In bits from `base`.
    std::uint64_t end;

    static Slice &of(Term term) { return *reinterpret_cast<Slice *>(term.object()); }
    BitSpan bits() const { return BitSpan::at(base, start, end - start); }
};
static_assert(sizeof(Slice) == Slice::kWords * sizeof(Word));

class Bitstring : public TermView<Bitstring> {
  public:
    /// Larger results raise system_limit.
    static constexpr std::uint64_t kMaxBits = std::uint64_t{1} << 40;

    using TermView::TermView;
    static bool matches(Term term) { return term.is_bitstring(); }

    bool is_slice() const { return header().kind() == Kind::slice; }
    std::uint64_t bit_size() const {
        return is_slice() ? Slice::of(*this).end - Slice::of(*this).start : HeapBits::of(*this).size;
    }
    BitSpan bits() const {
        return is_slice() ? Slice::of(*this).bits() : BitSpan{HeapBits::of(*this).data(), 0, bit_size()};
    }
};

constexpr bool is_byte(Term term) { return (term.word() & ~Term::small(0xFF).word()) == 0; }

inline bool is_binary(Term term) { return term.is_bitstring() && Bitstring(term).bit_size() % 8 == 0; }

/// Whether both are whole bytes on the heap, as most keys are.
inline bool are_short_binaries(Term a, Term b) {
    return a.is(Kind::heap_bits) && b.is(Kind::heap_bits) &&
           (HeapBits::of(a).size | HeapBits::of(b).size) % 8 == 0;
}

/// -1, 0 or 1.
inline int compare_short_binaries(const HeapBits &a, const HeapBits &b) {
    const unsigned common = a.size < b.size ? a.size : b.size;
    for (unsigned index = 0; index * 64 < common; ++index) {
        const Word difference = a.word(index) ^ b.word(index);
        if (difference == 0) continue;
        const unsigned shift = std::countr_zero(difference) & ~7U;
        if (index * 64 + shift >= common) break;
        return std::uint8_t(a.word(index) >> shift) < std::uint8_t(b.word(index) >> shift) ? -1 : 1;
    }
    return int(a.size > b.size) - int(a.size < b.size);
}

/// A binary whose bytes can be read in place until the next safepoint.
struct Bytes : std::span<const std::uint8_t> {
    Bitstring term;

    std::string_view text() const { return {reinterpret_cast<const char *>(data()), size()}; }
};

/// Copies a binary that does not start on a byte. Empty if `term` is no binary or memory ran out.
std::optional<Bytes> bytes_of(Heap &heap, Term term);

struct NewBitstring {
    Term term;  ///< None if memory ran out.
    std::uint8_t *data;
};

/// An uninitialised bitstring, for the caller to fill.
NewBitstring allocate_bitstring(Heap &heap, std::uint64_t bits);

/// Likewise, but a refusal does not end the process.
NewBitstring try_allocate_bitstring(Heap &heap, std::uint64_t bits);

/// An empty appendable slice of a new blob of `capacity` bytes.
NewBitstring allocate_appendable(Heap &heap, std::uint64_t capacity);

/// These copy; none if memory ran out.
Term make_bitstring(Heap &heap, BitSpan bits);
Term make_binary(Heap &heap, std::span<const std::uint8_t> bytes);
Term make_binary(Heap &heap, std::string_view text);

/// `size` bits of `whole` from bit `start`: a copy if small, else a slice. The range is the caller's to
/// check.
Term make_sub_bitstring(Heap &heap, Bitstring whole, std::uint64_t start, std::uint64_t size);

}  // namespace clause
