// The explicit stack of a walk over a term. Shallow terms never leave the inline storage.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "core/memory/allocator.hpp"

namespace clause {

/// What a stack does when it needs more memory than is left.
enum class WhenShort : std::uint8_t { overdraw, give_up };

/// The part that is the same for all items.
class WorkStackBase {
  public:
    bool empty() const { return size_ == 0; }
    std::size_t size() const { return size_; }
    void truncate(std::size_t size) { size_ = size; }
    bool has_given_up() const { return capacity_ == 0; }

  protected:
    WorkStackBase(void *items, std::size_t capacity) : items_(items), capacity_(capacity) {}
    bool grow(std::size_t item_bytes, std::size_t inline_items, WhenShort when_short);

    void *items_;
    std::size_t size_ = 0;
    std::size_t capacity_;
};

template <class T, std::size_t kInline = 32, WhenShort kWhenShort = WhenShort::overdraw>
class WorkStack : public WorkStackBase {
    static_assert(std::is_trivially_copyable_v<T>);

  public:
    // NOLINTNEXTLINE(*-member-init): the inline storage is written before it is read.
    WorkStack() : WorkStackBase(storage_, kInline) {}
    WorkStack(const WorkStack &) = delete;
    WorkStack &operator=(const WorkStack &) = delete;
    ~WorkStack() {
        if (capacity_ != kInline) free_memory(items_);
    }

    T *data() { return static_cast<T *>(items_); }
    T &operator[](std::size_t index) { return data()[index]; }
    T &top() { return data()[size_ - 1]; }
    T pop() { return data()[--size_]; }
    /// False if it has given up.
    bool push(T item) {
        if (size_ == capacity_ && !grow(sizeof(T), kInline, kWhenShort) && kWhenShort == WhenShort::give_up)
            [[unlikely]]
            return false;
        data()[size_++] = item;
        return true;
    }
    /// Grows now rather than overdraw for `count` more. False if it has given up.
    bool make_room(std::size_t count) {
        return capacity_ - size_ > count || grow(sizeof(T), kInline, WhenShort::give_up);
    }

  private:
    alignas(T) std::byte storage_[kInline * sizeof(T)];
};

/// For a size that Erlang code chooses. If it gives up, the running process is to be killed, and the stack is
/// empty for good, which ends a walk. A stack of less than a megabyte never does.
template <class T, std::size_t kInline = 32>
using DeepStack = WorkStack<T, kInline, WhenShort::give_up>;

}  // namespace clause
