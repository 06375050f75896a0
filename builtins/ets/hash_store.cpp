// Sets and bags. Chains lie in an array of entries in the order in which their keys came, and an
// open-addressed index of hashes points into that array. So a miss touches only the index, growing
// touches no object, and traversals walk memory roughly as it was allocated.
//
// Each entry has a serial number that only rises along the array. That number is a scan's position, which
// no insertion, erasure or rebuilding can upset. Traversals go from the newest key to the oldest, so that
// one which inserts as it goes comes to an end.
#include <algorithm>
#include <utility>
#include <vector>

#include "builtins/ets/hash_arrays.hpp"
#include "builtins/ets/store.hpp"
#include "core/builtin/portions.hpp"
#include "core/memory/allocator.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause::ets {
namespace {

class HashStore final : public Store {
  public:
    HashStore(TableType type, std::size_t key_index) : Store(key_index), type_(type) {}
    ~HashStore() override {
        for (const Entry &entry : std::span(arrays_.entries, arrays_.used))
            Object::destroy_chain(entry.chain);
        free_memory(arrays_.buckets);
        if (rebuilding_) free_memory(rebuilding_->fresh.buckets);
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
        if (is_full() && !rebuild_at_once()) {
            object.destroy();
            return false;
        }
        arrays_.entries[arrays_.used++] = {next_serial_++, false, false, &object};
        arrays_.add({hash, std::uint32_t(arrays_.used)});
        ++keys_;
        if (is_full() && is_large()) has_chores_ = true;
        count_in(object);
        return true;
    }

    void erase(Term key, Erase which) override {
        Bucket *bucket = find_bucket(key, internal_hash(key));
        if (bucket == nullptr) return;
        Entry &entry = arrays_.entry_of(*bucket);
        if (entry.is_tombstone || !thin_out(entry, which)) return;
        bury(entry);
        if (is_fixed_) {
            list_tombstone(entry);
        } else {
            remove(*bucket);
        }
    }

    std::unique_ptr<Store> detach() override {
        auto former = std::make_unique<HashStore>(type_, key_index_);
        if (is_fixed_) {
            entries_to_bury_ = arrays_.used;
            begin_chores();
        } else {
            std::swap(arrays_, former->arrays_);
            keys_ = size_ = bytes_ = 0;
        }
        return former;
    }

    bool dispose(std::int64_t &units) override {
        for (; arrays_.used != 0 && units > 0; units -= 4) {
            prefetch_before(arrays_.used);
            Object *&chain = arrays_.entries[arrays_.used - 1].chain;
            if (chain != nullptr) std::exchange(chain, chain->next)->destroy();
            if (chain == nullptr) --arrays_.used;
        }
        return arrays_.used == 0;
    }

    bool do_chores(std::int64_t &units) override {
        if (!has_chores_) return true;
        if (!rebuilding_) {
            if (!bury_entries(units) || !remove_tombstones(units)) return false;
            if (is_full() || is_sparse()) rebuilding_ = Rebuilding::begin(keys_);
        }
        if (rebuilding_) {
            if (!rebuilding_->advance(arrays_, units)) return false;
            adopt(std::exchange(rebuilding_, {})->fresh);
        }
        // The store may have been unfixed in the middle of a rebuilding.
        has_chores_ = !is_fixed_ && !tombstones_.empty();
        return !has_chores_;
    }

    Object *first(Direction /*direction*/) const override { return chain_before(arrays_.used); }

    std::optional<Object *> next(Term key, Direction /*direction*/) const override {
        // A traversal asks about the key that it was just given, which saves hashing it.
        const std::size_t latest = latest_.load();
        const bool is_latest = latest < arrays_.used && arrays_.entries[latest].chain != nullptr &&
                               exactly_equal(key, key_of(*arrays_.entries[latest].chain));
        if (is_latest) return chain_before(latest);
        const Bucket *bucket = find_bucket(key, internal_hash(key));
        if (bucket == nullptr) return std::nullopt;
        return chain_before(bucket->entry_number - 1);
    }

    std::size_t slot_count() const override { return arrays_.used; }
    Object *slot(std::size_t number) const override { return arrays_.entries[number].live_chain(); }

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
        if (!is_fixed && !tombstones_.empty()) begin_chores();
    }

    void survey(Spread &spread) const override {
        std::vector<std::uint32_t> loads(std::max(arrays_.bucket_count, Arrays::kLeastBuckets));
        for (const Bucket bucket : std::span(arrays_.buckets, arrays_.bucket_count)) {
            if (bucket.entry_number == 0) continue;
            spread.sum_of_squares += 2 * loads[arrays_.wrap(bucket.hash)]++ + 1;
            spread.tombstones += arrays_.entry_of(bucket).is_tombstone;
        }
        const auto [least, most] = std::ranges::minmax(loads);
        ++spread.parts;
        spread.buckets += loads.size();
        spread.keys += keys_;
        spread.least = std::min<std::int64_t>(spread.least, least);
        spread.most = std::max<std::int64_t>(spread.most, most);
    }

  private:
    bool is_full() const { return arrays_.used == arrays_.capacity(); }
    bool is_sparse() const {
        constexpr std::size_t kLeastWorthShrinking = 128;
        return arrays_.bucket_count >= kLeastWorthShrinking && keys_ < arrays_.capacity() / 8;
    }
    /// Too large to rebuild at once.
    bool is_large() const { return arrays_.bucket_count > 1 << 14; }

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

    Object *chain_before(std::size_t end) const {
        while (end-- != 0) {
            if (Object *chain = arrays_.entries[end].live_chain()) {
                latest_.store(end);
                return chain;
            }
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
    }

    void list_tombstone(Entry &entry) {
        if (entry.is_listed) return;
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

        if (!is_sparse()) return;
        if (is_large()) {
            has_chores_ = true;
        } else {
            rebuild_at_once();
        }
    }

    /// Does the first portion, which for most stores is all.
    void begin_chores() {
        has_chores_ = true;
        run_portion([this](std::int64_t &units) { return do_chores(units); });
    }

    bool bury_entries(std::int64_t &units) {
        for (; entries_to_bury_ != 0 && units > 0; units -= 4) {
            Entry &entry = arrays_.entries[--entries_to_bury_];
            if (entry.live_chain() == nullptr) continue;
            thin_out(entry, Erase::all);
            bury(entry);
            list_tombstone(entry);
        }
        return entries_to_bury_ == 0;
    }

    bool remove_tombstones(std::int64_t &units) {
        if (is_fixed_) return true;
        for (; !tombstones_.empty(); units -= 16) {
            if (units <= 0) return false;
            Entry &entry = arrays_.entries[index_of(tombstones_.back())];
            tombstones_.pop_back();
            entry.is_listed = false;
            if (!entry.is_tombstone) continue;
            const Term key = key_of(*entry.chain);
            remove(*find_bucket(key, internal_hash(key)));
        }
        tombstones_.shrink_to_fit();
        return true;
    }

    /// False if there is no memory.
    bool rebuild_at_once() {
        std::optional<Rebuilding> rebuilding = Rebuilding::begin(keys_);
        if (!rebuilding) return false;
        std::int64_t units = INT64_MAX;
        rebuilding->advance(arrays_, units);
        charge_work(INT64_MAX - units);
        adopt(rebuilding->fresh);
        return true;
    }

    void adopt(const Arrays &fresh) {
        bytes_ += Arrays::bytes_of(fresh.bucket_count) - Arrays::bytes_of(arrays_.bucket_count);
        free_memory(std::exchange(arrays_, fresh).buckets);
    }

    Arrays arrays_;
    std::size_t keys_ = 0;  ///< Buckets in use: entries with a chain, tombstones included.
    Word next_serial_ = 0;
    std::vector<Word> tombstones_;  ///< Their serial numbers.
    TableType type_;
    bool is_fixed_ = false;
    std::size_t entries_to_bury_ = 0;  ///< Of a fixed store that is being emptied.
    std::optional<Rebuilding> rebuilding_;
    /// Where `first` or `next` last stopped; only a guess, as entries move and readers share it.
    mutable Atomic<std::size_t> latest_;
};

}  // namespace

std::unique_ptr<Store> make_hash_store(TableType type, std::size_t key_index) {
    return std::make_unique<HashStore>(type, key_index);
}

}  // namespace clause::ets
