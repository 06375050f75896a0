// Ordered sets: a B-tree in the order of < and ==. A scan's position is the last key that it visited.
#include <new>
#include <utility>

#include "builtins/ets/tree_node.hpp"
#include "core/builtin/portions.hpp"
#include "core/memory/allocator.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {
namespace {

/// How many keys of `node` are below `key`, when all are small integers. No branch depends on a key.
CLAUSE_INLINE unsigned count_smalls_below(const Node &node, Term key) {
    const auto is_below = [&](unsigned index) {
        return std::int64_t(node.keys[index].word()) < std::int64_t(key.word());
    };
    unsigned start = 0;
    for (unsigned length = node.count; length > 1; length -= length / 2) {
        start += is_below(start + length / 2 - 1) ? length / 2 : 0;
    }
    return start + unsigned(is_below(start));
}

/// Where `first`, `next` or `slot` stopped, unless items have moved since.
struct Finger {
    static constexpr std::size_t kUnknownSlot = SIZE_MAX;

    void drop() {
        path.clear();
        slot = kUnknownSlot;
    }

    Path path;
    std::size_t slot = kUnknownSlot;
};

class TreeStore final : public Store {
  public:
    explicit TreeStore(std::size_t key_index) : Store(key_index) {}
    ~TreeStore() override {
        while (root_ != nullptr) dispose_last_node();
    }

    Object *find(Term key) const override {
        Path path;
        return seek(key, path) ? path.object() : nullptr;
    }

    bool insert(Object &object) override {
        const Node::Item item{key_of(object), &object};
        Path path;
        if (seek(item.key, path)) {
            discard_item(path.item());
            path.last().node->set(path.last().index, item);
        } else {
            finger_.drop();
            insert_at(path, item);
        }
        count_in(object);
        other_keys_ += !item.key.is_small();
        return true;
    }

    void erase(Term key, Erase which) override {
        Path path;
        if (!seek(key, path) || (which == Erase::marked && !path.object()->is_marked())) return;
        finger_.drop();
        discard_item(path.item());
        if (const Path::Step found = path.last(); !found.node->is_leaf) {
            path.advance(Direction::backward);
            found.node->set(found.index, path.item());
        }
        const Path::Step leaf = path.pop();
        leaf.node->remove(leaf.index, 0);
        restore_balance(path, leaf.node);
    }

    std::unique_ptr<Store> detach() override {
        auto former = std::make_unique<TreeStore>(key_index_);
        std::swap(root_, former->root_);
        size_ = bytes_ = other_keys_ = 0;
        finger_.drop();
        return former;
    }

    bool dispose(std::int64_t &units) override {
        for (; root_ != nullptr && units > 0; units -= 4 * std::int64_t{Node::kCapacity}) dispose_last_node();
        return root_ == nullptr;
    }

    Object *first(Direction direction) const override {
        return with_finger([&](Finger &finger) { point_at_first(finger, direction); });
    }

    std::optional<Object *> next(Term key, Direction direction) const override {
        if (key == end_of_table()) return std::nullopt;
        return with_finger([&](Finger &finger) {
            if (!finger.path.empty() && exactly_equal(key, finger.path.item().key)) {
                finger.slot = Finger::kUnknownSlot;
                finger.path.advance(direction);
            } else {
                finger.drop();
                seek_beyond(key, direction, finger.path);
            }
            prefetch_ahead(finger.path, direction);
        });
    }

    std::size_t slot_count() const override { return size_; }

    Object *slot(std::size_t number) const override {
        return with_finger([&](Finger &finger) {
            if (number < finger.slot) {
                point_at_first(finger, Direction::forward);
                finger.slot = 0;
            }
            charge_work(number - finger.slot);
            for (; finger.slot < number; ++finger.slot) finger.path.advance(Direction::forward);
        });
    }

    Term scan(Term position, Direction direction, Visitor &visitor) const override {
        const bool is_forward = direction == Direction::forward;
        // Leads to the first item that is in the range, or beyond it, in the direction of the scan.
        const auto seek_edge = [&](bool is_lower, Path &edge) {
            const auto is_below = [&](Term key) { return visitor.locate(key) < (is_lower ? 0 : 1); };
            edge.descend(root_, [&](const Node &node) {
                return std::partition_point(node.keys, node.keys + node.count, is_below) - node.keys;
            });
            edge.leave_gap(direction);
        };
        Path path;
        seek_edge(!is_forward, path);
        const Object *const end = path.object();
        path.clear();
        if (position.is_none()) {
            seek_edge(is_forward, path);
        } else {
            seek_beyond(position, direction, path);
        }
        for (; !path.empty(); path.advance(direction)) {
            const Node::Item item = path.item();
            if (item.object == end) break;
            prefetch_ahead(path, direction);
            if (!visitor.visit(*item.object)) return item.key;
        }
        return Term::none();
    }

  private:
    /// Gives the object at which `move` leaves the finger. A reader that finds it in use has one of its own.
    Object *with_finger(auto move) const {
        Finger spare;
        const bool is_shared = finger_mutex_.try_lock();
        Finger &finger = is_shared ? finger_ : spare;
        move(finger);
        Object *object = finger.path.object();
        if (is_shared) finger_mutex_.unlock();
        return object;
    }

    void point_at_first(Finger &finger, Direction direction) const {
        finger.drop();
        finger.path.enter(root_, direction);
        finger.path.leave_gap(direction);
    }

    /// Extends an empty `path` to `key`, or else to the gap where it would be.
    bool seek(Term key, Path &path) const {
        const bool all_small = other_keys_ == 0 && key.is_small();
        for (Node *node = root_; node != nullptr;) {
            unsigned index = 0;
            bool is_found = false;
            if (all_small) {
                index = count_smalls_below(*node, key);
                is_found = index < node->count && node->keys[index] == key;
            } else {
                for (unsigned end = node->count; index < end && !is_found;) {
                    const unsigned middle = (index + end) / 2;
                    const int order = compare(key, node->keys[middle]);
                    is_found = order == 0;
                    if (order < 0) {
                        end = middle;
                    } else {
                        index = middle + unsigned(!is_found);
                    }
                }
            }
            path.push(node, index);
            if (is_found) return true;
            node = node->is_leaf ? nullptr : node->children()[index];
        }
        return false;
    }

    void seek_beyond(Term key, Direction direction, Path &path) const {
        if (seek(key, path)) {
            path.advance(direction);
        } else {
            path.leave_gap(direction);
        }
    }

    static void prefetch_ahead(Path &path, Direction direction) {
        constexpr unsigned kDistance = 4;
        if (path.empty()) return;
        const auto [node, index] = path.last();
        const unsigned ahead = direction == Direction::forward ? index + kDistance : index - kDistance;
        if (ahead < node->count) __builtin_prefetch(node->objects[ahead]);
    }

    /// Puts `item` in a gap, and splits each node on the way up that this fills.
    void insert_at(Path &path, Node::Item item) {
        Node *upper_half = nullptr;
        while (!path.empty()) {
            const auto [node, index] = path.pop();
            node->insert(index, item, index + 1, upper_half);
            if (node->count < Node::kCapacity) return;
            constexpr unsigned kMiddle = Node::kCapacity / 2;
            upper_half = make_node(node->is_leaf);
            upper_half->append(*node, kMiddle + 1);
            item = node->item(kMiddle);
            node->count = kMiddle;
        }
        Node *lower_half = std::exchange(root_, make_node(root_ == nullptr));
        if (lower_half != nullptr) root_->children()[0] = lower_half;
        root_->insert(0, item, 1, upper_half);
    }

    /// `node` has lost an item, and `path` leads to its parent.
    void restore_balance(Path &path, Node *node) {
        while (node->count < Node::kLeast && !path.empty()) {
            const auto [parent, child] = path.pop();
            const unsigned between = child == 0 ? 0 : child - 1;
            Node &left = *parent->children()[between];
            Node &right = *parent->children()[between + 1];
            const Node::Item separator = parent->item(between);
            if (left.count > Node::kLeast) {
                parent->set(between, left.item(left.count - 1));
                right.insert(0, separator, 0, left.remove(left.count - 1, left.count));
            } else if (right.count > Node::kLeast) {
                parent->set(between, right.item(0));
                left.insert(left.count, separator, left.count + 1, right.remove(0, 0));
            } else {
                left.set(left.count++, separator);
                left.append(right, 0);
                free_node(parent->remove(between, between + 1));
            }
            node = parent;
        }
        if (root_->count == 0)
            free_node(std::exchange(root_, root_->is_leaf ? nullptr : root_->children()[0]));
    }

    /// Frees the last leaf, with the item before it. A branch that has lost all its children counts as a
    /// leaf.
    void dispose_last_node() {
        Path path;
        path.enter(root_, Direction::backward);
        Node *leaf = path.pop().node;
        for (Object *object : std::span(leaf->objects, leaf->count)) __builtin_prefetch(object);
        for (Object *object : std::span(leaf->objects, leaf->count)) object->destroy();
        free_memory(leaf);
        if (path.empty()) {
            root_ = nullptr;
        } else if (Node *parent = path.last().node; parent->count == 0) {
            parent->is_leaf = true;
        } else {
            parent->objects[--parent->count]->destroy();
        }
    }

    Node *make_node(bool is_leaf) {
        bytes_ += Node::bytes_for(is_leaf);
        Node *node = new (allocate_memory(Node::bytes_for(is_leaf))) Node;
        node->count = 0;
        node->is_leaf = is_leaf;
        return node;
    }

    void free_node(Node *node) {
        bytes_ -= Node::bytes_for(node->is_leaf);
        free_memory(node);
    }

    void discard_item(Node::Item item) {
        other_keys_ -= !item.key.is_small();
        discard(*item.object);
    }

    Node *root_ = nullptr;
    std::size_t other_keys_ = 0;  ///< How many keys are not small integers.
    mutable Finger finger_;
    mutable Mutex finger_mutex_;
};

}  // namespace

std::unique_ptr<Store> make_tree_store(std::size_t key_index) {
    return std::make_unique<TreeStore>(key_index);
}

}  // namespace clause::ets
