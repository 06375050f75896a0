// ChaCha20 with SIMD, four blocks at once, in the place of libcrypto's portable code.
#include "wasm_glue/libcrypto/chacha.hpp"

#include <wasm_simd128.h>

#include <cstring>

#include "wasm_glue/libcrypto/wipe.hpp"

using clause::wipe;

namespace {

constexpr std::size_t kWords = 16;
constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kBatchBytes = 4 * kBlockBytes;
constexpr int kDoubleRounds = 10;

/// Each lane is of another block.
using State = v128_t[kWords];

template <int kBits>
v128_t rotate(v128_t x) {
    if constexpr (kBits == 16) return wasm_i16x8_shuffle(x, x, 1, 0, 3, 2, 5, 4, 7, 6);
    if constexpr (kBits == 8)
        return wasm_i8x16_shuffle(x, x, 3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14);
    return wasm_i32x4_shl(x, kBits) | wasm_u32x4_shr(x, 32 - kBits);
}

[[gnu::always_inline]] inline void quarter_round(v128_t &a, v128_t &b, v128_t &c, v128_t &d) {
    a = wasm_i32x4_add(a, b), d = rotate<16>(d ^ a);
    c = wasm_i32x4_add(c, d), b = rotate<12>(b ^ c);
    a = wasm_i32x4_add(a, b), d = rotate<8>(d ^ a);
    c = wasm_i32x4_add(c, d), b = rotate<7>(b ^ c);
}

void encrypt_batch(std::uint8_t *output, const std::uint8_t *input, const State &start) {
    State x;
    std::memcpy(x, start, sizeof x);
    for (int round = 0; round < kDoubleRounds; ++round) {
#pragma unroll
        for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
#pragma unroll
        for (int i = 0; i < 4; ++i)
            quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
#pragma unroll
    for (std::size_t word = 0; word < kWords; word += 4) {
        const auto sum = [&](std::size_t index) {
            return wasm_i32x4_add(x[word + index], start[word + index]);
        };
        const auto apply = [&](std::size_t block, v128_t stream) {
            const std::size_t offset = block * kBlockBytes + word * 4;
            wasm_v128_store(output + offset, wasm_v128_load(input + offset) ^ stream);
        };
        // A transposition, from words by block to blocks by word.
        const v128_t low[] = {wasm_i32x4_shuffle(sum(0), sum(1), 0, 4, 1, 5),
                              wasm_i32x4_shuffle(sum(2), sum(3), 0, 4, 1, 5)};
        const v128_t high[] = {wasm_i32x4_shuffle(sum(0), sum(1), 2, 6, 3, 7),
                               wasm_i32x4_shuffle(sum(2), sum(3), 2, 6, 3, 7)};
        apply(0, wasm_i64x2_shuffle(low[0], low[1], 0, 2));
        apply(1, wasm_i64x2_shuffle(low[0], low[1], 1, 3));
        apply(2, wasm_i64x2_shuffle(high[0], high[1], 0, 2));
        apply(3, wasm_i64x2_shuffle(high[0], high[1], 1, 3));
    }
}

}  // namespace

extern "C" void ChaCha20_ctr32(std::uint8_t *output, const std::uint8_t *input, std::size_t size,
                               const std::uint32_t key[8], const std::uint32_t counter[4]) {
    State state;
    for (std::size_t word = 0; word < 4; ++word)
        state[word] = wasm_v128_load32_splat(&"expand 32-byte k"[4 * word]);
    for (std::size_t word = 0; word < 8; ++word) state[4 + word] = wasm_u32x4_splat(key[word]);
    for (std::size_t word = 0; word < 4; ++word) state[12 + word] = wasm_u32x4_splat(counter[word]);
    state[12] = wasm_i32x4_add(state[12], wasm_i32x4_const(0, 1, 2, 3));
    for (; size >= kBatchBytes; size -= kBatchBytes, input += kBatchBytes, output += kBatchBytes) {
        encrypt_batch(output, input, state);
        state[12] = wasm_i32x4_add(state[12], wasm_i32x4_const_splat(4));
    }
    if (size != 0) {
        alignas(v128_t) std::uint8_t rest[kBatchBytes] = {};
        std::memcpy(rest, input, size);
        encrypt_batch(rest, rest, state);
        std::memcpy(output, rest, size);
        wipe(rest);
    }
    wipe(state);
}
