// Files taken apart into columns of like data, which deflate to little more than half of what .beam files
// do. tools/packs takes them apart, and this puts them together again, byte for byte.
//
// A block is the sizes of its 256 columns, and then the columns. Numbers are in the compact coding of
// operands.
//
//     column 0          opcodes
//     an opcode's       its operands, with labels and indexes relative to those before them
//     column 192        for each piece of each file: its Coding, the column that it is in, and its size
//     the others        the pieces
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace clause {

/// The files of `block`, one after the other. Nothing unless they make just `size` bytes.
std::optional<std::vector<std::uint8_t>> join_columns(std::span<const std::uint8_t> block, std::size_t size);

}  // namespace clause
