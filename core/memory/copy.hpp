// Copying terms between heaps and blocks. A block is a run of words that holds one term, laid out so
// that it can be cloned by one linear pass. Copies do not keep sharing within a term.
#pragma once

#include <optional>
#include <span>

#include "core/memory/shared_object.hpp"

namespace clause {

class Heap;

/// `count` is not zero. Most objects are a few words, for which this beats memcpy, above all in wasm,
/// where memory.copy is a call into the engine.
CLAUSE_INLINE void copy_words(Word *destination, const Word *source, std::size_t count) {
    if (count > 128) [[unlikely]] {
        __builtin_memcpy(destination, source, count * sizeof(Word));
        return;
    }
    destination[0] = source[0];
    // Odd and even counts both end on a whole pair.
#pragma clang loop unroll(disable) vectorize(disable)
    for (std::size_t index = count & 1; index < count; index += 2) {
        const Word first = source[index];
        const Word second = source[index + 1];
        destination[index] = first;
        destination[index + 1] = second;
    }
}

enum class Literals : std::uint8_t {
    share,  ///< For heaps and messages, which are visited when a literal area is released.
    copy,   ///< For everything else.
};

/// The words that copy_to_block needs; empty if no memory could hold them.
std::optional<std::size_t> copy_size(Term term, Literals literals);

/// `block` has copy_size words. Each shared object in the copy is retained and added to `holders`.
Term copy_to_block(Term term, Word *block, HolderList &holders, Literals literals);

/// None if memory ran out.
Term copy_to_heap(Heap &heap, Term term, Literals literals = Literals::share);

/// Copies all of `block`, into which `root` points, faster than copy_to_heap. None if memory ran out.
Term clone_block(Heap &heap, Term root, std::span<const Word> block);

/// A term that belongs to no heap.
class StoredTerm {
  public:
    StoredTerm() = default;
    StoredTerm(StoredTerm &&other) noexcept { swap(other); }
    StoredTerm &operator=(StoredTerm &&other) noexcept {
        swap(other);
        return *this;
    }
    ~StoredTerm() {
        if (block_ != nullptr) free_block();
    }

    /// Holds none if memory ran out.
    explicit StoredTerm(Term term);

    /// For reading only: it must not become part of another term.
    Term get() const { return term_; }
    Term copy_to(Heap &heap) const;

  private:
    struct Block;
    void free_block();
    void swap(StoredTerm &other) noexcept;

    Term term_ = Term::nil();
    Block *block_ = nullptr;
};

}  // namespace clause
