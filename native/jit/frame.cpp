#include "native/jit/frame.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clause::x64 {

using namespace wasm;

namespace {

constexpr Register kHomeRegisters[] = {r8, r9, r10, r11};

}  // namespace

Frame::Frame(const Code &code)
    : live_after_(code.steps().size()), is_returned_to_(code.scope_count()), openers_(code.steps().size()) {
    assign_homes(code);
    std::vector<const Step *> open;
    std::vector<bool> has_ended(code.scope_count());
    for (const Step &step : code.steps()) {
        if (step.opcode == kBlock || step.opcode == kLoop || step.opcode == kIf) open.push_back(&step);
        if (step.opcode == kBranch && has_ended[step.index]) is_returned_to_[step.index] = true;
        if (step.opcode != kElse && step.opcode != kEnd) continue;
        openers_[&step - code.steps().data()] = open.back();
        if (step.opcode == kElse) continue;
        has_ended[open.back()->index] = true;
        open.pop_back();
    }
    std::vector<RegisterSet> live_at(code.scope_count());
    while (find_live(code, live_at)) {
    }
}

/// The locals that are named most often get the registers.
void Frame::assign_homes(const Code &code) {
    const std::size_t first = code.parameter_count();
    std::vector<std::uint32_t> uses(first + code.locals().size());
    bool has_floats = false;
    for (const Step &step : code.steps()) {
        if (step.opcode >= kGet && step.opcode <= kTee) ++uses[step.index];
        has_floats |= step.opcode == f64_reinterpret || step.opcode == f64_convert_i64 || step.opcode == kF64;
    }
    has_floats |= std::ranges::contains(code.locals(), Type::f64);
    std::vector<std::uint32_t> ranked(code.locals().size());
    std::ranges::iota(ranked, first);
    std::ranges::stable_sort(ranked, std::greater(), [&](std::uint32_t local) { return uses[local]; });

    homes_.resize(uses.size());
    for (std::size_t index = 0; index < first; ++index) homes_[index] = {kParameterRegisters[index]};
    slots_ = (has_floats ? kFloatSpare : r11) + 1;
    std::span<const Register> free(kHomeRegisters);
    Register free_float = xmm4;
    for (const std::uint32_t local : ranked) {
        const bool is_double = code.locals()[local - first] == Type::f64;
        if (is_double && free_float != kFloatSpare) {
            homes_[local] = {std::exchange(free_float, Register(free_float + 1))};
        } else if (!is_double && !free.empty()) {
            homes_[local] = {free.front()};
            free = free.subspan(1);
        } else {
            homes_[local] = Place::at(rsp, slots_++ * kSlotBytes);
        }
    }
}

bool Frame::find_live(const Code &code, std::vector<RegisterSet> &live_at) {
    bool has_changed = false;
    RegisterSet live = 0;
    /// For each scope that is being passed, what is live where its condition, if any, leads when it is false.
    std::vector<RegisterSet> otherwise;
    const auto note = [&](const Step &opener) {
        const bool is_seen_early = opener.opcode == kLoop || is_returned_to_[opener.index];
        has_changed |= std::exchange(live_at[opener.index], live) != live && is_seen_early;
    };
    const auto register_of = [&](std::uint32_t local) {
        return local < code.parameter_count() || homes_[local].is_memory ? 0 : set_of(homes_[local].reg);
    };
    for (std::size_t index = code.steps().size(); index-- != 0;) {
        const Step &step = code.steps()[index];
        live_after_[index] = live;
        switch (step.opcode) {
            case kEnd:
                if (openers_[index]->opcode != kLoop) note(*openers_[index]);
                otherwise.push_back(live);
                break;
            case kElse:
                std::swap(live, otherwise.back());
                break;
            case kIf:
                live |= otherwise.back();
                otherwise.pop_back();
                break;
            case kLoop:
                note(step);
                [[fallthrough]];
            case kBlock:
                otherwise.pop_back();
                break;
            case kBranch:
                live = live_at[step.index];
                break;
            case kBranchIf:
            case kCheckedAdd:
            case kCheckedSubtract:
            case kCheckedMultiply:
                live |= live_at[step.index];
                break;
            case kBranchTable:
                live = 0;
                for (const Scope scope : code.table(step)) live |= live_at[scope.number];
                break;
            case kGet:
                live |= register_of(step.index);
                break;
            case kSet:
            case kTee:
                live &= ~register_of(step.index);
                break;
            case return_:
            case unreachable:
            case kTailCall:
            case kTailCallIndirect:
                live = 0;
                break;
            default:
                break;
        }
    }
    return has_changed;
}

}  // namespace clause::x64
