// The atoms for a table's type and protection, in the order of their enumerators.
#pragma once

#include <array>
#include <optional>

#include "core/term/atom.hpp"

namespace clause::ets {

inline std::array<Atom, 4> type_names() {
    return {"set"_atom, "ordered_set"_atom, "bag"_atom, "duplicate_bag"_atom};
}
inline std::array<Atom, 3> protection_names() { return {"private"_atom, "protected"_atom, "public"_atom}; }

template <class Enum, std::size_t kCount>
std::optional<Enum> value_named(const std::array<Atom, kCount> &names, Term name) {
    for (std::size_t index = 0; index < kCount; ++index) {
        if (name == names[index]) return Enum(index);
    }
    return std::nullopt;
}

}  // namespace clause::ets
