#include "core/compiler/wasm_module.hpp"

namespace clause::wasm {

Callee Module::import(std::uintptr_t slot, const Signature &signature) {
    const auto [entry, is_new] = imports_.try_emplace(slot, imports_.size());
    if (is_new) {
        import_entries_.add_name("slot");
        import_entries_.add_name(std::to_string(slot));
        import_entries_.push_back(kFunction);
        import_entries_.add_unsigned(definitions.index_of(signature));
    }
    return {true, entry->second};
}

Bytes Module::finish() {
    constexpr std::uint8_t kFunctionNames = 1;
    const std::uint32_t first_index = imports_.size();
    Entries imports{first_index, std::move(import_entries_)};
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
