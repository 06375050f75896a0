// The secure generator of a wasm host, which has the processor's AES instructions where libcrypto has not.
#pragma once

#include <cstdint>
#include <span>

namespace clause::crypto {

/// Only in wasm, where each host defines it. It takes at most 65,536 bytes. False if the host has no
/// generator.
bool fill_from_host(std::span<std::uint8_t> bytes);

}  // namespace clause::crypto
