// Finds any of many byte strings in one pass (Aho and Corasick, 1975). The automaton is a dense table over
// classes of bytes: one class for each byte that a needle has, and one for all the others.
#pragma once

#include <optional>
#include <span>

#include "builtins/binary/part.hpp"
#include "core/memory/scratch_array.hpp"

namespace clause {

using ByteSpan = std::span<const std::uint8_t>;

class Automaton {
  public:
    /// No needle is empty. Check is_built afterwards.
    explicit Automaton(std::span<const ByteSpan> needles);

    /// False if there was no memory for the table.
    bool is_built() const { return is_built_; }

    /// The longest of the leftmost matches.
    std::optional<Part> find(ByteSpan text) const;

  private:
    /// The offset of a row in the table.
    using State = std::uint32_t;

    // The columns of a row.
    static constexpr unsigned kDepth = 0;    ///< The length of the prefix that the state stands for.
    static constexpr unsigned kMatched = 1;  ///< The length of the longest needle that ends here, or 0.
    static constexpr unsigned kOtherBytes = 2;
    static constexpr State kRoot = 0;

    State add_needles(std::span<const ByteSpan> needles);
    bool add_fallbacks(std::size_t states);

    std::uint16_t column_of_[256];
    unsigned columns_ = kOtherBytes + 1;
    ScratchArray<std::uint32_t> table_;
    bool is_built_ = false;
};

}  // namespace clause
