// Copying terms between heaps and blocks. A block is a run of words that holds one term, laid out so
// that it can be cloned by one linear pass. Copies do not keep sharing within a term.
#pragma once

#include <optional>
#include <span>

#include "core/memory/shared_object.hpp"
#include "core/support/work_stack.hpp"

namespace clause {

class Collector;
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

/// Copies lose sharing, so a small term can ask for any size. No memory could hold more than this.
inline constexpr std::size_t kMostCopiedWords = std::size_t{1} << (kIsWasm ? 28 : 31);
/// Nor is it worth counting past the limit on memory.
std::size_t most_copied_words();

/// The words that copy_to_block needs; empty if they are more than `most`.
std::optional<std::size_t> copy_size(Term term, Literals literals, std::size_t most = most_copied_words());

/// `block` has copy_size words. Each shared object in the copy is retained and added to `holders`.
Term copy_to_block(Term term, Word *block, HolderList &holders, Literals literals);

/// None if memory ran out.
Term copy_to_heap(Heap &heap, Term term, Literals literals = Literals::share);

/// Copies all of `block`, into which `root` points, faster than copy_to_heap. None if memory ran out.
Term clone_block(Heap &heap, Term root, std::span<const Word> block);

/// copy_size and copy_to_block with Literals::copy, in portions between which the original may move.
class LongCopy {
  public:
    /// A larger term needs this class.
    static constexpr std::size_t kMostWordsAtOnce = 1 << 17;

    /// `term` is a pointer.
    explicit LongCopy(Term term) : term_(term) { uncounted_.push(term); }

    /// Both work until they are done, which makes them true, or `units` are spent.
    bool measure(std::int64_t &units);
    bool fill(std::int64_t &units);
    /// Once it is measured; empty as for copy_size.
    std::optional<std::size_t> size() const;
    /// Between the two. It gives the copy, which is not whole until it has been filled.
    Term begin(Word *block, HolderList &holders);
    void trace_roots(Collector &collector);

  private:
    Term term_;
    DeepStack<Term> uncounted_;
    std::size_t words_ = 0;
    Word *next_ = nullptr;  ///< From here to `top_`, fields still point into the original.
    Word *top_ = nullptr;
    HolderList *holders_ = nullptr;
};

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
    std::size_t words() const;
    /// With its share of the binaries that it holds.
    std::uint64_t footprint() const;

  private:
    struct Block;
    void free_block();
    void swap(StoredTerm &other) noexcept;

    Term term_ = Term::nil();
    Block *block_ = nullptr;
};

}  // namespace clause
