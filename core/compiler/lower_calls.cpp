// Entries, calls, returns and helpers.
#include "core/builtin/registry.hpp"
#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/process/receive.hpp"

namespace clause {

using namespace wasm;

Code FunctionCompiler::compile_closure_entry(Linkage &linkage, const Function &function) {
    Code code(kParameters);
    const auto parameter = [](std::uint32_t index) { return Local{1 + index}; };
    const std::uint32_t first = function.lambda->arity;
    const Local fun = code.new_local(Type::i32);
    first < kRegisterParameters ? code.get(parameter(first))
                                : code.machine().memory(i64_load, linkage.layout.x(first));
    code.op(i32_wrap).set(fun);
    for (std::uint32_t index = first; index < function.arity; ++index) {
        if (index >= kRegisterParameters) code.machine();
        code.get(fun).memory(i64_load, field_offset(1 + index - first));
        index < kRegisterParameters ? code.set(parameter(index))
                                    : code.memory(i64_store, linkage.layout.x(index));
    }
    for (std::uint32_t index = 0; index < kParameters; ++index) code.get({index});
    if (const std::optional<Callee> body = linkage.compiled_function(function)) code.call(*body, true);
    return code;
}

void FunctionCompiler::spill(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index)
        code_.machine().get(x(index)).memory(i64_store, layout_.x(index));
}

void FunctionCompiler::reload(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index)
        load_global(i64_load, layout_.x(index)).set(x(index));
}

void FunctionCompiler::enter_function() {
    const Scope ready = code_.block();
    const Scope pause = code_.block();
    code_.count_down(layout_.fuel, address_temporary()).br_if(pause, Hint::unlikely);
    if (decoded_.stack_words != 0) {
        code_.get(kStack).i32(decoded_.stack_words * sizeof(Term), i32_sub);
        load_global(i32_load, layout_.stack_limit).op(i32_lt_u).br_if(pause, Hint::unlikely);
    }
    code_.br(ready).end();
    spill(0, function_.arity);
    code_.get(kStack);
    push(Symbol(Link::function, 0));
    call_runtime(runtime_calls::pause_at_entry).op(i32_eqz).if_();
    code_.i64(Term::kNoneWord).op(return_).end();
    reload(0, function_.arity);
    code_.end();
}

void FunctionCompiler::push_return_address(Label label) {
    code_.get(kStack).i32(sizeof(Term), i32_sub).tee(kStack);
    push(Link::return_address, at(label)).memory(i64_store, 0);
}

void FunctionCompiler::lower_call(const Instruction &call) {
    const bool is_tail = call.opcode == Opcode::tail_call;
    if (graph_.is_own_call(call) &&
        (is_tail ? graph_.block(decoded_.entry).is_root : !graph_.own_returns().empty())) {
        if (!is_tail) push_return_address(call.target);
        restart_at(decoded_.entry, function_.arity);
    } else if (find_callee(call); !is_tail) {
        push_return_address(call.target);
        invoke_and_check(call);
        code_.get(kStack).i32(sizeof(Term), i32_add).set(kStack);
    } else {
        if (variant_ == Variant::resume) {
            code_.machine().get(kStack).memory(i32_store, layout_.frame_base);
        } else if (entry_stack_.exists()) {
            // The callee is to return to a frame that this activation has pushed.
            code_.get(kStack).get(entry_stack_).op(i32_ne).if_();
            invoke_and_check(call);
            code_.br(return_scope_).end();
        }
        invoke(call, true);
    }
    known_.forget_x();
    known_.is_returning = true;
    known_.has_made_garbage = false;
}

/// Puts the arguments where the callee takes them, and the Callable of a fun or of a dynamic call in a
/// temporary.
void FunctionCompiler::find_callee(const Instruction &call) {
    if (CallKind(call.variant) == CallKind::dynamic) {
        spill(0, call.number);
        if (call.helper == helpers::find_function) spill(kXRegisters, kXRegisters + 1);
        push_context().machine(layout_.registers);
        call_linked(Link::helper, call);
        return_if_failed(call);
        code_.get(term_temporary()).op(i32_wrap).set(address_temporary());
        reload(0, kRegisterParameters);
        return;
    }
    if (CallKind(call.variant) == CallKind::fun) {
        const Operand fun = Operand::x(call.number - 1);
        const Scope callable = code_.block();
        const Scope bad = code_.block();
        if (!type(fun).is_only(ValueType::kFun))
            push_has_tag(fun, 7, Term::kBoxedTag, false).br_if(bad, Hint::unlikely);
        push_is_not_fun_header(fun, call.number - 1).br_if(bad, Hint::unlikely).br(callable).end();
        spill(0, call.number);
        // The op of a tail call includes the deallocation before it.
        const Instruction &before = (&call)[-1];
        if (call.opcode == Opcode::tail_call && before.opcode == Opcode::deallocate) {
            code_.get(kStack).i32(before.number * sizeof(Term), i32_sub).set(kStack);
        }
        leave_at(call);
        code_.end();
        push_low(fun).memory(i32_load, field_offset(0)).set(address_temporary());
    }
    spill(kRegisterParameters, call.number);
}

void FunctionCompiler::invoke(const Instruction &call, bool is_tail) {
    const bool is_direct = CallKind(call.variant) == CallKind::direct;
    const std::size_t passed =
        CallKind(call.variant) == CallKind::dynamic ? kRegisterParameters : call.number;
    code_.get(kStack);
    for (std::size_t index = 0; index < kRegisterParameters; ++index)
        index < passed ? code_.get(x(index)) : code_.op(any_value);

    if (const auto callee = is_direct ? linkage_.compiled_function(*call.callee) : std::nullopt) {
        code_.call(*callee, is_tail);
    } else {
        const auto push_callee = [&]() -> Code & {
            return is_direct ? push(Link::callee, call) : code_.get(address_temporary());
        };
        code_.machine();
        push_callee().memory(i32_store, layout_.callee);
        push_callee()
            .memory(i32_load, layout_.callable_code)
            .call_indirect(linkage_.index_of(signature_of(call_unlinked)), is_tail);
    }
}

void FunctionCompiler::invoke_and_check(const Instruction &call) {
    const auto move_limit = [this](Simple direction) {
        if (extra_depth_ == 0) return;
        code_.machine();
        load_global(i32_load, layout_.stack_limit)
            .i32(extra_depth_, direction)
            .memory(i32_store, layout_.stack_limit);
    };
    move_limit(i32_add);
    invoke(call, false);
    code_.tee(x(0)).i64(Term::kNoneWord, i64_eq).if_(Hint::unlikely);
    code_.get(x(0)).op(return_).end();
    move_limit(i32_sub);
}

/// Keeps the Result in the first temporary.
Code &FunctionCompiler::push_is_failure() {
    return code_.tee(term_temporary()).op(i32_wrap).i32(7, i32_and).i32(Header::kTag, i32_eq);
}

/// Takes the Result of a builtin, or of the helper of a dynamic call, and keeps it in the first temporary.
void FunctionCompiler::return_if_failed(const Instruction &call) {
    push_is_failure().if_(Hint::unlikely);
    code_.get(kStack).get(term_temporary());
    push(Link::op, call);
    push(Link::blamed, call);
    call.target == 0 ? code_.address(0) : push(Link::op, at(call.target));
    call_runtime(runtime_calls::fail_call).op(return_).end();
}

void FunctionCompiler::lower_builtin_call(const Instruction &call) {
    const Scope done = code_.block(Type::i64);
    const bool is_square_root =
        std::string_view(call.blamed->module) == "math" && std::string_view(call.blamed->name) == "sqrt";
    if (is_square_root) {
        const Scope general = code_.block();
        push_has_tag(Operand::x(0), 3, 3, false).br_if(general, Hint::unlikely).get(x(0));
        decode_float()
            .tee(float_temporary())
            .f64(0)
            .op(f64_lt)
            .br_if(general, Hint::unlikely)
            .get(float_temporary())
            .op(f64_sqrt);
        encode_float().br(done).end();
    }
    spill(0, call.number);
    push_context().tee(address_temporary()).get(kStack).memory(i32_store, layout_.stack_top);
    code_.get(address_temporary());
    push(Link::op, call).memory(i32_store, layout_.pc);
    code_.get(address_temporary()).machine(layout_.registers);
    call_linked(Link::builtin_body, call);
    return_if_failed(call);
    code_.get(term_temporary()).end();
    known_.forget_x();
    assign(Operand::x(0), is_square_root ? ValueType{ValueType::kFloat} : ValueType{});
    note_garbage();
}

void FunctionCompiler::lower_helper(const Instruction &instruction, Sources sources) {
    if (Helper(instruction.variant) == Helper::self) {
        push_context();
        call_runtime(self_of);
        return assign(instruction.destination, {ValueType::kPid});
    }
    ValueType result;
    const Scope done = code_.block(Type::i64);
    switch (Helper(instruction.variant)) {
        case Helper::match_utf8:
            match_short_utf8(sources[0], done);
            result = integer_between(0, 0x10FFFF);
            break;
        case Helper::construct:
            append_in_place(sources, done);
            result.bits = ValueType::kBitstring;
            break;
        case Helper::length:
            result = integer_between(0, UINT32_MAX);
            break;
        case Helper::map_update:
            result.bits = ValueType::kMap;
            break;
        default:
            break;
    }
    call_helper(instruction, sources);
    code_.end();
    if (result.bits != ValueType::kInteger && Helper(instruction.variant) != Helper::never_fails)
        note_garbage();
    assign(instruction.destination, result);
}

void FunctionCompiler::call_helper(const Instruction &instruction, Sources sources) {
    const bool fits = sources.size() <= kGatheredOperands;
    if (!fits) reserve_heap(sources.size());
    const auto push_operands = [&]() -> Code & {
        return fits ? code_.machine(layout_.operands) : code_.get(heap_pointer_);
    };
    for (std::size_t index = 0; index < sources.size(); ++index) {
        push_operands();
        push(sources[index]).memory(i64_store, index * sizeof(Term));
    }
    push_context();
    push_operands();
    call_linked(Link::helper, instruction);
    if (Helper(instruction.variant) != Helper::never_fails) check_result(instruction);
}

void FunctionCompiler::check_result(const Instruction &instruction) {
    push_is_failure();
    if (instruction.fail != 0) {
        jump_if(instruction.fail, hint_for(instruction.fail));
    } else {
        code_.if_(Hint::unlikely);
        leave_at(instruction);
        code_.end();
    }
    code_.get(term_temporary());
}

void FunctionCompiler::leave_at(const Instruction &instruction) {
    for (const Operand &source : decoded_.sources(instruction)) {
        if (source.kind == Operand::Kind::x) spill(source.value, source.value + 1);
    }
    code_.get(kStack);
    push(Link::op, instruction);
    call_runtime(runtime_calls::leave).op(return_);
}

void FunctionCompiler::lower_return() {
    if (known_.has_made_garbage) {
        load_global(int32_load, layout_.fuel).i32(0, i32_le_s).if_(Hint::unlikely);
        spill(0, 1);
        code_.get(kStack);
        call_runtime(runtime_calls::pause_at_return).op(i32_eqz).if_();
        code_.i64(Term::kNoneWord).op(return_).end();
        reload(0, 1);
        code_.end();
    }
    graph_.own_returns().empty() ? finish_return() : void(code_.br(return_scope_));
}

/// The entry variant goes on with the frames that it has pushed itself. The resume variant has no wasm
/// caller that expects anything of the stack, so it goes on with any frame of this function.
void FunctionCompiler::finish_return() {
    const std::span<const Label> points = graph_.own_returns();
    if (entry_stack_.exists()) {
        code_.get(kStack).get(entry_stack_).op(i32_eq).if_();
        code_.get(x(0)).op(return_).end();
    }
    const Scope to_caller = code_.block();
    if (ascent_limit_.exists())
        code_.get(kStack).get(ascent_limit_).op(i32_gt_u).br_if(to_caller, Hint::unlikely);
    for (const Label point : points) {
        const bool is_certain = entry_stack_.exists() && point == points.back();
        if (!is_certain) {
            code_.get(kStack).memory(i64_load, 0);
            push(Link::return_address, at(point)).op(i64_eq).if_();
        }
        code_.get(kStack).i32(sizeof(Term), i32_add).set(kStack);
        restart_at(point, 1);
        if (!is_certain) code_.end();
    }
    code_.end();
    if (variant_ == Variant::resume) code_.machine().get(kStack).memory(i32_store, layout_.frame_base);
    code_.get(x(0)).op(return_);
}

}  // namespace clause
