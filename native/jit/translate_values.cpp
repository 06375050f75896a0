// The steps that compute: locals, memory, arithmetic and comparisons.
#include <algorithm>
#include <bit>
#include <utility>

#include "native/jit/translator.hpp"

namespace clause::x64 {

using namespace wasm;
using Kind = Value::Kind;

namespace {

std::span<const Register> scratch_registers(bool is_double) {
    return is_double ? std::span<const Register>(kFloatScratchRegisters) : kScratchRegisters;
}

/// Nothing if `opcode` compares no integers.
std::optional<Condition> condition_of(std::uint8_t opcode) {
    using enum Condition;
    constexpr Condition kConditions[] = {
        equal,          not_equal,        less,          below, greater, above, less_or_equal,
        below_or_equal, greater_or_equal, above_or_equal};
    const std::size_t index = opcode - (opcode >= i64_eq ? i64_eq : i32_eq);
    return index < std::size(kConditions) ? std::optional(kConditions[index]) : std::nullopt;
}

}  // namespace

Value Translator::pop() {
    const Value value = stack_.back();
    stack_.pop_back();
    in_use_ |= set_of(value.reg);
    return value;
}

RegisterSet Translator::registers_on_stack() const {
    RegisterSet set = 0;
    for (const Value &value : stack_) set |= set_of(value.reg);
    return set;
}

Register Translator::fresh(bool is_double) {
    const RegisterSet taken = in_use_ | registers_on_stack();
    for (const Register reg : scratch_registers(is_double)) {
        if ((taken & set_of(reg)) != 0) continue;
        in_use_ |= set_of(reg);
        return reg;
    }
    has_failed_ = true;
    return scratch_registers(is_double).front();
}

/// Only a masked value changes the flags, and none is ever beneath a condition.
void Translator::load_into(Register destination, Value value) {
    switch (value.kind) {
        case Kind::constant:
            if (!is_float(destination)) return assembler_.move(destination, value.number);
            assembler_.move(kSpare, value.number);
            return assembler_.move(destination, Place{kSpare});
        case Kind::sum:
            return value.number == 0 ? assembler_.move(destination, Place{value.reg})
                                     : assembler_.instruction(kLoadAddress, destination, value.memory());
        case Kind::word:
            return assembler_.move(destination, value.memory());
        case Kind::byte:
            return assembler_.instruction(kLoad8, destination, value.memory());
        case Kind::masked:
            assembler_.move(destination, Place{value.reg});
            return assembler_.arithmetic(Arithmetic::and_, {destination}, std::int32_t(value.number), false);
        case Kind::flags:
            return assembler_.set_if(Condition(value.number), destination);
        case Kind::any:
            return;
    }
}

Register Translator::in_register(Value value) { return value.is_register() ? value.reg : in_scratch(value); }

// No two values share a scratch register.
Register Translator::in_scratch(Value value) {
    const bool has_own = std::ranges::contains(scratch_registers(value.is_double), value.reg);
    const Register reg = has_own ? value.reg : fresh(value.is_double);
    load_into(reg, value);
    return reg;
}

Place Translator::in_place(Value value) {
    return value.kind == Kind::word ? value.memory() : Place{in_register(value)};
}

void Translator::settle_if(auto is_affected) {
    for (Value &value : stack_) {
        if (is_affected(value)) value = Value::in(in_scratch(value));
    }
}

void Translator::settle_loads() {
    settle_if([](const Value &value) { return value.is_in_memory(); });
}

void Translator::settle_all() {
    settle_if([](const Value &value) {
        const bool never_changes = value.kind == Kind::sum && value.reg == kMachineRegister;
        return value.kind != Kind::constant && value.kind != Kind::any && !never_changes;
    });
}

Value Translator::local_value(std::uint32_t local) const {
    const Place home = frame_.home_of(local);
    if (!home.is_memory) return Value::in(home.reg);
    return {Kind::word, home.reg, home.offset, code_.locals()[local - code_.parameter_count()] == Type::f64};
}

void Translator::set_local(std::uint32_t local) {
    const Place home = frame_.home_of(local);
    const Value value = pop();
    if (home.is_memory) return store(home, value);
    settle_if([&](const Value &other) { return other.reg == home.reg; });
    load_into(home.reg, value);
}

Place Translator::pop_address(std::uint32_t offset) {
    const Value base = pop();
    if (base.kind == Kind::sum && fits_32_bits(base.number + offset))
        return Place::at(base.reg, std::int32_t(base.number + offset));
    has_failed_ |= !fits_32_bits(offset);
    return Place::at(in_register(base), std::int32_t(offset));
}

void Translator::store(Place destination, Value value) {
    settle_loads();
    if (value.is_immediate()) return assembler_.store(destination, std::int32_t(value.number));
    if (!value.is_register()) load_into(kSpare, value);
    assembler_.store(destination, value.is_register() ? value.reg : kSpare);
}

void Translator::load(Form form, Place source) {
    const Register reg = std::ranges::contains(kScratchRegisters, source.reg) ? source.reg : fresh(false);
    assembler_.instruction(form, reg, source);
    push(Value::in(reg));
}

void Translator::compute(const Step &step) {
    switch (step.opcode) {
        case kGet:
            return push(local_value(step.index));
        case kSet:
            return set_local(step.index);
        case kTee:
            set_local(step.index);
            return push(local_value(step.index));
        case kI32:
        case kI64:
        case kF64:
            return push({Kind::constant, rsp, std::int64_t(step.value), step.opcode == kF64});
        case kMachine:
            return push({Kind::sum, kMachineRegister, step.index});
        case any_value:
            return push({Kind::any});
        case drop:
            return stack_.pop_back();
        case i32_wrap:
        case i64_extend_u:
            return;
        case widen_bool:
            return load(kLoad8, {in_register(pop())});
        case widen_int:
            return load(kLoad32Signed, {in_register(pop())});
        case swap_bytes:
            push(Value::in(in_scratch(pop())));
            return assembler_.swap_bytes(stack_.back().reg);

        case i32_load:
        case i64_load:
        case f64_load:
        case i32_load8:
        case i64_load8: {
            const Place place = pop_address(step.index);
            return push({step.opcode >= i32_load8 ? Kind::byte : Kind::word, place.reg, place.offset,
                         step.opcode == f64_load});
        }
        case i64_load32:
            return load(kLoad32, pop_address(step.index));
        case int32_load:
            return load(kLoad32Signed, pop_address(step.index));
        case i32_store:
        case i64_store: {
            const Value value = pop();
            return store(pop_address(step.index), value);
        }
        case kCountDown:
            settle_loads();
            assembler_.arithmetic(Arithmetic::subtract, Place::at(kMachineRegister, std::int32_t(step.index)),
                                  1, false);
            return push(Value::flags(Condition::sign));

        case i32_eqz:
            return push(Value::flags(negated(pop_condition())));
        case i32_add:
        case i64_add:
            return arithmetic(Arithmetic::add);
        case i32_sub:
        case i64_sub:
            return arithmetic(Arithmetic::subtract);
        case i32_and:
        case i64_and:
            return arithmetic(Arithmetic::and_);
        case i32_or:
        case i64_or:
            return arithmetic(Arithmetic::or_);
        case i32_xor:
        case i64_xor:
            return arithmetic(Arithmetic::xor_);
        case kCheckedAdd:
        case kCheckedSubtract: {
            const Value right = pop();
            return apply(step.opcode == kCheckedAdd ? Arithmetic::add : Arithmetic::subtract,
                         in_scratch(pop()), right);
        }
        case i64_mul:
        case kCheckedMultiply:
            return multiply();
        case i64_div_s:
        case i64_rem_s:
        case i64_rem_u:
            return divide(step.opcode);
        case i32_shl:
        case i64_shl:
            return shift(Shift::left);
        case i32_shr_u:
        case i64_shr_u:
            return shift(Shift::right);
        case i64_shr_s:
            return shift(Shift::right_signed);
        case i64_rotl:
            return shift(Shift::rotate_left);
        case i64_rotr:
            return shift(Shift::rotate_right);
        default: {
            const std::optional<Condition> condition = condition_of(step.opcode);
            return condition ? compare(*condition) : compute_float(step.opcode);
        }
    }
}

void Translator::arithmetic(Arithmetic operation) {
    Value right = pop();
    Value left = pop();
    if (left.kind == Kind::constant && operation != Arithmetic::subtract) std::swap(left, right);
    if (right.is_immediate() && (operation == Arithmetic::add || operation == Arithmetic::subtract)) {
        const std::int64_t amount = operation == Arithmetic::add ? right.number : -right.number;
        if (left.kind != Kind::sum) left = Value::in(in_register(left));
        if (fits_32_bits(left.number + amount)) return push({Kind::sum, left.reg, left.number + amount});
    }
    const bool is_tag_mask = right.is_immediate() && right.number > 0 && right.number <= UINT8_MAX &&
                             std::has_single_bit(std::uint64_t(right.number + 1));
    if (operation == Arithmetic::and_ && is_tag_mask)
        return push({Kind::masked, in_register(left), right.number});
    apply(operation, in_scratch(left), right);
}

void Translator::apply(Arithmetic operation, Register destination, Value operand) {
    if (operand.is_immediate()) {
        assembler_.arithmetic(operation, {destination}, std::int32_t(operand.number));
    } else {
        assembler_.arithmetic(operation, destination, in_place(operand));
    }
    push(Value::in(destination));
}

void Translator::multiply() {
    const Value right = pop();
    const Register product = in_scratch(pop());
    right.is_immediate() ? assembler_.multiply(product, {product}, std::int32_t(right.number))
                         : assembler_.instruction(kMultiply, product, in_place(right));
    push(Value::in(product));
}

void Translator::divide(std::uint8_t opcode) {
    load_into(kSpare, pop());
    load_into(rax, pop());
    has_failed_ |= (registers_on_stack() & (set_of(rax) | set_of(rdx))) != 0;
    assembler_.divide(kSpare, opcode != i64_rem_u);
    push(Value::in(opcode == i64_div_s ? rax : rdx));
}

void Translator::shift(Shift operation) {
    const Value count = pop();
    const Value value = pop();
    const bool is_constant = count.kind == Kind::constant;
    const int bits = is_constant ? int(count.number & 63) : -1;
    if (is_constant && value.kind == Kind::constant && operation == Shift::right_signed)
        return push(Value::constant(value.number >> bits));
    if (is_constant && value.kind == Kind::constant && operation == Shift::right)
        return push(Value::constant(std::int64_t(std::uint64_t(value.number) >> bits)));
    const Register reg = in_scratch(value);
    if (!is_constant) load_into(kSpare, count);
    assembler_.shift(operation, reg, bits);
    push(Value::in(reg));
}

void Translator::compare(Condition condition) {
    const Value right = pop();
    push(Value::flags(compare(condition, pop(), right)));
}

Condition Translator::compare(Condition condition, Value left, Value right) {
    // What is beneath must be loadable while the condition waits in the flags.
    settle_if([](const Value &value) { return value.kind == Kind::masked; });
    const bool is_equality = condition == Condition::equal || condition == Condition::not_equal;
    const bool is_with_byte = is_equality && right.is_immediate() && std::uint64_t(right.number) <= UINT8_MAX;
    if (is_with_byte && left.kind == Kind::byte) {
        assembler_.compare_byte(left.memory(), right.number);
    } else if (is_with_byte && left.kind == Kind::masked && left.number == UINT8_MAX) {
        assembler_.compare_byte({left.reg}, right.number);
    } else if (is_with_byte && left.kind == Kind::masked && right.number <= left.number) {
        assembler_.test_byte(
            {right.number == 0 ? left.reg : in_scratch({Kind::sum, left.reg, -right.number})}, left.number);
    } else if (right.is_immediate()) {
        if (is_equality && left.kind == Kind::sum && fits_32_bits(right.number - left.number))
            right.number -= std::exchange(left.number, 0);
        assembler_.arithmetic(Arithmetic::compare, in_place(left), std::int32_t(right.number));
    } else {
        const Register reg = in_register(left);
        assembler_.arithmetic(Arithmetic::compare, reg, in_place(right));
    }
    return condition;
}

void Translator::compute_float(std::uint8_t opcode) {
    const Value last = pop();
    const auto convert = [&](bool to_double) {
        const Register source = in_register(last);
        push(Value::in(fresh(to_double)));
        return Place{source};
    };
    switch (opcode) {
        case f64_reinterpret:
        case i64_reinterpret: {
            const Place source = convert(opcode == f64_reinterpret);
            return assembler_.move(stack_.back().reg, source);
        }
        case f64_convert_i64: {
            const Place source = convert(true);
            // Clearing it first keeps the conversion from waiting for its old value.
            assembler_.instruction(kFloatXor, stack_.back().reg, {stack_.back().reg});
            return assembler_.instruction(kIntegerToFloat, stack_.back().reg, source);
        }
        case f64_abs:
            push(Value::in(in_scratch(last)));
            load_into(kFloatSpare, Value::constant(INT64_MAX));
            return assembler_.instruction(kFloatAnd, stack_.back().reg, {kFloatSpare});
        case f64_sqrt:
            push(Value::in(in_scratch(last)));
            return assembler_.instruction(kFloatRoot, stack_.back().reg, {stack_.back().reg});
        case f64_lt:
        case f64_le:
        case f64_ge: {
            // Only "above" and "above or equal" are false for what is not a number.
            const Value first = pop();
            const Register greater = in_register(opcode == f64_ge ? first : last);
            assembler_.instruction(kFloatCompare, greater, in_place(opcode == f64_ge ? last : first));
            return push(Value::flags(opcode == f64_lt ? Condition::above : Condition::above_or_equal));
        }
        default: {
            constexpr Form kOperations[] = {kFloatAdd, kFloatSubtract, kFloatMultiply, kFloatDivide};
            const Register result = in_scratch(pop());
            assembler_.instruction(kOperations[opcode - f64_add], result, in_place(last));
            return push(Value::in(result));
        }
    }
}

}  // namespace clause::x64
