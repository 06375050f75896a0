// The library as packs, each fetched when one of its files is first opened. tools/packs writes them.
//
// A pack is a row of blocks, each a raw deflate stream of what beam_columns.hpp describes, and unpacked when
// one of its files is first read. boot.pack starts with the directory of all packs: its CRC-32, size and
// packed size, and another such stream. Numbers are in the compact coding of operands, and a text follows its
// size.
//
//     directory:  per pack, boot.pack first: name, CRC-32 of its blocks, number of blocks, the blocks
//     block:      packed size, size of the columns, number of files, the files
//     file:       path, size, how many bytes it lacks
//
// A file that lacks some is an outline (outlines.hpp). Its filling has the same path, and then "+".
#pragma once

#include <optional>
#include <string_view>

#include "core/library/archive.hpp"
#include "wasm_glue/web/assets/asset.hpp"

namespace clause {

/// Call once, when the builtins are registered. Nothing if `boot_pack` is damaged.
std::optional<Archive> open_packs(std::string_view boot_pack);

/// Null if `module` has no outline.
Asset *pack_with_filling(Atom module);
/// The whole file of such a module, once that pack is present.
std::optional<std::vector<std::uint8_t>> read_outlined_module(Atom module);

}  // namespace clause
