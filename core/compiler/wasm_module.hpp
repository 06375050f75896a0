// Puts function bodies together as a module of the form that CodeInstaller takes.
#pragma once

#include <unordered_map>

#include "core/compiler/wasm_sections.hpp"

namespace clause::wasm {

class Module {
  public:
    /// In wasm a function pointer is a slot of the table, from which the function is imported.
    Callee import(std::uintptr_t slot, const Signature &signature);
    Bytes finish();

    /// They are exported in their order.
    Definitions definitions;

  private:
    std::unordered_map<std::uintptr_t, std::uint32_t> imports_;
    Bytes import_entries_;
};

}  // namespace clause::wasm
