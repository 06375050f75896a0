// Bytes as text and the other way round, and copying and comparing a few of them.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "core/support/target.hpp"

namespace clause {

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
    return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t *>(text.data()), text.size()};
}

/// In wasm, memcpy is a call into the engine that costs more than a short copy.
CLAUSE_INLINE void copy_bytes(void *destination, const void *source, std::size_t count) {
    auto *const to = static_cast<char *>(destination);
    const auto *const from = static_cast<const char *>(source);
    const auto copy_ends = [=]<std::size_t kWidth> {
        std::memcpy(to, from, kWidth);
        std::memcpy(to + count - kWidth, from + count - kWidth, kWidth);
    };
    if (count < 4) {
        if (count == 0) return;
        for (const std::size_t index : {std::size_t{0}, count / 2, count - 1}) to[index] = from[index];
    } else if (count <= 8) {
        copy_ends.operator()<4>();
    } else if (count <= 16) {
        copy_ends.operator()<8>();
    } else if (count <= 32) {
        copy_ends.operator()<16>();
    } else if (count <= 64) {
        copy_ends.operator()<32>();
    } else {
        std::memcpy(to, from, count);
    }
}

CLAUSE_INLINE std::uint64_t load_word(const void *bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// As memcmp, which in wasm goes byte by byte.
inline int compare_bytes(const std::uint8_t *left, const std::uint8_t *right, std::size_t count) {
    if (!kIsWasm && count > 32) return std::memcmp(left, right, count);
    std::size_t index = 0;
    while (index + 8 <= count && load_word(left + index) == load_word(right + index)) index += 8;
    while (index < count && left[index] == right[index]) ++index;
    return index == count ? 0 : left[index] - right[index];
}

}  // namespace clause
