// A WASI host asks its kernel for every byte, which is slow. So it gives only a key, fresh for each call, and
// ChaCha20 stretches that, as kernels themselves do.
#include <openssl/crypto.h>
#include <wasi/api.h>

#include <algorithm>

#include "builtins/crypto/host_random.hpp"
#include "wasm_glue/libcrypto/chacha.hpp"

bool clause::crypto::fill_from_host(std::span<std::uint8_t> bytes) {
    constexpr std::uint32_t kCounter[4] = {};
    std::uint32_t key[8];
    if (__wasi_random_get(reinterpret_cast<std::uint8_t *>(key), sizeof key) != 0) return false;
    std::ranges::fill(bytes, 0);
    ChaCha20_ctr32(bytes.data(), bytes.data(), bytes.size(), key, kCounter);
    OPENSSL_cleanse(key, sizeof key);
    return true;
}
