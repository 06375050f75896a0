// Matching and appending bits.
#include <bit>

#include "core/bits/construct.hpp"
#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

using namespace wasm;

namespace {

constexpr std::uint32_t kSliceBase = kObject + offsetof(Slice, base);
constexpr std::uint32_t kSliceStart = kObject + offsetof(Slice, start);
constexpr std::uint32_t kSliceEnd = kObject + offsetof(Slice, end);

/// The bits of `segments` if all are big-endian integers that fill up to seven bytes; otherwise 0.
Word packed_bits(std::span<const Segment> segments) {
    Word total = 0;
    for (const Segment &segment : segments) {
        if (segment.type != Segment::Type::integer || segment.size < 0 || is_little_endian(segment.flags))
            return 0;
        total += segment.size * segment.unit;
    }
    return total < 64 && total % 8 == 0 ? total : 0;
}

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
            push_low(context).memory(i64_load, kSliceStart).i64(Term::kSmallShift, i64_shl);
            assign(instruction.destination, integer_between(0, Bitstring::kMaxBits));
            break;
        case Opcode::set_position:
            push_low(context);
            push(sources[1]).i64(Term::kSmallShift, i64_shr_u).memory(i64_store, kSliceStart);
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
    push_low(context).memory(i64_load, kSliceEnd);
    push_low(context).memory(i64_load, kSliceStart).op(i64_sub).tee(term_temporary());
    code_.i64(instruction.number, unit == 0 ? i64_ne : i64_lt_u);
    jump_if(instruction.fail, hint);
    if (unit <= 1) return;
    code_.get(term_temporary()).i64(instruction.number, i64_sub);
    std::has_single_bit(unit) ? code_.i64(unit - 1, i64_and) : code_.i64(unit, i64_rem_u);
    code_.op(i32_wrap);
    jump_if(instruction.fail, hint);
}

/// Pushes the eight bytes at `byte`, some of which may lie past the bitstring. Linear memory always has them,
/// and so has a page that they do not leave.
void FunctionCompiler::load_word(Local byte, Local position, unsigned count) {
    constexpr std::uint32_t kPageBytes = 4096;
    if (!linkage_.is_native) {
        code_.get(byte).memory(i64_load, 0);
        return;
    }
    code_.get(byte)
        .i32(kPageBytes - 1, i32_and)
        .i32(kPageBytes - sizeof(Word), i32_gt_u)
        .if_(Hint::unlikely, Type::i64);
    code_.get(byte).get(position).i32(count);
    call_runtime(runtime_calls::read_exactly).else_().get(byte).memory(i64_load, 0).end();
}

/// Pushes the next `count` bits as a number, and leaves the position in the first temporary.
void FunctionCompiler::push_bits(const Operand &context, unsigned count, unsigned flags) {
    const Local position = term_temporary();
    const Local byte = address_temporary();
    const bool is_signed = (flags & kSignedFlag) != 0;
    const bool is_reversed = is_little_endian(flags) && count > 8;
    const auto extend = [&] { code_.i64(64 - count, is_signed ? i64_shr_s : i64_shr_u); };
    push_low(context).memory(i32_load, kSliceBase);
    push_low(context)
        .memory(i64_load, kSliceStart)
        .tee(position)
        .i64(3, i64_shr_u)
        .op(i32_wrap)
        .op(i32_add)
        .set(byte);

    const bool is_direct_if_aligned = count == 8 || is_reversed;
    if (is_direct_if_aligned) {
        code_.get(position).op(i32_wrap).i32(7, i32_and).op(i32_eqz).if_(Hint::likely, Type::i64);
        count == 8 ? void(code_.get(byte).memory(i64_load8, 0)) : load_word(byte, position, count);
        if (count != 8 || is_signed) {
            code_.i64(64 - count, i64_shl);
            extend();
        }
        code_.else_();
    }
    if (count <= 9 && !linkage_.is_native) {
        code_.get(byte)
            .memory(i64_load8, 0)
            .i64(56, i64_shl)
            .get(byte)
            .memory(i64_load8, 1)
            .i64(48, i64_shl)
            .op(i64_or);
    } else {
        load_word(byte, position, count);
        code_.op(swap_bytes);
    }
    code_.get(position).i64(7, i64_and).op(i64_shl);
    if (is_reversed) code_.op(swap_bytes).i64(64 - count, i64_shl);
    extend();
    if (is_direct_if_aligned) code_.end();
}

void FunctionCompiler::advance(const Operand &context, Word bits) {
    push_low(context);
    push_low(context).memory(i64_load, kSliceStart).i64(bits, i64_add).memory(i64_store, kSliceStart);
}

/// Characters of one and two bytes.
void FunctionCompiler::match_short_utf8(const Operand &context, Scope done) {
    const Local bits = term_temporary(1);
    const Scope other = code_.block();
    const auto read = [&](unsigned count) {
        push_low(context).memory(i64_load, kSliceEnd);
        push_low(context)
            .memory(i64_load, kSliceStart)
            .op(i64_sub)
            .i64(count, i64_lt_u)
            .br_if(other, Hint::unlikely);
        push_bits(context, count, count == 8 ? 0 : kLittleFlag);
        code_.tee(bits);
    };
    read(8);
    code_.i64(0x80, i64_lt_u).if_();
    advance(context, 8);
    code_.get(bits).i64(Term::kSmallShift, i64_shl).br(done).end();
    read(16);
    code_.i64(0xC0E0, i64_and).i64(0x80C0, i64_ne).br_if(other);
    code_.get(bits)
        .i64(0x1F, i64_and)
        .i64(6, i64_shl)
        .get(bits)
        .i64(8, i64_shr_u)
        .i64(0x3F, i64_and)
        .op(i64_or);
    code_.tee(bits).i64(0x80, i64_lt_u).br_if(other, Hint::unlikely);
    advance(context, 16);
    code_.get(bits).i64(Term::kSmallShift, i64_shl).br(done).end();
}

/// A private append of one short character, or of small integers that come to a few whole bytes.
void FunctionCompiler::append_in_place(Sources sources, Scope done) {
    const std::span<const Segment> segments(&helpers::pointee<Segment>(sources[1].term()),
                                            sources[0].term().small_value());
    if (segments.size() < 2 || segments[0].type != Segment::Type::private_append ||
        segments[0].size != Segment::kAll || segments[0].unit == 0 || 8 % segments[0].unit != 0) {
        return;
    }
    const bool is_character = segments.size() == 2 && segments[1].type == Segment::Type::utf8;
    const Word total = is_character ? 16 : packed_bits(segments.subspan(1));
    if (total == 0) return;

    const Operand &target = sources[2];
    const Sources values = sources.subspan(3);
    const Local end = term_temporary();
    const Local bits = term_temporary(1);
    const Scope other = code_.block();
    for (const Operand &value : values) require_smalls(value, value, other, Hint::unlikely);
    if (is_character) push(values[0]).i64(Term::small(0x800).word(), i64_ge_u).br_if(other);
    push_has_tag(target, 7, Term::kBoxedTag, false).br_if(other, Hint::unlikely);
    push_low(target).memory(i64_load, kObject).i64(Slice::kAppendable, i64_ne).br_if(other, Hint::unlikely);
    push_low(target)
        .memory(i64_load, kSliceEnd)
        .tee(end)
        .op(i32_wrap)
        .i32(7, i32_and)
        .br_if(other, Hint::unlikely);
    // A whole word is written, of which the rest is past the new end.
    code_.get(end).i64(3, i64_shr_u).op(i32_wrap).tee(address_temporary()).i32(sizeof(Word), i32_add);
    push_low(target)
        .memory(i32_load, kObject + offsetof(Slice, owner))
        .memory(i32_load, kObject + offsetof(Holder, object));
    code_.memory(i32_load, layout_.blob_capacity).op(i32_gt_u).br_if(other, Hint::unlikely);
    const auto finish = [&](Word count) {
        code_.set(bits);
        push_low(target)
            .memory(i32_load, kSliceBase)
            .get(address_temporary())
            .op(i32_add)
            .get(bits)
            .memory(i64_store, 0);
        push_low(target).get(end).i64(count, i64_add).memory(i64_store, kSliceEnd);
        push(target).br(done).end();
    };
    const auto push_field = [&](const Operand &value, int dropped, Word count, Word position) {
        push(value)
            .i64(Term::kSmallShift + dropped, i64_shr_u)
            .i64((Word{1} << count) - 1, i64_and)
            .i64(position, i64_shl);
    };
    if (is_character) {
        push(values[0]).i64(Term::small(0x80).word(), i64_lt_u).if_();
        push_field(values[0], 0, 7, 0);
        finish(8);
        push_field(values[0], 6, 5, 0);
        push_field(values[0], 0, 6, 8);
        code_.op(i64_or).i64(0x80C0, i64_or);
    } else {
        Word position = total == 8 ? 8 : 64;
        code_.i64(0);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Word count = segments[1 + index].size * segments[1 + index].unit;
            push_field(values[index], 0, count, position -= count);
            code_.op(i64_or);
        }
        if (total != 8) code_.op(swap_bytes);
    }
    finish(total);
}

}  // namespace clause
