// The words on a stack that are not terms. Ops are 4-aligned, which leaves room for the tags.
#pragma once

#include "core/code/instruction.hpp"

namespace clause {

inline Term return_address(const Op *pc) { return Term::from_word(Word{std::uintptr_t(pc)} << 1 | 2); }
inline bool is_return_address(Term word) { return (word.word() & 7) == 2; }
inline const Op *return_target(Term word) {
    return reinterpret_cast<const Op *>(std::uintptr_t(word.word() >> 1) - 1);
}

inline Term catch_mark(const Op *handler, CatchKind kind) {
    return Term::from_word(Word{std::uintptr_t(handler)} << 2 | Word(kind) << 3 | 6);
}
inline bool is_catch_mark(Term word) { return (word.word() & 7) == 6; }
inline CatchKind catch_kind(Term word) { return CatchKind(word.word() >> 3 & 1); }
inline const Op *catch_handler(Term word) {
    return reinterpret_cast<const Op *>(std::uintptr_t(word.word() >> 4 << 2));
}

}  // namespace clause
