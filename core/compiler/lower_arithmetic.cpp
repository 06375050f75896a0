// Arithmetic. Small integers are tried first, unless the types rule them out; floats next, if the types or
// the interpreter's hints expect them; then the shared slow path.
#include <algorithm>
#include <cfloat>

#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/op.hpp"
#include "core/interpreter/operators.hpp"

namespace clause {

using namespace wasm;

namespace {

constexpr int kShift = Term::kSmallShift;

Simple float_operation(Operator op) {
    constexpr Simple kOperations[] = {f64_add, f64_sub, f64_mul, f64_div};
    return kOperations[std::size_t(op)];
}

/// What is known of a value once it has been found to be a small integer.
ValueType as_small(ValueType type) { return both(type, integer_between(Term::kMinSmall, Term::kMaxSmall)); }

}  // namespace

void FunctionCompiler::lower_arithmetic(const Instruction &instruction, const Operand &left,
                                        const Operand &right) {
    const auto op = Operator(instruction.variant);
    const ValueType result = result_of(op, type(left), type(right));
    const std::uint8_t seen = hint_of(instruction);
    const bool may_be_integers = (result.bits & ValueType::kInteger) != 0;
    const bool expects_floats =
        (result.bits & ValueType::kFloat) != 0 && (!may_be_integers || (seen & kSawFloat) != 0);
    bool needs_slow_path = true;

    const Scope done = code_.block(Type::i64);
    if (may_be_integers) {
        const Scope other = code_.block();
        needs_slow_path = require_smalls(left, right, other, seen != 0 ? Hint::none : Hint::unlikely);
        needs_slow_path |= small_arithmetic(op, left, right, other);
        code_.br(done).end();
    }
    if (expects_floats) {
        const Scope other = code_.block();
        push_floats(left, right, other, op == Operator::divide);
        code_.op(float_operation(op))
            .tee(float_temporary())
            .op(f64_abs)
            .f64(DBL_MAX)
            .op(f64_le)
            .if_(Hint::likely);
        code_.get(float_temporary());
        encode_float().br(done).end().end();
    }
    if (needs_slow_path) {
        push_heap();
        push(left);
        push(right);
        call_runtime(function_of(op));
        check_result(instruction);
        note_garbage();
    } else {
        code_.op(unreachable);
    }
    code_.end();
    const ValueType operands{op <= Operator::divide ? std::uint16_t(ValueType::kInteger | ValueType::kFloat)
                                                    : std::uint16_t(ValueType::kInteger)};
    learn(left, operands);
    learn(right, operands);
    assign(instruction.destination, result);
}

/// Leaves the result on the stack, or branches to `slow`; false if it never does.
bool FunctionCompiler::small_arithmetic(Operator op, const Operand &left, const Operand &right, Scope slow) {
    const ValueType divisor = as_small(type(right));
    const bool may_overflow = !result_of(op, as_small(type(left)), divisor).is_small();
    const auto apply = [&](Simple operation) {
        push(left);
        push(right).op(operation);
    };
    if (linkage_.is_native && may_overflow && op <= Operator::multiply) {
        apply_checked(op, left, right, slow);
        return true;
    }
    switch (op) {
        case Operator::add:
        case Operator::subtract:
            apply(op == Operator::add ? i64_add : i64_sub);
            if (may_overflow) check_sum(op, left, right, slow);
            return may_overflow;
        case Operator::multiply:
            if (may_overflow) check_product(left, right, slow);
            push(left);
            push(right).i64(kShift, i64_shr_s).op(i64_mul);
            return may_overflow;
        case Operator::integer_divide:
        case Operator::remainder:
            if (divisor.min <= 0) push(right).i64(0, i64_le_s).br_if(slow, Hint::unlikely);
            apply(op == Operator::remainder ? i64_rem_s : i64_div_s);
            if (op == Operator::integer_divide) code_.i64(kShift, i64_shl);
            return divisor.min <= 0;
        case Operator::bit_and:
            apply(i64_and);
            return false;
        case Operator::bit_or:
            apply(i64_or);
            return false;
        case Operator::bit_xor:
            apply(i64_xor);
            return false;
        default:
            break;
    }
    const bool checks_count = divisor.min < 0 || divisor.max > 63;
    const auto shift_by_right = [&](Simple direction) { push(right).i64(kShift, i64_shr_u).op(direction); };
    if (checks_count) push(right).i64(Term::small(63).word(), i64_gt_u).br_if(slow, Hint::unlikely);
    push(left);
    if (op == Operator::shift_right) {
        shift_by_right(i64_shr_s);
        code_.i64(~Word{15}, i64_and);
        return checks_count;
    }
    shift_by_right(i64_shl);
    if (may_overflow) {
        code_.tee(term_temporary());
        shift_by_right(i64_shr_s);
        push(left).op(i64_ne).br_if(slow, Hint::unlikely).get(term_temporary());
    }
    return checks_count || may_overflow;
}

void FunctionCompiler::apply_checked(Operator op, const Operand &left, const Operand &right, Scope slow) {
    constexpr Compound kOperations[] = {kCheckedAdd, kCheckedSubtract, kCheckedMultiply};
    push(left);
    push(right);
    if (op == Operator::multiply) code_.i64(kShift, i64_shr_s);
    code_.checked(kOperations[std::size_t(op)], slow);
}

/// The sum or difference is on the stack, and stays there unless it has overflowed.
void FunctionCompiler::check_sum(Operator op, const Operand &left, const Operand &right, Scope slow) {
    const Local result = term_temporary();
    const ValueType range = type(right);
    code_.tee(result);
    if (range.min >= 0 || range.max <= 0) {
        push(left).op((range.min >= 0) == (op == Operator::add) ? i64_lt_s : i64_gt_s);
    } else {
        // The result's sign differs from that of `left`, although what was added to it has the same.
        push(left).op(i64_xor);
        op == Operator::add ? code_.get(result) : push(left);
        push(right).op(i64_xor).op(i64_and).i64(0, i64_lt_s);
    }
    code_.br_if(slow, Hint::unlikely).get(result);
}

/// Wasm has no overflow flag and no wide product. Both checks may send a product that just fits to `slow`.
void FunctionCompiler::check_product(const Operand &left, const Operand &right, Scope slow) {
    for (const auto &[factor, other] : {std::pair(&right, &left), std::pair(&left, &right)}) {
        const ValueType range = type(*factor);
        if (!range.is_small()) continue;
        const std::int64_t largest = std::max({-range.min, range.max, std::int64_t{2}});
        if (largest > INT32_MAX && !factor->is_constant()) continue;
        const Word bound = INT64_MAX / largest;
        push(*other).i64(bound, i64_add).i64(2 * bound, i64_gt_u).br_if(slow, Hint::unlikely);
        return;
    }
    push(left).op(f64_convert_i64);
    push(right)
        .op(f64_convert_i64)
        .op(f64_mul)
        .op(f64_abs)
        .f64(0x1.fffp66)
        .op(f64_ge)
        .br_if(slow, Hint::unlikely);
}

void FunctionCompiler::push_floats(const Operand &left, const Operand &right, Scope otherwise,
                                   bool allows_integers) {
    const auto push_one = [&](const Operand &operand, bool may_be_integer) {
        if (operand.is_constant() && (operand.term().is_float() || (may_be_integer && operand.is_small()))) {
            code_.f64(operand.is_small() ? double(operand.term().small_value())
                                         : operand.term().float_value());
            return;
        }
        push_has_tag(operand, 3, 3).if_(Hint::likely, Type::f64);
        push(operand);
        decode_float().else_();
        if (may_be_integer) {
            push_has_tag(operand, 15, 0, false).br_if(otherwise, Hint::unlikely);
            push(operand).i64(kShift, i64_shr_s).op(f64_convert_i64);
        } else {
            code_.br(otherwise);
        }
        code_.end();
    };
    if (!allows_integers && (type(left).bits & type(right).bits & ValueType::kInteger) != 0) {
        // Two small integers come here when their result has overflowed.
        push_low(left);
        push_low(right).op(i32_or).i32(15, i32_and).op(i32_eqz).br_if(otherwise, Hint::unlikely);
    }
    push_one(left, (type(left).bits & ValueType::kInteger) != 0);
    push_one(right, (type(right).bits & ValueType::kInteger) != 0);
}

/// From the immediate float on the stack to its double.
Code &FunctionCompiler::decode_float() {
    return code_.i64(Term::kFloatRotation, i64_rotr).i64(Term::kFloatBias, i64_sub).op(f64_reinterpret);
}

/// From the finite double on the stack to its term.
Code &FunctionCompiler::encode_float() {
    code_.tee(float_temporary())
        .op(i64_reinterpret)
        .i64(Term::kFloatBias, i64_add)
        .i64(Term::kFloatRotation, i64_rotl);
    code_.tee(term_temporary()).op(i32_wrap).i32(3, i32_and).i32(3, i32_eq).if_(Hint::likely, Type::i64);
    code_.get(term_temporary()).else_().get(float_temporary());
    return call_runtime(runtime_calls::box_float).end();
}

Local FunctionCompiler::float_register(const Operand &operand) {
    if (operand.value >= float_locals_.size()) float_locals_.resize(operand.value + 1);
    return lazy(float_locals_[operand.value], Type::f64);
}

void FunctionCompiler::lower_float(const Instruction &instruction, Sources sources) {
    const Operand &source = sources[0];
    if (instruction.opcode == Opcode::float_store) {
        code_.get(float_register(source));
        encode_float();
        return assign(instruction.destination, {ValueType::kFloat});
    }
    const Local destination = float_register(instruction.destination);
    const auto fail_unless_finite = [&] {
        code_.tee(float_temporary()).op(f64_abs).f64(DBL_MAX).op(f64_le).op(i32_eqz);
        jump_if(instruction.fail, Hint::unlikely);
        code_.get(float_temporary());
    };
    if (instruction.opcode == Opcode::float_arithmetic) {
        code_.get(float_register(source))
            .get(float_register(sources[1]))
            .op(float_operation(Operator(instruction.variant)));
        fail_unless_finite();
    } else if (source.kind == Operand::Kind::float_register) {
        code_.get(float_register(source));
    } else if (source.is_constant() && source.term().is_float()) {
        code_.f64(source.term().float_value());
    } else {
        const bool may_be_float = (type(source).bits & ValueType::kFloat) != 0;
        push_has_tag(source, 3, 3).if_(may_be_float ? Hint::likely : Hint::unlikely, Type::f64);
        push(source);
        decode_float().else_();
        if (instruction.opcode == Opcode::float_load) {
            push_low(source).memory(f64_load, field_offset(0));
        } else {
            push_has_tag(source, 15, 0).if_(Hint::likely, Type::f64);
            push(source).i64(kShift, i64_shr_s).op(f64_convert_i64).else_();
            push(source);
            call_runtime(runtime_calls::convert_to_float);
            fail_unless_finite();
            code_.end();
        }
        code_.end();
    }
    code_.set(destination);
}

}  // namespace clause
