// The process dictionary: an open-addressed table outside the heap, whose slots are roots.
#pragma once

#include <span>

#include "core/term/term.hpp"

namespace clause {

class Collector;
class Heap;

class Dictionary {
  public:
    Dictionary() = default;
    Dictionary(const Dictionary &) = delete;
    Dictionary &operator=(const Dictionary &) = delete;
    ~Dictionary() { clear(); }

    /// These three give the value that `key` had, or `undefined`. `put` gives none if memory ran out.
    Term get(Term key) const;
    Term put(Term key, Term value);
    Term erase(Term key);
    void clear();

    std::size_t slot_count() const { return capacity_; }
    /// Calls `action(key, value)` for the entries in the slots before `end`, from the last back to `first`.
    template <class Action>
    void for_each_backwards(std::size_t first, std::size_t end, Action action) const {
        while (end != first) {
            const Slot &slot = slots_[--end];
            if (!slot.value.is_none()) action(slot.key, slot.value);
        }
    }
    /// [{Key, Value}], whose cells and pairs are on `heap`.
    Term to_list(Heap &heap) const;
    std::size_t bytes() const { return slots().size_bytes(); }
    void trace_roots(Collector &collector);

  private:
    /// Without a value it is free, and then its key tells whether a search goes on past it.
    struct Slot {
        Term key;
        Term value;
    };

    std::span<Slot> slots() const { return {slots_, capacity_}; }
    Slot &slot_for(Term key) const;
    bool rebuild();

    Slot *slots_ = nullptr;
    std::uint32_t capacity_ = 0;
    std::uint32_t used_ = 0;  ///< Erased slots count too.
};

}  // namespace clause
