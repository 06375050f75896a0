// What a kind of terminal can do, from the system's terminfo files. They are read here, so that no target
// needs a curses library.
#pragma once

#include <optional>
#include <string>

#include "builtins/io/terminfo/names.hpp"

namespace clause::terminfo {

struct Capability {
    Type type;
    std::string name;
    std::int32_t number = 0;  ///< 1 for a flag.
    std::string text = {};
};

/// Only the capabilities that the terminal has.
using Description = std::vector<Capability>;

/// `terminal` is a value of TERM. Those of xterm are known even where there are no files, as in a page.
std::optional<Description> find_description(std::string_view terminal);

}  // namespace clause::terminfo
