// The ops for arithmetic, floats and bit matching.
#include "core/interpreter/emitter.hpp"

namespace clause::ops {

void Emitter::emit_numeric(const Instruction &instruction, Sources sources) {
    const Register destination = Register::from(instruction.destination);
    const Float float_destination = Float::from(instruction.destination);
    const Register context = Register::from(sources[0]);
    const Packed<Word> bits{Word(instruction.number)};
    const Jump fail = to(instruction.fail);
    switch (instruction.opcode) {
        case Opcode::arithmetic:
            with_constant<Operator, std::size_t(Operator::shift_right) + 1>(
                instruction.variant, [&]<Operator kOperator> {
                    const auto emit_on = [&]<class... Places>(Places... places) {
                        return emit<Arithmetic<kOperator, Places...>>(
                            places..., fail, Packed<const BuiltinEntry *>{instruction.blamed});
                    };
                    if (!with_places(emit_on, sources[0], sources[1], instruction.destination)) {
                        emit_on(Source::from(sources[0]), Source::from(sources[1]), destination);
                    }
                });
            break;
        case Opcode::float_load:
            sources[0].kind == Operand::Kind::float_register
                ? emit<FloatMove>(Float::from(sources[0]), float_destination)
                : emit<FloatLoad>(Source::from(sources[0]), float_destination);
            break;
        case Opcode::float_convert:
            emit<FloatConvert>(Source::from(sources[0]), float_destination, fail);
            break;
        case Opcode::float_store:
            emit<FloatStore>(Float::from(sources[0]), destination);
            break;
        case Opcode::float_arithmetic:
            with_constant<Operator, std::size_t(Operator::divide) + 1>(
                instruction.variant, [&]<Operator kOperator> {
                    emit<FloatArithmetic<kOperator>>(Float::from(sources[0]), Float::from(sources[1]),
                                                     float_destination, fail);
                });
            break;
        case Opcode::start_match:
            emit<StartMatch>(Source::from(sources[0]), destination);
            break;
        case Opcode::get_position:
            emit<GetPosition>(context, destination);
            break;
        case Opcode::set_position:
            emit<SetPosition>(context, Source::from(sources[1]));
            break;
        case Opcode::ensure_bits:
            emit<EnsureBits>(context, std::uint16_t(instruction.unit), bits, fail);
            break;
        case Opcode::read_integer:
            emit_variant<ReadInteger>(instruction.variant, context, destination, std::uint8_t(*bits));
            break;
        case Opcode::match_integer:
            emit<MatchInteger>(context, std::uint8_t(*bits),
                               Packed<Word>{Word(sources[1].term().small_value())}, fail);
            break;
        case Opcode::skip_bits:
            emit<SkipBits>(context, bits);
            break;
        default:
            panic("an instruction has no op");
    }
}

}  // namespace clause::ops
