// The memory of a hash store: entries in the order in which their keys came, and an open-addressed index of
// hashes that points to them.
#pragma once

#include <optional>

#include "builtins/ets/object.hpp"

namespace clause::ets {

struct Entry {
    Word serial : 62;
    Word is_tombstone : 1;  ///< Erased while the store was fixed; `chain` is one object, kept for its key.
    Word is_listed : 1;     ///< In the list of tombstones, where it stays if its key comes back.
    Object *chain;          ///< Null in a hole.

    Object *live_chain() const { return is_tombstone ? nullptr : chain; }
};

struct Bucket {
    std::uint32_t hash;
    std::uint32_t entry_number;  ///< One-based; 0 in a free bucket.
};

/// The index and the entries, in one allocation.
struct Arrays {
    static constexpr std::size_t kLeastBuckets = 8;
    static constexpr std::size_t capacity_of(std::size_t buckets) { return buckets / 4 * 3; }
    static constexpr Word bytes_of(std::size_t buckets) {
        return Word{buckets} * sizeof(Bucket) + Word{capacity_of(buckets)} * sizeof(Entry);
    }

    Bucket *buckets = nullptr;
    Entry *entries = nullptr;
    std::size_t bucket_count = 0;
    std::size_t used = 0;  ///< Entries, holes included. The last is never a hole.

    std::size_t capacity() const { return capacity_of(bucket_count); }
    std::size_t wrap(std::size_t index) const { return index & (bucket_count - 1); }
    Entry &entry_of(Bucket bucket) const { return entries[bucket.entry_number - 1]; }
    void add(Bucket bucket) const {
        std::size_t index = wrap(bucket.hash);
        while (buckets[index].entry_number != 0) index = wrap(index + 1);
        buckets[index] = bucket;
    }
};

/// A move to arrays without holes, in portions. Meanwhile the old arrays own the objects, and are good for
/// nothing else.
class Rebuilding {
  public:
    /// With room for half as many keys again. Nothing if there is no memory.
    static std::optional<Rebuilding> begin(std::size_t keys);

    /// Works until it is done, which makes it true, or `units` are spent.
    bool advance(const Arrays &old, std::int64_t &units);

    Arrays fresh;

  private:
    std::size_t buckets_cleared_ = 0;
    std::size_t entries_moved_ = 0;
    std::size_t buckets_moved_ = 0;
};

}  // namespace clause::ets
