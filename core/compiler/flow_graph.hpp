// The blocks of a function in an order in which every jump goes forwards, except jumps to roots.
//
// A block runs from a label to the next one, and may be left anywhere. A root is where the compiled
// function can start or start over: its entry, a resumable label, the head of a receive.
#pragma once

#include <vector>

#include "core/code/instruction.hpp"

namespace clause {

/// A function is compiled once to be called, and if need be once more to be resumed.
enum class Variant : std::uint8_t { entry, resume };

class FlowGraph {
  public:
    struct Block {
        bool is_reachable = false;
        bool is_root = false;
        /// Whether anything but the block before it leads here.
        bool is_jumped_to = false;
    };

    FlowGraph(const DecodedFunction &function, Variant variant);

    std::span<const Label> order() const { return order_; }
    std::span<const Label> roots() const { return roots_; }
    const Block &block(Label label) const { return blocks_[label]; }
    /// Whether anything jumps back to a root.
    bool loops() const { return loops_; }

    /// The return points of the function's calls of itself, if it has only a few.
    /// Those calls need no wasm activation: they push their frame and jump, and a return jumps back.
    std::span<const Label> own_returns() const { return own_returns_; }
    bool is_own_call(const Instruction &call) const { return call.callee == function_.function; }

    /// The instructions of a block, without its label.
    std::span<const Instruction> instructions(Label label) const;
    /// The block that `label` runs on into, or 0.
    Label fallthrough(Label label) const;

  private:
    template <class Visit>
    void for_each_jump(Label label, Visit visit) const;
    template <class Visit>
    void for_each_successor(Label label, Visit visit) const;
    std::vector<bool> reachable_from(std::span<const Label> starts) const;
    void find_own_returns();
    void add_root(Label label);
    void sort();

    const DecodedFunction &function_;
    std::vector<Block> blocks_;
    std::vector<Label> order_;
    std::vector<Label> roots_;
    std::vector<Label> own_returns_;
    bool loops_ = false;
};

}  // namespace clause
