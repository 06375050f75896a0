// The operations on hash tries, between which and those on flat maps map.cpp chooses.
#pragma once

#include "core/map/map.hpp"

namespace clause {

enum class IfAbsent : std::uint8_t { insert, fail };

Term hash_map_find(Map map, Term key);
Term hash_map_put(Heap &heap, Map map, Term key, Term value, IfAbsent if_absent);
Term hash_map_merge(Heap &heap, Map base, Map winner);

// These two give a trie even if it has few enough keys for a flat map.

Term hash_map_remove(Heap &heap, Map map, Term key);
/// None if memory ran out.
Term make_hash_map(Heap &heap, std::span<const Term> pairs);

}  // namespace clause
