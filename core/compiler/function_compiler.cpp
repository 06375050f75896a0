// The shape of a compiled function:
//
//     loop restart               only if something jumps back to a root
//       block return             only if it calls itself without an activation
//         block ... block        one for each label that is jumped to, the last outermost
//           go to the root whose number is in a local
//         end  first block's code  end  second block's code ...
//       end  go back to a return point of its own, or return
//     end
#include "core/compiler/function_compiler.hpp"

#include <algorithm>

#include "core/code/module.hpp"

namespace clause {

using namespace wasm;

namespace {

/// An unoptimised activation has a slot for every local, and some for operands and for the engine.
std::size_t estimate_activation_bytes(const DecodedFunction &decoded) {
    constexpr std::size_t kOtherSlots = 20;
    std::size_t registers = decoded.function->arity;
    std::size_t floats = 0;
    for (const Instruction &instruction : decoded.instructions) {
        const Operand &written = instruction.destination;
        if (written.kind == Operand::Kind::x && written.value < kXRegisters)
            registers = std::max<std::size_t>(registers, written.value + 1);
        if (written.kind == Operand::Kind::float_register && written.value < kFloatRegisters)
            floats = std::max<std::size_t>(floats, written.value + 1);
    }
    return (registers + floats + kOtherSlots) * sizeof(Word);
}

}  // namespace

FunctionCompiler::FunctionCompiler(Linkage &linkage, const DecodedFunction &decoded, Variant variant)
    : linkage_(linkage),
      layout_(linkage.layout),
      decoded_(decoded),
      function_(*decoded.function),
      variant_(variant),
      graph_(decoded, variant),
      targets_(decoded.labels.size()),
      extra_depth_((estimate_activation_bytes(decoded) - 1) /
                   (linkage.is_native ? kNativeBytesPerWord : kEngineBytesPerWord) * sizeof(Term)) {
    for (std::uint32_t index = 1; index < kParameters; ++index) x_locals_.push_back({index});
}

Code FunctionCompiler::compile() {
    const bool has_own_returns = !graph_.own_returns().empty();
    if (variant_ == Variant::resume) {
        code_.get(x(3)).op(i32_wrap).set(lazy(root_, Type::i32));
        if (has_own_returns)
            code_.get(kStack)
                .i32(kResumedAscentWords * sizeof(Term), i32_add)
                .set(lazy(ascent_limit_, Type::i32));
    } else {
        linkage_.begin_entry(code_, decoded_);
        reload(kRegisterParameters, function_.arity);
        if (has_own_returns) code_.get(kStack).set(lazy(entry_stack_, Type::i32));
    }
    if (graph_.loops()) restart_scope_ = code_.loop();
    if (has_own_returns) return_scope_ = code_.block();
    for (auto label = graph_.order().rbegin(); label != graph_.order().rend(); ++label) {
        if (graph_.block(*label).is_jumped_to) targets_[*label].scope = code_.block();
    }
    dispatch_to_roots();
    for (std::size_t index = 0; index < graph_.order().size(); ++index) {
        const Label label = graph_.order()[index];
        compile_block(label);
        const Label next = graph_.fallthrough(label);
        if (next == 0) continue;
        index + 1 < graph_.order().size() && graph_.order()[index + 1] == next ? flow_to(next) : jump(next);
    }
    if (has_own_returns) {
        code_.end();
        finish_return();
    }
    if (graph_.loops()) code_.end();
    code_.op(unreachable);
    return std::move(code_);
}

/// The entry is 0, which a new local holds.
std::uint32_t FunctionCompiler::root_number(Label root) const {
    const std::uint32_t resume_index = decoded_.labels[root].resume_index;
    if (resume_index != 0) return resume_index;
    return root == decoded_.entry ? 0 : decoded_.resume_count + root;
}

void FunctionCompiler::dispatch_to_roots() {
    constexpr std::size_t kMostCompared = 4;
    const std::span<const Label> roots = graph_.roots();
    const Scope first = targets_[roots.front()].scope;
    // Native code jumps straight back to its roots, and so passes here only when it starts.
    if (linkage_.is_native && variant_ == Variant::entry) {
        code_.br(first);
        return;
    }
    if (roots.size() <= kMostCompared) {
        for (const Label root : roots.subspan(1)) {
            code_.get(lazy(root_, Type::i32)).i32(root_number(root), i32_eq).br_if(targets_[root].scope);
        }
        code_.br(first);
        return;
    }
    std::vector<Scope> scopes;
    for (const Label root : roots) {
        scopes.resize(std::max<std::size_t>(scopes.size(), root_number(root) + 1), first);
        scopes[root_number(root)] = targets_[root].scope;
    }
    scopes.push_back(first);
    code_.get(lazy(root_, Type::i32)).br_table(std::move(scopes));
}

void FunctionCompiler::compile_block(Label label) {
    Target &target = targets_[label];
    if (graph_.block(label).is_jumped_to) code_.end();
    const bool has_made_garbage = target.known && target.known->has_made_garbage;
    if (target.known && !graph_.block(label).is_root) {
        known_ = std::move(*target.known);
    } else {
        known_ = {};
        known_.is_returning = label != decoded_.entry;
        known_.has_made_garbage = has_made_garbage;
    }
    target.is_compiled = true;
    if (label == decoded_.entry) enter_function();
    for (const Instruction &instruction : graph_.instructions(label))
        lower(instruction, decoded_.sources(instruction));
}

void FunctionCompiler::lower(const Instruction &instruction, Sources sources) {
    const auto bytes = std::uint32_t(instruction.number * sizeof(Term));
    switch (instruction.opcode) {
        case Opcode::jump:
            jump(instruction.target);
            break;
        case Opcode::select:
            lower_select(instruction, sources);
            break;
        case Opcode::allocate:
            if (bytes != 0) code_.get(kStack).i32(bytes, i32_sub).set(kStack);
            known_.allocate(instruction.number);
            break;
        case Opcode::deallocate:
            code_.get(kStack).i32(bytes, i32_add).set(kStack);
            known_.deallocate(instruction.number);
            break;
        case Opcode::push_catch:
            push(Link::catch_mark, instruction);
            assign(instruction.destination);
            break;
        case Opcode::call:
        case Opcode::tail_call:
            lower_call(instruction);
            break;
        case Opcode::call_builtin:
            lower_builtin_call(instruction);
            break;
        case Opcode::return_:
            lower_return();
            break;
        case Opcode::call_helper:
            lower_helper(instruction, sources);
            break;
        case Opcode::raise:
        case Opcode::count_cells:
        case Opcode::wait:
            leave_at(instruction);
            break;
        case Opcode::receive_next:
            if (graph_.block(instruction.target).is_root) {
                code_.count_down(layout_.fuel, address_temporary()).op(i32_eqz).if_(Hint::likely);
                restart_at(instruction.target, 0);
                code_.end();
            }
            leave_at(instruction);
            break;
        case Opcode::test_type:
            lower_type_test(TypeTest(instruction.variant), sources[0], instruction.fail);
            break;
        case Opcode::test_header:
            lower_header_test(instruction, sources);
            break;
        case Opcode::test_fun:
            lower_fun_test(instruction, sources[0]);
            break;
        case Opcode::compare:
            Relation(instruction.variant) >= Relation::equal
                ? lower_equality(instruction, sources[0], sources[1])
                : lower_order(instruction, sources[0], sources[1]);
            break;
        case Opcode::arithmetic:
            lower_arithmetic(instruction, sources[0], sources[1]);
            break;
        case Opcode::float_load:
        case Opcode::float_convert:
        case Opcode::float_store:
        case Opcode::float_arithmetic:
            lower_float(instruction, sources);
            break;
        default:
            instruction.opcode >= Opcode::start_match ? lower_match(instruction, sources)
                                                      : lower_data(instruction, sources);
    }
}

void FunctionCompiler::lower_select(const Instruction &select, Sources sources) {
    const Operand &source = sources[0];
    if (select.variant != 0) {
        test_boxed(source, select.fail, hint_for(select.fail));
        push_low(source).memory(i64_load, kObject);
    } else {
        push(source);
    }
    code_.set(term_temporary());
    const Sources cases = sources.subspan(1);
    bool has_small_words = select.variant == 0;
    for (std::size_t index = 0; index < cases.size(); index += 2)
        has_small_words &= cases[index].term().is_small();
    search_cases(cases, select.fail, has_small_words);
}

/// The word to look for is in the first temporary.
void FunctionCompiler::search_cases(Sources cases, Label otherwise, bool has_small_words) {
    constexpr std::size_t kMostCompared = 4;
    const Local word = term_temporary();
    const std::size_t count = cases.size() / 2;
    if (count <= kMostCompared) {
        for (std::size_t index = 0; index < cases.size(); index += 2) {
            code_.get(word).i64(cases[index].value, i64_eq);
            jump_if(cases[index + 1].value);
        }
        jump(otherwise);
        return;
    }
    const Word lowest = cases[0].value;
    const Word span = (cases[cases.size() - 2].value - lowest) >> Term::kSmallShift;
    const auto goes_back = [this](const Operand &item) {
        return item.kind == Operand::Kind::label && targets_[item.value].is_compiled;
    };
    if (has_small_words && span < count * 8 && span < 4096 && !targets_[otherwise].is_compiled &&
        std::ranges::none_of(cases, goes_back)) {
        // Rotating moves the tag of anything but a small integer to the top, out of range.
        code_.get(word).i64(lowest, i64_sub).i64(Term::kSmallShift, i64_rotr).tee(word).i64(span, i64_gt_u);
        jump_if(otherwise);
        std::vector<Scope> scopes(span + 2, targets_[otherwise].scope);
        for (std::size_t index = 0; index < cases.size(); index += 2) {
            flow_to(cases[index + 1].value);
            scopes[(cases[index].value - lowest) >> Term::kSmallShift] =
                targets_[cases[index + 1].value].scope;
        }
        code_.get(word).op(i32_wrap).br_table(std::move(scopes));
        return;
    }
    const std::size_t middle = count / 2 * 2;
    code_.get(word).i64(cases[middle].value, i64_lt_s).if_();
    search_cases(cases.first(middle), otherwise, has_small_words);
    code_.end();
    search_cases(cases.subspan(middle), otherwise, has_small_words);
}

void FunctionCompiler::flow_to(Label label) {
    std::optional<Knowledge> &known = targets_[label].known;
    if (known) {
        known->merge(known_);
    } else {
        known = known_;
    }
}

void FunctionCompiler::jump(Label label) {
    if (targets_[label].is_compiled) return restart_at(label, kXRegisters);
    flow_to(label);
    code_.br(targets_[label].scope);
}

void FunctionCompiler::jump_if(Label label, Hint hint) {
    if (targets_[label].is_compiled) {
        code_.if_(hint);
        jump(label);
        code_.end();
        return;
    }
    flow_to(label);
    code_.br_if(targets_[label].scope, hint);
}

void FunctionCompiler::restart_at(Label root, unsigned live) {
    if (linkage_.is_native) {
        code_.br(targets_[root].scope);
        return;
    }
    if (graph_.roots().size() > 1) {
        // The engine cannot see that the jump does not lead to the entry, and would keep its arguments alive.
        for (unsigned index = live; index < function_.arity; ++index) code_.op(any_value).set(x(index));
        code_.i32(root_number(root)).set(lazy(root_, Type::i32));
    }
    code_.br(restart_scope_);
}

Local FunctionCompiler::x(std::size_t index) {
    if (index >= x_locals_.size()) x_locals_.resize(index + 1);
    return lazy(x_locals_[index], Type::i64);
}

Code &FunctionCompiler::push(const Operand &operand) {
    if (operand.kind == Operand::Kind::x) return code_.get(x(operand.value));
    if (operand.kind == Operand::Kind::y)
        return code_.get(kStack).memory(i64_load, operand.value * sizeof(Term));
    if (!operand.has_address()) return code_.i64(operand.value);
    return push(Symbol(Link::operand, &operand - decoded_.operands.data()));
}

Code &FunctionCompiler::push(Symbol symbol) {
    linkage_.push(code_, decoded_, symbol);
    return code_;
}

Code &FunctionCompiler::call_linked(Link link, const Instruction &instruction) {
    linkage_.call(code_, decoded_, Symbol(link, index_of(instruction)));
    return code_;
}

Code &FunctionCompiler::push_low(const Operand &operand) {
    return operand.is_constant() && !operand.has_address() ? code_.address(operand.value)
                                                           : push(operand).op(i32_wrap);
}

void FunctionCompiler::assign(const Operand &destination, ValueType type) {
    if (destination.kind == Operand::Kind::x) {
        code_.set(x(destination.value));
    } else if (destination.kind == Operand::Kind::y) {
        code_.set(term_temporary())
            .get(kStack)
            .get(term_temporary())
            .memory(i64_store, destination.value * sizeof(Term));
    } else {
        code_.op(drop);
    }
    known_.set(destination, type);
}

ValueType FunctionCompiler::type(const Operand &operand) const {
    if (operand.is_constant()) return type_of(operand.term());
    return operand.type == 0 ? known_.of(operand)
                             : both(known_.of(operand), function_.owner->types[operand.type]);
}

void FunctionCompiler::learn(const Operand &operand, ValueType more) {
    known_.set(operand, both(type(operand), more));
}

Code &FunctionCompiler::push_context() { return load_global(i32_load, layout_.context); }

Code &FunctionCompiler::push_heap() { return push_context().i32(layout_.heap, i32_add); }

}  // namespace clause
