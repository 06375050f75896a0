// Keeps the module's memory within the limit.
#include <cstddef>

#include "core/memory/budget.hpp"

// The linker has the C library call the second in place of the first.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" int __real_emscripten_resize_heap(std::size_t size);
extern "C" int __wrap_emscripten_resize_heap(std::size_t size) {
    return clause::budget::may_extend_memory_to(size) ? __real_emscripten_resize_heap(size) : 0;
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming)
