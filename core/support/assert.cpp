#include "core/support/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace clause {

void panic(const char *message, const char *file, int line) {
    (void)std::fprintf(stderr, "clause: internal error at %s:%d: %s\n", file, line, message);
    std::abort();
}

}  // namespace clause
