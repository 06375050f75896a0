// From steps to the binary format of WebAssembly.
#pragma once

#include <string_view>

#include "core/compiler/wasm_code.hpp"

namespace clause::wasm {

class Bytes : public std::vector<std::uint8_t> {
  public:
    void add(std::span<const std::uint8_t> bytes) { insert(end(), bytes.begin(), bytes.end()); }
    void add_unsigned(std::uint32_t value) {
        for (; value >= 0x80; value >>= 7) push_back(value | 0x80);
        push_back(value);
    }
    void add_signed(std::int64_t value) {
        for (; value < -0x40 || value >= 0x40; value >>= 7) push_back(value | 0x80);
        push_back(value & 0x7F);
    }
    /// Preceded by its length.
    void add_sized(std::span<const std::uint8_t> bytes) {
        add_unsigned(bytes.size());
        add(bytes);
    }
    void add_name(std::string_view name) {
        add_sized({reinterpret_cast<const std::uint8_t *>(name.data()), name.size()});
    }
};

/// Appends a function's body to `bodies`, and its branch hints, with their count, to `hints`. The module has
/// `given_count` functions before those that are being defined.
void encode(const Code &code, std::uint32_t given_count, Bytes &bodies, Bytes &hints);

}  // namespace clause::wasm
