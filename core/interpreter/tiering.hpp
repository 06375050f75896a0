// How code is run: which tier, and whether the collector is put under stress.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace clause {

struct Module;

enum class Tier : std::uint8_t {
    interpreter,  ///< Never compile.
    adaptive,     ///< Compile what is hot.
    compiled,     ///< Compile every function when it is first called.
    counting,     ///< Never compile, but count calls, for tools/list_hot_functions.erl.
};

/// A wasm host's means of making code at run time.
class CodeInstaller {
  public:
    /// Instantiates a wasm module, puts its exports "0" to "count - 1" in free, consecutive table slots and
    /// gives the first of them; 0 if it was refused. The module imports env.memory, env.table, and from
    /// "slot" the functions now in the table, each named by its index in decimal.
    virtual std::uint32_t install(std::span<const std::uint8_t> wasm, std::uint32_t count) = 0;
    /// Empties the slots of a module whose code nothing can reach any more.
    virtual void uninstall(std::uint32_t first, std::uint32_t count) = 0;

  protected:
    ~CodeInstaller() = default;
};

/// Call before any code runs. In wasm, without an installer nothing is compiled at run time.
void set_tier(Tier tier, CodeInstaller *installer);

struct CompiledCounts {
    std::uint32_t compiled;
    std::uint32_t refused;
};

/// Compiles every function of `module` now, in every variant. Empty where there is no compiler.
std::optional<CompiledCounts> compile_module(const Module &module);

/// While on, every safepoint collects.
void set_collection_stress(bool on);

}  // namespace clause
