// The words of Erlang that are no atoms unless quoted, apart from those of features.
#pragma once

#include <algorithm>
#include <array>

#include "core/term/atom.hpp"

namespace clause::accelerators {

inline bool is_reserved_word(Atom atom) {
    // Each is shorter than an order prefix, which so stands for it.
    static constexpr auto kPrefixes = [] {
        constexpr std::string_view kWords[] = {"after",  "and",     "andalso", "band", "begin", "bnot", "bor",
                                               "bsl",    "bsr",     "bxor",    "case", "catch", "cond", "div",
                                               "end",    "fun",     "if",      "let",  "not",   "of",   "or",
                                               "orelse", "receive", "rem",     "try",  "when",  "xor"};
        std::array<Word, std::size(kWords)> prefixes{};
        for (std::size_t word = 0; word < prefixes.size(); ++word) {
            for (std::size_t index = 0; index < kWords[word].size(); ++index)
                prefixes[word] |= Word(kWords[word][index]) << (56 - 8 * index);
        }
        return prefixes;
    }();
    return std::ranges::binary_search(kPrefixes, atom.entry().order_prefix);
}

}  // namespace clause::accelerators
