#include "core/compiler/wasm_module.hpp"

#include <algorithm>

namespace clause::wasm {
namespace {

enum Section : std::uint8_t {
    kCustom = 0,
    kTypes = 1,
    kImports = 2,
    kFunctions = 3,
    kExports = 7,
    kBodies = 10
};
enum External : std::uint8_t { kFunction, kTable, kMemory };
constexpr std::uint8_t kFunctionReference = 0x70;
constexpr std::uint8_t kFunctionNames = 1;

Bytes counted(std::uint32_t count, std::span<const std::uint8_t> entries) {
    Bytes bytes;
    bytes.add_unsigned(count);
    bytes.add(entries);
    return bytes;
}

void add_section(Bytes &module, std::uint8_t section, const Bytes &contents) {
    module.push_back(section);
    module.add_sized(contents);
}

void add_custom_section(Bytes &module, std::string_view name, const Bytes &contents) {
    Bytes named;
    named.add_name(name);
    named.add(contents);
    add_section(module, kCustom, named);
}

}  // namespace

std::uint32_t Module::intern_signature(const std::string &encoded) {
    const std::size_t index = std::ranges::find(signatures_, encoded) - signatures_.begin();
    if (index == signatures_.size()) signatures_.push_back(encoded);
    return index;
}

void Module::add_import(std::uintptr_t slot, std::uint32_t signature) {
    import_entries_.add_name("slot");
    import_entries_.add_name(std::to_string(slot));
    import_entries_.push_back(kFunction);
    import_entries_.add_unsigned(signature);
}

void Module::add_function(std::string name, std::uint32_t signature, Code code) {
    functions_.push_back({std::move(name), signature, std::move(code)});
}

Bytes Module::finish() {
    Bytes types;
    for (const std::string &signature : signatures_)
        types.insert(types.end(), signature.begin(), signature.end());

    import_entries_.add_name("env");
    import_entries_.add_name("memory");
    import_entries_.add({{kMemory, 0, 0}});
    import_entries_.add_name("env");
    import_entries_.add_name("table");
    import_entries_.add({{kTable, kFunctionReference, 0, 0}});

    Bytes declarations;
    Bytes exports;
    Bytes hints;
    Bytes bodies;
    Bytes names;
    const std::uint32_t count = functions_.size();
    for (std::uint32_t own = 0; own < count; ++own) {
        Definition &function = functions_[own];
        const std::uint32_t index = imports_.size() + own;
        declarations.add_unsigned(function.signature);
        exports.add_name(std::to_string(own));
        exports.push_back(kFunction);
        exports.add_unsigned(index);
        hints.add_unsigned(index);
        function.code.finish(imports_.size(), bodies, hints);
        names.add_unsigned(index);
        names.add_name(function.name);
    }

    Bytes module;
    module.add({{0, 'a', 's', 'm', 1, 0, 0, 0}});
    add_section(module, kTypes, counted(signatures_.size(), types));
    add_section(module, kImports, counted(imports_.size() + 2, import_entries_));
    add_section(module, kFunctions, counted(count, declarations));
    add_section(module, kExports, counted(count, exports));
    add_custom_section(module, "metadata.code.branch_hint", counted(count, hints));
    add_section(module, kBodies, counted(count, bodies));
    // With these, the engine's profiler shows Erlang functions.
    Bytes name_subsection;
    add_section(name_subsection, kFunctionNames, counted(count, names));
    add_custom_section(module, "name", name_subsection);
    return module;
}

}  // namespace clause::wasm
