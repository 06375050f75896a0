#pragma once

#include <wasm_simd128.h>

#include <cstddef>

namespace clause {

/// Zeroes a secret on the stack. Unlike OPENSSL_cleanse, it makes no call of the engine.
template <class Secret>
void wipe(Secret &secret) {
    static_assert(sizeof secret % sizeof(v128_t) == 0);
    auto *parts = reinterpret_cast<volatile v128_t *>(&secret);
#pragma unroll
    for (std::size_t index = 0; index < sizeof secret / sizeof(v128_t); ++index) parts[index] = v128_t{};
}

}  // namespace clause
