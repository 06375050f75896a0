// Every op. Its place in the list is its opcode.
#pragma once

#include <type_traits>

#include "core/interpreter/ops_control.hpp"
#include "core/interpreter/ops_data.hpp"
#include "core/interpreter/ops_numbers.hpp"

namespace clause::ops {

template <class... Types>
struct OpList {
    static constexpr std::size_t kSize = sizeof...(Types);

    template <std::size_t kIndex>
    using At = __type_pack_element<kIndex, Types...>;

    /// kSize if it is not in the list.
    template <class T>
    static consteval std::size_t index_of() {
        constexpr bool kIsSame[] = {std::is_same_v<T, Types>..., true};
        std::size_t index = 0;
        while (!kIsSame[index]) ++index;
        return index;
    }

    template <class... More>
    consteval OpList<Types..., More...> operator+(OpList<More...> /*more*/) const {
        return {};
    }
};

template <class... From>
using Moves = OpList<Move<From, X>..., Move<From, Y>...>;

template <class From, class To>
using MovePairs = OpList<MoveTwo<From, To, X, X>, MoveTwo<From, To, X, Y>, MoveTwo<From, To, Y, X>,
                         MoveTwo<From, To, Constant, X>, MoveTwo<From, To, Constant, Y>>;

template <class... From>
using OpsOnOneSource =
    OpList<TestTuple<From>..., TestTaggedTuple<From>..., TestImmediate<true, From>...,
           TestImmediate<false, From>..., Select<From>..., Load<From, X>..., Load<From, Y>...>;

template <Relation... kRelations>
using Comparisons = OpList<Compare<kRelations, X, X>..., Compare<kRelations, X, Constant>...,
                           Compare<kRelations, Constant, X>..., Compare<kRelations, Source, Source>...>;

template <Operator... kOperators>
using Arithmetics = OpList<Arithmetic<kOperators, X, X, X>..., Arithmetic<kOperators, X, Constant, X>...,
                           Arithmetic<kOperators, Source, Source, Register>...>;

template <class... Head>
using ListPuts = OpList<PutList<Head, X, X>..., PutList<Head, Y, X>..., PutList<Head, Constant, X>...>;

template <template <class, class> class T>
using IntoTwoRegisters = OpList<T<X, X>, T<X, Y>, T<Y, X>, T<Y, Y>>;

template <bool... kIsTail>
using Calls = OpList<Call<kIsTail, true>..., Call<kIsTail, false>..., CallFun<kIsTail>...,
                     CallDynamic<kIsTail>..., CallBuiltin<kIsTail>...>;

using AllOps =
    decltype(OpList<Leave, SystemOp<Transfer::start>, SystemOp<Transfer::continue_builtin>,
                    SystemOp<exit_normally>, Goto, Allocate, Deallocate, PushCatch, Return, MoveAndReturn<X>,
                    MoveAndReturn<Y>, MoveAndReturn<Constant>, CallHelper, ReceiveNext, CountCells,
                    WaitForMessage, Enter, Resume>() +
             Calls<false, true>() + Moves<X, Y, Constant>() + OpList<Swap>() + MovePairs<X, X>() +
             MovePairs<X, Y>() + MovePairs<Y, X>() + MovePairs<Constant, X>() + MovePairs<Constant, Y>() +
             OpList<TestX<TypeTest::atom>, TestX<TypeTest::nil>, TestX<TypeTest::cons>, TestX<TypeTest::list>,
                    TestX<TypeTest::integer>, TestX<TypeTest::tuple>, TestX<TypeTest::map>,
                    TestX<TypeTest::bitstring>, TestAny, TestFun>() +
             OpsOnOneSource<X, Y, Constant>() + IntoTwoRegisters<LoadTwo>() +
             IntoTwoRegisters<TestConsAndLoad>() +
             Comparisons<Relation::less, Relation::greater_or_equal, Relation::equal, Relation::not_equal,
                         Relation::exactly_equal, Relation::not_exactly_equal>() +
             OpList<SetField, Element, SizeOf, MapGet, ReserveHeap, PutList<Source, Source, Register>,
                    PutObject<Register>, PutObject<Source>, UpdateRecord>() +
             ListPuts<X, Y, Constant>() +
             Arithmetics<Operator::add, Operator::subtract, Operator::multiply, Operator::divide,
                         Operator::integer_divide, Operator::remainder, Operator::bit_and, Operator::bit_or,
                         Operator::bit_xor, Operator::shift_left, Operator::shift_right>() +
             OpList<FloatMove, FloatLoad, FloatConvert, FloatStore, FloatArithmetic<Operator::add>,
                    FloatArithmetic<Operator::subtract>, FloatArithmetic<Operator::multiply>,
                    FloatArithmetic<Operator::divide>, StartMatch, GetPosition, SetPosition, EnsureBits,
                    ReadInteger, MatchInteger, SkipBits>());

template <class T>
inline constexpr bool kExists = AllOps::index_of<T>() < AllOps::kSize;

/// The header of an op of type T.
template <class T>
    requires kExists<T>
constexpr Op header_of(std::uint8_t variant = 0) {
    return {AllOps::index_of<T>(), 0, variant};
}

}  // namespace clause::ops
