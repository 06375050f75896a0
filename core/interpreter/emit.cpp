// The ops for control, tests and data.
#include "core/interpreter/emitter.hpp"
#include "core/term/offsets.hpp"

namespace clause {
namespace ops {
namespace {

/// The distance from a pointer term to the word that `instruction` reads; 0 if it is no such read.
std::uint32_t load_offset(const Instruction &instruction) {
    if (instruction.opcode == Opcode::get_head) return kCell;
    if (instruction.opcode == Opcode::get_tail) return kCell + sizeof(Term);
    return instruction.opcode == Opcode::get_field ? field_offset(instruction.number) : 0;
}

}  // namespace

void Emitter::emit_instruction(const Instruction &instruction, Sources sources) {
    const auto number = std::uint32_t(instruction.number);
    const Register destination = Register::from(instruction.destination);
    const Jump fail = to(instruction.fail);
    const Opcode following = ahead(1).opcode;
    switch (instruction.opcode) {
        case Opcode::label:
            emit_label(instruction.target);
            break;
        case Opcode::jump:
            emit<Goto>(to(instruction.target));
            break;
        case Opcode::select:
            emit_placed<Select>(instruction.variant, sources[0], std::uint32_t(sources.size() / 2), fail);
            for (std::size_t index = 1; index < sources.size(); index += 2) {
                append(SelectCase{{std::int64_t(sources[index].value)}, to(sources[index + 1].value)});
            }
            break;
        case Opcode::move:
            emit_move(sources[0], instruction.destination);
            break;
        case Opcode::swap:
            emit<Swap>(Register::from(sources[0]), Register::from(sources[1]));
            break;
        case Opcode::allocate:
            emit<Allocate>(number);
            break;
        case Opcode::deallocate:
            if (following != Opcode::return_ && following != Opcode::tail_call) {
                emit<Deallocate>(number);
                break;
            }
            offsets_[++index_] = code_.units.size();
            following == Opcode::return_ ? void(emit<Return>(number)) : emit_call(current(), number);
            break;
        case Opcode::reserve_heap:
            if (number <= UINT8_MAX && (following == Opcode::put_list || following == Opcode::put_object)) {
                ++index_;
                emit_put(current(), number);
            } else {
                emit<ReserveHeap>(number);
            }
            break;
        case Opcode::push_catch:
            emit_variant<PushCatch>(instruction.variant, Y::from(instruction.destination),
                                    to(instruction.target));
            break;
        case Opcode::call:
        case Opcode::tail_call:
            emit_call(instruction, 0);
            break;
        case Opcode::call_builtin: {
            const Packed<const BuiltinEntry *> builtin{instruction.blamed};
            instruction.target == 0 ? emit<CallBuiltin<true>>(builtin) : emit<CallBuiltin<false>>(builtin);
            break;
        }
        case Opcode::return_:
            emit<Return>(0U);
            break;
        case Opcode::call_helper:
        case Opcode::raise:
            emit_helper(instruction, sources);
            break;
        case Opcode::receive_next:
            emit<ReceiveNext>(to(instruction.target));
            break;
        case Opcode::count_cells:
            emit<CountCells>(destination, std::uint16_t(number), fail);
            emit<Goto>(to(instruction.target));
            break;
        case Opcode::wait:
            emit<WaitForMessage>(to(instruction.target));
            break;
        case Opcode::test_type:
            emit_type_test(instruction, sources[0]);
            break;
        case Opcode::test_header:
            sources.size() == 1
                ? emit_placed<TestTuple>(0, sources[0], number, fail)
                : emit_placed<TestTaggedTuple>(0, sources[0], number, Constant::from(sources[1]), fail);
            break;
        case Opcode::test_fun:
            emit_variant<TestFun>(number, Source::from(sources[0]), fail);
            break;
        case Opcode::compare:
            emit_comparison(instruction, sources[0], sources[1]);
            break;
        case Opcode::get_head:
        case Opcode::get_tail:
        case Opcode::get_field:
            if (emit_load_pair(0, 0)) break;
            with_places(
                [&]<class From, class To>(From from, To into) {
                    return emit<Load<From, To>>(from, into, load_offset(instruction));
                },
                sources[0], instruction.destination);
            break;
        case Opcode::set_field:
            emit<SetField>(Source::from(sources[0]), Source::from(sources[1]), number);
            break;
        case Opcode::element:
            emit<Element>(Source::from(sources[0]), Source::from(sources[1]), destination, fail);
            break;
        case Opcode::size_of:
            emit_variant<SizeOf>(instruction.variant, Source::from(sources[0]), destination);
            break;
        case Opcode::map_get:
            emit<MapGet>(Source::from(sources[0]), Source::from(sources[1]), destination, fail);
            break;
        case Opcode::put_list:
        case Opcode::put_object:
            emit_put(instruction, 0);
            break;
        case Opcode::update_record:
            emit_variant<UpdateRecord>(instruction.variant, Source::from(sources[0]), destination,
                                       std::uint32_t(sources.size() / 2));
            for (std::size_t index = 1; index < sources.size(); index += 2) {
                append(FieldUpdate{std::uint32_t(sources[index].term().small_value()),
                                   Source::from(sources[index + 1])});
            }
            break;
        default:
            emit_numeric(instruction, sources);
            break;
    }
}

void Emitter::emit_label(Label label) {
    if (!code_.has_enter_op) return;
    const Packed<Function *> function{decoded_.function};
    if (label == decoded_.entry) emit<Enter>(function);
    if (const std::uint32_t index = decoded_.labels[label].resume_index; index != 0 && code_.has_resume_ops)
        emit<Resume>(function, index);
}

void Emitter::emit_move(const Operand &source, const Operand &destination) {
    const bool drops_frame = ahead(1).opcode == Opcode::deallocate;
    if (destination.same_place(Operand::x(0)) && ahead(drops_frame ? 2 : 1).opcode == Opcode::return_) {
        emit_placed<MoveAndReturn>(0, source, std::uint16_t(drops_frame ? ahead(1).number : 0));
        index_ += drops_frame ? 2 : 1;
        return;
    }
    const auto emit_two = [this]<class... Places>(Places... places) {
        return emit<MoveTwo<Places...>>(places...);
    };
    if (ahead(1).opcode == Opcode::move && ahead(2).opcode != Opcode::return_ &&
        with_places(emit_two, source, destination, source_of(ahead(1)), ahead(1).destination)) {
        ++index_;
        return;
    }
    with_places([this]<class From, class To>(From from, To into) { return emit<Move<From, To>>(from, into); },
                source, destination);
}

void Emitter::emit_call(const Instruction &instruction, std::uint16_t frame) {
    with_constant<bool, 2>(instruction.opcode == Opcode::tail_call, [&]<bool kIsTail> {
        const Packed<Callable *> callee{instruction.callee};
        switch (CallKind(instruction.variant)) {
            case CallKind::direct:
                instruction.callee->role == Callable::Role::function
                    ? emit<Call<kIsTail, true>>(frame, callee)
                    : emit<Call<kIsTail, false>>(frame, callee);
                break;
            case CallKind::fun:
                emit<CallFun<kIsTail>>(frame, std::uint16_t(instruction.number - 1));
                break;
            case CallKind::dynamic:
                emit<CallDynamic<kIsTail>>(frame, Packed<BuiltinFunction>{instruction.helper},
                                           Packed<const BuiltinEntry *>{instruction.blamed});
                break;
        }
    });
}

void Emitter::emit_helper(const Instruction &instruction, Sources sources) {
    emit_variant<CallHelper>(instruction.destination.is_register(), Register::from(instruction.destination),
                             std::uint32_t(sources.size()), to(instruction.fail),
                             Packed<BuiltinFunction>{instruction.helper},
                             Packed<const BuiltinEntry *>{instruction.blamed});
    for (const Operand &source : sources) append(Source::from(source));
}

void Emitter::emit_type_test(const Instruction &instruction, const Operand &source) {
    const bool is_read_next = load_offset(ahead(1)) != 0 && source_of(ahead(1)).same_place(source);
    if (TypeTest(instruction.variant) == TypeTest::cons && is_read_next &&
        emit_load_pair(1, instruction.fail))
        return;
    with_constant<TypeTest, std::size_t(TypeTest::record) + 1>(instruction.variant, [&]<TypeTest kTest> {
        if (source.kind == Operand::Kind::x && emit<TestX<kTest>>(X::from(source), to(instruction.fail)))
            return;
        emit_variant<TestAny>(instruction.variant, Source::from(source), to(instruction.fail));
    });
}

void Emitter::emit_comparison(const Instruction &instruction, const Operand &left, const Operand &right) {
    const Jump fail = to(instruction.fail);
    with_constant<Relation, std::size_t(Relation::not_exactly_equal) + 1>(
        instruction.variant, [&]<Relation kRelation> {
            if (kRelation >= Relation::exactly_equal && right.is_immediate()) {
                with_place(left, [&]<class From>(From from) {
                    return emit<TestImmediate<kRelation == Relation::exactly_equal, From>>(
                        from, Constant::from(right), fail);
                });
            } else if (!with_places([&]<class A, class B>(
                                        A a, B b) { return emit<Compare<kRelation, A, B>>(a, b, fail); },
                                    left, right)) {
                emit<Compare<kRelation, Source, Source>>(Source::from(left), Source::from(right), fail);
            }
        });
}

/// Two reads from one X register, `distance` instructions ahead; behind a test for a list cell if there is a
/// label.
bool Emitter::emit_load_pair(std::size_t distance, Label not_cons) {
    const Instruction &first = ahead(distance);
    const Instruction &second = ahead(distance + 1);
    const Operand &source = source_of(first);
    if (load_offset(second) == 0 || std::max(load_offset(first), load_offset(second)) > UINT8_MAX ||
        source.kind != Operand::Kind::x || !source_of(second).same_place(source) ||
        first.destination.same_place(source)) {
        return false;
    }
    index_ += distance + 1;
    return with_places(
        [&]<class A, class B>(A a, B b) {
            if constexpr (kExists<LoadTwo<A, B>>) {
                const Op header =
                    not_cons == 0 ? header_of<LoadTwo<A, B>>() : header_of<TestConsAndLoad<A, B>>();
                const LoadTwo<A, B> loads{header,
                                          X::from(source),
                                          a,
                                          b,
                                          std::uint8_t(load_offset(first)),
                                          std::uint8_t(load_offset(second))};
                not_cons == 0 ? append(loads) : append(TestConsAndLoad<A, B>{loads, to(not_cons)});
            }
            return true;
        },
        first.destination, second.destination);
}

void Emitter::emit_put(const Instruction &instruction, std::uint8_t reserved) {
    const Sources sources = decoded_.sources(instruction);
    const Register destination = Register::from(instruction.destination);
    const Packed<Word> header{Word(instruction.number)};
    if (instruction.opcode == Opcode::put_list) {
        const auto emit_cell = [&]<class... Places>(Places... places) {
            return emit_variant<PutList<Places...>>(reserved, places...);
        };
        if (!with_places(emit_cell, sources[0], sources[1], instruction.destination)) {
            emit_cell(Source::from(sources[0]), Source::from(sources[1]), destination);
        }
    } else if (std::ranges::all_of(sources, &Operand::is_register)) {
        emit_variant<PutObject<Register>>(reserved, destination, header);
        for (std::size_t index = 0; index < sources.size(); index += 2) {
            append(std::array{Register::from(sources[index]),
                              Register::from(sources[std::min(index + 1, sources.size() - 1)])});
        }
    } else {
        emit_variant<PutObject<Source>>(reserved, destination, header);
        for (const Operand &source : sources) append(Source::from(source));
    }
}

}  // namespace ops

std::uint32_t emit_ops(DecodedFunction &decoded, FunctionCode &code) {
    code.stack_words = decoded.stack_words;
    code.attachments = std::move(decoded.attachments);
    return ops::Emitter(decoded, code).run();
}

}  // namespace clause
