// From the bytes of a .beam file to a Module.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/code/module.hpp"

namespace clause {

/// A module that no code can reach yet, or why there is none.
struct PreparedModule {
    std::unique_ptr<Module> module;
    std::string error;
};

/// A file whose code does not match its checksum has been damaged; a program may edit a module on purpose.
enum class BeamOrigin : std::uint8_t { program, file };

/// Checks all of `beam`, and keeps no reference to it. erlang:prepare_loading/2 has undone any gzip.
PreparedModule prepare_module(std::span<const std::uint8_t> beam, BeamOrigin origin = BeamOrigin::program);

/// Loads a module that erlang:pre_loaded/0 is to list. Gives what is wrong, or an empty string.
std::string load_preloaded(std::span<const std::uint8_t> beam);

}  // namespace clause
