// Atoms are indexes into one table that only grows. Reading an atom takes no lock.
// Nothing that a program can observe may depend on an atom's index: order and hashes use the text.
#pragma once

#include <optional>
#include <string_view>

#include "core/term/term.hpp"

namespace clause {

struct AtomEntry {
    Word order_prefix;  ///< The first eight bytes, big-endian: decides most comparisons.
    const char *text;
    std::uint32_t size;
    std::uint32_t hash;  ///< Of the text; the same on every target.
};

namespace atom_table {
inline constexpr std::size_t kChunkSize = 1024;
/// The highest that the limit can be.
inline constexpr std::size_t kMaxAtoms = 1 << 26;
/// An atom beyond it ends the system. It is set before any process runs.
extern std::size_t limit;                          // NOLINT(*-dynamic-static-initializers)
extern AtomEntry *chunks[kMaxAtoms / kChunkSize];  // NOLINT(*-dynamic-static-initializers)

/// Atoms whose indexes are known when Clause is compiled.
inline constexpr std::string_view kFixed[] = {"false",  "true",   "undefined", "ok",       "error",
                                              "exit",   "throw",  "badarg",    "badarith", "system_limit",
                                              "erlang", "notsup", "normal",    "infinity"};
}  // namespace atom_table

class Atom : public TermView<Atom> {
  public:
    static constexpr std::size_t kMaxCharacters = 255;

    using TermView::TermView;
    static constexpr bool matches(Term term) { return term.is_atom(); }
    static constexpr Atom from_index(std::size_t index) {
        return Atom(from_word(Word{index} << kImmediateShift | kAtomTag));
    }

    /// The caller has checked that `utf8` is valid and has at most kMaxCharacters characters.
    /// A full table ends the program with status 70.
    static Atom intern(std::string_view utf8);
    static std::optional<Atom> find(std::string_view utf8);
    static std::size_t count();

    constexpr std::size_t index() const { return word() >> kImmediateShift; }
    const AtomEntry &entry() const {
        return atom_table::chunks[index() / atom_table::kChunkSize][index() % atom_table::kChunkSize];
    }
    /// UTF-8, followed by a NUL.
    std::string_view text() const { return {entry().text, entry().size}; }
};

/// Negative, zero or positive, by text.
inline int compare_atoms(Atom a, Atom b) {
    const Word left = a.entry().order_prefix;
    const Word right = b.entry().order_prefix;
    if (left != right) return left < right ? -1 : 1;
    return a == b ? 0 : a.text() < b.text() ? -1 : 1;
}

template <std::size_t kSize>
struct AtomText {
    // NOLINTNEXTLINE(*-explicit-constructor): string literals convert to this template argument.
    consteval AtomText(const char (&literal)[kSize]) { __builtin_memcpy(text, literal, kSize); }
    constexpr std::string_view view() const { return {text, kSize - 1}; }
    consteval int fixed_index() const {
        int index = 0;
        for (const std::string_view fixed : atom_table::kFixed) {
            if (fixed == view()) return index;
            ++index;
        }
        return -1;
    }
    char text[kSize]{};
};

template <AtomText kText>
inline const Atom kInternedAtom = Atom::intern(kText.view());

/// `"name"_atom` is interned before main starts, so other static initialisers must not use it.
template <AtomText kText>
constexpr Atom operator""_atom() {
    if constexpr (kText.fixed_index() >= 0) {
        return Atom::from_index(kText.fixed_index());
    } else {
        return kInternedAtom<kText>;
    }
}

}  // namespace clause
