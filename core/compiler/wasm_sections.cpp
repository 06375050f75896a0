#include "core/compiler/wasm_sections.hpp"

#include <algorithm>

namespace clause::wasm {

Bytes Entries::encoded() const {
    Bytes vector;
    vector.add_unsigned(count);
    vector.add(bytes);
    return vector;
}

void add_section(Bytes &module, std::uint8_t section, std::span<const std::uint8_t> contents) {
    module.push_back(section);
    module.add_sized(contents);
}

void add_custom_section(Bytes &module, std::string_view name, std::span<const std::uint8_t> contents) {
    Bytes named;
    named.add_name(name);
    named.add(contents);
    add_section(module, kCustom, named);
}

std::uint32_t Definitions::index_of(const Signature &signature) {
    const std::size_t index = std::ranges::find(signatures_, signature) - signatures_.begin();
    if (index == signatures_.size()) signatures_.push_back(signature);
    return first_signature_ + index;
}

void Definitions::add(std::string name, const Signature &signature, Code code) {
    functions_.push_back({std::move(name), index_of(signature), std::move(code)});
}

void Definitions::finish(std::uint32_t first_index, Sections &sections) {
    for (const Signature &signature : signatures_) {
        Bytes &types = sections.types.add();
        types.insert(types.end(), signature.begin(), signature.end());
    }
    std::uint32_t index = first_index;
    for (const Definition &function : functions_) {
        sections.declarations.add().add_unsigned(function.signature);
        sections.hints.add().add_unsigned(index);
        encode(function.code, first_index, sections.bodies.add(), sections.hints.bytes);
        sections.names.add().add_unsigned(index++);
        sections.names.bytes.add_name(function.name);
    }
}

}  // namespace clause::wasm
