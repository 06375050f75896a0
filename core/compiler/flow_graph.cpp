#include "core/compiler/flow_graph.hpp"

#include <algorithm>
#include <queue>

namespace clause {

FlowGraph::FlowGraph(const DecodedFunction &function, Variant variant)
    : function_(function), blocks_(function.labels.size()) {
    find_own_returns();
    if (variant == Variant::entry || !own_returns_.empty()) add_root(function.entry);
    for (const Label label : own_returns_) add_root(label);
    for (Label label = 1; variant == Variant::resume && label < blocks_.size(); ++label) {
        if (function.labels[label].resume_index != 0) add_root(label);
    }
    const std::vector<bool> reachable = reachable_from(roots_);
    loops_ = !own_returns_.empty();
    for (Label label = 1; label < blocks_.size(); ++label) {
        blocks_[label].is_reachable = reachable[label];
        if (!reachable[label]) continue;
        for_each_jump(label, [this](Label target) { blocks_[target].is_jumped_to = true; });
        if (instructions(label).empty()) continue;
        const Instruction &last = instructions(label).back();
        if (last.opcode == Opcode::receive_next && reachable[last.target]) add_root(last.target);
        loops_ |= last.opcode == Opcode::receive_next ||
                  (last.opcode == Opcode::tail_call && is_own_call(last) && blocks_[function.entry].is_root);
    }
    sort();
}

std::span<const Instruction> FlowGraph::instructions(Label label) const {
    const auto first = function_.instructions.begin() + function_.labels[label].position + 1;
    const auto last = std::find_if(first, function_.instructions.end(), [](const Instruction &instruction) {
        return instruction.opcode == Opcode::label || instruction.ends_flow();
    });
    return {first, last->opcode == Opcode::label ? last : last + 1};
}

Label FlowGraph::fallthrough(Label label) const {
    const std::span<const Instruction> body = instructions(label);
    return !body.empty() && body.back().ends_flow() ? 0 : std::to_address(body.end())->target;
}

template <class Visit>
void FlowGraph::for_each_jump(Label label, Visit visit) const {
    for (const Instruction &instruction : instructions(label)) function_.for_each_jump(instruction, visit);
}

template <class Visit>
void FlowGraph::for_each_successor(Label label, Visit visit) const {
    for_each_jump(label, visit);
    if (const Label next = fallthrough(label); next != 0) visit(next);
}

std::vector<bool> FlowGraph::reachable_from(std::span<const Label> starts) const {
    std::vector<bool> reached(blocks_.size());
    std::vector<Label> pending(starts.begin(), starts.end());
    while (!pending.empty()) {
        const Label label = pending.back();
        pending.pop_back();
        if (reached[label]) continue;
        reached[label] = true;
        for_each_successor(label, [&](Label next) { pending.push_back(next); });
    }
    return reached;
}

void FlowGraph::find_own_returns() {
    // A return finds its way by comparing return addresses, which with many is slower than a wasm return.
    constexpr std::size_t kMostReturnPoints = 4;
    for (const Instruction &instruction : function_.instructions) {
        if (instruction.opcode == Opcode::call && is_own_call(instruction))
            own_returns_.push_back(instruction.target);
    }
    if (own_returns_.size() > kMostReturnPoints) own_returns_.clear();
}

void FlowGraph::add_root(Label label) {
    if (blocks_[label].is_root) return;
    blocks_[label].is_root = blocks_[label].is_jumped_to = true;
    roots_.push_back(label);
}

/// Keeps the order of the source where it can, as that has the likely paths fall through.
void FlowGraph::sort() {
    std::vector<std::uint32_t> waiting_for(blocks_.size());
    for (Label label = 1; label < blocks_.size(); ++label) {
        if (blocks_[label].is_reachable) for_each_successor(label, [&](Label next) { ++waiting_for[next]; });
    }
    // Unsigned wrapping puts the block that raises function_clause, which precedes the entry, last.
    const auto rank = [this](Label label) {
        return std::uint32_t(function_.labels[label].position - function_.labels[function_.entry].position);
    };
    const auto comes_later = [&](Label a, Label b) { return rank(a) > rank(b); };
    std::priority_queue<Label, std::vector<Label>, decltype(comes_later)> ready(comes_later);
    for (const Label root : roots_) {
        if (waiting_for[root] == 0) ready.push(root);
    }
    for (Label candidate = 1;; ++candidate) {
        while (!ready.empty()) {
            order_.push_back(ready.top());
            ready.pop();
            for_each_successor(order_.back(), [&](Label next) {
                if (waiting_for[next] == 0) return;
                if (--waiting_for[next] == 0) ready.push(next);
            });
        }
        // What is left is behind a cycle, which only hand-written code has. A root breaks it.
        while (candidate < blocks_.size() && waiting_for[candidate] == 0) ++candidate;
        if (candidate >= blocks_.size()) break;
        waiting_for[candidate] = 0;
        add_root(candidate);
        loops_ = true;
        ready.push(candidate);
    }
    for (std::size_t index = 0; index < order_.size(); ++index) {
        const Label next = fallthrough(order_[index]);
        if (next != 0 && (index + 1 == order_.size() || order_[index + 1] != next))
            blocks_[next].is_jumped_to = true;
    }
}

}  // namespace clause
