// Where the locals of a function live, and which of them have to be saved around each call.
//
// The convention of compiled code keeps the machine, the Erlang stack and the first four X registers in the
// registers that C++ functions preserve, and preserves only the first two itself. The result is in rax.
#pragma once

#include <vector>

#include "core/compiler/wasm_code.hpp"
#include "native/jit/x64_assembler.hpp"

namespace clause::x64 {

inline constexpr Register kMachineRegister = r15;
inline constexpr Register kParameterRegisters[] = {r14, rbx, rbp, r12, r13};
/// For values on the operand stack.
inline constexpr Register kScratchRegisters[] = {rax, rsi, rdi, rdx};
inline constexpr Register kFloatScratchRegisters[] = {xmm0, xmm1, xmm2, xmm3};
/// These two hold nothing from one step to the next.
inline constexpr Register kSpare = rcx;
inline constexpr Register kFloatSpare = xmm15;

/// One bit for each.
using RegisterSet = std::uint32_t;
constexpr RegisterSet set_of(Register reg) { return RegisterSet{1} << reg; }

class Frame {
  public:
    explicit Frame(const wasm::Code &code);

    Place home_of(std::uint32_t local) const { return homes_[local]; }
    /// The homes that a call would overwrite, and that are read after the step.
    RegisterSet live_after(std::size_t step) const { return live_after_[step]; }
    /// Whether a branch leads to the scope's end from behind it.
    bool is_returned_to(std::uint32_t scope) const { return is_returned_to_[scope]; }

    /// Where a register waits during a call.
    static Place save_area_of(Register reg) { return Place::at(rsp, reg * kSlotBytes); }
    /// It keeps the stack aligned for calls.
    std::int32_t bytes() const { return (slots_ | 1) * kSlotBytes; }

  private:
    static constexpr std::int32_t kSlotBytes = 8;

    void assign_homes(const wasm::Code &code);
    /// True if that has changed what is live at any scope.
    bool find_live(const wasm::Code &code, std::vector<RegisterSet> &live_at);

    std::vector<Place> homes_;
    std::vector<RegisterSet> live_after_;
    std::vector<bool> is_returned_to_;
    /// For each step that ends or parts a scope, the step that opened it.
    std::vector<const wasm::Step *> openers_;
    std::int32_t slots_ = 0;
};

}  // namespace clause::x64
