// The part of starting that depends on nothing outside: reading the modules that every boot loads, and
// decoding their functions. tools/make_warm_memory.js has it done once and saves the memory, which the
// command starts from. No Erlang code has run in that memory, so it holds no arguments, environment, time or
// random seed.
#pragma once

#include <string_view>

#include "core/library/archive.hpp"

namespace clause {

/// `functions` is the text of tools/boot_functions.txt.
void prepare_ahead(const Archive &library, std::string_view functions);

}  // namespace clause
