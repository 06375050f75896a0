// Keeps the module's memory within the limit, which the library's archive, among the data, does not count
// for.
#include <cstdint>

#include "core/memory/budget.hpp"

// The linker has the C library call the second in place of the first.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-no-int-to-ptr)
extern "C" void *__real_sbrk(std::intptr_t increment);
extern "C" void *__wrap_sbrk(std::intptr_t increment) {
    static std::uint64_t taken = 0;
    void *const refusal = reinterpret_cast<void *>(-1);
    void *start = clause::budget::may_extend_memory_to(taken + increment) ? __real_sbrk(increment) : refusal;
    if (start != refusal) taken += increment;
    return start;
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-no-int-to-ptr)
