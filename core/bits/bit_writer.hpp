// Writes bits one field after another. It keeps what lies before its position and may clobber what lies
// after, up to its limit: most fields are then a single store.
#pragma once

#include <cstring>

#include "core/bits/flags.hpp"
#include "core/support/bytes.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/utf8.hpp"

namespace clause {

class BitWriter {
  public:
    /// A field of up to this size takes one store, wherever in a byte it starts.
    static constexpr unsigned kMaxStoreBits = 56;

    /// The big-endian number with the same bits. In little-endian order a last, partial byte is the most
    /// significant.
    static Word in_wire_order(Word value, unsigned size, unsigned flags) {
        if (!is_little_endian(flags) || size <= 8) return value;
        if (size == 32) return std::byteswap(std::uint32_t(value));
        const unsigned odd = size % 8;
        const unsigned whole = size - odd;
        const Word front = std::byteswap(value) >> (64 - whole);
        return odd == 0 ? front : front << odd | (value >> whole & ((1U << odd) - 1));
    }

    /// `position` is in bits from `base`, and `capacity` in bytes.
    BitWriter(std::uint8_t *base, std::uint64_t position, std::uint64_t capacity)
        : base_(base), position_(position), limit_(capacity * 8) {}

    std::uint64_t position() const { return position_; }
    /// In bits. Callers check it before they put anything.
    std::uint64_t room() const { return limit_ - position_; }

    /// The low `size` bits of `value`, for a size of up to 64.
    CLAUSE_INLINE void put_word(Word value, unsigned size, unsigned flags = 0) {
        if (size == 64 && position_ % 8 == 0) {
            if (!is_little_endian(flags)) value = std::byteswap(value);
            std::memcpy(base_ + position_ / 8, &value, sizeof value);
        } else if (size - 1 >= kMaxStoreBits || room() < 64) [[unlikely]] {
            store_bytewise(base_, position_, in_wire_order(value, size, flags), size);
        } else if ((position_ | size) % 8 == 0 && (size == 8 || is_little_endian(flags))) {
            std::memcpy(base_ + position_ / 8, &value, sizeof value);
        } else if (position_ % 8 + size <= 32) {
            // WebAssembly has no instruction to swap bytes, and four cost far less than eight.
            store<std::uint32_t>(in_wire_order(value, size, flags), size);
        } else {
            store<Word>(in_wire_order(value, size, flags), size);
        }
        position_ += size;
    }

    /// Any integer, cut or sign-extended to `size` bits.
    CLAUSE_INLINE void put_integer(Term integer, std::uint64_t size, unsigned flags) {
        if (integer.is_small() && size <= 64) [[likely]] {
            put_word(integer.small_value(), size, flags);
        } else {
            store_long_integer(*this, integer, size, flags);
            position_ += size;
        }
    }

    /// `size` is that of the encoding, in bits.
    CLAUSE_INLINE void put_utf8(char32_t code_point, unsigned size) {
        if (position_ % 8 == 0) [[likely]] {
            encode_utf8(code_point, base_ + position_ / 8);
        } else {
            store_utf8(base_, position_, code_point);
        }
        position_ += size;
    }

    CLAUSE_INLINE void put_bits(BitSpan bits) {
        if ((position_ | bits.offset | bits.size) % 8 == 0) [[likely]] {
            copy_bytes(base_ + position_ / 8, bits.data, bits.size / 8);
        } else {
            copy_bits(base_, position_, bits);
        }
        position_ += bits.size;
    }

  private:
    template <class Unit>
    CLAUSE_INLINE void store(Unit value, unsigned size) {
        std::uint8_t *first = base_ + position_ / 8;
        const unsigned used = position_ % 8;
        const Unit bytes =
            std::byteswap(value << (sizeof(Unit) * 8 - size) >> used) | (*first & 0xFF00U >> used);
        std::memcpy(first, &bytes, sizeof bytes);
    }

    // Static, so that a writer's address never escapes and it can live in registers.
    static void store_bytewise(std::uint8_t *base, std::uint64_t position, Word value, unsigned size);
    static void store_utf8(std::uint8_t *base, std::uint64_t position, char32_t code_point);
    static void store_long_integer(BitWriter writer, Term integer, std::uint64_t size, unsigned flags);
    /// `size` copies of one bit: `padding` is all zeros or all ones.
    void put_padding(Word padding, std::uint64_t size);

    std::uint8_t *base_;
    std::uint64_t position_;
    std::uint64_t limit_;
};

}  // namespace clause
