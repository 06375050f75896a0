// Functions that are compiled together, and the others that they call.
#pragma once

#include <unordered_map>

#include "core/compiler/wasm_sections.hpp"

namespace clause::wasm {

class Module {
  public:
    struct Import {
        std::uintptr_t function;  ///< In wasm a function pointer is a slot of the table.
        std::uint32_t signature;
    };

    Callee import(std::uintptr_t function, const Signature &signature);
    std::span<const Import> imports() const { return imports_; }
    /// In the form that CodeInstaller takes.
    Bytes finish();

    /// They are exported in their order.
    Definitions definitions;

  private:
    std::vector<Import> imports_;
    std::unordered_map<std::uintptr_t, std::uint32_t> import_numbers_;
};

}  // namespace clause::wasm
