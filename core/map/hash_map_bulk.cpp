// Making a hash trie from many entries at once. Each node is written once, after its children.
// The recursion here is over the levels of the trie, of which there are HashNode::kLevels at most.
#include <algorithm>
#include <utility>

#include "core/map/hash_map.hpp"
#include "core/memory/object_writer.hpp"
#include "core/memory/scratch_array.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause {
namespace {

/// What is in a slot: an entry, a child, or neither.
struct Branch {
    const Term *entry = nullptr;
    Term child = Term::none();

    bool is_empty() const { return entry == nullptr && child.is_none(); }
};

/// Takes the branches of one node, by ascending slot.
class NodeBuilder {
  public:
    void add(unsigned slot, Branch branch) {
        if (branch.entry != nullptr) {
            entry_slots_ |= 1U << slot;
            entries_[entry_count_++] = branch.entry;
        } else {
            child_slots_ |= 1U << slot;
            children_[child_count_++] = branch.child;
        }
    }

    Branch finish_inner(Heap &heap) const {
        if (entry_count_ == 1 && child_count_ == 0) return {entries_[0]};
        return {nullptr, fill(ObjectWriter(heap, Kind::hash_node, body_size()))};
    }
    Term finish_root(Heap &heap, std::size_t size) const {
        return fill(ObjectWriter(heap, Kind::hash_map, 1 + body_size()).add(Term::small(std::int64_t(size))));
    }

  private:
    std::size_t body_size() const { return 1 + child_count_ + 2 * entry_count_; }
    Term fill(ObjectWriter writer) const {
        writer.add(HashNode::bitmaps(entry_slots_, child_slots_)).add({children_, child_count_});
        for (const Term *entry : std::span(entries_, entry_count_)) writer.add(entry[0]).add(entry[1]);
        return writer.finish();
    }

    unsigned entry_slots_ = 0;
    unsigned child_slots_ = 0;
    std::size_t entry_count_ = 0;
    std::size_t child_count_ = 0;
    const Term *entries_[HashNode::kSlots];
    Term children_[HashNode::kSlots];
};

/// Takes the entries of keys whose hashes collide.
class CollisionBuilder {
  public:
    /// False if it replaces an entry with the same key.
    bool add(const Term *entry) {
        const Term **end = entries_.data() + entries_.size();
        const Term **place = std::partition_point(
            entries_.data(), end, [&](const Term *other) { return compare_exact(*other, *entry) < 0; });
        if (place != end && exactly_equal(**place, *entry)) {
            *place = entry;
            return false;
        }
        const std::ptrdiff_t index = place - entries_.data();
        entries_.push(entry);
        std::rotate(entries_.data() + index, &entries_.top(), &entries_.top() + 1);
        return true;
    }

    Branch finish(Heap &heap) {
        if (entries_.size() == 1) return {entries_.top()};
        ObjectWriter writer(heap, Kind::hash_node, 1 + 2 * entries_.size());
        writer.add(HashNode::bitmaps(0, 0));
        for (const Term *entry : std::span(entries_.data(), entries_.size())) writer.add(entry, entry + 2);
        return {nullptr, writer.finish()};
    }

  private:
    WorkStack<const Term *, 4> entries_;
};

struct HashedEntry {
    std::uint64_t hash;
    const Term *entry;
};

/// A stable radix sort by hash, whose buckets become the nodes.
class TrieSorter {
  public:
    explicit TrieSorter(Heap &heap) : heap_(heap) {}

    /// `spare` has room for as many as `entries`.
    Term root(std::span<HashedEntry> entries, HashedEntry *spare) {
        NodeBuilder node;
        distribute(node, entries, spare, 0);
        return node.finish_root(heap_, size_);
    }

  private:
    static constexpr std::size_t kMostInserted = 5;

    /// Most nodes have so few entries that counting them by slots takes longer than sorting them.
    void distribute_few(NodeBuilder &node, std::span<HashedEntry> entries, HashedEntry *spare,
                        unsigned level) {
        const auto slot_at = [&](std::size_t index) { return HashNode::slot(entries[index].hash, level); };
        for (std::size_t next = 1; next < entries.size(); ++next) {
            for (std::size_t index = next; index > 0 && slot_at(index - 1) > slot_at(index); --index)
                std::swap(entries[index - 1], entries[index]);
        }
        for (std::size_t start = 0, end = 1; start < entries.size(); start = end++) {
            const unsigned slot = slot_at(start);
            while (end < entries.size() && slot_at(end) == slot) ++end;
            node.add(slot, branch(entries.subspan(start, end - start), spare, level + 1));
        }
    }

    void distribute(NodeBuilder &node, std::span<HashedEntry> entries, HashedEntry *spare, unsigned level) {
        if (entries.size() <= kMostInserted) return distribute_few(node, entries, spare, level);
        std::uint32_t bounds[HashNode::kSlots] = {};
        unsigned slots = 0;
        for (const HashedEntry &entry : entries) {
            ++bounds[HashNode::slot(entry.hash, level)];
            slots |= 1U << HashNode::slot(entry.hash, level);
        }
        std::uint32_t start = 0;
        for (std::uint32_t &bound : bounds) start += std::exchange(bound, start);
        for (const HashedEntry &entry : entries) spare[bounds[HashNode::slot(entry.hash, level)]++] = entry;

        for (start = 0; slots != 0; slots &= slots - 1) {
            const unsigned slot = std::countr_zero(slots);
            node.add(slot, branch({spare + start, spare + bounds[slot]}, &entries[start], level + 1));
            start = bounds[slot];
        }
    }

    CLAUSE_INLINE Branch branch(std::span<HashedEntry> entries, HashedEntry *spare, unsigned level) {
        if (entries.size() > 1) return branch_of_several(entries, spare, level);
        ++size_;
        return {entries[0].entry};
    }

    Branch branch_of_several(std::span<HashedEntry> entries, HashedEntry *spare, unsigned level) {
        const HashedEntry &last = entries.back();
        const auto has_last_key = [&](const HashedEntry &other) {
            return other.hash == last.hash && exactly_equal(*other.entry, *last.entry);
        };
        if (std::all_of(entries.begin(), entries.end() - 1, has_last_key)) {
            ++size_;
            return {last.entry};
        }
        if (level == HashNode::kLevels) {
            CollisionBuilder collisions;
            for (const HashedEntry &entry : entries) size_ += std::size_t(collisions.add(entry.entry));
            return collisions.finish(heap_);
        }
        NodeBuilder node;
        distribute(node, entries, spare, level);
        return node.finish_inner(heap_);
    }

    Heap &heap_;
    std::size_t size_ = 0;
};

/// A branch seen as a node: an entry is a node that holds only that entry.
class BranchView {
  public:
    BranchView(Branch branch, unsigned level) : entry_(branch.entry) {
        if (entry_ == nullptr) {
            node_ = HashNode::of(branch.child);
            slots_ = node_.entry_slots() | node_.child_slots();
        } else {
            slots_ = 1U << HashNode::slot(internal_hash(*entry_), level);
        }
    }

    unsigned slots() const { return slots_; }
    std::span<const Term> entries() const {
        return entry_ != nullptr ? std::span(entry_, 2) : node_.entries();
    }
    Branch at(unsigned slot) const {
        const unsigned bit = 1U << slot;
        if ((slots_ & bit) == 0) return {};
        if (entry_ != nullptr) return {entry_};
        return (node_.entry_slots() & bit) != 0 ? Branch{node_.entry_at(bit)}
                                                : Branch{nullptr, *node_.child_at(bit)};
    }

  private:
    const Term *entry_;
    HashNode node_{};
    unsigned slots_;
};

/// Whatever only one of the tries has in a slot is shared with the result.
class TrieMerger {
  public:
    explicit TrieMerger(Heap &heap) : heap_(heap) {}

    Term root(Map base, Map winner) {
        NodeBuilder node;
        merge_slots(node, BranchView({nullptr, base}, 0), BranchView({nullptr, winner}, 0), 0);
        return node.finish_root(heap_, base.size() + winner.size() - replaced_);
    }

  private:
    void merge_slots(NodeBuilder &node, const BranchView &base, const BranchView &winner, unsigned level) {
        for (unsigned slots = base.slots() | winner.slots(); slots != 0; slots &= slots - 1) {
            const unsigned slot = std::countr_zero(slots);
            node.add(slot, merge(base.at(slot), winner.at(slot), level + 1));
        }
    }

    Branch merge(Branch base, Branch winner, unsigned level) {
        if (base.is_empty()) return winner;
        if (winner.is_empty()) return base;
        if (base.entry != nullptr && winner.entry != nullptr && exactly_equal(*base.entry, *winner.entry)) {
            ++replaced_;
            return winner;
        }
        if (level == HashNode::kLevels) {
            CollisionBuilder collisions;
            for (const Branch branch : {base, winner}) {
                for (auto rest = BranchView(branch, level).entries(); !rest.empty(); rest = rest.subspan(2)) {
                    replaced_ += std::size_t(!collisions.add(rest.data()));
                }
            }
            return collisions.finish(heap_);
        }
        NodeBuilder node;
        merge_slots(node, BranchView(base, level), BranchView(winner, level), level);
        return node.finish_inner(heap_);
    }

    Heap &heap_;
    std::size_t replaced_ = 0;
};

}  // namespace

Term make_hash_map(Heap &heap, std::span<const Term> pairs) {
    const std::size_t count = pairs.size() / 2;
    const ScratchArray<HashedEntry> entries(Word{count} * 2);
    if (!entries) report_out_of_memory();
    // A trie takes under three words a key. Asking for them now is where running out of memory can be told.
    Word *room = entries ? heap.try_allocate(Word{count} * 3) : nullptr;
    if (room == nullptr) return Term::none();
    heap.give_back(room);

    for (std::size_t index = 0; index < count; ++index) {
        entries[index] = {internal_hash(pairs[2 * index]), &pairs[2 * index]};
    }
    return TrieSorter(heap).root({entries.data(), count}, entries.data() + count);
}

Term hash_map_merge(Heap &heap, Map base, Map winner) { return TrieMerger(heap).root(base, winner); }

}  // namespace clause
