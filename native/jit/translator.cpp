#include "native/jit/translator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/code/function.hpp"

namespace clause::x64 {

using namespace wasm;

namespace {

constexpr Register kArgumentRegisters[] = {rdi, rsi, rdx, rcx, r8};
constexpr std::uint8_t kReturn = 0xC3;

bool is_scratch(Register reg) {
    return std::ranges::contains(kScratchRegisters, reg) ||
           std::ranges::contains(kFloatScratchRegisters, reg);
}

void for_each_register(RegisterSet set, auto visit) {
    for (; set != 0; set &= set - 1) visit(Register(std::countr_zero(set)));
}

}  // namespace

Translator::Translator(Assembler &assembler, const wasm::Module &module, std::span<const Label> entries,
                       const Code &code)
    : assembler_(assembler),
      module_(module),
      entries_(entries),
      code_(code),
      frame_(code),
      targets_(code.scope_count()) {}

bool Translator::run() {
    assembler_.arithmetic(Arithmetic::subtract, {rsp}, frame_.bytes());
    for (; index_ < code_.steps().size(); ++index_) {
        if (!is_reachable_) skip_unreachable();
        if (index_ == code_.steps().size()) break;
        const Step &step = code_.steps()[index_];
        in_use_ = 0;
        const bool takes_flags = step.opcode == kIf || step.opcode == kBranchIf || step.opcode == i32_eqz;
        if (!takes_flags && !stack_.empty() && stack_.back().kind == Value::Kind::flags)
            push(Value::in(in_scratch(pop())));
        translate(step);
    }
    return !has_failed_;
}

/// Up to the end of the present scope, or its else.
void Translator::skip_unreachable() {
    for (std::size_t depth = 0; index_ < code_.steps().size(); ++index_) {
        const std::uint8_t opcode = code_.steps()[index_].opcode;
        if (depth == 0 && (opcode == kEnd || opcode == kElse)) return;
        if (opcode == kBlock || opcode == kLoop || opcode == kIf) ++depth;
        if (opcode == kEnd) --depth;
    }
}

void Translator::translate(const Step &step) {
    switch (step.opcode) {
        case kBlock:
            open(step);
            return;
        case kLoop:
            return assembler_.bind(open(step).label);
        case kIf:
            return begin_if(step);
        case kElse:
            if (is_reachable_) translate({.opcode = kBranch, .index = open_.back()->index});
            return begin_otherwise(targets_[open_.back()->index]);
        case kEnd:
            return end_scope();
        case kBranchIf: {
            const Condition condition = pop_condition();
            return assembler_.jump_if(condition, branch_to(step.index, step.hint));
        }
        case kCheckedAdd:
        case kCheckedSubtract:
        case kCheckedMultiply:
            compute(step);
            return assembler_.jump_if(Condition::overflow, branch_to(step.index, step.hint));
        case kCall:
        case kCallIndirect:
            return call(step);
        case copy_memory:
            return invoke(signature_of(+[](void *, const void *, const void *) {}),
                          Value::constant(std::intptr_t(&std::memcpy)), nullptr, false);
        case kBranch:
            deliver(targets_[step.index]);
            assembler_.jump(branch_to(step.index, Hint::none));
            break;
        case kBranchTable:
            branch_by_table(code_.table(step));
            break;
        case kTailCall:
        case kTailCallIndirect:
            call(step);
            break;
        case return_:
            load_into(rax, pop());
            leave_frame();
            assembler_.bytes({kReturn});
            break;
        case unreachable:
            assembler_.bytes({0x0F, 0x0B});
            break;
        default:
            return compute(step);
    }
    is_reachable_ = false;
}

/// What is on the stack must be in the same place on every path through the scope.
Translator::Target &Translator::open(const Step &step) {
    settle_all();
    in_use_ = 0;
    open_.push_back(&step);
    Target &target = targets_[step.index];
    target.label = assembler_.new_label();
    target.height = stack_.size();
    if (step.type != Type::none) target.result = fresh(step.type == Type::f64);
    return target;
}

void Translator::begin_if(const Step &step) {
    const Condition condition = pop_condition();
    in_use_ = 0;
    Target &target = open(step);
    target.otherwise = assembler_.new_label();
    target.has_otherwise = true;
    target.is_otherwise_hot = !assembler_.is_cold() && step.hint != Hint::likely;
    if (step.hint != Hint::unlikely || assembler_.is_cold())
        return assembler_.jump_if(negated(condition), target.otherwise);
    const Label then = assembler_.new_label();
    assembler_.jump_if(condition, then);
    assembler_.jump(target.otherwise);
    assembler_.set_cold(true);
    assembler_.bind(then);
}

void Translator::begin_otherwise(Target &target) {
    stack_.resize(target.height, Value::constant(0));
    target.has_otherwise = false;
    continue_in(!target.is_otherwise_hot, target.otherwise);
}

void Translator::end_scope() {
    const Step &opener = *open_.back();
    Target &target = targets_[opener.index];
    open_.pop_back();
    if (opener.opcode == kLoop) return;
    if (is_reachable_) deliver(target);
    stack_.resize(target.height, Value::constant(0));
    const bool is_returned_to = frame_.is_returned_to(opener.index);
    const bool is_hot = target.is_hot || is_returned_to || (is_reachable_ && !assembler_.is_cold()) ||
                        (target.has_otherwise && target.is_otherwise_hot);
    if (target.has_otherwise) continue_in(!is_hot, target.otherwise);
    if (target.is_branched_to || is_returned_to) continue_in(!is_hot, target.label);
    if (target.result && is_reachable_) push(Value::in(*target.result));
}

void Translator::continue_in(bool is_cold, Label label) {
    if (is_reachable_ && is_cold != assembler_.is_cold()) assembler_.jump(label);
    assembler_.set_cold(is_cold);
    assembler_.bind(label);
    is_reachable_ = true;
}

void Translator::deliver(const Target &target) {
    if (target.result) load_into(*target.result, pop());
}

Label Translator::branch_to(std::uint32_t scope, Hint hint) {
    Target &target = targets_[scope];
    target.is_branched_to = true;
    target.is_hot |= !assembler_.is_cold() && hint != Hint::unlikely;
    return target.label;
}

void Translator::branch_by_table(std::span<const Scope> scopes) {
    const Register number = in_scratch(pop());
    const Label table = assembler_.new_label();
    assembler_.arithmetic(Arithmetic::compare, {number}, std::int32_t(scopes.size() - 1));
    assembler_.jump_if(Condition::above_or_equal, branch_to(scopes.back().number, Hint::none));
    assembler_.shift(Shift::left, number, 2);
    assembler_.load_address(kSpare, table);
    assembler_.arithmetic(Arithmetic::add, number, {kSpare});
    assembler_.instruction(kLoad32Signed, kSpare, Place::at(number, -4));
    assembler_.arithmetic(Arithmetic::add, number, {kSpare});
    assembler_.call(Place{number}, true);
    // The label is at the end of the first entry, as each is a distance from its end.
    for (const Scope &scope : scopes) {
        assembler_.distance_to(branch_to(scope.number, Hint::none));
        if (&scope == scopes.data()) assembler_.bind(table);
    }
}

Condition Translator::pop_condition() {
    const Value value = pop();
    return value.kind == Value::Kind::flags ? Condition(value.number)
                                            : compare(Condition::not_equal, value, Value::constant(0));
}

void Translator::leave_frame() { assembler_.arithmetic(Arithmetic::add, {rsp}, frame_.bytes()); }

void Translator::call(const Step &step) {
    const Definitions &definitions = module_.definitions;
    const bool is_tail = step.opcode == kTailCall || step.opcode == kTailCallIndirect;
    if (step.opcode == kCallIndirect || step.opcode == kTailCallIndirect) {
        invoke(definitions.signature(step.index), pop(), nullptr, is_tail);
    } else if (step.is_given) {
        const auto [function, signature] = module_.imports()[step.index];
        invoke(definitions.signature(signature), Value::constant(std::int64_t(function)), nullptr, is_tail);
    } else {
        invoke(definitions.signature(definitions.functions()[step.index].signature), Value::constant(0),
               &entries_[step.index], is_tail);
    }
}

/// Calls `own` if there is one, and else `function`.
void Translator::invoke(const Signature &signature, Value function, const Label *own, bool is_tail) {
    static const Signature kOfCompiledCode = signature_of(call_unlinked);
    const std::size_t count = std::uint8_t(signature[1]);
    Value all_arguments[std::size(kArgumentRegisters)];
    const std::span arguments(all_arguments, count);
    for (std::size_t index = count; index-- != 0;) arguments[index] = pop();
    settle_all();
    RegisterSet saved = frame_.live_after(index_);
    for_each_register(registers_on_stack(),
                      [&](Register reg) { saved |= is_scratch(reg) ? set_of(reg) : 0; });
    for_each_register(saved, [&](Register reg) { assembler_.store(Frame::save_area_of(reg), reg); });

    if (signature == kOfCompiledCode) {
        const bool is_indirect = function.kind != Value::Kind::constant;
        if (is_indirect) load_into(kSpare, function);
        pass_arguments(arguments, kParameterRegisters);
        if (own == nullptr) load_into(rax, is_indirect ? Value::in(kSpare) : function);
        // It may be call_unlinked, which is C++.
        for (std::size_t index = 0; is_indirect && index < count; ++index) {
            if (arguments[index].kind != Value::Kind::any)
                assembler_.move(kArgumentRegisters[index], Place{kParameterRegisters[index]});
        }
    } else {
        const Register float_argument[] = {xmm0};
        pass_arguments(arguments, count == 1 && arguments[0].is_double
                                      ? std::span<const Register>(float_argument)
                                      : kArgumentRegisters);
        load_into(rax, function);
    }
    if (is_tail) leave_frame();
    own != nullptr ? assembler_.call(*own, is_tail) : assembler_.call(Place{rax}, is_tail);

    in_use_ = 0;
    if (!is_tail && signature[2 + count] != 0) {
        const bool is_double = Type(signature.back()) == Type::f64;
        push(Value::in(fresh(is_double)));
        assembler_.move(stack_.back().reg, Place{is_double ? xmm0 : rax});
    }
    for_each_register(saved, [&](Register reg) { assembler_.move(reg, Frame::save_area_of(reg)); });
}

/// As if all at once.
void Translator::pass_arguments(std::span<Value> arguments, std::span<const Register> registers) {
    std::uint32_t pending = (1U << arguments.size()) - 1;
    const auto is_read_by_another = [&](std::size_t index) {
        for (std::size_t other = 0; other < arguments.size(); ++other) {
            if (other != index && (pending >> other & 1) != 0 && arguments[other].reg == registers[index])
                return true;
        }
        return false;
    };
    while (pending != 0) {
        const std::uint32_t before = pending;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if ((pending >> index & 1) == 0 || is_read_by_another(index)) continue;
            load_into(registers[index], arguments[index]);
            pending &= ~(1U << index);
        }
        // A cycle: the compiler passes at most two computed values, and has them in this order.
        has_failed_ |= pending == before;
        if (has_failed_) return;
    }
}

}  // namespace clause::x64
