// The slow path of each arithmetic operator, which both tiers call.
#pragma once

#include "core/code/instruction.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {

using OperatorFunction = Result (*)(Heap &heap, Term left, Term right);

constexpr OperatorFunction function_of(Operator op) {
    constexpr OperatorFunction kFunctions[] = {add,        subtract, multiply, divide,  integer_divide,
                                               remainder,  bit_and,  bit_or,   bit_xor, shift_left,
                                               shift_right};
    return kFunctions[std::size_t(op)];
}

/// Raises `failure`, which the operator `blamed` gave for these operands.
const Op *fail_operator(Context &context, Result failure, const Op *site, const BuiltinEntry *blamed,
                        Term left, Term right);

}  // namespace clause
