// GCM's hash with SIMD, in the place of libcrypto's portable code, whose tables are indexed by secrets.
//
// A block is a polynomial whose byte p holds the powers from 8p up, the lowest in its highest bit.
// Multiplying by x^8 so moves bytes along, and a product with the key H is the sum of each byte's product,
// moved by the byte's position. One look-up gives the same byte of those products for sixteen half bytes.
#include <cstddef>
#include <cstring>

#include "wasm_glue/libcrypto/look_up.hpp"
#include "wasm_glue/libcrypto/wipe.hpp"

namespace clause {
namespace {

constexpr std::size_t kBlockBytes = 16;

/// Byte `byte` of x^128 times each half byte, the high one if `shift` is 4. x^128 is 1 + x + x^2 + x^7.
consteval Table overflow_table(int shift, int byte) {
    Table table{};
    for (unsigned half = 0; half < table.size(); ++half) {
        const unsigned bits = half << shift << 8;
        table[half] = (bits ^ bits >> 1 ^ bits >> 2 ^ bits >> 7) >> (8 - 8 * byte);
    }
    return table;
}

template <int kShift, int kByte>
v128_t overflow(v128_t halves) {
    static constexpr Table kTable = overflow_table(kShift, kByte);
    return look_up(kTable, halves);
}

/// `block` times x^8, with the last byte of `before` moving in.
v128_t moved(v128_t before, v128_t block) {
    return wasm_i8x16_shuffle(before, block, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
}

class Multiplier {
  public:
    /// `multiples` has H times each high half byte, as two 64-bit numbers whose highest bytes come first.
    explicit Multiplier(const std::uint8_t *multiples) {
        v128_t rows[kBlockBytes];
        std::memcpy(rows, multiples, sizeof rows);
        for (int pass = 0; pass < 4; ++pass) interleave(rows);
        v128_t before = wasm_u8x16_const_splat(0);
        for (std::size_t byte = 0; byte < kBlockBytes; ++byte) {
            high_[byte] = rows[byte ^ 7];
            low_[byte] = high_halves(high_[byte]) ^ wasm_i16x8_shl(before, 4);
            before = low_halves(high_[byte]);
        }
        low_[0] ^= overflow<4, 0>(before);
        low_[1] ^= overflow<4, 1>(before);
    }

    v128_t times(v128_t block) const {
        const v128_t zero = wasm_u8x16_const_splat(0);
        const v128_t low = low_halves(block);
        const v128_t high = high_halves(block);
        v128_t product = zero;
        v128_t excess = zero;
#pragma unroll
        for (std::size_t byte = kBlockBytes; byte-- != 0;) {
            excess = moved(product, excess);
            product = moved(zero, product) ^
                      (wasm_i8x16_swizzle(low_[byte], low) ^ wasm_i8x16_swizzle(high_[byte], high));
        }
        // The excess has only fifteen bytes, so folding it back leaves none.
        const v128_t excess_low = low_halves(excess);
        const v128_t excess_high = high_halves(excess);
        return product ^ overflow<0, 0>(excess_low) ^ overflow<4, 0>(excess_high) ^
               moved(zero, overflow<0, 1>(excess_low) ^ overflow<4, 1>(excess_high));
    }

  private:
    /// Four of these transpose the rows.
    static void interleave(v128_t (&rows)[kBlockBytes]) {
        v128_t mixed[kBlockBytes];
#pragma unroll
        for (std::size_t row = 0; row < kBlockBytes / 2; ++row) {
            const v128_t a = rows[row];
            const v128_t b = rows[row + kBlockBytes / 2];
            mixed[2 * row] = wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            mixed[2 * row + 1] =
                wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        std::memcpy(rows, mixed, sizeof rows);
    }

    /// By the byte of the product, then by the half byte that H is multiplied with.
    v128_t low_[kBlockBytes];
    v128_t high_[kBlockBytes];
};

}  // namespace

extern "C" void gcm_ghash_4bit(std::uint8_t *hash, const std::uint8_t *multiples, const std::uint8_t *input,
                               std::size_t size) {
    Multiplier key(multiples);
    v128_t sum = wasm_v128_load(hash);
    for (std::size_t offset = 0; offset < size; offset += kBlockBytes)
        sum = key.times(sum ^ wasm_v128_load(input + offset));
    wasm_v128_store(hash, sum);
    wipe(key);
}

extern "C" void gcm_gmult_4bit(std::uint8_t *hash, const std::uint8_t *multiples) {
    static constexpr std::uint8_t kZeros[kBlockBytes] = {};
    gcm_ghash_4bit(hash, multiples, kZeros, kBlockBytes);
}

}  // namespace clause
