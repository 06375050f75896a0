// Finds one byte string in another.
#pragma once

#include <string_view>

namespace clause {

/// As text.find(needle), in linear time. The needle is not empty.
std::size_t find_bytes(std::string_view text, std::string_view needle);

}  // namespace clause
