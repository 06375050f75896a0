#pragma once

#include <optional>

#include "core/host/host.hpp"

namespace clause {

/// `name` is as in "sighup". SIGINT has none, as it is not for Erlang code to handle.
std::optional<OsSignal> signal_named(std::string_view name);

/// Asks the host for the signals that OTP's kernel answers by default.
void handle_default_signals();

/// SIGINT starts clause_break, and another before this is called ends the system.
void end_break();

}  // namespace clause
