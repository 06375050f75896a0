// The copying collector. A minor collection moves all that is live in the nursery to the old space and
// reuses the nursery, which so stays in cache. A major collection moves both to a new old space.
#pragma once

#include <span>
#include <vector>

#include "core/memory/heap.hpp"

namespace clause {

class Collector;
class LiteralArea;

/// Whatever holds terms of a heap from outside it.
class RootSet {
  public:
    /// Passes every root to `collector.trace`. It may be called more than once for one collection.
    virtual void trace_roots(Collector &collector) = 0;

  protected:
    ~RootSet() = default;
};

struct CollectionTotals {
    std::uint64_t collections;
    std::uint64_t words_reclaimed;
};

class Collector {
  public:
    /// Does at least what the heap has asked for, and copies into the heap whatever it still uses of
    /// `condemned`. False, with the heap still sound, if there is no memory to collect into.
    [[nodiscard]] static bool collect(Heap &heap, RootSet &roots, const LiteralArea *condemned = nullptr);
    /// A collection needs room for the whole heap, and this for the live terms alone. But it loses their
    /// sharing, and the roots may hold no match context. If it fails, the heap is as it was.
    [[nodiscard]] static bool evacuate(Heap &heap, RootSet &roots);
    static CollectionTotals totals();

    void trace(Term &root) { trace({&root, 1}); }
    void trace(std::span<Term> roots);

  private:
    enum class Scope : std::uint8_t { nursery, young, everything };

    template <Scope kScope>
    class Mover;

    explicit Collector(Heap &heap) : heap_(heap) {}
    bool needs_major() const;
    void collect_minor(RootSet &roots);
    bool collect_major(RootSet &roots, bool leave_room);
    void move_live_terms(RootSet &roots, Word *destination);
    template <class Action>
    void with_mover(Action action);
    void sweep(Holder *holders);
    std::size_t next_nursery_words(std::size_t survived) const;

    Heap &heap_;
    Scope scope_ = Scope::everything;
    Word *top_ = nullptr;
    std::size_t root_count_ = 0;
    const LiteralArea *condemned_ = nullptr;
    Word condemned_shift_ = 0;  ///< From the condemned area to this heap's own clone of it, if any.
    bool uses_condemned_ = false;
    std::vector<Term *> *listed_roots_ = nullptr;  ///< If it only lists those that are pointers.
};

}  // namespace clause
