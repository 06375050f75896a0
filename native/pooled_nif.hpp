// A table entry for a builtin that always runs in the blocking pool.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/scheduler/blocking_pool.hpp"

namespace clause {

template <auto kBody>
constexpr BuiltinEntry pooled_nif(const char *module, const char *name) {
    static constexpr BuiltinEntry kDirect = nif<kBody>("", "");
    BuiltinEntry entry = nif<kBody>(module, name);
    entry.function = [](Context &context, const Term *arguments) {
        return run_in_pool(context, kDirect.function, {arguments, kDirect.arity});
    };
    return entry;
}

}  // namespace clause
