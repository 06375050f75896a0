#include "core/compiler/wasm_module.hpp"

namespace clause::wasm {

Callee Module::import(std::uintptr_t function, const Signature &signature) {
    const auto [entry, is_new] = import_numbers_.try_emplace(function, imports_.size());
    if (is_new) imports_.push_back({function, definitions.index_of(signature)});
    return {true, entry->second};
}

Bytes Module::finish() {
    constexpr std::uint8_t kFunctionNames = 1;
    const std::uint32_t first_index = imports_.size();
    Entries imports;
    for (const auto [slot, signature] : imports_) {
        imports.add().add_name("slot");
        imports.bytes.add_name(std::to_string(slot));
        imports.bytes.push_back(kFunction);
        imports.bytes.add_unsigned(signature);
    }
    imports.add().add_name("env");
    imports.bytes.add_name("memory");
    imports.bytes.add({{kMemory, 0, 0}});
    imports.add().add_name("env");
    imports.bytes.add_name("table");
    imports.bytes.add({{kTable, kFunctionReference, 0, 0}});

    Entries exports;
    for (std::uint32_t own = 0; own < definitions.count(); ++own) {
        exports.add().add_name(std::to_string(own));
        exports.bytes.push_back(kFunction);
        exports.bytes.add_unsigned(first_index + own);
    }
    Definitions::Sections own;
    definitions.finish(first_index, own);

    Bytes module;
    module.add(kPreamble);
    add_section(module, kTypes, own.types.encoded());
    add_section(module, kImports, imports.encoded());
    add_section(module, kFunctions, own.declarations.encoded());
    add_section(module, kExports, exports.encoded());
    add_custom_section(module, kBranchHints, own.hints.encoded());
    add_section(module, kBodies, own.bodies.encoded());
    // With these, the engine's profiler shows Erlang functions.
    Bytes name_subsection;
    add_section(name_subsection, kFunctionNames, own.names.encoded());
    add_custom_section(module, "name", name_subsection);
    return module;
}

}  // namespace clause::wasm
