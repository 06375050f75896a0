// SHA-256 in the place of libcrypto's portable code. SIMD expands the message, beside the rounds.
#include <wasm_simd128.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace {

using Word = std::uint32_t;

constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kRounds = 64;

/// The first bits after the point of the cube roots of the first primes.
constexpr auto kRoundConstants = [] {
    std::array<Word, kRounds> constants{};
    for (unsigned number = 2, found = 0; found < kRounds; ++number) {
        unsigned divisor = 2;
        while (number % divisor != 0) ++divisor;
        if (divisor != number) continue;
        __uint128_t root = 0;
        for (__uint128_t bit = 1ULL << 34; bit != 0; bit >>= 1) {
            if (const __uint128_t more = root | bit; more * more * more <= __uint128_t{number} << 96)
                root = more;
        }
        constants[found++] = Word(root);
    }
    return constants;
}();

template <int kFirst, int kSecond, int kShift>
v128_t mix(v128_t x) {
    return wasm_u32x4_shr(x, kFirst) ^ wasm_i32x4_shl(x, 32 - kFirst) ^ wasm_u32x4_shr(x, kSecond) ^
           wasm_i32x4_shl(x, 32 - kSecond) ^ wasm_u32x4_shr(x, kShift);
}

/// The four words after the sixteen given. The last two of them depend on the first two.
[[gnu::always_inline]] inline v128_t next_words(v128_t a, v128_t b, v128_t c, v128_t d) {
    const v128_t common =
        wasm_i32x4_add(wasm_i32x4_add(a, mix<7, 18, 3>(wasm_i32x4_shuffle(a, b, 1, 2, 3, 4))),
                       wasm_i32x4_shuffle(c, d, 1, 2, 3, 4));
    // A word that fills both halves of 64 bits is rotated by one shift.
    const auto mix_pair = [](v128_t doubled) {
        return wasm_u64x2_shr(doubled, 17) ^ wasm_u64x2_shr(doubled, 19) ^ wasm_u32x4_shr(doubled, 10);
    };
    const v128_t first = wasm_i32x4_add(wasm_i32x4_shuffle(common, common, 0, 0, 1, 1),
                                        mix_pair(wasm_i32x4_shuffle(d, d, 2, 2, 3, 3)));
    const v128_t second = wasm_i32x4_add(wasm_i32x4_shuffle(common, common, 2, 2, 3, 3),
                                         mix_pair(wasm_i32x4_shuffle(first, first, 0, 0, 2, 2)));
    return wasm_i32x4_shuffle(first, second, 0, 2, 4, 6);
}

/// The names move round the words, rather than the words along the names.
[[gnu::always_inline]] inline void run_round(Word (&words)[8], std::size_t round, Word addend) {
    const auto at = [&](std::size_t name) -> Word & { return words[(name - round) % 8]; };
    const Word a = at(0);
    const Word e = at(4);
    const Word sum = at(7) + addend + (((at(5) ^ at(6)) & e) ^ at(6)) +
                     (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25));
    at(3) += sum;
    at(7) = sum + (((a ^ at(1)) & (at(1) ^ at(2))) ^ at(1)) +
            (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22));
}

void absorb(Word *state, const std::uint8_t *block) {
    v128_t message[4];
    Word words[8];
#pragma unroll
    for (std::size_t index = 0; index < 4; ++index) {
        const v128_t bytes = wasm_v128_load(block + index * sizeof(v128_t));
        message[index] =
            wasm_i8x16_shuffle(bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    }
#pragma unroll
    for (std::size_t index = 0; index < 8; ++index) words[index] = state[index];
#pragma nounroll
    for (std::size_t start = 0; start < kRounds; start += 16) {
#pragma unroll
        for (std::size_t group = 0; group < 4; ++group) {
            // Reading a word from memory costs less than taking it from a lane.
            Word addends[4];
            wasm_v128_store(
                addends, wasm_i32x4_add(message[group], wasm_v128_load(&kRoundConstants[start + 4 * group])));
            if (start + 16 < kRounds)
                message[group] = next_words(message[group], message[(group + 1) % 4],
                                            message[(group + 2) % 4], message[(group + 3) % 4]);
#pragma unroll
            for (std::size_t index = 0; index < 4; ++index)
                run_round(words, 4 * group + index, static_cast<volatile Word &>(addends[index]));
        }
    }
#pragma unroll
    for (std::size_t index = 0; index < 8; ++index) state[index] += words[index];
}

}  // namespace

/// libcrypto's context begins with the state.
extern "C" void sha256_block_data_order(Word *state, const std::uint8_t *blocks, std::size_t count) {
    for (; count != 0; --count, blocks += kBlockBytes) absorb(state, blocks);
}
