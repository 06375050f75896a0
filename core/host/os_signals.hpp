#pragma once

#include <optional>

#include "core/host/host.hpp"

namespace clause {

/// `name` is as in "sighup".
std::optional<OsSignal> signal_named(std::string_view name);

}  // namespace clause
