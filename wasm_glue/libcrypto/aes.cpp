// AES with SIMD, in the place of libcrypto's portable code, whose tables are indexed by secrets.
//
// Between rounds a block is held row by row, so that mixing columns only rotates words, and each byte as the
// coordinates of what the next S-box inverts. Round keys have the same form, and bring the S-box's constant.
#include <cstddef>
#include <cstring>
#include <utility>

#include "wasm_glue/libcrypto/aes_tables.hpp"

namespace clause::aes {
namespace {

constexpr std::size_t kBlockBytes = 16;
constexpr int kMostRounds = 14;
/// So many blocks keep a processor's units busy, and still fit its registers.
constexpr std::size_t kBatch = 4;

/// libcrypto's AES_KEY.
struct Schedule {
    Byte keys[kMostRounds + 1][kBlockBytes];
    int rounds;
};

struct Halves {
    v128_t first;
    v128_t second;
};

Halves split(v128_t bytes) { return {low_halves(bytes), high_halves(bytes)}; }

using clause::look_up;

v128_t look_up(const TablePair &tables, Halves halves) {
    return look_up(tables.first, halves.first) ^ look_up(tables.second, halves.second);
}

/// From coordinates to p and q.
Halves invert(v128_t bytes) {
    static constexpr Table kOneOver = quotients(1);
    static constexpr Table kAOver = quotients(kA);
    const auto [k, i] = split(bytes);
    const v128_t j = i ^ k;
    const v128_t a_over_k = look_up(kAOver, k);
    return {look_up(kOneOver, look_up(kOneOver, i) ^ a_over_k) ^ j,
            look_up(kOneOver, look_up(kOneOver, j) ^ a_over_k) ^ i};
}

v128_t transposed(v128_t block) {
    return wasm_i8x16_shuffle(block, block, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

/// Each row takes the place of the one above it.
v128_t raised(v128_t rows) { return wasm_i32x4_shuffle(rows, rows, 1, 2, 3, 0); }
v128_t lowered(v128_t rows) { return wasm_i32x4_shuffle(rows, rows, 3, 0, 1, 2); }

struct Encryption {
    template <Byte kFactor>
    static constexpr TablePair kTimes =
        of_inverse([](Byte x) consteval { return coordinates(times(spread(x), kFactor)); });
    static constexpr TablePair kEntry = of_halves([](Byte x) consteval { return coordinates(x); });
    static constexpr TablePair kExit = of_inverse([](Byte x) consteval { return spread(x); });
    static constexpr Table kShiftRows = {0, 1, 2, 3, 5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14};

    static v128_t mix_columns(Halves inverses) {
        const v128_t once = look_up(kTimes<1>, inverses);
        const v128_t part = look_up(kTimes<2>, inverses) ^ raised(once);
        return part ^ lowered(once) ^ raised(part);
    }
};

struct Decryption {
    template <Byte kFactor>
    static constexpr TablePair kTimes =
        of_inverse([](Byte x) consteval { return coordinates(gathered(times(x, kFactor))); });
    static constexpr TablePair kEntry = of_halves([](Byte x) consteval { return coordinates(gathered(x)); });
    static constexpr TablePair kExit = of_inverse([](Byte x) consteval { return x; });
    static constexpr Table kShiftRows = {0, 1, 2, 3, 7, 4, 5, 6, 10, 11, 8, 9, 13, 14, 15, 12};

    static v128_t mix_columns(Halves inverses) {
        v128_t sum = look_up(kTimes<9>, inverses);
        sum = raised(sum) ^ look_up(kTimes<13>, inverses);
        sum = raised(sum) ^ look_up(kTimes<11>, inverses);
        return raised(sum) ^ look_up(kTimes<14>, inverses);
    }
};

template <class Direction>
v128_t enter(v128_t block) {
    return look_up(Direction::kEntry, split(transposed(block)));
}

template <class Direction, std::size_t kCount>
[[gnu::always_inline]] inline void transform(const Schedule &schedule, v128_t (&blocks)[kCount]) {
    const auto key = [&](int round) { return wasm_v128_load(schedule.keys[round]); };
    const auto substitute = [](v128_t rows) {
        return invert(wasm_i8x16_swizzle(rows, load(Direction::kShiftRows)));
    };
#pragma unroll
    for (v128_t &block : blocks) block = enter<Direction>(block) ^ key(0);
    for (int round = 1; round < schedule.rounds; ++round) {
#pragma unroll
        for (v128_t &block : blocks) block = Direction::mix_columns(substitute(block)) ^ key(round);
    }
#pragma unroll
    for (v128_t &block : blocks)
        block = transposed(look_up(Direction::kExit, substitute(block))) ^ key(schedule.rounds);
}

template <class Direction>
[[gnu::noinline]] v128_t transform(const Schedule &schedule, v128_t block) {
    v128_t blocks[] = {block};
    transform<Direction>(schedule, blocks);
    return blocks[0];
}

/// Calls `finish(index, transformed)` in order, each after `prepare(index)`.
template <class Direction>
void transform_all(const Schedule &schedule, std::size_t count, auto prepare, auto finish) {
    std::size_t done = 0;
    for (; count - done >= kBatch; done += kBatch) {
        v128_t blocks[kBatch];
#pragma unroll
        for (std::size_t index = 0; index < kBatch; ++index) blocks[index] = prepare(done + index);
        transform<Direction>(schedule, blocks);
#pragma unroll
        for (std::size_t index = 0; index < kBatch; ++index) finish(done + index, blocks[index]);
    }
    for (; done < count; ++done) finish(done, transform<Direction>(schedule, prepare(done)));
}

v128_t with_constant(v128_t bytes) { return bytes ^ wasm_u8x16_const_splat(kSboxConstant); }

std::uint32_t substitute_word(std::uint32_t word) {
    const v128_t coordinates = look_up(Encryption::kEntry, split(wasm_u32x4_splat(word)));
    return wasm_u32x4_extract_lane(with_constant(look_up(Encryption::kExit, invert(coordinates))), 0);
}

/// The round keys as the standard has them. False for a size that AES lacks.
bool expand(const Byte *key, int bits, Schedule &schedule) {
    if (key == nullptr || (bits != 128 && bits != 192 && bits != 256)) return false;
    const int key_words = bits / 32;
    schedule.rounds = key_words + 6;
    std::memcpy(schedule.keys, key, bits / 8);
    auto *words = reinterpret_cast<std::uint32_t *>(schedule.keys);
    Byte round_constant = 1;
    for (int index = key_words, phase = 0; index < 4 * (schedule.rounds + 1); ++index) {
        std::uint32_t word = words[index - 1];
        if (phase == 0) {
            word = std::rotr(substitute_word(word), 8) ^ round_constant;
            round_constant = doubled(round_constant);
        } else if (phase == 4 && key_words == 8) {
            word = substitute_word(word);
        }
        words[index] = words[index - key_words] ^ word;
        if (++phase == key_words) phase = 0;
    }
    return true;
}

/// Decryption adds a key after it has unmixed the columns, so the key must be unmixed too.
v128_t unmixed(v128_t key) {
    static constexpr TablePair kInverses = of_inverse([](Byte x) consteval { return coordinates(x); });
    const v128_t inverses = look_up(kInverses, invert(enter<Encryption>(key)));
    return Decryption::mix_columns(invert(inverses));
}

v128_t block_at(const Byte *bytes, std::size_t index) { return wasm_v128_load(bytes + index * kBlockBytes); }
void set_block(Byte *bytes, std::size_t index, v128_t block) {
    wasm_v128_store(bytes + index * kBlockBytes, block);
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming): libcrypto's names.
extern "C" {

int AES_set_encrypt_key(const Byte *key, int bits, Schedule *schedule) {
    if (!expand(key, bits, *schedule)) return -1;
    for (int round = 0; round <= schedule->rounds; ++round) {
        v128_t round_key = wasm_v128_load(schedule->keys[round]);
        if (round != 0) round_key = with_constant(round_key);
        if (round != schedule->rounds) round_key = enter<Encryption>(round_key);
        wasm_v128_store(schedule->keys[round], round_key);
    }
    return 0;
}

int AES_set_decrypt_key(const Byte *key, int bits, Schedule *schedule) {
    if (!expand(key, bits, *schedule)) return -1;
    const int last = schedule->rounds;
    for (int round = 0; round < last / 2; ++round)
        std::swap(schedule->keys[round], schedule->keys[last - round]);
    for (int round = 0; round < last; ++round) {
        const v128_t round_key = with_constant(wasm_v128_load(schedule->keys[round]));
        wasm_v128_store(schedule->keys[round],
                        round == 0 ? enter<Decryption>(round_key) : unmixed(round_key));
    }
    return 0;
}

void AES_encrypt(const Byte *input, Byte *output, const Schedule *schedule) {
    wasm_v128_store(output, transform<Encryption>(*schedule, wasm_v128_load(input)));
}

void AES_decrypt(const Byte *input, Byte *output, const Schedule *schedule) {
    wasm_v128_store(output, transform<Decryption>(*schedule, wasm_v128_load(input)));
}

/// The providers pass only whole blocks.
void AES_cbc_encrypt(const Byte *input, Byte *output, std::size_t size, const Schedule *schedule, Byte *iv,
                     int encrypts) {
    v128_t previous = wasm_v128_load(iv);
    if (encrypts != 0) {
        for (std::size_t index = 0; index < size / kBlockBytes; ++index) {
            previous = transform<Encryption>(*schedule, block_at(input, index) ^ previous);
            set_block(output, index, previous);
        }
    } else {
        transform_all<Decryption>(
            *schedule, size / kBlockBytes, [&](std::size_t index) { return block_at(input, index); },
            [&](std::size_t index, v128_t block) {
                set_block(output, index, block ^ std::exchange(previous, block_at(input, index)));
            });
    }
    wasm_v128_store(iv, previous);
}

/// The counter is the last four bytes of `iv`, and wraps.
void AES_ctr32_encrypt(const Byte *input, Byte *output, std::size_t count, const Schedule *schedule,
                       const Byte *iv) {
    const v128_t first = wasm_v128_load(iv);
    const std::uint32_t counter = std::byteswap(wasm_u32x4_extract_lane(first, 3));
    transform_all<Encryption>(
        *schedule, count,
        [&](std::uint32_t index) {
            return wasm_u32x4_replace_lane(first, 3, std::byteswap(counter + index));
        },
        [&](std::size_t index, v128_t stream) { set_block(output, index, block_at(input, index) ^ stream); });
}

}  // extern "C"
// NOLINTEND(*-identifier-naming)

}  // namespace clause::aes
