// Sets and bags. Chains lie in an array of entries in the order in which their keys came, and an
// open-addressed index of hashes points into that array. So a miss touches only the index, growing
// touches no object, and traversals walk memory roughly as it was allocated.
//
// Each entry has a serial number that only rises along the array. That number is a scan's position, which
// no insertion, erasure or rebuilding can upset. Traversals go from the newest key to the oldest, so that
// one which inserts as it goes comes to an end.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "builtins/ets/store.hpp"
#include "core/builtin/builtin.hpp"
#include "core/memory/allocator.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause::ets {
namespace {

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

class HashStore final : public Store {
  public:
    HashStore(TableType type, std::size_t key_index) : Store(key_index), type_(type) {}
    ~HashStore() override {
        for (const Entry &entry : std::span(arrays_.entries, arrays_.used))
            Object::destroy_chain(entry.chain);
        free_memory(arrays_.buckets);
    }

    Object *find(Term key) const override {
        const Bucket *bucket = find_bucket(key, internal_hash(key));
        return bucket == nullptr ? nullptr : arrays_.entry_of(*bucket).live_chain();
    }

    bool insert(Object &object) override {
        const Term key = key_of(object);
        const std::uint32_t hash = internal_hash(key);
        if (const Bucket *bucket = find_bucket(key, hash)) {
            add_to_entry(arrays_.entry_of(*bucket), object);
            return true;
        }
        if (arrays_.used == arrays_.capacity() && !rebuild()) {
            object.destroy();
            return false;
        }
        arrays_.entries[arrays_.used++] = {next_serial_++, false, false, &object};
        arrays_.add({hash, std::uint32_t(arrays_.used)});
        ++keys_;
        count_in(object);
        return true;
    }

    void erase(Term key, Erase which) override {
        Bucket *bucket = find_bucket(key, internal_hash(key));
        if (bucket == nullptr) return;
        Entry &entry = arrays_.entry_of(*bucket);
        if (entry.is_tombstone || !thin_out(entry, which)) return;
        bury(entry);
        if (!is_fixed_) remove(*bucket);
    }

    std::unique_ptr<Store> detach() override {
        auto former = std::make_unique<HashStore>(type_, key_index_);
        if (is_fixed_) {
            charge_reductions(size_ / 8);
            for (Entry &entry : std::span(arrays_.entries, arrays_.used)) {
                if (entry.live_chain() != nullptr && thin_out(entry, Erase::all)) bury(entry);
            }
        } else {
            std::swap(arrays_, former->arrays_);
            keys_ = size_ = bytes_ = 0;
        }
        return former;
    }

    bool dispose(WorkBudget &budget) override {
        while (arrays_.used != 0 && budget.spend(4)) {
            prefetch_before(arrays_.used);
            Object *&chain = arrays_.entries[arrays_.used - 1].chain;
            if (chain != nullptr) std::exchange(chain, chain->next)->destroy();
            if (chain == nullptr) --arrays_.used;
        }
        return arrays_.used == 0;
    }

    Object *first(Direction /*direction*/) override { return chain_before(arrays_.used); }

    std::optional<Object *> next(Term key, Direction /*direction*/) override {
        // A traversal asks about the key that it was just given, which saves hashing it.
        const bool is_latest = latest_ < arrays_.used && arrays_.entries[latest_].chain != nullptr &&
                               exactly_equal(key, key_of(*arrays_.entries[latest_].chain));
        if (is_latest) return chain_before(latest_);
        const Bucket *bucket = find_bucket(key, internal_hash(key));
        if (bucket == nullptr) return std::nullopt;
        return chain_before(bucket->entry_number - 1);
    }

    std::size_t slot_count() const override { return arrays_.used; }
    Object *slot(std::size_t number) override { return arrays_.entries[number].live_chain(); }

    Term scan(Term position, Direction /*direction*/, Visitor &visitor) const override {
        for (std::size_t end = position.is_none() ? arrays_.used : index_of(position.small_value());
             end != 0;) {
            prefetch_before(end);
            const Entry &entry = arrays_.entries[--end];
            if (entry.live_chain() != nullptr && !visitor.visit(*entry.chain))
                return Term::small(entry.serial);
        }
        return Term::none();
    }

    void set_fixed(bool is_fixed) override {
        is_fixed_ = is_fixed;
        if (is_fixed) return;
        charge_reductions(tombstones_.size() / 4);
        for (const Word serial : std::exchange(tombstones_, {})) {
            Entry &entry = arrays_.entries[index_of(serial)];
            entry.is_listed = false;
            if (!entry.is_tombstone) continue;
            const Term key = key_of(*entry.chain);
            remove(*find_bucket(key, internal_hash(key)));
        }
    }

    /// Buckets; the mean, deviation, expected deviation, least and most of the keys that hash to one;
    /// tombstones; locks.
    Term statistics(Heap &heap) const override {
        std::vector<std::uint32_t> loads(std::max(arrays_.bucket_count, Arrays::kLeastBuckets));
        double squares = 0;
        std::int64_t tombstones = 0;
        for (const Bucket bucket : std::span(arrays_.buckets, arrays_.bucket_count)) {
            if (bucket.entry_number == 0) continue;
            squares += 2 * loads[arrays_.wrap(bucket.hash)]++ + 1;
            tombstones += arrays_.entry_of(bucket).is_tombstone;
        }
        const double buckets = loads.size();
        const double mean = keys_ / buckets;
        const auto [least, most] = std::ranges::minmax(loads);
        return heap.tuple(Term::small(loads.size()), heap.make_float(mean),
                          heap.make_float(std::sqrt(squares / buckets - mean * mean)),
                          heap.make_float(std::sqrt(mean * (1 - 1 / buckets))), Term::small(least),
                          Term::small(most), Term::small(tombstones), Term::small(1));
    }

  private:
    CLAUSE_INLINE Bucket *find_bucket(Term key, std::uint32_t hash) const {
        if (keys_ == 0) return nullptr;
        for (std::size_t index = arrays_.wrap(hash);; index = arrays_.wrap(index + 1)) {
            Bucket &bucket = arrays_.buckets[index];
            if (bucket.entry_number == 0) return nullptr;
            if (bucket.hash == hash && exactly_equal(key, key_of(*arrays_.entry_of(bucket).chain)))
                return &bucket;
        }
    }

    /// The first entry whose serial number is not below `serial`.
    std::size_t index_of(Word serial) const {
        const auto is_older = [serial](const Entry &entry) { return entry.serial < serial; };
        return std::partition_point(arrays_.entries, arrays_.entries + arrays_.used, is_older) -
               arrays_.entries;
    }

    Object *chain_before(std::size_t end) {
        for (latest_ = end; latest_-- != 0;) {
            if (Object *chain = arrays_.entries[latest_].live_chain()) return chain;
        }
        return nullptr;
    }

    void prefetch_before(std::size_t index) const {
        constexpr std::size_t kDistance = 8;
        if (index >= kDistance) __builtin_prefetch(arrays_.entries[index - kDistance].chain);
    }

    void add_to_entry(Entry &entry, Object &object) {
        if (entry.is_tombstone) {
            entry.is_tombstone = false;
            entry.chain->destroy();
        } else if (type_ == TableType::set) {
            discard(*entry.chain);
        } else if (type_ == TableType::bag && holds(*entry.chain, object.tuple())) {
            object.destroy();
            return;
        } else {
            object.next = entry.chain;
        }
        entry.chain = &object;
        count_in(object);
    }

    static bool holds(const Object &chain, Tuple tuple) {
        std::size_t compared = 0;
        const Object *object = &chain;
        for (; object != nullptr && !exactly_equal(object->tuple(), tuple); object = object->next) ++compared;
        charge_reductions(compared / 8);
        return object != nullptr;
    }

    /// Discards the chosen objects of a chain. If that means all, it leaves the last one and gives true.
    bool thin_out(Entry &entry, Erase which) {
        for (Object **link = &entry.chain; *link != nullptr;) {
            Object &object = **link;
            if (which == Erase::marked && !object.is_marked()) {
                link = &object.next;
                continue;
            }
            if (entry.chain->next == nullptr) return true;
            *link = object.next;
            discard(object);
        }
        return false;
    }

    /// Makes a tombstone of an entry that has one object.
    void bury(Entry &entry) {
        --size_;
        bytes_ -= entry.chain->bytes();
        entry.is_tombstone = true;
        if (!is_fixed_ || entry.is_listed) return;
        entry.is_listed = true;
        tombstones_.push_back(Word{entry.serial});
    }

    /// Makes a hole of a tombstone.
    void remove(Bucket &bucket) {
        std::exchange(arrays_.entry_of(bucket).chain, nullptr)->destroy();
        while (arrays_.used != 0 && arrays_.entries[arrays_.used - 1].chain == nullptr) --arrays_.used;
        --keys_;

        // Each later bucket of the run moves into the gap, unless that would put it before its home.
        std::size_t gap = &bucket - arrays_.buckets;
        for (std::size_t index = arrays_.wrap(gap + 1); arrays_.buckets[index].entry_number != 0;
             index = arrays_.wrap(index + 1)) {
            if (arrays_.wrap(index - arrays_.buckets[index].hash) < arrays_.wrap(index - gap)) continue;
            arrays_.buckets[gap] = arrays_.buckets[index];
            gap = index;
        }
        arrays_.buckets[gap] = {};

        constexpr std::size_t kLeastWorthShrinking = 128;
        if (arrays_.bucket_count >= kLeastWorthShrinking && keys_ < arrays_.capacity() / 8) rebuild();
    }

    /// Moves to arrays without holes that have room for half as many keys again. False if there is no memory.
    bool rebuild() {
        std::size_t count = Arrays::kLeastBuckets;
        while (Arrays::capacity_of(count) <= keys_ + keys_ / 2) count *= 2;
        auto *buckets = static_cast<Bucket *>(try_allocate_memory(Arrays::bytes_of(count)));
        if (buckets == nullptr) return false;
        std::memset(buckets, 0, count * sizeof(Bucket));
        const Arrays old =
            std::exchange(arrays_, {buckets, reinterpret_cast<Entry *>(buckets + count), count, 0});

        for (Entry &entry : std::span(old.entries, old.used)) {
            if (entry.chain == nullptr) continue;
            arrays_.entries[arrays_.used++] = entry;
            entry.serial = arrays_.used;  // Tells the loop below where it went.
        }
        const bool has_moved = arrays_.used != old.used;
        for (const Bucket bucket : std::span(old.buckets, old.bucket_count)) {
            if (bucket.entry_number == 0) continue;
            arrays_.add(has_moved ? Bucket{bucket.hash, std::uint32_t(old.entry_of(bucket).serial)} : bucket);
        }
        free_memory(old.buckets);
        bytes_ += Arrays::bytes_of(count) - Arrays::bytes_of(old.bucket_count);
        charge_reductions(old.used / WorkBudget::kUnitsPerReduction);
        return true;
    }

    Arrays arrays_;
    std::size_t keys_ = 0;    ///< Buckets in use: entries with a chain, tombstones included.
    std::size_t latest_ = 0;  ///< Where `first` or `next` last stopped; only a guess, as entries move.
    Word next_serial_ = 0;
    std::vector<Word> tombstones_;  ///< Their serial numbers.
    TableType type_;
    bool is_fixed_ = false;
};

}  // namespace

std::unique_ptr<Store> make_hash_store(TableType type, std::size_t key_index) {
    return std::make_unique<HashStore>(type, key_index);
}

}  // namespace clause::ets
