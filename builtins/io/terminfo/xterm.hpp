#pragma once

#include "builtins/io/terminfo/description.hpp"

namespace clause::terminfo {

/// An xterm with 256 colours, as far as a program that draws text needs it.
Description describe_xterm();

}  // namespace clause::terminfo
