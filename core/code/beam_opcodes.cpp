#include "core/code/beam_opcodes.hpp"

#include <utility>

#include "core/code/module.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {
namespace {

/// How many operands an instruction has; -1 for one that cannot be skipped.
constexpr auto kSkippedOperands = [] {
    using enum BeamOpcode;
    std::array<std::int8_t, 256> counts{};
    for (std::size_t opcode = 0; opcode < counts.size(); ++opcode)
        counts[opcode] =
            kOperandKinds[opcode] == nullptr ? -1 : std::string_view(kOperandKinds[opcode]).size();
    for (const BeamOpcode opcode : {label, func_info, int_code_end, on_load, nif_start})
        counts[std::size_t(opcode)] = -1;
    return counts;
}();

/// Gives what follows `count` operands, or null if one is long, or too near the end to be read without
/// checks.
const std::uint8_t *skip_operands(const std::uint8_t *next, const std::uint8_t *end, std::uint32_t count) {
    constexpr std::uint8_t kTwoBytes = 0x08;
    constexpr std::uint8_t kLong = 0x18;
    constexpr std::ptrdiff_t kMostRead = 4;
    for (; count != 0; --count) {
        if (end - next < kMostRead) return nullptr;
        const std::uint8_t first = *next;
        if ((first & kLong) == kLong) return nullptr;
        next += (first & kTwoBytes) != 0 ? 2 : 1;
        if (Tag(first & 7) != Tag::z) continue;
        const auto extension = Extended(first >> 4);
        count += extension == Extended::typed_register ? 2 : 1;
        if (extension != Extended::list && extension != Extended::heap_need) continue;
        // A length comes next.
        if ((*next & kLong) == kLong) return nullptr;
        const unsigned length = (*next & kTwoBytes) != 0 ? (*next & 0xE0) << 3 | next[1] : *next >> 4;
        count += extension == Extended::list ? length : 2 * length;
    }
    return next;
}

/// Far above what any function builds between two checks, and low enough for a reservation not to fail.
constexpr std::int64_t kMostHeapWords = 1 << 24;

}  // namespace

InstructionReader::InstructionReader(const Module &module, std::uint32_t start, std::uint32_t end,
                                     std::span<const Term> literals, BigIntegerSource big_integers,
                                     void *owner)
    : module_(module),
      start_(start),
      reader_(std::span(module.code).subspan(start, end - start)),
      literals_(literals),
      big_integers_(big_integers),
      owner_(owner) {}

bool InstructionReader::is_followed_by(BeamOpcode next) const {
    return !reader_.at_end() && BeamOpcode(module_.code[offset()]) == next;
}

bool InstructionReader::next() {
    if (reader_.at_end()) return false;
    opcode = BeamOpcode(reader_.byte());
    const char *kinds = kOperandKinds[std::size_t(opcode)];
    if (kinds == nullptr) {
        problem = "an instruction that the compilers of OTP 26 to 29 do not emit";
        return false;
    }
    list.clear();
    for (Operand *operand = operands.data(); *kinds != '\0'; ++kinds, ++operand) {
        *operand = read_operand();
        if (!fits(*kinds, *operand)) reader_.fail();
        if (*kinds != '[') continue;
        for (Word left = operand->value; left > 0 && !reader_.failed(); --left)
            list.push_back(read_operand());
    }
    if (reader_.failed()) problem = "an instruction with a bad operand";
    return problem == nullptr;
}

bool InstructionReader::skip_plain_instructions() {
    const std::uint8_t *const start = module_.code.data() + offset();
    const std::uint8_t *const end = start + reader_.remaining();
    const std::uint8_t *next = start;
    bool has_more_than_lines = false;
    while (next != end && kSkippedOperands[*next] >= 0) {
        const std::uint8_t *after = skip_operands(next + 1, end, kSkippedOperands[*next]);
        if (after == nullptr) break;
        has_more_than_lines |= BeamOpcode(*next) != BeamOpcode::line;
        next = after;
    }
    reader_.bytes(next - start);
    return has_more_than_lines;
}

Operand InstructionReader::checked(Operand::Kind kind, std::int64_t index, std::size_t limit) {
    if (Word(index) < limit) return {kind, 0, Word(index)};
    reader_.fail();
    return {};
}

Operand InstructionReader::read_operand() {
    const std::uint32_t position = offset();
    const Compact item = reader_.next();
    switch (item.tag) {
        case Tag::x:
            return checked(Operand::Kind::x, item.value, kXRegisters);
        case Tag::y:
            return checked(Operand::Kind::y, item.value, kXRegisters);
        case Tag::f:
            return checked(Operand::Kind::label, item.value, module_.label_count);
        case Tag::u:
            return {Operand::Kind::number, 0, item.wide.empty() ? Word(item.value) : Word{INT64_MAX}};
        case Tag::a:
            if (Word(item.value) < module_.atoms.size()) return Operand::constant(module_.atoms[item.value]);
            break;
        case Tag::h:
        case Tag::i: {
            if (item.wide.empty() && Term::fits_small(item.value)) return Operand::small(item.value);
            const Term integer = big_integers_(owner_, item, position);
            if (!integer.is_none()) return Operand::constant(integer);
            break;
        }
        case Tag::z:
            return read_extended(item.value);
    }
    reader_.fail();
    return {};
}

Operand InstructionReader::read_extended(std::int64_t kind) {
    switch (Extended(std::in_range<std::uint8_t>(kind) ? kind : 0)) {
        case Extended::list:
            return {Operand::Kind::list, 0, reader_.next_below(Tag::u, reader_.remaining())};
        case Extended::float_register:
            return {Operand::Kind::float_register, 0, reader_.next_below(Tag::u, kFloatRegisters)};
        case Extended::heap_need:
            return read_heap_need();
        case Extended::literal: {
            const std::uint32_t index = reader_.next_below(Tag::u, literals_.size());
            return reader_.failed() ? Operand{} : Operand::constant(literals_[index]);
        }
        case Extended::typed_register: {
            const Compact item = reader_.next();
            if (item.tag != Tag::x && item.tag != Tag::y) break;
            Operand result =
                checked(item.tag == Tag::x ? Operand::Kind::x : Operand::Kind::y, item.value, kXRegisters);
            // A module whose Type chunk has been stripped still has the indexes.
            const std::uint32_t type = reader_.next_below(Tag::u, UINT32_MAX);
            result.type = type < module_.types.size() ? type : 0;
            return result;
        }
        default:
            break;
    }
    reader_.fail();
    return {};
}

Operand InstructionReader::read_heap_need() {
    enum Part : std::uint8_t { kWords, kFloats, kFuns, kParts };
    Operand need{Operand::Kind::number, 0, 0};
    for (std::uint32_t parts = reader_.next_below(Tag::u, kParts + 1); parts > 0; --parts) {
        const std::uint32_t part = reader_.next_below(Tag::u, kParts);
        const std::uint32_t count = reader_.next_below(Tag::u, kMostHeapWords);
        if (part == kFloats) need.type = count;
        // A boxed float and the fixed part of a fun are two words each.
        need.value += part == kWords ? count : 2 * count;
    }
    return need;
}

bool InstructionReader::fits(char kind, const Operand &operand) const {
    using enum Operand::Kind;
    switch (kind) {
        case 'n':
            return operand.kind == number;
        case 's':
            return operand.is_register() || operand.is_constant();
        case 'r':
            return operand.is_register();
        case 'c':
            return operand.is_constant();
        case 'f':
            return operand.kind == float_register;
        case 'o':
            return operand.kind == label;
        case 'l':
            return operand.kind == label && operand.value != 0;
        // While the code is being scanned its functions are not yet known; the scan and the decoder check
        // these.
        case 'e':
            return operand.kind == label;
        case 'i':
            return operand.kind == number && operand.value < module_.imports.size();
        case 'u':
            return operand.kind == number && operand.value < module_.lambdas.size();
        case 'w':
            return operand.kind == number && operand.value < kMostHeapWords;
        case '[':
            return operand.kind == Operand::Kind::list;
        default:
            return true;
    }
}

}  // namespace clause
