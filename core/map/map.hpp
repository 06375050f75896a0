// Maps: flat up to 32 keys (views.hpp), then a hash trie (hash_node.hpp). Equal maps have the same shape,
// so they iterate alike. An operation that changes nothing gives back the map that it was given.
#pragma once

#include <span>

#include "core/map/hash_node.hpp"
#include "core/term/views.hpp"

namespace clause {

class Heap;

/// None if `key` is absent.
Term map_find(Map map, Term key);

Term map_put(Heap &heap, Map map, Term key, Term value);

/// None if `key` is absent.
Term map_update(Heap &heap, Map map, Term key, Term value);

Term map_remove(Heap &heap, Map map, Term key);

// In `pairs`, keys and values alternate; they are in any order, and of equal keys the last wins.

/// None if memory ran out.
Term make_map(Heap &heap, std::span<const Term> pairs);

/// Copies a flat map once, and goes on sharing its keys if none is new. None if memory ran out.
Term map_put_all(Heap &heap, Map map, std::span<const Term> pairs);

/// The values of `winner` replace those of `base`. None if memory ran out.
Term map_merge(Heap &heap, Map base, Map winner);

/// `for (MapCursor cursor(map); cursor.next();) use(cursor.key(), cursor.value());`
/// A flat map is visited in map-key order. A cursor is valid until the next safepoint; a bookmark lasts.
class MapCursor {
  public:
    static constexpr std::int64_t kStart = 0;

    // NOLINTNEXTLINE(*-member-init): levels are set as they are entered.
    explicit MapCursor(Map map) : map_(map) {
        if (!map.is_flat()) return;
        // Each is the word before the first.
        key_ = FlatMap(map).keys().fields() - 1;
        value_ = map.fields();
        left_ = map.size();
    }

    bool next() {
        if (left_ == 0) return !map_.is_flat() && next_node();
        --left_;
        key_ += stride_;
        value_ += stride_;
        return true;
    }
    Term key() const { return *key_; }
    Term value() const { return *value_; }

    /// Whether a bookmark can be taken here: that is so at least once in 32 entries, collisions aside.
    bool can_pause() const { return left_ == 0; }
    /// A small integer that stands for the place after the current entry.
    std::int64_t bookmark() const;
    /// Moves a new cursor to a bookmark. False if it is not one of this map.
    [[nodiscard]] bool resume(std::int64_t bookmark);

  private:
    /// A node on the way down, and how many of its children have been entered.
    struct Level {
        const Term *children;
        std::uint8_t count;
        std::uint8_t entered;
    };

    bool next_node();
    void descend(HashNode node);

    Map map_;
    const Term *key_ = nullptr;
    const Term *value_ = nullptr;
    std::size_t left_ = 0;
    unsigned stride_ = 1;
    unsigned depth_ = 0;
    bool started_ = false;
    Level levels_[HashNode::kLevels + 1];
};

}  // namespace clause
