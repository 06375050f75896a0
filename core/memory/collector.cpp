#include "core/memory/collector.hpp"

#include <algorithm>
#include <utility>

#include "core/interpreter/machine.hpp"
#include "core/memory/allocator.hpp"
#include "core/memory/budget.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/literal_area.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

// Nursery sizes: for a process that mostly waits, for a busy one (it fits the second-level cache), and
// for one whose data lives long enough that copying costs more than cache misses.
constexpr std::size_t kQuietNurseryWords = 512;
constexpr std::size_t kBusyNurseryWords = std::size_t{1} << 15;
constexpr std::size_t kLargeNurseryWords = std::size_t{1} << 20;
constexpr std::uint32_t kManyWaits = 250;
/// The shared bytes that the old space holds may double between two major collections, within these bounds.
constexpr std::size_t kLeastSharedGrowth = std::size_t{4} << 20;
constexpr std::size_t kMostSharedGrowth = PTRDIFF_MAX / 2;
constexpr std::size_t kWordsPerReduction = 64;

Atomic<std::uint64_t> collection_count;
Atomic<std::uint64_t> reclaimed_word_count;

/// Such a space gets little spare room, which would be missing when it is next copied.
bool is_large_for_limit(std::uint64_t words) { return words * sizeof(Word) > budget::margin(); }

}  // namespace

/// The copying loop. It is made for each use from the collector's state, so that it lives in registers.
template <Collector::Scope kScope>
class Collector::Mover {
  public:
    explicit Mover(Collector &collector)
        : collector_(collector),
          nursery_(collector.heap_.nursery_),
          old_(collector.heap_.old_),
          top_(collector.top_) {}
    ~Mover() { collector_.top_ = top_; }

    CLAUSE_INLINE void update(Term &slot) {
        Term term = slot;
        if (!term.is_pointer() || !must_move(term)) return;
        slot = term.is_cons() ? move_cell(term) : move_object(term);
    }

    CLAUSE_INLINE void scan(Word *next) {
        while (next != top_) {
            if (!Header::is_header(*next)) {
                update(*reinterpret_cast<Term *>(next++));
                continue;
            }
            const Header header(*next);
            if (header.kind() == Kind::slice) update_slice(*reinterpret_cast<Slice *>(next));
            next += header.kind() < Kind::slice ? 1 : 1 + header.size();
        }
    }

  private:
    CLAUSE_INLINE bool must_move(Term &term) const {
        if (nursery_.contains(term)) return true;
        if constexpr (kScope == Scope::nursery) return false;
        if (old_.contains(term)) return kScope == Scope::everything;
        if (!is_literal(term)) return true;
        if (collector_.condemned_ == nullptr || !collector_.condemned_->contains(term)) return false;
        collector_.uses_condemned_ = true;
        term = Term::from_word(term.word() + collector_.condemned_shift_);
        return collector_.condemned_shift_ != 0;
    }

    /// A cell that has moved has none for its head and the new cell for its tail.
    CLAUSE_INLINE Term move_cell(Term term) {
        Term *cell = term.cell();
        const Term head = cell[0];
        if (head.is_none()) return cell[1];
        const Term moved = Term::cons_at(top_);
        top_[0] = head.word();
        top_[1] = cell[1].word();
        top_ += 2;
        cell[0] = Term::none();
        cell[1] = moved;
        return moved;
    }

    /// An object that has moved has the new object in place of its header.
    CLAUSE_INLINE Term move_object(Term term) {
        Word *object = term.object();
        const Word header = *object;
        if (!Header::is_header(header)) return Term::from_word(header);
        const Term moved = Term::boxed_at(top_);
        const std::size_t words = 1 + Header(header).size();
        copy_words(top_, object, words);
        top_ += words;
        *object = moved.word();
        return moved;
    }

    CLAUSE_INLINE void update_slice(Slice &slice) {
        update(slice.owner);
        if (slice.owner.header().kind() == Kind::heap_bits) slice.base = HeapBits::of(slice.owner).data();
    }

    Collector &collector_;
    const Heap::Space nursery_;
    const Heap::Space old_;
    Word *top_;
};

template <class Action>
void Collector::with_mover(Action action) {
    switch (scope_) {
        case Scope::nursery:
            return action(Mover<Scope::nursery>(*this));
        case Scope::young:
            return action(Mover<Scope::young>(*this));
        case Scope::everything:
            return action(Mover<Scope::everything>(*this));
    }
}

void Collector::trace(std::span<Term> roots) {
    if (listed_roots_ != nullptr) [[unlikely]] {
        for (Term &root : roots) {
            if (root.is_pointer()) listed_roots_->push_back(&root);
        }
        return;
    }
    root_count_ += roots.size();
    with_mover([roots](auto mover) {
        for (Term &root : roots) mover.update(root);
    });
}

void Collector::move_live_terms(RootSet &roots, Word *destination) {
    top_ = destination;
    roots.trace_roots(*this);
    with_mover([destination](auto mover) { mover.scan(destination); });
    charge_reductions((top_ - destination) / kWordsPerReduction);
}

void Collector::sweep(Holder *holders) {
    for (; holders != nullptr; holders = holders->next) {
        if (Header::is_header(holders->header)) {
            holders->object->release();
        } else {
            heap_.old_holders_.add(Holder::of(Term::from_word(holders->header)));
            heap_.old_shared_bytes_ += holders->object->footprint();
        }
    }
}

bool Collector::needs_major() const {
    const std::size_t old_used = heap_.old_words_used();
    // Data can die in the old space while nothing is promoted; look again once that is cheap by comparison.
    const bool overdue =
        heap_.minors_since_major_ > 64 + old_used / 64 &&
        std::uint64_t{heap_.minors_since_major_} * heap_.nursery_.words > std::uint64_t{old_used} * 256;
    // Each holder counts the whole of its object, so in wasm the sum can wrap. The difference stays right.
    const bool holds_much_more = std::ptrdiff_t(heap_.old_shared_bytes_ - heap_.old_shared_threshold_) > 0;
    return heap_.requested_ >= Collection::major || heap_.old_.words - old_used < heap_.young_words_used() ||
           old_used > heap_.major_threshold_ || holds_much_more || overdue ||
           heap_.minors_since_major_ == UINT16_MAX;
}

void Collector::collect_minor(RootSet &roots) {
    scope_ = heap_.overflow_ == nullptr ? Scope::nursery : Scope::young;
    move_live_terms(roots, heap_.old_top_);
    sweep(heap_.young_holders_.take_all());
    const std::size_t survived = top_ - heap_.old_top_;
    heap_.old_top_ = top_;
    ++heap_.minors_since_major_;
    heap_.reset_young(next_nursery_words(survived));
}

bool Collector::collect_major(RootSet &roots, bool leave_room) {
    const std::size_t old_used = heap_.old_words_used();
    const std::uint64_t needed = std::uint64_t{old_used} + heap_.young_words_used() + 1;
    const std::size_t nursery_words = leave_room ? next_nursery_words(0) : 0;
    const std::uint64_t spare = is_large_for_limit(needed) ? needed / 4 : needed;
    std::uint64_t capacity = leave_room ? needed + spare + nursery_words : needed;
    void *space = try_allocate_memory(capacity * sizeof(Word));
    if (space == nullptr) {
        capacity = needed + needed / 8;
        space = try_allocate_memory(capacity * sizeof(Word));
        if (space == nullptr) return false;
    }

    scope_ = Scope::everything;
    auto *const start = static_cast<Word *>(space);
    move_live_terms(roots, start);
    heap_.old_shared_bytes_ = 0;
    sweep(heap_.old_holders_.take_all());
    sweep(heap_.young_holders_.take_all());
    free_memory(heap_.old_.start);

    const std::size_t live = top_ - start;
    heap_.old_ = {start, std::size_t(capacity)};
    heap_.old_top_ = top_;
    heap_.minors_since_major_ = 0;
    heap_.old_shared_threshold_ =
        heap_.old_shared_bytes_ + kLeastSharedGrowth + std::min(heap_.old_shared_bytes_, kMostSharedGrowth);
    heap_.reset_young(leave_room ? next_nursery_words(live > old_used ? live - old_used : 0) : 0);
    heap_.major_threshold_ = live * 2 + heap_.nursery_.words;
    return true;
}

std::size_t Collector::next_nursery_words(std::size_t survived) const {
    constexpr unsigned kShareOfNursery = 32;
    const std::size_t current = heap_.nursery_.words;
    const std::size_t allocated = heap_.young_words_used();
    std::size_t words = current;
    if (allocated < current / 2) {
        // Something other than a full nursery asked for this collection, so it tells nothing.
    } else if (heap_.waits_since_collection_ > kManyWaits) {
        words = std::max(current / 2, kQuietNurseryWords);
    } else if (current < kQuietNurseryWords ||
               (current < kBusyNurseryWords && heap_.waits_since_collection_ < 2)) {
        words = std::min(current * 4, kBusyNurseryWords);
    } else if (survived > allocated / 16 && current >= kBusyNurseryWords) {
        words = std::min(current * 2, kLargeNurseryWords);
    } else if (survived < allocated / 1024 && current > kBusyNurseryWords) {
        words = std::max(current / 2, kBusyNurseryWords);
    }
    // Whoever asks for a major collection wants memory back.
    words = std::min(words, heap_.requested_ >= Collection::major ? kQuietNurseryWords : kLargeNurseryWords);
    // Under a small limit, garbage alone must not make a heap too large to move.
    words = std::min<std::uint64_t>(words, budget::limit() / kShareOfNursery / sizeof(Word));
    // Every collection reads all roots, so a deep stack must make collections rare.
    if (words < root_count_)
        words = current < root_count_ || current > root_count_ * 4 ? root_count_ * 2 : current;
    return std::max<std::size_t>(words, heap_.minimum_words_);
}

bool Collector::collect(Heap &heap, RootSet &roots, const LiteralArea *condemned) {
    Collector collector(heap);
    collector.condemned_ = condemned;
    const std::uint64_t used = std::uint64_t{heap.old_words_used()} + heap.young_words_used();
    const bool compact = heap.requested_ == Collection::compact;
    const bool is_major = condemned != nullptr || collector.needs_major();
    if (!is_major) {
        collector.collect_minor(roots);
    } else if (!collector.collect_major(roots, !compact)) {
        return false;
    }
    // Most heaps do not use the area, so it is cloned only once a collection has met it.
    if (condemned != nullptr && collector.uses_condemned_) {
        const Term clone = clone_block(heap, condemned->term(), condemned->block());
        if (clone.is_none()) return false;
        collector.condemned_shift_ = clone.word() - condemned->term().word();
        if (!collector.collect_major(roots, !compact)) return false;
    }
    // Only now is the size of the live data known. If it is far less than the room that was made for it,
    // moving it again is cheap; if that fails the heap is merely larger.
    const std::size_t live = heap.old_words_used() + heap.nursery_.words;
    if (is_major && live < heap.old_.words / (compact ? 2 : is_large_for_limit(heap.old_.words) ? 3 : 16)) {
        (void)Collector(heap).collect_major(roots, !compact);
    }
    heap.requested_ = Collection::none;
    heap.waits_since_collection_ = 0;
    collection_count.add(1);
    reclaimed_word_count.add(used - std::min<std::uint64_t>(used, heap.old_words_used()));
    return true;
}

bool Collector::evacuate(Heap &heap, RootSet &roots) {
    std::vector<Term *> slots;
    Collector lister(heap);
    lister.listed_roots_ = &slots;
    roots.trace_roots(lister);

    Heap fresh;
    ListBuilder live(heap);
    for (const Term *slot : slots) live.add(*slot);
    Term copies = copy_to_heap(fresh, live.finish());
    if (copies.is_none()) return false;
    for (Term *slot : slots) *slot = std::exchange(copies, copies.tail()).head();
    fresh.minimum_words_ = heap.minimum_words_;
    heap.swap(fresh);
    return true;
}

CollectionTotals Collector::totals() { return {collection_count.load(), reclaimed_word_count.load()}; }

}  // namespace clause
