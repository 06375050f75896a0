// The builtin behind `clause build`.
#include "builtins/builtins.hpp"
#include "builtins/clause_linker/builder.hpp"
#include "core/builtin/builtin.hpp"

namespace clause {
namespace {

/// {ok, Wasm} or {error, Text}.
Result link_wasm(Heap &heap, Bytes runtime, Bytes archive, Term own_modules) {
    std::vector<Atom> names;
    for (; own_modules.is_cons() && own_modules.head().is_atom(); own_modules = own_modules.tail())
        names.emplace_back(own_modules.head());
    if (!own_modules.is_nil()) return badarg();
    const auto program = build_program(runtime, archive, names);
    if (program) return heap.tuple("ok"_atom, TRY(make_binary(heap, *program)));
    return heap.tuple("error"_atom, TRY(make_binary(heap, program.error())));
}

BuiltinTable linker_builtins() {
    static constexpr BuiltinEntry kEntries[] = {nif<link_wasm>("clause_linker", "link_wasm")};
    return kEntries;
}

}  // namespace

BuiltinFamilies clause_linker_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {linker_builtins};
    return kFamilies;
}

}  // namespace clause
