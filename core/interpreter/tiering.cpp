// When to compile, and what. A function that is used a little is noted as warm. When one becomes hot it is
// compiled together with all that are warm, so that there are few units and most calls stay within one.
#include "core/interpreter/tiering.hpp"

#include <vector>

#include "core/code/module.hpp"
#include "core/compiler/machine_code.hpp"
#include "core/compiler/unit.hpp"
#include "core/image/precompiled.hpp"
#include "core/interpreter/compiled_entry.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

constexpr std::uint32_t kWarm = 200;
constexpr std::uint32_t kHot = 1000;
/// A callee that has been used this often is compiled with its caller, which can then call it directly.
constexpr std::uint32_t kWorthCalling = 50;
/// Each wasm instance costs the engine memory, so the more there are, the hotter code must be to get another.
constexpr std::uint32_t kUnitsPerStep = 64;
/// In wasm the engine must first compile the compiler, which takes as long as interpreting far more calls
/// than these. Booting makes half as many.
constexpr std::uint32_t kHotUsesBeforeCompiling = kIsWasm ? 50'000 : 0;

struct Tiering {
    Tier tier = Tier::interpreter;
    CodeInstaller *installer = nullptr;
    /// Held for the rest, and for compiling.
    Mutex mutex;
    std::uint32_t unit_count = 0;
    std::uint32_t hot_uses_to_go = kHotUsesBeforeCompiling;
    std::vector<Function *> warm;
};
[[clang::no_destroy]] constinit Tiering tiering;

/// Multiplies the thresholds. An engine's work grows with a function's size, but a call runs only a part of
/// it.
std::uint32_t weight(const Function &function) {
    constexpr std::size_t kInstructionsPerStep = 32;
    return kIsWasm ? 1 + function.decoded->offsets.size() / kInstructionsPerStep : 1;
}

/// Adds the functions that `root` calls directly, if they have run often enough, and so on.
void add_with_callees(Unit &unit, Function &root) {
    std::vector<Function *> pending{&root};
    while (!pending.empty() && !unit.is_full()) {
        const DecodedFunction *decoded = unit.add_entry(*pending.back());
        pending.pop_back();
        if (decoded == nullptr) continue;
        for (const Instruction &instruction : decoded->instructions) {
            const Callable *callee = instruction.callee;
            if (callee != nullptr && callee->role == Callable::Role::function &&
                callee->target->entry.load() != nullptr &&
                callee->target->decoded->heat.load() >= kWorthCalling * weight(*callee->target)) {
                pending.push_back(callee->target);
            }
        }
    }
}

void compile_warm_code(Function &hot) {
    Unit unit;
    for (tiering.warm.push_back(&hot); !tiering.warm.empty() && !unit.is_full(); tiering.warm.pop_back()) {
        Function &function = *tiering.warm.back();
        add_with_callees(unit, function);
        if (function.decoded->resume_heat.load() >= kWarm * weight(function)) unit.add_resume(function);
    }
    unit.install(tiering.installer);
    if (!kIsWasm) return;
    ++tiering.unit_count;
    ++hot.decoded->units_caused;
}

CompiledCounts compile_all(const Module &module) {
    Unit unit;
    for (Function &function : module.functions) {
        if (!is_absent(function)) {
            unit.add_entry(function);
            unit.add_resume(function);
        }
        if (unit.is_full() || &function == &module.functions.back()) unit.install(tiering.installer);
    }
    CompiledCounts counts{};
    for (const Function &function : module.functions) {
        // One that a builtin replaces is compiled code already.
        const bool is_refused =
            is_absent(function) || (function.builtin == nullptr && function.decoded->is_refused.load());
        ++(is_refused ? counts.refused : counts.compiled);
    }
    return counts;
}

/// Threads may lose each other's counts. None waits while another compiles: it tries again at the next use.
void count_use(Function &function, Atomic<std::uint32_t> &heat) {
    if (function.decoded->is_refused.load()) return;
    const std::uint32_t uses = heat.load() + 1;
    heat.store(uses);
    const bool is_hot = uses >= kHot * weight(function) * (1 + tiering.unit_count / kUnitsPerStep);
    const bool is_due = tiering.tier == Tier::adaptive ? uses == kWarm * weight(function) || is_hot
                                                       : tiering.tier == Tier::compiled;
    if (!is_due || !tiering.mutex.try_lock()) return;
    if (tiering.tier == Tier::compiled) {
        compile_all(*function.owner);
    } else if (is_hot && tiering.hot_uses_to_go > 0) {
        --tiering.hot_uses_to_go;
    } else if (is_hot) {
        compile_warm_code(function);
    } else {
        tiering.warm.push_back(&function);
    }
    tiering.mutex.unlock();
}

bool has_back_end(const CodeInstaller *installer) {
    if constexpr (kIsWasm) {
        return installer != nullptr;
    } else {
        return can_make_machine_code();
    }
}

}  // namespace

void set_tier(Tier tier, CodeInstaller *installer) {
    tiering.tier = has_back_end(installer) ? tier : Tier::interpreter;
    tiering.installer = installer;
    if (tier == Tier::interpreter) ignore_precompiled_code();
}

bool has_compiler() { return tiering.tier != Tier::interpreter; }

bool warm_entry(Function &function) {
    count_use(function, function.decoded->heat);
    return function.is_compiled();
}

bool warm_resume(Function &function) {
    // Until the function is compiled, every call that it makes returns this way.
    if (!function.is_compiled()) return false;
    count_use(function, function.decoded->resume_heat);
    return function.decoded->resume.load() != nullptr;
}

void forget_heat(const Function &function) {
    if (!has_compiler()) return;
    const Lock lock(tiering.mutex);
    std::erase_if(tiering.warm, [&](const Function *warm) { return warm->owner == function.owner; });
    if (kIsWasm) tiering.unit_count -= function.decoded->units_caused;
}

std::optional<CompiledCounts> compile_module(const Module &module) {
    if (!has_compiler()) return std::nullopt;
    const Lock lock(tiering.mutex);
    return compile_all(module);
}

}  // namespace clause
