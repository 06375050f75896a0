// The explicit stack of a walk over a term. Shallow terms never leave the inline storage.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "core/memory/allocator.hpp"

namespace clause {

template <class T, std::size_t kInline = 32>
class WorkStack {
    static_assert(std::is_trivially_copyable_v<T>);

  public:
    WorkStack() = default;  // NOLINT(*-member-init): the inline storage is written before it is read.
    WorkStack(const WorkStack &) = delete;
    WorkStack &operator=(const WorkStack &) = delete;
    ~WorkStack() {
        if (capacity_ != kInline) free_memory(items_);
    }

    bool empty() const { return size_ == 0; }
    std::size_t size() const { return size_; }
    T *data() { return items_; }
    T &operator[](std::size_t index) { return items_[index]; }
    T &top() { return items_[size_ - 1]; }
    T pop() { return items_[--size_]; }
    void truncate(std::size_t size) { size_ = size; }
    void push(T item) {
        if (size_ == capacity_) [[unlikely]]
            grow();
        items_[size_++] = item;
    }

  private:
    [[gnu::noinline]] void grow() {
        T *larger = static_cast<T *>(allocate_memory(capacity_ * 2 * sizeof(T)));
        std::memcpy(static_cast<void *>(larger), static_cast<const void *>(items_), size_ * sizeof(T));
        if (capacity_ != kInline) free_memory(items_);
        items_ = larger;
        capacity_ *= 2;
    }

    alignas(T) std::byte storage_[kInline * sizeof(T)];
    T *items_ = reinterpret_cast<T *>(storage_);
    std::size_t size_ = 0;
    std::size_t capacity_ = kInline;
};

}  // namespace clause
