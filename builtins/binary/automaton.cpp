#include "builtins/binary/automaton.hpp"

#include <algorithm>
#include <limits>

#include "core/interpreter/machine.hpp"

namespace clause {

Automaton::Automaton(std::span<const ByteSpan> needles) {
    std::ranges::fill(column_of_, kOtherBytes);
    std::uint64_t most_states = 1;
    for (const ByteSpan needle : needles) {
        most_states += needle.size();
        for (const std::uint8_t byte : needle) {
            if (column_of_[byte] == kOtherBytes) column_of_[byte] = columns_++;
        }
    }
    const std::uint64_t cells = most_states * columns_;
    if (cells > std::numeric_limits<State>::max()) return;
    table_ = ScratchArray<std::uint32_t>(cells);
    is_built_ = table_ && add_fallbacks(add_needles(needles) / columns_);
    charge_reductions(cells / 128);
}

/// Makes the trie, and gives the end of its rows.
Automaton::State Automaton::add_needles(std::span<const ByteSpan> needles) {
    std::fill_n(table_.data(), columns_, 0);
    State end = columns_;
    for (const ByteSpan needle : needles) {
        State state = kRoot;
        for (const std::uint8_t byte : needle) {
            State &next = table_[state + column_of_[byte]];
            if (next == kRoot) {
                next = end;
                end += columns_;
                std::fill_n(&table_[next], columns_, 0);
                table_[next + kDepth] = table_[state + kDepth] + 1;
            }
            state = next;
        }
        table_[state + kMatched] = needle.size();
    }
    return end;
}

/// Breadth first, each state takes its missing edges from the state of its longest proper suffix.
bool Automaton::add_fallbacks(std::size_t states) {
    struct Visit {
        State state;
        State suffix;
    };
    const ScratchArray<Visit> queue(states);
    if (!queue) return false;
    Visit *end = queue.data();
    *end++ = {kRoot, kRoot};
    for (const Visit *visit = queue.data(); visit != end; ++visit) {
        std::uint32_t *row = &table_[visit->state];
        const std::uint32_t *suffix_row = &table_[visit->suffix];
        if (row[kMatched] == 0) row[kMatched] = suffix_row[kMatched];
        for (unsigned column = kOtherBytes + 1; column < columns_; ++column) {
            if (row[column] == kRoot) {
                row[column] = suffix_row[column];
            } else {
                *end++ = {row[column], visit->state == kRoot ? kRoot : suffix_row[column]};
            }
        }
    }
    return true;
}

std::optional<Part> Automaton::find(ByteSpan text) const {
    std::optional<Part> best;
    State state = kRoot;
    for (std::size_t read = 0; read < text.size();) {
        if (state == kRoot) {
            // These loads do not wait for one another, as those from state to state do.
            while (read + 1 < text.size() && table_[column_of_[text[read]]] == kRoot) ++read;
        }
        state = table_[state + column_of_[text[read++]]];
        const std::size_t matched = table_[state + kMatched];
        if (matched != 0 && (!best || read - matched <= best->start)) best = Part{read - matched, matched};
        if (best && read - table_[state + kDepth] > best->start) break;
    }
    return best;
}

}  // namespace clause
