// The builtins by name. Tables are registered before the first module is loaded.
#pragma once

#include <span>

#include "core/builtin/result.hpp"

namespace clause {

class Context;

enum class BuiltinKind : std::uint8_t { bif, nif };

struct BuiltinEntry {
    const char *module;
    const char *name;
    Result (*function)(Context &context, const Term *arguments);
    std::uint8_t arity;
    BuiltinKind kind;
};

/// The entries are static.
using BuiltinTable = std::span<const BuiltinEntry>;

/// Registers all of `table`, or nothing if one of its names is taken. BIFs are bound to their exports.
[[nodiscard]] bool register_builtins(BuiltinTable table);

/// Null if there is none.
const BuiltinEntry *find_builtin(Atom module, Atom name, unsigned arity);

/// Whether `module` has any builtin of the kind nif.
bool has_nifs(Atom module);

}  // namespace clause
