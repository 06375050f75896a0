// NIF libraries and drivers, as the rest of the native host sees them.
#pragma once

namespace clause {

/// Before any code runs: lets erlang:load_nif and erl_ddll load shared objects.
void allow_native_code();

/// After the system has halted.
void finish_native_code();

}  // namespace clause
