// A unit is the functions that become one wasm module or one piece of machine code, in which they call each
// other directly. Its code has the addresses of their ops and literals in it, so it is dead once they are
// purged.
#pragma once

#include <vector>

#include "core/code/instruction.hpp"
#include "core/interpreter/tiering.hpp"

namespace clause {

class Unit {
  public:
    /// Both do nothing for code that has been compiled or refused, or is in the unit.
    /// Gives the function's decoded form if it was added.
    const DecodedFunction *add_entry(Function &function);
    void add_resume(Function &function);

    /// Whether more would make a module that takes too long to make in one go.
    bool is_full() const;

    /// Compiles the members, links them and starts a new unit. Natively there is no installer.
    void install(CodeInstaller *installer);

  private:
    struct Member {
        DecodedFunction decoded;
        bool has_entry = false;
        bool has_resume = false;
        bool has_closure() const;
    };

    Member &member_for(Function &function);

    std::vector<std::unique_ptr<Member>> members_;
    std::size_t instruction_count_ = 0;
};

/// The module that a unit of just `function` would install, for reading. Empty if it cannot be compiled.
std::vector<std::uint8_t> wasm_of(Function &function);

}  // namespace clause
