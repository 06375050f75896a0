// Both analyses sweep over the instructions until the sets at the labels have stopped growing.
#include "core/code/register_use.hpp"

#include <utility>

namespace clause {
namespace {

RegisterSet first_registers(std::size_t count) { return ~(RegisterSet().set() << count); }

class Sweep {
  public:
    explicit Sweep(const DecodedFunction &decoded) : at_labels_(decoded.labels.size()) {}

    bool must_repeat() { return std::exchange(has_grown_, false); }
    const RegisterSet &at(Label label) const { return at_labels_[label]; }
    void add_at(Label label, const RegisterSet &set) {
        has_grown_ |= (set & ~at_labels_[label]).any();
        at_labels_[label] |= set;
    }

  private:
    std::vector<RegisterSet> at_labels_;
    bool has_grown_ = true;
};

bool is_call(Opcode opcode) { return opcode >= Opcode::call && opcode <= Opcode::call_builtin; }

}  // namespace

SetsAtComparisons live_x_registers(const DecodedFunction &decoded) {
    SetsAtComparisons sets;
    for (Sweep sweep(decoded); sweep.must_repeat();) {
        RegisterSet live;
        for (std::size_t index = decoded.instructions.size(); index-- != 0;) {
            const Instruction &instruction = decoded.instructions[index];
            const Opcode opcode = instruction.opcode;
            if (opcode == Opcode::label) sweep.add_at(instruction.target, live);
            if (is_call(opcode)) {
                live = first_registers(instruction.number);
            } else if (instruction.ends_flow()) {
                live = opcode == Opcode::count_cells ? sweep.at(instruction.target)
                                                     : first_registers(opcode == Opcode::return_ ? 1 : 0);
            }
            if (instruction.destination.kind == Operand::Kind::x) live.reset(instruction.destination.value);
            decoded.for_each_jump(instruction, [&](Label target) { live |= sweep.at(target); });
            for (const Operand &source : decoded.sources(instruction)) {
                if (source.kind == Operand::Kind::x) live.set(source.value);
            }
            if (opcode == Opcode::compare) sets[index] = live;
        }
    }
    return sets;
}

SetsAtComparisons unwritten_y_registers(const DecodedFunction &decoded) {
    SetsAtComparisons sets;
    for (Sweep sweep(decoded); sweep.must_repeat();) {
        RegisterSet unwritten;
        for (const Instruction &instruction : decoded.instructions) {
            const Opcode opcode = instruction.opcode;
            if (opcode == Opcode::label) unwritten |= sweep.at(instruction.target);
            if (opcode == Opcode::compare) sets[&instruction - decoded.instructions.data()] = unwritten;
            decoded.for_each_jump(instruction, [&](Label target) { sweep.add_at(target, unwritten); });
            if (opcode == Opcode::allocate) unwritten = first_registers(instruction.number);
            if (opcode == Opcode::deallocate) unwritten >>= instruction.number;
            if (instruction.destination.kind == Operand::Kind::y)
                unwritten.reset(instruction.destination.value);
            if (instruction.ends_flow()) unwritten.reset();
        }
    }
    return sets;
}

}  // namespace clause
