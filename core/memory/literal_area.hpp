// A literal area holds one constant term (a module's literals, a persistent term) that all processes
// share: neither collections nor sends copy from it. It may be destroyed only once every process has
// been collected with the area given as `condemned` (see collector.hpp).
#pragma once

#include <optional>
#include <span>

#include "core/memory/shared_object.hpp"

namespace clause {

class LongCopy;

class LiteralArea {
  public:
    /// The area that is being released, if any. Copies do not share it, so a process that has left it stays
    /// out. It changes only in a Pause, so never between the sizing of a copy and its making.
    static inline Atomic<const LiteralArea *> condemned;

    /// Copies `term`; null if there is no memory.
    static LiteralArea *create(Term term);
    /// For a term of a few kilobytes at most. Never fails: see allocate_memory.
    static LiteralArea &create_small(Term term);
    /// For a copy that has been measured, and is to be filled.
    static LiteralArea *create(LongCopy &copy);
    LiteralArea(const LiteralArea &) = delete;
    LiteralArea &operator=(const LiteralArea &) = delete;
    ~LiteralArea();

    Term term() const { return term_; }
    std::span<const Word> block() const { return block_; }
    std::uint64_t footprint() const { return block_.size_bytes() + holders_.footprint(); }
    bool contains(Term pointer) const {
        return std::uintptr_t(pointer.address()) - std::uintptr_t(block_.data()) < block_.size_bytes();
    }

  private:
    explicit LiteralArea(std::span<Word> block) : block_(block) {}

    static LiteralArea *allocate(std::optional<std::size_t> words);
    static LiteralArea *allocate_beyond_limit(std::size_t words);
    LiteralArea *fill(Term term);

    std::span<Word> block_;
    HolderList holders_;
    Term term_ = Term::nil();
};

namespace literal_pages {
// Literal areas take whole pages of their own, so a page's number tells whether a term is a literal.
inline constexpr int kPageBits = 16;
inline constexpr std::size_t kPagesPerRegion = std::size_t{1} << (32 - kPageBits);
inline constexpr std::size_t kRegions = sizeof(void *) == 4 ? 1 : std::size_t{1} << 16;
extern Atomic<Atomic<bool> *> regions[kRegions];  // NOLINT(*-dynamic-static-initializers)
}  // namespace literal_pages

inline bool is_literal(Term pointer) {
    const Word address = std::uintptr_t(pointer.address());
    const Atomic<bool> *pages = literal_pages::regions[(address >> 32) % literal_pages::kRegions].load();
    return pages != nullptr && pages[std::uint32_t(address) >> literal_pages::kPageBits].load();
}

}  // namespace clause
