// An object of a table: one allocation, with the block of its tuple after this header.
#pragma once

#include "core/memory/copy.hpp"
#include "core/term/views.hpp"

namespace clause::ets {

class alignas(8) Object {
  public:
    /// A copy of `tuple`; null if there is no memory, or it has more than `most_words`.
    static Object *create(Tuple tuple, std::size_t most_words = most_copied_words());
    /// For a copy that has been measured, and is to be filled.
    static Object *create(LongCopy &copy);
    void destroy();
    /// Destroys `first`, which may be null, and all that are linked after it.
    static void destroy_chain(Object *first);

    /// For reading in place, and for replacing one immediate by another.
    Tuple tuple() const { return Tuple(Term::boxed_at(this + 1)); }
    std::span<const Word> block() const { return {reinterpret_cast<const Word *>(this + 1), words_}; }
    std::size_t bytes() const { return sizeof(Object) + words_ * sizeof(Word); }
    const HolderList &holders() const { return holders_; }
    /// None if memory ran out.
    Term copy_to(Heap &heap) const { return clone_block(heap, tuple(), block()); }

    /// In a bag, the object with the same key that was inserted before this one.
    Object *next = nullptr;

    /// Chooses it for Erase::marked.
    void mark() { is_marked_ = true; }
    bool is_marked() const { return is_marked_; }

  private:
    explicit Object(std::size_t words) : words_(words) {}
    static Object *allocate(std::size_t words);
    Word *first_word() { return reinterpret_cast<Word *>(this + 1); }

    HolderList holders_;
    std::uint32_t words_;
    bool is_marked_ = false;
};

}  // namespace clause::ets
