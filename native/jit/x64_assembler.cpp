#include "native/jit/x64_assembler.hpp"

#include <algorithm>
#include <cstring>

namespace clause::x64 {
namespace {

constexpr std::uint8_t kRex = 0x40;
constexpr std::size_t kJumpBytes = 5;

constexpr bool fits_8_bits(std::int32_t value) { return value == std::int8_t(value); }
constexpr std::uint8_t high_bit(std::uint8_t reg) { return reg >> 3 & 1; }

}  // namespace

void Assembler::number(std::uint64_t value, std::size_t size) {
    for (; size != 0; --size, value >>= 8) stream().push_back(value);
}

void Assembler::instruction(Form form, std::uint8_t reg, Place place) {
    std::vector<std::uint8_t> &out = stream();
    if (form.prefix != 0) out.push_back(form.prefix);
    const std::uint8_t extension = int(form.is_wide) << 3 | high_bit(reg) << 2 | high_bit(place.reg);
    // Without the prefix, the low bytes of rsp to rdi would be read as ah to bh.
    if (extension != 0 || (form.takes_byte && !place.is_memory && place.reg >= rsp))
        out.push_back(kRex | extension);
    if (form.opcode > UINT8_MAX) out.push_back(form.opcode >> 8);
    out.push_back(form.opcode);

    const std::uint8_t base = place.reg & 7;
    const std::uint8_t operands = (reg & 7) << 3 | base;
    if (!place.is_memory) return out.push_back(0xC0 | operands);
    const std::size_t offset_bytes = place.offset == 0 && base != rbp ? 0 : fits_8_bits(place.offset) ? 1 : 4;
    out.push_back((offset_bytes == 4 ? 0x80 : offset_bytes << 6) | operands);
    if (base == rsp) out.push_back(0x24);
    number(place.offset, offset_bytes);
}

void Assembler::move(Register destination, Place source) {
    if (source.is_memory) return instruction(is_float(destination) ? kFloatLoad : kLoad, destination, source);
    if (source.reg == destination) return;
    if (is_float(destination))
        return instruction(is_float(source.reg) ? kFloatMove : kBitsToFloat, destination, source);
    is_float(source.reg) ? instruction(kFloatToBits, source.reg, {destination})
                         : instruction(kLoad, destination, source);
}

void Assembler::move(Register destination, std::int64_t value) {
    if (value < 0 && fits_32_bits(value)) return store({destination}, std::int32_t(value));
    const bool is_wide = std::uint64_t(value) > UINT32_MAX;
    if (is_wide || destination >= r8) stream().push_back(kRex | int(is_wide) << 3 | high_bit(destination));
    stream().push_back(0xB8 | (destination & 7));
    number(value, is_wide ? 8 : 4);
}

void Assembler::store(Place destination, Register source) {
    instruction(is_float(source) ? kFloatStore : kStore, source, destination);
}

void Assembler::store(Place destination, std::int32_t value) {
    instruction({0, true, 0xC7}, 0, destination);
    number(value, 4);
}

void Assembler::arithmetic(Arithmetic operation, Register destination, Place source) {
    instruction({0, true, std::uint16_t(int(operation) << 3 | 3)}, destination, source);
}

void Assembler::arithmetic(Arithmetic operation, Place destination, std::int32_t value, bool is_wide) {
    instruction({0, is_wide, std::uint16_t(fits_8_bits(value) ? 0x83 : 0x81)}, std::uint8_t(operation),
                destination);
    number(value, fits_8_bits(value) ? 1 : 4);
}

void Assembler::compare_byte(Place place, std::uint8_t value) {
    instruction({0, false, 0x80, true}, std::uint8_t(Arithmetic::compare), place);
    number(value, 1);
}

void Assembler::test_byte(Place place, std::uint8_t mask) {
    instruction({0, false, 0xF6, true}, 0, place);
    number(mask, 1);
}

void Assembler::multiply(Register destination, Place source, std::int32_t factor) {
    instruction({0, true, 0x69}, destination, source);
    number(factor, 4);
}

void Assembler::shift(Shift operation, Register reg, int count) {
    instruction({0, true, std::uint16_t(count < 0 ? 0xD3 : 0xC1)}, std::uint8_t(operation), {reg});
    if (count >= 0) number(count, 1);
}

void Assembler::divide(Register divisor, bool is_signed) {
    is_signed ? bytes({0x48, 0x99}) : move(rdx, 0);  // cqo
    instruction({0, true, 0xF7}, is_signed ? 7 : 6, {divisor});
}

void Assembler::swap_bytes(Register reg) {
    bytes({std::uint8_t(kRex | 8 | high_bit(reg)), 0x0F, std::uint8_t(0xC8 | (reg & 7))});
}

void Assembler::set_if(Condition condition, Register reg) {
    move(reg, 0);
    instruction({0, false, std::uint16_t(0x0F90 | int(condition)), true}, 0, {reg});
}

Label Assembler::new_label() {
    labels_.emplace_back();
    return {std::uint32_t(labels_.size() - 1)};
}

void Assembler::bind(Label label) {
    std::vector<Reference> &references = references_[int(is_cold_)];
    std::size_t &end_of_jump = end_of_jump_[int(is_cold_)];
    if (end_of_jump != 0 && end_of_jump == stream().size() &&
        references.back().label.number == label.number) {
        references.pop_back();
        stream().resize(end_of_jump - kJumpBytes);
    }
    end_of_jump = 0;
    labels_[label.number] = here();
}

void Assembler::jump(Label label) {
    call(label, true);
    end_of_jump_[int(is_cold_)] = stream().size();
}

void Assembler::jump_if(Condition condition, Label label) {
    bytes({0x0F, std::uint8_t(0x80 | int(condition))});
    distance_to(label);
}

void Assembler::call(Label label, bool is_tail) {
    stream().push_back(is_tail ? 0xE9 : 0xE8);
    distance_to(label);
}

void Assembler::call(Place function, bool is_tail) {
    instruction({0, false, 0xFF}, is_tail ? 4 : 2, function);
}

void Assembler::load_address(Register destination, Label label) {
    bytes({std::uint8_t(kRex | 8 | high_bit(destination) << 2), 0x8D,
           std::uint8_t((destination & 7) << 3 | 5)});
    distance_to(label);
}

void Assembler::distance_to(Label label) {
    number(0, 4);
    references_[int(is_cold_)].push_back({here(), label});
}

void Assembler::align(std::size_t boundary) {
    constexpr std::uint8_t kBreakpoint = 0xCC;
    stream().resize((stream().size() + boundary - 1) / boundary * boundary, kBreakpoint);
}

void Assembler::copy_to(std::uint8_t *memory) const {
    std::ranges::copy(streams_[1], std::ranges::copy(streams_[0], memory).out);
    for (const std::vector<Reference> &references : references_) {
        for (const auto [end, label] : references) {
            const auto distance = std::int32_t(offset_of(label) - offset_of(end));
            std::memcpy(memory + offset_of(end) - sizeof distance, &distance, sizeof distance);
        }
    }
}

}  // namespace clause::x64
