// Jumps, frames, exceptions, calls and receives.
#include <algorithm>

#include "core/builtin/registry.hpp"
#include "core/code/accelerator.hpp"
#include "core/code/decoder.hpp"
#include "core/code/module.hpp"
#include "core/code/server_loops.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/support/heap_sort.hpp"

namespace clause {
namespace {

Instruction dynamic_call(BuiltinFunction find_callee, std::int64_t registers) {
    const unsigned apply_arity = find_callee == helpers::apply_fun ? 2 : 3;
    return {.opcode = Opcode::call,
            .variant = std::uint8_t(CallKind::dynamic),
            .number = registers,
            .helper = find_callee,
            .blamed = find_builtin("erlang"_atom, "apply"_atom, apply_arity)};
}

Instruction direct_call(Callable &callee) {
    return {.opcode = Opcode::call, .number = callee.arity, .callee = &callee};
}

}  // namespace

void Decoder::add_arguments() {
    for (unsigned index = 0; index < function_.arity; ++index) add_sources({{Operand::x(index)}});
}

void Decoder::enter_function() {
    for (const ServerLoop &loop : kServerLoops) {
        if (!loop.is(function_)) continue;
        effect(helpers::enter_loop, {Operand::constant(Term::small(&loop - kServerLoops))});
        add_arguments();
    }
    const BuiltinEntry *accelerator = find_accelerator(function_);
    if (accelerator == nullptr) return;
    const Label body = new_label();
    helper(accelerator->function, {}, body, Operand::x(0));
    add_arguments();
    add({.opcode = Opcode::return_});
    place(body);
}

bool Decoder::decode_flow() {
    using enum BeamOpcode;
    const auto raise_tagged = [this](Atom tag) {
        this->raise(helpers::raise_tagged, {Operand::constant(tag), operand(0)});
    };
    switch (reader_.opcode) {
        case label:
            place(number(0) - function_.first_label + 1);
            if (number(0) == function_.entry_label) enter_function();
            break;
        case line:
            location_ = operand(0).value < module_.locations.size() ? number(0) : 0;
            break;
        case on_load:
        case nif_start:
        case executable_line:
        case debug_line:
            break;
        case jump:
            this->jump(this->label(0));
            break;
        case select_val:
            decode_select(false);
            break;
        case select_tuple_arity:
            decode_select(true);
            break;
        case return_:
            add({.opcode = Opcode::return_});
            break;
        case allocate:
        case allocate_heap:
            require(operand(0).value <= kXRegisters);
            result_.stack_words = std::max<std::uint32_t>(result_.stack_words, number(0) + 1);
            add({.opcode = Opcode::allocate, .number = number(0)});
            if (reader_.opcode == allocate_heap) reserve_heap(operand(1));
            break;
        case test_heap:
            reserve_heap(operand(0));
            break;
        case deallocate:
        case trim:
            this->deallocate(number(0));
            break;
        case init_yregs:
            for (const Operand &slot : list()) {
                require(slot.is_register());
                this->move(Operand::constant(Term::nil()), slot);
            }
            break;
        case catch_:
        case try_:
            require(operand(0).kind == Operand::Kind::y);
            add({.opcode = Opcode::push_catch,
                 .variant = std::uint8_t(reader_.opcode == try_ ? CatchKind::try_ : CatchKind::catch_),
                 .target = resumable(this->label(1)),
                 .destination = operand(0)});
            break;
        case catch_end:
        case try_end:
        case try_case:
            this->move(Operand::constant(Term::nil()), operand(0));
            break;
        case func_info:
            this->raise(helpers::raise_function_clause, {Operand::small(function_.arity)});
            for (unsigned index = 0; index < function_.arity; ++index) add_sources({{Operand::x(index)}});
            break;
        case badmatch:
            raise_tagged("badmatch"_atom);
            break;
        case case_end:
            raise_tagged("case_clause"_atom);
            break;
        case try_case_end:
            raise_tagged("try_clause"_atom);
            break;
        case badrecord:
            raise_tagged("badrecord"_atom);
            break;
        case if_end:
            this->raise(helpers::raise_reason, {Operand::constant("if_clause"_atom)});
            break;
        case raise:
            this->raise(helpers::reraise, {operand(0), operand(1)});
            break;
        case raw_raise:
            helper(helpers::raise_with_kind, {Operand::x(0), Operand::x(1), Operand::x(2)}, 0, Operand::x(0));
            break;
        case build_stacktrace:
            effect(helpers::stack_trace, {Operand::x(0)}, Operand::x(0));
            break;
        default:
            return false;
    }
    return true;
}

void Decoder::decode_select(bool by_arity) {
    std::vector<std::pair<std::int64_t, Label>> cases;
    const Sources pairs = list(2);
    for (std::size_t index = 0; index < pairs.size(); index += 2) {
        const Operand &value = pairs[index];
        const Label target = label_of(pairs[index + 1]);
        require(target != 0 && value.kind == (by_arity ? Operand::Kind::number : Operand::Kind::constant));
        if (by_arity) {
            cases.emplace_back(Header(Kind::tuple, value.value).word(), target);
        } else if (value.is_immediate()) {
            cases.emplace_back(value.value, target);
        } else {
            compare(Relation::not_exactly_equal, operand(0), value, target);
        }
    }
    heap_sort(cases);
    add({.opcode = Opcode::select, .variant = by_arity, .fail = label(1)}, {operand(0)});
    for (const auto &[word, target] : cases) {
        add_sources({{{Operand::Kind::number, 0, Word(word)}, {Operand::Kind::label, 0, target}}});
    }
}

bool Decoder::decode_call() {
    using enum BeamOpcode;
    const BeamOpcode opcode = reader_.opcode;
    switch (opcode) {
        case call_last:
            this->deallocate(number(2));
            [[fallthrough]];
        case call:
        case call_only: {
            Function *callee = module_.function_at(number(1));
            require(callee != nullptr);
            if (callee != nullptr) this->call(direct_call(*callee), opcode != call);
            break;
        }
        case call_ext:
        case call_ext_only:
            call_export(*module_.imports[number(1)], opcode == call_ext_only, 0);
            break;
        case call_ext_last:
            call_export(*module_.imports[number(1)], true, number(2));
            break;
        case send:
            call_export(export_for("erlang"_atom, "send"_atom, 2), false, 0);
            break;
        case apply:
        case apply_last:
            require(operand(0).value <= kMaxArity);
            if (opcode == apply_last) this->deallocate(number(1));
            this->move(Operand::small(number(0)), scratch());
            this->call(dynamic_call(helpers::find_function, number(0) + 2), opcode == apply_last);
            break;
        case call_fun:
            this->call_fun(number(0), nullptr);
            break;
        case call_fun2: {
            require(operand(1).value <= kMaxArity);
            const bool is_known =
                operand(0).kind == Operand::Kind::number && operand(0).value < module_.lambdas.size();
            if (!operand(2).same_place(Operand::x(number(1)))) this->move(operand(2), Operand::x(number(1)));
            this->call_fun(number(1), is_known ? module_.lambdas[number(0)] : nullptr);
            break;
        }
        default:
            return false;
    }
    return true;
}

void Decoder::call(Instruction call, bool is_tail) {
    if (is_tail) {
        call.opcode = Opcode::tail_call;
    } else {
        call.target = resumable(new_label());
    }
    add(call);
    if (!is_tail) place(call.target);
}

void Decoder::call_export(Export &callee, bool is_tail, std::int64_t frame) {
    const bool is_bif = callee.target != nullptr && callee.target->builtin != nullptr &&
                        callee.target->builtin->kind == BuiltinKind::bif;
    const bool is_apply = callee.module == "erlang"_atom && callee.name == "apply"_atom && is_bif;
    if (is_bif && !is_apply) {
        // The caller keeps its frame, as it belongs in the stack trace if the BIF fails.
        call({.opcode = Opcode::call_builtin, .number = callee.arity, .blamed = callee.target->builtin},
             false);
        if (!is_tail) return;
        deallocate(frame);
        add({.opcode = Opcode::return_});
        return;
    }
    deallocate(frame);
    const BuiltinFunction spread = callee.arity == 2 ? helpers::apply_fun : helpers::apply_function;
    call(is_apply ? dynamic_call(spread, callee.arity) : direct_call(callee), is_tail);
}

void Decoder::call_fun(std::int64_t arity, const Lambda *known) {
    require(Word(arity) <= kMaxArity);
    // BEAM has no instruction for a tail call of a fun: it is a call followed by deallocate and return.
    std::int64_t frame = 0;
    const bool drops_frame = reader_.is_followed_by(BeamOpcode::deallocate) && reader_.next();
    if (drops_frame) frame = number(0);
    const bool is_tail = drops_frame && reader_.is_followed_by(BeamOpcode::return_) && reader_.next();
    if (is_tail) deallocate(frame);

    // A lambda that two versions of a module share may be bound to the other's function.
    const auto body =
        std::ranges::find_if(known == nullptr ? std::span<Function>() : module_.functions,
                             [known](const Function &function) { return function.lambda == known; });
    if (known != nullptr && body != module_.functions.end() && known->arity == arity) {
        for (int index = known->captured - 1; index >= 0; --index) {
            add({.opcode = Opcode::get_field, .destination = Operand::x(arity + index), .number = 1 + index},
                {Operand::x(arity)});
        }
        call(direct_call(*body), is_tail);
    } else {
        call({.opcode = Opcode::call, .variant = std::uint8_t(CallKind::fun), .number = arity + 1}, is_tail);
    }
    if (!is_tail) deallocate(frame);
}

bool Decoder::decode_receive() {
    using enum BeamOpcode;
    switch (reader_.opcode) {
        case loop_rec:
            helper(helpers::peek, {}, this->label(0), operand(1));
            break;
        case remove_message:
            effect(helpers::remove, {});
            break;
        case timeout:
            effect(helpers::end_by_timeout, {});
            break;
        case loop_rec_end:
            effect(helpers::skip, {});
            add({.opcode = Opcode::receive_next, .target = resumable(this->label(0))});
            break;
        case wait:
            add({.opcode = Opcode::wait, .target = resumable(this->label(0))});
            break;
        case wait_timeout: {
            const Label timed_out = new_label();
            helper(helpers::must_wait, {operand(1)}, 0, scratch());
            compare(Relation::exactly_equal, scratch(), Operand::constant(Term::boolean(true)), timed_out);
            add({.opcode = Opcode::wait, .target = resumable(this->label(0))});
            place(timed_out);
            break;
        }
        case recv_marker_reserve:
            effect(helpers::reserve_marker, {}, operand(0));
            break;
        case recv_marker_bind:
            effect(helpers::bind_marker, {operand(0), operand(1)});
            break;
        case recv_marker_use:
            effect(helpers::use_marker, {operand(0)});
            break;
        case recv_marker_clear:
            effect(helpers::clear_marker, {operand(0)});
            break;
        default:
            return false;
    }
    return true;
}

}  // namespace clause
