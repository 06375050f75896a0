// Turns the text of a capability into what is sent to the terminal.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clause::terminfo {

using Parameters = std::array<std::int32_t, 9>;

/// Runs the stack language of terminfo(5). Empty if `text` wants a string for a parameter.
std::optional<std::string> expand(std::string_view text, Parameters parameters);

/// Delays, as in "$<5>", are for terminals on slow lines.
std::string without_delays(std::string_view text);

}  // namespace clause::terminfo
