// Which registers hold terms at a comparison. The decoded form does not say, since only a comparison that
// outlasts a time slice is a safepoint.
#pragma once

#include <bitset>
#include <unordered_map>

#include "core/code/instruction.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {

using RegisterSet = std::bitset<kXRegisters + 1>;
/// By the index of the instruction.
using SetsAtComparisons = std::unordered_map<std::size_t, RegisterSet>;

/// The X registers that may be read, by it or later, before they are written.
SetsAtComparisons live_x_registers(const DecodedFunction &decoded);

/// The Y registers that on some path have not been written since their frame was made.
SetsAtComparisons unwritten_y_registers(const DecodedFunction &decoded);

}  // namespace clause
