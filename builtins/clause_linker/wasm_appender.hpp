// Adds functions, table slots and data to a linked wasm module, without changing what it has.
#pragma once

#include <optional>

#include "core/compiler/wasm_sections.hpp"

namespace clause::wasm {

class Appender {
  public:
    using Span = std::span<const std::uint8_t>;

    /// Nothing unless it defines one table and one memory, as wasm-ld's modules do. `module` is not copied.
    static std::optional<Appender> open(Span module);

    /// The value of a constant global.
    std::optional<std::uint32_t> exported_address(std::string_view name) const;
    /// From the initial memory.
    template <class T>
    T read(std::uint32_t address) const {
        T value{};
        copy_out(address, {reinterpret_cast<std::uint8_t *>(&value), sizeof value});
        return value;
    }
    std::optional<Callee> function_in(std::uint32_t slot) const;

    /// The first address after the initial memory. wasi-libc allocates below it, and from what it grows.
    std::uint32_t memory_end() const { return memory_.least * kPageBytes; }
    /// Each added function gets a slot, in their order, from this one.
    std::uint32_t first_slot() const { return table_.least; }

    /// Makes the initial memory reach as far as the data does.
    void add_data(std::uint32_t address, Span bytes);
    Bytes finish();

    Definitions definitions;

  private:
    class Reader;
    static constexpr std::uint32_t kPageBytes = 1 << 16;

    struct Part {
        std::uint8_t section;
        Span contents;
    };
    struct Limits {
        std::uint32_t least = 0;
        std::optional<std::uint32_t> most;
        void write(Bytes &bytes) const;
    };
    struct Segment {
        std::uint32_t address;
        Span bytes;
    };

    void read_section(std::uint8_t section, Reader &reader);
    void copy_out(std::uint32_t address, std::span<std::uint8_t> bytes) const;
    Entries entries_of(Section section) const;

    std::vector<Part> parts_;
    std::uint32_t function_count_ = 0;
    Limits table_;
    Limits memory_;
    std::vector<std::uint32_t> globals_;
    std::vector<std::pair<std::string_view, std::uint32_t>> exported_globals_;
    std::vector<std::optional<Callee>> slots_;
    std::vector<Segment> segments_;
    Entries added_data_;
    std::uint32_t added_end_ = 0;
};

}  // namespace clause::wasm
