// Matching bits. A read may touch up to seven bytes past the bitstring, which linear memory always has.
#include <bit>

#include "core/bits/flags.hpp"
#include "core/compiler/function_compiler.hpp"
#include "core/compiler/runtime_calls.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

using namespace wasm;

namespace {

constexpr std::uint32_t kSlice = Term::kPointerBias - Term::kBoxedTag;
constexpr std::uint32_t kBase = kSlice + offsetof(Slice, base);
constexpr std::uint32_t kStart = kSlice + offsetof(Slice, start);
constexpr std::uint32_t kEnd = kSlice + offsetof(Slice, end);

}  // namespace

void FunctionCompiler::lower_match(const Instruction &instruction, Sources sources) {
    const Operand &context = sources[0];
    const auto bits = unsigned(instruction.number);
    switch (instruction.opcode) {
        case Opcode::start_match:
            push_low(context)
                .memory(i64_load, kObject)
                .i64(Slice::kMatchContext, i64_eq)
                .if_(Hint::likely, Type::i64);
            push(context).else_();
            push(context);
            call_runtime(runtime_calls::start_match).end();
            assign(instruction.destination, {ValueType::kBitstring});
            break;
        case Opcode::get_position:
            push_low(context).memory(i64_load, kStart).i64(Term::kSmallShift, i64_shl);
            assign(instruction.destination, integer_between(0, Bitstring::kMaxBits));
            break;
        case Opcode::set_position:
            push_low(context);
            push(sources[1]).i64(Term::kSmallShift, i64_shr_u).memory(i64_store, kStart);
            break;
        case Opcode::ensure_bits:
            lower_ensure_bits(instruction, context);
            break;
        case Opcode::read_integer: {
            push_bits(context, bits, instruction.variant);
            advance(context, bits);
            code_.i64(Term::kSmallShift, i64_shl);
            const std::int64_t values = std::int64_t{1} << bits;
            const std::int64_t lowest = (instruction.variant & kSignedFlag) != 0 ? -values / 2 : 0;
            assign(instruction.destination, integer_between(lowest, lowest + values - 1));
            break;
        }
        case Opcode::match_integer:
            bits == 0 ? void(code_.i64(0)) : push_bits(context, bits, 0);
            code_.i64(sources[1].term().small_value(), i64_ne);
            jump_if(instruction.fail, hint_for(instruction.fail));
            advance(context, bits);
            break;
        case Opcode::skip_bits:
            advance(context, instruction.number);
            break;
        default:
            panic("an instruction cannot be compiled");
    }
}

void FunctionCompiler::lower_ensure_bits(const Instruction &instruction, const Operand &context) {
    const Word unit = instruction.unit;
    const Hint hint = hint_for(instruction.fail);
    push_low(context).memory(i64_load, kEnd);
    push_low(context).memory(i64_load, kStart).op(i64_sub).tee(term_temporary());
    code_.i64(instruction.number, unit == 0 ? i64_ne : i64_lt_u);
    jump_if(instruction.fail, hint);
    if (unit <= 1) return;
    code_.get(term_temporary()).i64(instruction.number, i64_sub);
    std::has_single_bit(unit) ? code_.i64(unit - 1, i64_and) : code_.i64(unit, i64_rem_u);
    code_.op(i32_wrap);
    jump_if(instruction.fail, hint);
}

/// Pushes the next `count` bits as a number, and leaves the position in the first temporary.
void FunctionCompiler::push_bits(const Operand &context, unsigned count, unsigned flags) {
    const Local position = term_temporary();
    const Local byte = address_temporary();
    const bool is_signed = (flags & kSignedFlag) != 0;
    const bool is_reversed = is_little_endian(flags) && count > 8;
    const auto extend = [&] { code_.i64(64 - count, is_signed ? i64_shr_s : i64_shr_u); };
    push_low(context).memory(i32_load, kBase);
    push_low(context)
        .memory(i64_load, kStart)
        .tee(position)
        .i64(3, i64_shr_u)
        .op(i32_wrap)
        .op(i32_add)
        .set(byte);

    const bool is_direct_if_aligned = count == 8 || is_reversed;
    if (is_direct_if_aligned) {
        code_.get(position).op(i32_wrap).i32(7, i32_and).op(i32_eqz).if_(Hint::likely, Type::i64);
        code_.get(byte).memory(count == 8 ? i64_load8 : i64_load, 0);
        if (count != 8 || is_signed) {
            code_.i64(64 - count, i64_shl);
            extend();
        }
        code_.else_();
    }
    if (count <= 9) {
        code_.get(byte)
            .memory(i64_load8, 0)
            .i64(56, i64_shl)
            .get(byte)
            .memory(i64_load8, 1)
            .i64(48, i64_shl)
            .op(i64_or);
    } else {
        code_.get(byte).memory(i64_load, 0).swap_bytes();
    }
    code_.get(position).i64(7, i64_and).op(i64_shl);
    if (is_reversed) code_.swap_bytes().i64(64 - count, i64_shl);
    extend();
    if (is_direct_if_aligned) code_.end();
}

void FunctionCompiler::advance(const Operand &context, Word bits) {
    push_low(context);
    push_low(context).memory(i64_load, kStart).i64(bits, i64_add).memory(i64_store, kStart);
}

/// Branches to `done` with the character if the next byte is a whole one.
void FunctionCompiler::match_ascii(const Operand &context, Scope done) {
    const Local character = term_temporary(1);
    const Scope other = code_.block();
    push_low(context).memory(i64_load, kEnd);
    push_low(context).memory(i64_load, kStart).op(i64_sub).i64(8, i64_lt_u).br_if(other, Hint::unlikely);
    push_bits(context, 8, 0);
    code_.tee(character).i64(0x80, i64_ge_u).br_if(other);
    advance(context, 8);
    code_.get(character).i64(Term::kSmallShift, i64_shl).br(done).end();
}

}  // namespace clause
