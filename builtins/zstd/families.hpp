// The tables of this folder.
#pragma once

#include "core/builtin/registry.hpp"

namespace clause {

BuiltinTable zstd_dictionary_builtins();
BuiltinTable zstd_frame_builtins();
BuiltinTable zstd_parameter_builtins();
BuiltinTable zstd_stream_builtins();

}  // namespace clause
