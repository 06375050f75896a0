// The arithmetic operators as functions, and the guards that turn integers and floats into each other.
#include <cmath>

#include "core/builtin/builtin.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {
namespace {

Result unary_plus(Term number) { return number.is_number() ? number : badarith(); }

Result to_float(Heap &heap, Term number) {
    if (number.is_float()) return number;
    const std::optional<double> value = to_double(number);
    return value ? heap.make_float(*value) : badarg();
}

template <double (*kRound)(double)>
Term to_integer(Heap &heap, Number number) {
    return number.is_float() ? integer_from_double(heap, kRound(number.float_value())) : number;
}

}  // namespace

BuiltinTable operator_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<unary_plus>("erlang", "+"),
        bif<negate>("erlang", "-"),
        bif<add>("erlang", "+"),
        bif<subtract>("erlang", "-"),
        bif<multiply>("erlang", "*"),
        bif<divide>("erlang", "/"),
        bif<integer_divide>("erlang", "div"),
        bif<remainder>("erlang", "rem"),
        bif<bit_and>("erlang", "band"),
        bif<bit_or>("erlang", "bor"),
        bif<bit_xor>("erlang", "bxor"),
        bif<bit_not>("erlang", "bnot"),
        bif<shift_left>("erlang", "bsl"),
        bif<shift_right>("erlang", "bsr"),
        bif<absolute>("erlang", "abs"),
        bif<to_float>("erlang", "float"),
        bif<to_integer<::round>>("erlang", "round"),
        bif<to_integer<::trunc>>("erlang", "trunc"),
        bif<to_integer<::floor>>("erlang", "floor"),
        bif<to_integer<::ceil>>("erlang", "ceil"),
    };
    return entries;
}

}  // namespace clause
