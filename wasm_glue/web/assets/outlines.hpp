// An outline is a module of the library without the bodies and lines of the functions that starting up and
// small programs do not call. It loads as the module would, with the same MD5, atoms, literals and functions.
// The first call of an absent function waits for the module's filling. tools/packs makes both.
//
// A filling is a .beam container too. Its chunks take the place of the outline's, except for these:
//
//     Code    the absent functions
//     Cuts    how to merge those: how many bytes of the outline's chunk to keep, how many to drop, and how
//     many
//             of the filling's to put in, over and over, in the compact coding of operands
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace clause {

/// The module's file as it was. Nothing if the two do not fit.
std::optional<std::vector<std::uint8_t>> fill_outline(std::span<const std::uint8_t> outline,
                                                      std::span<const std::uint8_t> filling);

/// Call once, when the builtins are registered.
void expect_outlines();

}  // namespace clause
