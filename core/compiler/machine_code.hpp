// The native back end, which native/jit defines. Every use is under `if constexpr (!kIsWasm)`.
#pragma once

#include <memory>
#include <vector>

#include "core/code/function.hpp"

namespace clause {

struct Machine;
namespace wasm {
class Module;
}

/// False on a processor that has no back end.
bool can_make_machine_code();

struct MachineCode {
    std::vector<CompiledCode> entries;  ///< Of the module's functions; empty if they were refused.
    std::shared_ptr<void> memory;
};

MachineCode make_machine_code(const wasm::Module &module);

/// Machine code has a convention of its own. The first three X registers come from the machine.
extern "C" Term clause_enter_machine_code(Machine *thread_machine, CompiledCode code, Term *stack, Term x3);

}  // namespace clause
