// A hash table keyed by a word, which takes no memory until it is used. An Entry is trivially copyable
// and has a `Word key`, which is never zero. Adding or erasing moves entries.
#pragma once

#include <new>
#include <span>

#include "core/memory/allocator.hpp"
#include "core/term/term.hpp"

namespace clause {

template <class Entry>
class WordTable {
  public:
    WordTable() = default;
    WordTable(const WordTable &) = delete;
    WordTable &operator=(const WordTable &) = delete;
    ~WordTable() {
        if (slots_ != nullptr) free_memory(slots_);
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::size_t bytes() const { return capacity_ * sizeof(Entry); }

    /// Null if there is none.
    Entry *find(Word key) const {
        if (size_ == 0) return nullptr;
        Entry &slot = slot_for(key);
        return slot.key == 0 ? nullptr : &slot;
    }
    Entry &find_or_add(Word key) {
        if (size_ * 4 >= capacity_ * 3) resize(capacity_ == 0 ? kFirstCapacity : capacity_ * 2);
        Entry &slot = slot_for(key);
        if (slot.key == 0) {
            slot.key = key;
            ++size_;
        }
        return slot;
    }
    void erase(Entry &entry) {
        const std::uint32_t mask = capacity_ - 1;
        std::uint32_t hole = &entry - slots_;
        for (std::uint32_t index = (hole + 1) & mask; slots_[index].key != 0; index = (index + 1) & mask) {
            if (((index - home_of(slots_[index].key)) & mask) < ((index - hole) & mask)) continue;
            slots_[hole] = slots_[index];
            hole = index;
        }
        slots_[hole] = Entry{};
        if (--size_ < capacity_ / 16) resize(capacity_ / 4);
    }
    template <class Action>
    void for_each(Action action) const {
        for (Entry &slot : std::span(slots_, capacity_)) {
            if (slot.key != 0) action(slot);
        }
    }

  private:
    static constexpr std::uint32_t kFirstCapacity = 4;

    std::uint32_t home_of(Word key) const { return ((key * 0x9E3779B97F4A7C15 >> 32) * capacity_) >> 32; }
    Entry &slot_for(Word key) const {
        std::uint32_t index = home_of(key);
        while (slots_[index].key != key && slots_[index].key != 0) index = (index + 1) & (capacity_ - 1);
        return slots_[index];
    }
    [[gnu::noinline]] void resize(std::uint32_t capacity) {
        void *memory = try_allocate_memory(Word{capacity} * sizeof(Entry));
        if (memory == nullptr && size_ + 1 < capacity_) {
            // The table goes on fuller than it should be, and whoever filled it is killed.
            if (capacity > capacity_) report_out_of_memory();
            return;
        }
        const std::span old(slots_, capacity_);
        slots_ = static_cast<Entry *>(memory != nullptr ? memory : allocate_memory(capacity * sizeof(Entry)));
        capacity_ = capacity;
        for (Entry &slot : std::span(slots_, capacity_)) new (&slot) Entry{};
        for (const Entry &entry : old) {
            if (entry.key != 0) slot_for(entry.key) = entry;
        }
        free_memory(old.data());
    }

    Entry *slots_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
};

}  // namespace clause
