// When to compile, and what. A function that is used a little is noted as warm. When one becomes hot it is
// compiled together with all that are warm, so that there are few units and most calls stay within one.
#include "core/interpreter/tiering.hpp"

#include <vector>

#include "core/code/module.hpp"
#include "core/compiler/unit.hpp"
#include "core/image/precompiled.hpp"
#include "core/interpreter/compiled_entry.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

constexpr std::uint32_t kWarm = 50;
constexpr std::uint32_t kHot = 1000;
/// Each instance costs the engine memory, so the more there are, the hotter code must be to get another.
constexpr std::uint32_t kUnitsPerStep = 64;

// Only wasm builds compile, and they have one thread.
struct Tiering {
    Tier tier = Tier::interpreter;
    CodeInstaller *installer = nullptr;
    std::uint32_t unit_count = 0;
    std::vector<Function *> warm;
};
[[clang::no_destroy]] constinit Tiering tiering;

/// Adds the functions that `root` calls directly, if they have run, and so on.
void add_with_callees(Unit &unit, Function &root) {
    std::vector<Function *> pending{&root};
    while (!pending.empty() && !unit.is_full()) {
        const DecodedFunction *decoded = unit.add_entry(*pending.back());
        pending.pop_back();
        if (decoded == nullptr) continue;
        for (const Instruction &instruction : decoded->instructions) {
            const Callable *callee = instruction.callee;
            if (callee != nullptr && callee->role == Callable::Role::function &&
                callee->target->decoded != nullptr) {
                pending.push_back(callee->target);
            }
        }
    }
}

[[maybe_unused]] void compile_warm_code(Function &hot) {
    Unit unit;
    for (tiering.warm.push_back(&hot); !tiering.warm.empty() && !unit.is_full(); tiering.warm.pop_back()) {
        Function &function = *tiering.warm.back();
        add_with_callees(unit, function);
        if (function.decoded->resume_heat >= kWarm) unit.add_resume(function);
    }
    unit.install(*tiering.installer);
    ++tiering.unit_count;
    ++hot.decoded->units_caused;
}

void count_use(Function &function, std::uint32_t &heat) {
    if constexpr (kIsWasm) {
        if (function.decoded->is_refused) return;
        if (tiering.tier == Tier::compiled) {
            compile_module(*function.owner);
        } else if (tiering.tier == Tier::counting) {
            ++heat;
        } else if (++heat == kWarm) {
            tiering.warm.push_back(&function);
        } else if (heat >= kHot * (1 + tiering.unit_count / kUnitsPerStep)) {
            compile_warm_code(function);
        }
    }
}

}  // namespace

void set_tier(Tier tier, CodeInstaller *installer) {
    tiering.tier = installer == nullptr ? Tier::interpreter : tier;
    tiering.installer = installer;
    if (tier == Tier::interpreter) ignore_precompiled_code();
}

bool has_compiler() { return kIsWasm && tiering.tier != Tier::interpreter; }

bool warm_entry(Function &function) {
    count_use(function, function.decoded->heat);
    return function.code != call_unlinked;
}

bool warm_resume(Function &function) {
    // Until the function is compiled, every call that it makes returns this way.
    if (function.code == call_unlinked) return false;
    count_use(function, function.decoded->resume_heat);
    return function.decoded->resume != nullptr;
}

void forget_heat(const Function &function) {
    if (!has_compiler()) return;
    std::erase(tiering.warm, &function);
    tiering.unit_count -= function.decoded->units_caused;
}

std::optional<CompiledCounts> compile_module(const Module &module) {
    if constexpr (kIsWasm) {
        if (!has_compiler()) return std::nullopt;
        Unit unit;
        for (Function &function : module.functions) {
            unit.add_entry(function);
            unit.add_resume(function);
            if (unit.is_full() || &function == &module.functions.back()) unit.install(*tiering.installer);
        }
        CompiledCounts counts{};
        for (const Function &function : module.functions) {
            // One that a builtin or a NIF replaces is compiled code already.
            const bool is_refused =
                function.builtin == nullptr && !function.is_nif_stub && function.decoded->is_refused;
            ++(is_refused ? counts.refused : counts.compiled);
        }
        return counts;
    }
    return std::nullopt;
}

}  // namespace clause
