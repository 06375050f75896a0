// Uninitialised working memory of a size that Erlang code chooses.
#pragma once

#include <span>
#include <utility>

#include "core/memory/allocator.hpp"

namespace clause {

template <class T>
class ScratchArray {
  public:
    ScratchArray() = default;
    /// False as a condition if there is no memory.
    explicit ScratchArray(std::uint64_t size)
        : items_(static_cast<T *>(try_allocate_memory((size == 0 ? 1 : size) * sizeof(T)))), size_(size) {}
    ScratchArray(ScratchArray &&other) noexcept { *this = std::move(other); }
    ScratchArray &operator=(ScratchArray &&other) noexcept {
        std::swap(items_, other.items_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~ScratchArray() {
        if (items_ != nullptr) free_memory(items_);
    }

    explicit operator bool() const { return items_ != nullptr; }
    T *data() const { return items_; }
    T &operator[](std::size_t index) const { return items_[index]; }
    std::span<T> items() const { return {items_, size_}; }

  private:
    T *items_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace clause
