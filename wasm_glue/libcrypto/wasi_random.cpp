#include <wasi/api.h>

#include "builtins/crypto/host_random.hpp"

bool clause::crypto::fill_from_host(std::span<std::uint8_t> bytes) {
    return __wasi_random_get(bytes.data(), bytes.size()) == 0;
}
