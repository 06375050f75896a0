// A map of more than FlatMap::kMaxSize keys is a hash trie that branches 16 ways, on the hash's top bits
// first. Keys and values lie in the nodes themselves:
//
//     hash_map:   header, size, bitmaps, children..., key, value, key, value...
//     hash_node:  header,       bitmaps, children..., key, value, key, value...
//
// One bitmap names the slots that hold an entry, the other those that hold a child. A child exists only
// where two or more keys share a slot, so the shape follows from the keys alone, whatever the history.
// Keys that share all kLevels slots lie in a node with empty bitmaps, in map-key order.
#pragma once

#include <span>

#include "core/term/views.hpp"

namespace clause {

class HashNode {
  public:
    static constexpr unsigned kSlotBits = 4;
    static constexpr unsigned kSlots = 1 << kSlotBits;
    /// A path from the root fits a small integer.
    static constexpr unsigned kLevels = 14;

    HashNode() = default;
    static HashNode root_of(Term map) { return {map, map.fields() + 1}; }
    static HashNode inner(Term node) { return {node, node.fields()}; }
    static HashNode of(Term object) { return object.is(Kind::hash_map) ? root_of(object) : inner(object); }

    static constexpr unsigned slot(std::uint64_t hash, unsigned level) {
        return (hash >> (64 - kSlotBits * (level + 1))) % kSlots;
    }
    static constexpr Term bitmaps(unsigned entry_slots, unsigned child_slots) {
        return Term::small(entry_slots << kSlots | child_slots);
    }

    Term object() const { return object_; }
    Term &bitmaps() const { return *body_; }
    unsigned child_slots() const { return std::uint16_t(body_->small_value()); }
    unsigned entry_slots() const { return std::uint32_t(body_->small_value()) >> kSlots; }
    bool holds_collisions() const { return *body_ == bitmaps(0, 0); }

    std::span<Term> children() const { return {body_ + 1, std::size_t(std::popcount(child_slots()))}; }
    /// Keys and values, interleaved.
    std::span<Term> entries() const { return {body_ + 1 + children().size(), end()}; }
    /// Where the child or the entry of the slot `bit` is, or would be inserted.
    Term *child_at(unsigned bit) const { return body_ + 1 + std::popcount(child_slots() & (bit - 1)); }
    Term *entry_at(unsigned bit) const {
        return end() - 2 * std::size_t(std::popcount(entry_slots() & ~(bit - 1)));
    }

  private:
    HashNode(Term object, Term *body) : object_(object), body_(body) {}
    Term *end() const { return object_.fields() + object_.header().size(); }

    Term object_;
    Term *body_;
};

}  // namespace clause
