#include "core/compiler/symbol.hpp"

#include "core/builtin/registry.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/stack_word.hpp"

namespace clause {

const Op *op_of(const DecodedFunction &decoded, std::size_t index) {
    const FunctionCode &code = *decoded.function->decoded;
    return code.op_at(code.offsets[index]);
}

Word Symbol::resolve(const DecodedFunction &decoded) const {
    const std::size_t index = code_ >> kKindBits;
    if (kind() == Kind::operand) return decoded.operands[index].value;
    const Instruction &instruction = decoded.instructions[index];
    switch (kind()) {
        case Kind::op:
            return std::uintptr_t(op_of(decoded, index));
        case Kind::callee:
            return std::uintptr_t(instruction.callee);
        case Kind::blamed:
            return std::uintptr_t(instruction.blamed);
        case Kind::builtin_body:
            return std::uintptr_t(instruction.blamed->function);
        case Kind::helper:
            return std::uintptr_t(instruction.helper);
        case Kind::return_address:
            return return_address(op_of(decoded, index)).word();
        case Kind::catch_mark: {
            const Op *handler = op_of(decoded, decoded.labels[instruction.target].position);
            return catch_mark(handler, CatchKind(instruction.variant)).word();
        }
        default:
            return std::uintptr_t(decoded.function);
    }
}

}  // namespace clause
