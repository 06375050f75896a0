#include "core/bits/bit_writer.hpp"

#include <algorithm>

#include "core/term/views.hpp"

namespace clause {
namespace {

/// An integer as endless limbs of two's complement.
class TwosComplement {
  public:
    explicit TwosComplement(Term integer) {
        if (integer.is_small()) {
            const std::int64_t value = integer.small_value();
            small_magnitude_ = value < 0 ? -value : value;
            padding_ = value < 0 ? ~Word{0} : 0;
            return;
        }
        magnitude_ = Bignum(integer).limbs();
        padding_ = Bignum(integer).is_negative() ? ~Word{0} : 0;
        while (magnitude_[lowest_set_] == 0) ++lowest_set_;
    }

    /// The bits above these are all padding.
    std::uint64_t significant_bits() const { return std::uint64_t{magnitude_.size()} * 64; }
    Word padding() const { return padding_; }
    Word limb(std::size_t index) const {
        return (magnitude_[index] ^ padding_) + Word{padding_ != 0 && index <= lowest_set_};
    }

  private:
    Word small_magnitude_ = 0;
    std::span<const Word> magnitude_{&small_magnitude_, 1};
    Word padding_;
    std::size_t lowest_set_ = 0;
};

}  // namespace

void BitWriter::store_bytewise(std::uint8_t *base, std::uint64_t position, Word value, unsigned size) {
    if (size == 0) return;
    const Word bytes = std::byteswap(value << (64 - size));
    copy_bits(base, position, {reinterpret_cast<const std::uint8_t *>(&bytes), 0, size});
}

void BitWriter::store_utf8(std::uint8_t *base, std::uint64_t position, char32_t code_point) {
    std::uint8_t bytes[kMaxUtf8Size];
    copy_bits(base, position, {bytes, 0, std::uint64_t{encode_utf8(code_point, bytes)} * 8});
}

void BitWriter::store_long_integer(BitWriter writer, Term integer, std::uint64_t size, unsigned flags) {
    const TwosComplement value(integer);
    const std::uint64_t significant = std::min(size, value.significant_bits());
    const std::size_t limbs = (significant + 63) / 64;
    const bool little = is_little_endian(flags);
    if (!little) writer.put_padding(value.padding(), size - significant);
    for (std::size_t step = 0; step < limbs; ++step) {
        const std::uint64_t index = little ? step : limbs - 1 - step;
        writer.put_word(value.limb(index), std::min<std::uint64_t>(64, significant - index * 64), flags);
    }
    if (little) writer.put_padding(value.padding(), size - significant);
}

void BitWriter::put_padding(Word padding, std::uint64_t size) {
    const unsigned to_next_byte = std::min(size, -position_ % 8);
    put_word(padding, to_next_byte);
    size -= to_next_byte;
    std::memset(base_ + position_ / 8, std::uint8_t(padding), size / 8);
    position_ += size / 8 * 8;
    put_word(padding, size % 8);
}

}  // namespace clause
