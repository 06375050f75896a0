// Appending one byte or one character in place: the step of most comprehensions and encoders.
// These are for private_append onto a binary, and call nothing. If one gives false it has changed nothing,
// and construct_bitstring has to do the work.
#pragma once

#include "core/memory/shared_object.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/utf8.hpp"

namespace clause {

inline bool is_appendable(Term term) { return term.is_boxed() && *term.object() == Slice::kAppendable; }

/// In bytes from its base.
inline std::size_t capacity_of(const Slice &appendable) {
    return Holder::of(appendable.owner).object->footprint();
}

CLAUSE_INLINE bool has_room_for_bytes(Term target, std::size_t count) {
    if (!is_appendable(target)) return false;
    const Slice &slice = Slice::of(target);
    return slice.end % 8 == 0 && slice.end / 8 + count <= capacity_of(slice);
}

CLAUSE_INLINE bool try_append_byte(Term target, Term value) {
    if (!value.is_small() || !has_room_for_bytes(target, 1)) return false;
    Slice &slice = Slice::of(target);
    const std::uint64_t end = slice.end;
    slice.base[end / 8] = value.small_value();
    slice.end = end + 8;
    return true;
}

CLAUSE_INLINE bool try_append_utf8(Term target, Term value) {
    if (!value.is_small() || !is_code_point(value.small_value())) return false;
    if (!has_room_for_bytes(target, kMaxUtf8Size)) return false;
    Slice &slice = Slice::of(target);
    const std::uint64_t end = slice.end;
    slice.end = end + std::uint64_t{encode_utf8(value.small_value(), slice.base + end / 8)} * 8;
    return true;
}

}  // namespace clause
