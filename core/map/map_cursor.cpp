// A trie is visited node by node, each node's entries before its children. A bookmark names the node that
// has just been visited: a 1, then four bits for the child taken at each level.
#include "core/map/map.hpp"

namespace clause {

void MapCursor::descend(HashNode node) {
    levels_[depth_++] = {node.children().data(), std::uint8_t(node.children().size()), 0};
    key_ = node.entries().data();
    value_ = key_ + 1;
    left_ = node.entries().size() / 2;
    stride_ = 2;
}

bool MapCursor::next_node() {
    if (!started_) {
        started_ = true;
        descend(HashNode::root_of(map_));
    }
    while (left_ == 0) {
        if (depth_ == 0) return false;
        Level &level = levels_[depth_ - 1];
        if (level.entered == level.count) {
            --depth_;
        } else {
            descend(HashNode::inner(level.children[level.entered++]));
        }
    }
    --left_;
    return true;
}

std::int64_t MapCursor::bookmark() const {
    CLAUSE_ASSERT(can_pause());
    if (!started_ && !map_.is_flat()) return kStart;
    std::int64_t path = 1;
    for (unsigned level = 0; level + 1 < depth_; ++level) {
        path = path << HashNode::kSlotBits | (levels_[level].entered - 1);
    }
    return path;
}

bool MapCursor::resume(std::int64_t bookmark) {
    if (bookmark == kStart) return true;
    unsigned bits = std::bit_width(Word(bookmark)) - 1;
    if (bits % HashNode::kSlotBits != 0) return false;
    started_ = true;
    left_ = 0;
    if (map_.is_flat()) return bits == 0;
    descend(HashNode::root_of(map_));
    while (bits != 0) {
        bits -= HashNode::kSlotBits;
        Level &level = levels_[depth_ - 1];
        const unsigned child = (Word(bookmark) >> bits) % HashNode::kSlots;
        if (child >= level.count) return false;
        level.entered = child + 1;
        descend(HashNode::inner(level.children[child]));
    }
    left_ = 0;
    return true;
}

}  // namespace clause
