#include "builtins/ets/hash_arrays.hpp"

#include <algorithm>

#include "core/memory/allocator.hpp"

namespace clause::ets {
namespace {

/// The next of `count` items, as many as `units` pay for, beyond the `done` ones.
template <class Item>
std::span<Item> take(Item *items, std::size_t count, std::size_t &done, std::int64_t &units) {
    const std::span portion(items + done, std::size_t(std::clamp<std::int64_t>(units, 0, count - done)));
    done += portion.size();
    units -= portion.size();
    return portion;
}

}  // namespace

std::optional<Rebuilding> Rebuilding::begin(std::size_t keys) {
    std::size_t count = Arrays::kLeastBuckets;
    while (Arrays::capacity_of(count) <= keys + keys / 2) count *= 2;
    auto *buckets = static_cast<Bucket *>(try_allocate_memory(Arrays::bytes_of(count)));
    if (buckets == nullptr) return std::nullopt;
    Rebuilding rebuilding;
    rebuilding.fresh = {buckets, reinterpret_cast<Entry *>(buckets + count), count, 0};
    return rebuilding;
}

// Each loop gets units only once those before it have ended.
bool Rebuilding::advance(const Arrays &old, std::int64_t &units) {
    std::ranges::fill(take(fresh.buckets, fresh.bucket_count, buckets_cleared_, units), Bucket{});
    for (Entry &entry : take(old.entries, old.used, entries_moved_, units)) {
        if (entry.chain == nullptr) continue;
        fresh.entries[fresh.used++] = entry;
        entry.serial = fresh.used;  // Tells the loop below where it went.
    }
    const bool has_moved = fresh.used != old.used;
    for (const Bucket bucket : take(old.buckets, old.bucket_count, buckets_moved_, units)) {
        if (bucket.entry_number == 0) continue;
        fresh.add(has_moved ? Bucket{bucket.hash, std::uint32_t(old.entry_of(bucket).serial)} : bucket);
    }
    return buckets_cleared_ == fresh.bucket_count && buckets_moved_ == old.bucket_count;
}

}  // namespace clause::ets
