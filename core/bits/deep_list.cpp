#include "core/bits/deep_list.hpp"

#include <cstring>

#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// May write up to a word past `end`.
struct ShortCopier {
    std::uint8_t *next;
    std::uint8_t *end;
    Integers integers;

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
    CLAUSE_INLINE bool integer(Term integer) {
        if (next >= end) return false;
        const std::int64_t value = integer.small_value();
        if (is_byte(integer) && (value < 0x80 || integers == Integers::bytes)) [[likely]] {
            *next++ = value;
            return true;
        }
        if (integers == Integers::bytes || !integer.is_small() || !is_code_point(value)) return false;
        next += encode_utf8(value, next);
        return true;
    }
    CLAUSE_INLINE bool bitstring(Bitstring leaf) {
        const BitSpan bits = leaf.bits();
        if (bits.offset != 0 || bits.size % 8 != 0 || std::int64_t(bits.size / 8) > end - next) return false;
        const std::size_t size = bits.size / 8;
        if (leaf.is_slice()) {
            std::memcpy(next, bits.data, size);
        } else {
            // Heap bits fill whole words.
#pragma clang loop unroll(disable) vectorize(disable)
            for (std::size_t done = 0; done < size; done += sizeof(Word)) {
                std::memcpy(next + done, bits.data + done, sizeof(Word));
            }
        }
        next += size;
        return true;
    }
};

}  // namespace

Term DeepListWalk::nested_remainder(Heap &heap, Term innermost) {
    while (!tails_.empty()) innermost = heap.cons(innermost, tails_.pop());
    return innermost;
}

Term DeepListWalk::flat_remainder(Heap &heap) {
    Term inner = rest_;
    const Term leaf = rest_.is_cons() ? rest_.head() : rest_;
    if (leaf.is_bitstring() && Bitstring(leaf).bit_size() > kLongBits) {
        const Bitstring whole(leaf);
        const Term back = make_sub_bitstring(heap, whole, kLongBits, whole.bit_size() - kLongBits);
        inner = heap.cons(make_sub_bitstring(heap, whole, 0, kLongBits),
                          rest_.is_cons() ? heap.cons(back, rest_.tail()) : back);
    }
    Term outer = Term::nil();
    for (std::size_t level = 0; level < tails_.size(); ++level) {
        const Term tail = tails_[level];
        if (!tail.is_nil()) outer = outer.is_nil() ? tail : heap.cons(tail, outer);
    }
    return outer.is_nil() ? inner : heap.cons(inner, outer);
}

std::optional<Bytes> flatten_if_short(Heap &heap, Term list, Integers integers) {
    constexpr std::int64_t kMostBytes = 512;
    std::uint8_t buffer[kMostBytes + sizeof(Word)];
    ShortCopier copier{buffer, buffer + kMostBytes, integers};
    std::int64_t units = kMostBytes;
    if (DeepListWalk(list).run(copier, units) != WalkEnd::finished) return std::nullopt;
    charge_reductions((kMostBytes - units) / WorkBudget::kUnitsPerReduction);
    const Term flat = make_binary(heap, {buffer, copier.next});
    return bytes_of(heap, flat);
}

}  // namespace clause
