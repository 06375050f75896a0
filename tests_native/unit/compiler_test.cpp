#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/compiler/flow_graph.hpp"
#include "core/compiler/knowledge.hpp"
#include "core/compiler/wasm_encoder.hpp"
#include "core/interpreter/operators.hpp"

namespace clause {
namespace {

using testing::ElementsAre;

TEST(WasmBytes, WritesLeb128) {
    wasm::Bytes bytes;
    bytes.add_unsigned(624485);
    bytes.add_signed(-123456);
    bytes.add_signed(64);
    EXPECT_THAT(bytes, ElementsAre(0xE5, 0x8E, 0x26, 0xC0, 0xBB, 0x78, 0xC0, 0x00));
}

/// Checks are dropped on the strength of these ranges, so a range that is too narrow is a wrong result.
TEST(Knowledge, RangesHoldTheTrueResult) {
    std::mt19937_64 random(1);  // NOLINT(*-random-generator-seed): the test must repeat.
    const auto any_width = [&] { return std::int64_t(random()) >> (4 + random() % 60); };
    for (int round = 0; round < 50'000; ++round) {
        std::int64_t values[2][3];
        for (auto &side : values) {
            for (std::int64_t &value : side) value = round % 3 == 0 ? std::abs(any_width() / 2) : any_width();
            std::ranges::sort(side);
        }
        const auto op = Operator(random() % (std::size_t(Operator::shift_right) + 1));
        const ValueType range = result_of(op, integer_between(values[0][0], values[0][2]),
                                          integer_between(values[1][0], values[1][2]));
        if (!range.is_small()) continue;
        Heap heap;
        const Result result =
            function_of(op)(heap, Term::small(values[0][random() % 3]), Term::small(values[1][random() % 3]));
        ASSERT_TRUE(result.value().is_small()) << round;
        ASSERT_GE(result.value().small_value(), range.min) << round;
        ASSERT_LE(result.value().small_value(), range.max) << round;
    }
}

class FlowGraphTest : public testing::Test {
  protected:
    static Instruction label(Label label) { return {.opcode = Opcode::label, .target = label}; }
    static Instruction test(Label fail) { return {.opcode = Opcode::test_type, .fail = fail}; }
    static Instruction jump(Label target) { return {.opcode = Opcode::jump, .target = target}; }
    Instruction own_call(Label target) {
        return {.opcode = Opcode::call, .target = target, .callee = &function_};
    }
    static constexpr Instruction kReturn{.opcode = Opcode::return_};

    FlowGraph graph_of(std::vector<Instruction> instructions) {
        decoded_.function = &function_;
        decoded_.entry = 1;
        decoded_.labels.resize(5);
        decoded_.instructions = std::move(instructions);
        for (std::uint32_t index = 0; index < decoded_.instructions.size(); ++index) {
            const Instruction &instruction = decoded_.instructions[index];
            if (instruction.opcode == Opcode::label) decoded_.labels[instruction.target].position = index;
        }
        return {decoded_, Variant::entry};
    }

  private:
    Function function_;
    DecodedFunction decoded_;
};

TEST_F(FlowGraphTest, PutsABlockAfterAllThatJumpToIt) {
    const FlowGraph graph =
        graph_of({label(1), test(3), label(2), kReturn, label(3), jump(2), label(4), kReturn});
    EXPECT_THAT(graph.order(), ElementsAre(1, 3, 2));
    EXPECT_FALSE(graph.loops());
}

TEST_F(FlowGraphTest, BreaksACycleWithARoot) {
    const FlowGraph graph = graph_of({label(1), label(2), test(3), jump(2), label(3), kReturn});
    EXPECT_THAT(graph.order(), ElementsAre(1, 2, 3));
    EXPECT_THAT(graph.roots(), ElementsAre(1, 2));
}

TEST_F(FlowGraphTest, MakesRootsOfTheReturnsFromItsOwnCalls) {
    const FlowGraph graph = graph_of({label(1), own_call(2), label(2), own_call(3), label(3), kReturn});
    EXPECT_THAT(graph.own_returns(), ElementsAre(2, 3));
    EXPECT_THAT(graph.roots(), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace clause
