// The nodes of an ordered set's B-tree, and paths through them.
#pragma once

#include <algorithm>

#include "builtins/ets/store.hpp"

namespace clause::ets {

/// Keys are repeated beside their objects, so that a search among immediates stays within the nodes.
/// Objects lie in branches too: every key is then part of an object, and no separator needs an owner.
struct Node {
    /// A node that reaches this many items is split at once.
    static constexpr unsigned kCapacity = 32;
    /// The root may have fewer.
    static constexpr unsigned kLeast = kCapacity / 2 - 1;

    struct Item {
        Term key;
        Object *object;
    };

    unsigned count;
    bool is_leaf;
    Term keys[kCapacity];
    Object *objects[kCapacity];

    static constexpr std::size_t bytes_for(bool is_leaf) {
        return sizeof(Node) + (is_leaf ? 0 : (kCapacity + 1) * sizeof(Node *));
    }
    /// They follow a branch in memory. Child `i` has the keys just below key `i`.
    Node **children() { return reinterpret_cast<Node **>(this + 1); }

    Item item(unsigned index) const { return {keys[index], objects[index]}; }
    void set(unsigned index, Item item) {
        keys[index] = item.key;
        objects[index] = item.object;
    }
    /// In a branch, `child` becomes the one at `child_index`, which is `index` or the next.
    void insert(unsigned index, Item item, unsigned child_index, Node *child) {
        std::copy_backward(keys + index, keys + count, keys + count + 1);
        std::copy_backward(objects + index, objects + count, objects + count + 1);
        set(index, item);
        ++count;
        if (is_leaf) return;
        std::copy_backward(children() + child_index, children() + count, children() + count + 1);
        children()[child_index] = child;
    }
    /// Gives the child at `child_index`, which a branch loses with the item.
    Node *remove(unsigned index, unsigned child_index) {
        std::copy(keys + index + 1, keys + count, keys + index);
        std::copy(objects + index + 1, objects + count, objects + index);
        --count;
        if (is_leaf) return nullptr;
        Node *child = children()[child_index];
        std::copy(children() + child_index + 1, children() + count + 2, children() + child_index);
        return child;
    }
    /// Adds the items of `source` from `start` on, with the children on both sides of them.
    void append(Node &source, unsigned start) {
        std::copy(source.keys + start, source.keys + source.count, keys + count);
        std::copy(source.objects + start, source.objects + source.count, objects + count);
        if (!is_leaf)
            std::copy(source.children() + start, source.children() + source.count + 1, children() + count);
        count += source.count - start;
    }
};

/// The way from the root to an item, or to a gap between the items of a leaf. Empty past either end.
class Path {
  public:
    struct Step {
        Node *node;
        unsigned index;  ///< Of the child taken; in the last step, of the item or of the item after the gap.
    };

    bool empty() const { return depth_ == 0; }
    void clear() { depth_ = 0; }
    void push(Node *node, unsigned index) { steps_[depth_++] = {node, index}; }
    Step pop() { return steps_[--depth_]; }
    Step &last() { return steps_[depth_ - 1]; }
    Node::Item item() { return last().node->item(last().index); }
    Object *object() { return empty() ? nullptr : item().object; }

    /// Goes down to a gap; `choose` gives the index to take in each node.
    template <class Choose>
    void descend(Node *node, Choose choose) {
        for (; node != nullptr; node = node->is_leaf ? nullptr : node->children()[last().index]) {
            push(node, choose(*node));
        }
    }
    /// Goes down to the gap at which a walk of `node` in `direction` starts.
    void enter(Node *node, Direction direction) {
        descend(node,
                [direction](const Node &inner) { return direction == Direction::forward ? 0 : inner.count; });
    }
    /// From a gap to the item beside it.
    void leave_gap(Direction direction) {
        if (direction == Direction::forward) {
            while (!empty() && last().index == last().node->count) pop();
        } else {
            while (!empty() && last().index == 0) pop();
            if (!empty()) --last().index;
        }
    }
    /// From an item to the next one.
    void advance(Direction direction) {
        Step &step = last();
        if (direction == Direction::forward) ++step.index;
        if (!step.node->is_leaf) enter(step.node->children()[step.index], direction);
        leave_gap(direction);
    }

  private:
    /// Enough for 16 to this power objects.
    static constexpr unsigned kMaxDepth = 12;

    Step steps_[kMaxDepth];
    unsigned depth_ = 0;
};

}  // namespace clause::ets
