// The distances in bytes from a pointer term to what it points to, for code that is generated.
#pragma once

#include "core/term/term.hpp"

namespace clause {

inline constexpr std::uint32_t kCell = Term::kPointerBias - Term::kConsTag;
inline constexpr std::uint32_t kObject = Term::kPointerBias - Term::kBoxedTag;

constexpr std::uint32_t field_offset(std::size_t index) { return kObject + (1 + index) * sizeof(Term); }

}  // namespace clause
