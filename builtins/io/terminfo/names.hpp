// The standard capabilities of a terminal.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace clause::terminfo {

enum class Type : std::uint8_t { flag, number, text };

struct Names {
    std::string_view name;  ///< As in "cols".
    std::string_view code;  ///< In termcap, as in "co".
    std::string_view full_name;
};

/// In the order in which a compiled description has them.
std::vector<Names> standard_names(Type type);

}  // namespace clause::terminfo
