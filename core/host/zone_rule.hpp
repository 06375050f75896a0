// A time zone as POSIX spells it out in TZ, such as "CET-1CEST,M3.5.0,M10.5.0/3".
// It is for the wasm hosts: WASI knows no zones, and JavaScript only those that have names.
#pragma once

#include <optional>
#include <string_view>

#include "core/host/host.hpp"

namespace clause {

/// Empty if `rule` is something else, such as the name of a place.
std::optional<LocalZone> zone_by_rule(std::string_view rule, std::int64_t posix_seconds);

/// The same, by the TZ that the program was started with.
std::optional<LocalZone> zone_by_environment(std::int64_t posix_seconds);

}  // namespace clause
