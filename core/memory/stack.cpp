#include "core/memory/stack.hpp"

#include <algorithm>

#include "core/memory/allocator.hpp"

namespace clause {
namespace {

constexpr std::size_t kFirstWords = 8;
/// More than any frame, so that a function that has checked for room still has it after a trim.
constexpr std::size_t kKeptWords = 4096;

}  // namespace

Stack::~Stack() { free_memory(start_); }

bool Stack::grow(std::size_t words) {
    const std::uint64_t needed = std::uint64_t{used().size()} + words;
    return resize(std::max<std::uint64_t>({needed, std::uint64_t{capacity()} * 2, kFirstWords})) ||
           resize(needed + needed / 8);
}

void Stack::trim() {
    // If there is no memory to move to, the stack merely stays large.
    if (capacity() / 8 > used().size() + kKeptWords) (void)resize((used().size() + kKeptWords) * 2);
}

bool Stack::resize(std::uint64_t capacity) {
    auto *start = static_cast<Term *>(try_allocate_memory(capacity * sizeof(Term)));
    if (start == nullptr) return false;
    top = std::ranges::copy_backward(used(), start + capacity).out;
    free_memory(start_);
    start_ = start;
    end_ = start + capacity;
    return true;
}

}  // namespace clause
