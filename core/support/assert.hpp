// Assertions are for our own bugs. Bad input is always an error that Erlang code can see.
#pragma once

namespace clause {

/// Reports a state that the runtime cannot go on from, and aborts.
[[noreturn]] void panic(const char *message, const char *file = __builtin_FILE(),
                        int line = __builtin_LINE());

}  // namespace clause

#ifdef CLAUSE_ASSERTIONS
#define CLAUSE_ASSERT(condition) ((condition) ? void() : ::clause::panic(#condition))
#else
#define CLAUSE_ASSERT(condition) (void(sizeof(condition)))
#endif
