#include "core/image/precompiled.hpp"

#include <algorithm>

#include "core/code/module.hpp"
#include "core/compiler/symbol.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {

constinit Image attached_image{};

namespace {

/// Null unless the sorted `items` have one with that key.
template <class Item, class Key>
Item *find(ImageArray<Item> array, const Key &key, auto key_of) {
    const std::span<Item> items = array.items();
    const auto found = std::ranges::lower_bound(items, key, {}, key_of);
    return found != items.end() && *found.*key_of == key ? std::to_address(found) : nullptr;
}

CompiledCode code_in(std::uintptr_t slot) {
    return reinterpret_cast<CompiledCode>(slot);  // NOLINT(*-no-int-to-ptr)
}

}  // namespace

std::uint32_t fingerprint_of(const DecodedFunction &decoded) {
    std::uint32_t fingerprint = decoded.operands.size();
    for (const Instruction &instruction : decoded.instructions)
        fingerprint = fingerprint * 0x01000193 + std::uint32_t(instruction.opcode);
    return fingerprint;
}

const ImageFunction *claim_precompiled(const DecodedFunction &decoded) {
    const Function &function = *decoded.function;
    if (function.builtin != nullptr) return nullptr;
    ImageModule *module = find(attached_image.modules, function.owner->md5, &ImageModule::md5);
    const auto owner = std::uint32_t(std::uintptr_t(function.owner));
    if (module == nullptr || (module->owner != 0 && module->owner != owner)) return nullptr;
    module->owner = owner;
    const auto index = std::uint32_t(&function - function.owner->functions.data());
    const ImageFunction *found = find(module->functions, index, &ImageFunction::index);
    return found != nullptr && found->fingerprint == fingerprint_of(decoded) ? found : nullptr;
}

void link_precompiled(const ImageFunction &precompiled, const DecodedFunction &decoded) {
    std::ranges::transform(precompiled.symbols.items(), precompiled.values.items().begin(),
                           [&](Symbol symbol) { return symbol.resolve(decoded); });
    Function &function = *decoded.function;
    function.code.store(code_in(precompiled.entry));
    function.decoded->resume.store(code_in(precompiled.resume));
    function.decoded->closure = code_in(precompiled.closure);
    function.decoded->offsets = std::vector<std::uint32_t>();
}

void release_precompiled(const Module *module) {
    for (ImageModule &served : attached_image.modules.items()) {
        if (module == nullptr || served.owner != std::uintptr_t(module)) continue;
        served.owner = 0;
        for (const ImageFunction &function : served.functions.items()) function.values.items().front() = 0;
    }
}

void ignore_precompiled_code() { attached_image.modules = {}; }

Term enter_unlinked(Term *stack, Term x0, Term x1, Term x2, Term x3) {
    const std::uintptr_t owner = attached_image.modules.items()[attached_image.wanted_module].owner;
    // NOLINTNEXTLINE(*-no-int-to-ptr)
    Function &function = reinterpret_cast<Module *>(owner)->functions[attached_image.wanted_function];
    prepare(function);
    machine.callee = &function;
    [[clang::musttail]] return call_unlinked(stack, x0, x1, x2, x3);
}

}  // namespace clause
