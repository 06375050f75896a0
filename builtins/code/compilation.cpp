// The functions of the module `clause` that drive the compiler and show what it sees.
#include "core/builtin/builtin.hpp"
#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/compiler/unit.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/tiering.hpp"

namespace clause {
namespace {

/// {Compiled, Refused}: how many of the module's functions, builtins aside, are now compiled and how many
/// are not.
Result compile_now(Heap &heap, Atom name) {
    const Module *module = current_module(name);
    if (module == nullptr) return badarg();
    const std::optional<CompiledCounts> counts = compile_module(*module);
    return counts ? heap.tuple(Term::small(counts->compiled), Term::small(counts->refused)) : notsup();
}

/// The wasm module that the compiler makes of a function, exported or not. Nothing is installed.
Result function_wasm(Heap &heap, Atom module_name, Atom name, std::int64_t arity) {
    if (!kIsWasm) return notsup();
    const Module *module = current_module(module_name);
    if (module == nullptr) return badarg();
    for (Function &function : module->functions) {
        if (function.name != name || function.arity != arity) continue;
        const std::vector<std::uint8_t> bytes = wasm_of(function);
        return bytes.empty() ? notsup() : Result(make_binary(heap, bytes));
    }
    return badarg();
}

/// {Name, Arity, Calls, Instructions} for each function of the module whose calls have been counted.
Result call_counts(Heap &heap, Atom name) {
    const Module *module = current_module(name);
    if (module == nullptr) return badarg();
    ListBuilder counts(heap);
    for (const Function &function : module->functions) {
        const FunctionCode *code = function.entry.load() == nullptr ? nullptr : function.decoded;
        if (code == nullptr || code->heat.load() == 0) continue;
        counts.add(heap.tuple(function.name, Term::small(function.arity), Term::small(code->heat.load()),
                              Term::small(code->offsets.size())));
    }
    return counts.finish();
}

}  // namespace

BuiltinTable compilation_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<compile_now>("clause", "compile_module"),
        bif<function_wasm>("clause", "function_wasm"),
        bif<call_counts>("clause", "call_counts"),
    };
    return kEntries;
}

}  // namespace clause
