// Hashes of terms. None depends on an address, an atom's index or the target.
#pragma once

#include "core/term/atom.hpp"

namespace clause {

namespace hash_detail {
/// A bijection in which every bit of the input reaches every bit of the result.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15;
    value = (value ^ value >> 32) * 0xD6E8FEB86659FD93;
    return value ^ value >> 32;
}
/// What stands for an immediate in a hash.
inline Word essence(Term immediate) {
    if (!immediate.is_atom()) return immediate.word();
    return Word{Atom(immediate).entry().hash} << Term::kImmediateShift | Term::kAtomTag;
}
std::uint64_t hash_object(Term pointer);
}  // namespace hash_detail

/// For maps and tables: terms that are =:= hash alike, and any part of the result is as good as another.
inline std::uint64_t internal_hash(Term term) {
    return term.is_immediate() ? hash_detail::scramble(hash_detail::essence(term))
                               : hash_detail::hash_object(term);
}

/// All 32 bits behind erlang:phash2, with OTP's values.
std::uint32_t phash2(Term term);

}  // namespace clause
