// The flags of a bit syntax segment, as BEAM code has them.
#pragma once

#include <bit>

namespace clause {

inline constexpr unsigned kLittleFlag = 2;
inline constexpr unsigned kSignedFlag = 4;
inline constexpr unsigned kNativeFlag = 16;

static_assert(std::endian::native == std::endian::little);

constexpr bool is_little_endian(unsigned flags) { return (flags & (kLittleFlag | kNativeFlag)) != 0; }

}  // namespace clause
