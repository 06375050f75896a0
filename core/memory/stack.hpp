// A process's stack, which both tiers use alike. It grows downwards. A call pushes its return address;
// `allocate` then makes room for Y registers, y0 at the top. Every word is a term, a return address or
// a catch mark, so the collector, stack traces and `catch` need nothing but this memory.
#pragma once

#include <span>

#include "core/term/term.hpp"

namespace clause {

class Stack {
  public:
    Stack() = default;
    Stack(const Stack &) = delete;
    Stack &operator=(const Stack &) = delete;
    ~Stack();

    /// Stale while the process is running its own instructions; true in builtins and at safepoints.
    Term *top = nullptr;

    Term *limit() const { return start_; }
    std::span<Term> used() const { return {top, end_}; }
    std::size_t capacity() const { return end_ - start_; }
    void clear() { top = end_; }

    /// Makes room for `words` more, which may move the stack. False if there is no memory.
    [[nodiscard]] bool reserve(std::size_t words) {
        return std::size_t(top - start_) >= words || grow(words);
    }
    /// Gives back room that deep recursion left behind.
    void trim();

  private:
    bool grow(std::size_t words);
    bool resize(std::uint64_t capacity);

    Term *start_ = nullptr;
    Term *end_ = nullptr;
};

}  // namespace clause
