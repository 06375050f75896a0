// Looking up, putting and removing one key of a hash trie. A change copies the nodes on the way to it.
#include "core/map/hash_map.hpp"

#include "core/memory/object_writer.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause {
namespace {

constexpr unsigned slot_bit(std::uint64_t hash, unsigned level) { return 1U << HashNode::slot(hash, level); }

/// The upper nodes of a large trie are full, and for those the processor need not wait for the bitmap.
CLAUSE_INLINE const Term *find_child(HashNode node, unsigned slot) {
    if (node.bitmaps() == HashNode::bitmaps(0, (1U << HashNode::kSlots) - 1)) [[likely]]
        return node.children().data() + slot;
    return (node.child_slots() >> slot & 1) != 0 ? node.child_at(1U << slot) : nullptr;
}

/// A node spans up to three cache lines, and which one is needed is known only once the first has come.
CLAUSE_INLINE HashNode enter(Term child) {
    constexpr std::size_t kLineWords = 8;
    __builtin_prefetch(child.object() + kLineWords);
    __builtin_prefetch(child.object() + 2 * kLineWords);
    return HashNode::inner(child);
}

/// The entry of `key` in the last node on its way, where its slot is `bit`; null if there is none.
CLAUSE_INLINE Term *find_entry(HashNode node, unsigned bit, Term key) {
    if ((node.entry_slots() & bit) != 0) {
        Term *entry = node.entry_at(bit);
        return exactly_equal(*entry, key) ? entry : nullptr;
    }
    if (node.holds_collisions()) [[unlikely]] {
        const std::span<Term> entries = node.entries();
        for (std::size_t index = 0; index < entries.size(); index += 2) {
            if (exactly_equal(entries[index], key)) return &entries[index];
        }
    }
    return nullptr;
}

/// The way from the root to the node where a key is or would go.
class Path {
  public:
    CLAUSE_INLINE Path(Map map, Term key) : hash_(internal_hash(key)), node_(HashNode::root_of(map)) {
        while (const Term *child = find_child(node_, HashNode::slot(hash_, level_))) {
            steps_[level_++] = {node_.object(), child};
            node_ = enter(*child);
        }
        entry_ = find_entry(node_, bit(), key);
    }

    std::uint64_t hash() const { return hash_; }
    unsigned level() const { return level_; }
    HashNode node() const { return node_; }
    unsigned bit() const { return slot_bit(hash_, level_); }
    const Term *entry() const { return entry_; }

    void go_up() { node_ = HashNode::of(steps_[--level_].node); }

    /// The map in which the new `replacement` stands for the last node, and which has `growth` more keys.
    Term rebuild(Heap &heap, Term replacement, int growth) const {
        for (unsigned level = level_; level-- > 0;) {
            replacement = replace_field(heap, steps_[level].node, steps_[level].child, replacement);
        }
        replacement.fields()[0] = Term::small(replacement.fields()[0].small_value() + growth);
        return replacement;
    }

  private:
    struct Step {
        Term node;
        const Term *child;
    };

    std::uint64_t hash_;
    HashNode node_;
    unsigned level_ = 0;
    const Term *entry_;
    Step steps_[HashNode::kLevels];
};

/// Gives `copy` the bitmaps of `original`, with some slots toggled.
Term with_toggled_slots(Term copy, HashNode original, unsigned entry_bit, unsigned child_bit) {
    HashNode::of(copy).bitmaps() =
        HashNode::bitmaps(original.entry_slots() ^ entry_bit, original.child_slots() ^ child_bit);
    return copy;
}

/// The subtree for two entries whose hashes agree above `top`.
Term join_entries(Heap &heap, const Term *old, Term key, Term value, std::uint64_t hash, unsigned top) {
    const std::uint64_t old_hash = internal_hash(*old);
    unsigned level = std::min(std::countl_zero(hash ^ old_hash) / HashNode::kSlotBits, HashNode::kLevels);
    const bool collide = level == HashNode::kLevels;
    ObjectWriter leaf(heap, Kind::hash_node, 5);
    leaf.add(HashNode::bitmaps(collide ? 0 : slot_bit(hash, level) | slot_bit(old_hash, level), 0));
    if (collide ? compare_exact(key, *old) < 0 : hash < old_hash) {
        leaf.add(key).add(value).add(old[0]).add(old[1]);
    } else {
        leaf.add(old[0]).add(old[1]).add(key).add(value);
    }
    Term subtree = leaf.finish();
    while (level-- > top) {
        const Term bitmaps = HashNode::bitmaps(0, slot_bit(hash, level));
        subtree = ObjectWriter(heap, Kind::hash_node, 2).add(bitmaps).add(subtree).finish();
    }
    return subtree;
}

Term with_collision(Heap &heap, HashNode node, Term key, Term value) {
    std::span<Term> rest = node.entries();
    while (!rest.empty() && compare_exact(rest.front(), key) < 0) rest = rest.subspan(2);
    return splice_object(heap, node.object(), rest.data(), 0, {key, value});
}

/// The last node of `path`, with a key that is new.
Term with_entry(Heap &heap, const Path &path, Term key, Term value) {
    const HashNode node = path.node();
    if (node.holds_collisions()) [[unlikely]]
        return with_collision(heap, node, key, value);
    const unsigned bit = path.bit();
    const Term *entry = node.entry_at(bit);
    if ((node.entry_slots() & bit) == 0) {
        return with_toggled_slots(splice_object(heap, node.object(), entry, 0, {key, value}), node, bit, 0);
    }
    const Term child = join_entries(heap, entry, key, value, path.hash(), path.level() + 1);
    const Header header = node.object().header();
    const Term *fields = node.object().fields();
    const Term *place = node.child_at(bit);
    ObjectWriter writer(heap, header.kind(), header.size() - 1);
    writer.add(fields, place).add(child).add(place, entry).add(entry + 2, fields + header.size());
    return with_toggled_slots(writer.finish(), node, bit, bit);
}

/// `node`, with `entry` for the child in the slot `bit`.
Term with_child_dissolved(Heap &heap, HashNode node, unsigned bit, const Term *entry) {
    const Header header = node.object().header();
    const Term *fields = node.object().fields();
    const Term *child = node.child_at(bit);
    const Term *place = node.entry_at(bit);
    ObjectWriter writer(heap, header.kind(), header.size() + 1);
    writer.add(fields, child).add(child + 1, place).add(entry, entry + 2).add(place, fields + header.size());
    return with_toggled_slots(writer.finish(), node, bit, bit);
}

bool is_inner_with(HashNode node, std::size_t children, std::size_t entries) {
    return node.object().header().word() == Header(Kind::hash_node, 1 + children + 2 * entries).word() &&
           node.children().size() == children;
}

}  // namespace

Term hash_map_find(Map map, Term key) {
    HashNode node = HashNode::root_of(map);
    std::uint64_t hash = internal_hash(key);
    for (; const Term *child = find_child(node, HashNode::slot(hash, 0)); hash <<= HashNode::kSlotBits) {
        node = enter(*child);
    }
    const Term *entry = find_entry(node, slot_bit(hash, 0), key);
    return entry != nullptr ? entry[1] : Term::none();
}

Term hash_map_put(Heap &heap, Map map, Term key, Term value, IfAbsent if_absent) {
    const Path path(map, key);
    if (const Term *entry = path.entry()) {
        if (entry[1] == value) return map;
        return path.rebuild(heap, replace_field(heap, path.node().object(), entry + 1, value), 0);
    }
    if (if_absent == IfAbsent::fail) return Term::none();
    return path.rebuild(heap, with_entry(heap, path, key, value), 1);
}

Term hash_map_remove(Heap &heap, Map map, Term key) {
    Path path(map, key);
    const Term *entry = path.entry();
    if (entry == nullptr) return map;
    const HashNode node = path.node();
    if (!is_inner_with(node, 0, 2)) {
        const Term smaller = splice_object(heap, node.object(), entry, 2, {});
        const unsigned bit = node.entry_slots() & path.bit();
        return path.rebuild(heap, with_toggled_slots(smaller, node, bit, 0), -1);
    }
    // The entry that is left alone moves up to the first node that holds anything else.
    const Term *first = node.entries().data();
    const Term *survivor = entry == first ? first + 2 : first;
    path.go_up();
    while (is_inner_with(path.node(), 1, 0)) path.go_up();
    return path.rebuild(heap, with_child_dissolved(heap, path.node(), path.bit(), survivor), -1);
}

}  // namespace clause
