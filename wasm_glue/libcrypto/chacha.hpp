#pragma once

#include <cstddef>
#include <cstdint>

/// `counter` is the number of the first block, which wraps at 32 bits, and then the nonce.
// NOLINTNEXTLINE(*-identifier-naming): libcrypto's name.
extern "C" void ChaCha20_ctr32(std::uint8_t *output, const std::uint8_t *input, std::size_t size,
                               const std::uint32_t key[8], const std::uint32_t counter[4]);
