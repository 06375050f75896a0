// A hash table of pointers that threads read without a lock. Entries are added under a lock of the
// caller's, and are never removed. Outgrown arrays are kept for late readers: at most as much again.
#pragma once

#include <cstdint>
#include <memory>

#include "core/support/target.hpp"

namespace clause {

template <class Entry>
class PublishedTable {
  public:
    constexpr PublishedTable() = default;
    PublishedTable(const PublishedTable &) = delete;
    PublishedTable &operator=(const PublishedTable &) = delete;
    ~PublishedTable() { delete array_.load(); }

    std::size_t size() const { return size_; }

    /// The entry added under `hash` for which `matches` holds, or null.
    template <class Matches>
    CLAUSE_INLINE Entry *find(std::uint32_t hash, Matches matches) const {
        const Array *array = array_.load();
        if (array == nullptr) return nullptr;
        for (std::uint32_t index = hash;; ++index) {
            const Slot &slot = array->slots[index & array->mask];
            Entry *entry = slot.entry.load();
            if (entry == nullptr || (slot.hash == hash && matches(*entry))) return entry;
        }
    }

    void add(std::uint32_t hash, Entry &entry) {
        if (array_.load() == nullptr || size_ * 2 > array_.load()->mask) grow();
        array_.load()->add(hash, entry);
        ++size_;
    }

  private:
    struct Slot {
        std::uint32_t hash = 0;
        Atomic<Entry *> entry;
    };
    struct Array {
        std::uint32_t mask;
        std::unique_ptr<Slot[]> slots;
        std::unique_ptr<Array> outgrown;

        void add(std::uint32_t hash, Entry &entry) {
            std::uint32_t index = hash;
            while (slots[index & mask].entry.load() != nullptr) ++index;
            slots[index & mask].hash = hash;
            slots[index & mask].entry.store(&entry);
        }
    };

    void grow() {
        constexpr std::uint32_t kFirstCapacity = 64;
        std::unique_ptr<Array> old(array_.load());
        const std::uint32_t old_capacity = old == nullptr ? 0 : old->mask + 1;
        const std::uint32_t capacity = old == nullptr ? kFirstCapacity : old_capacity * 2;
        auto *array = new Array{capacity - 1, std::make_unique<Slot[]>(capacity), nullptr};
        for (std::uint32_t index = 0; index < old_capacity; ++index) {
            const Slot &slot = old->slots[index];
            if (Entry *entry = slot.entry.load()) array->add(slot.hash, *entry);
        }
        if (kHasThreads) array->outgrown = std::move(old);
        array_.store(array);
    }

    Atomic<Array *> array_;
    std::uint32_t size_ = 0;
};

}  // namespace clause
