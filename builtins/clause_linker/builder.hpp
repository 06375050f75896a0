// Makes one WASI program of a prelinked runtime and a library archive. It needs no toolchain, and gives the
// same bytes on every target.
#pragma once

#include <expected>
#include <span>
#include <vector>

#include "core/term/atom.hpp"

namespace clause {

/// `own_modules` are the application's, the most important first. A failure is a sentence for the user.
std::expected<std::vector<std::uint8_t>, const char *> build_program(std::span<const std::uint8_t> runtime,
                                                                     std::span<const std::uint8_t> archive,
                                                                     std::span<const Atom> own_modules);

}  // namespace clause
