// Pids, ports and references as the outside sees them: a node, its creation and some 32-bit identifiers.
// The external format, the printed form, the portable hashes and the order across nodes all start here.
#pragma once

#include <span>

#include "core/term/atom.hpp"

namespace clause {

class Heap;

inline Atom this_node() { return "nonode@nohost"_atom; }

struct Identity {
    enum class Type : std::uint8_t { pid, port, reference };
    static constexpr std::size_t kMaxIdentifiers = 5;
    /// The first identifier of a reference of this node has this many bits.
    static constexpr int kFirstReferenceBits = 18;

    Type type;
    Atom node = this_node();
    std::uint32_t creation = 0;
    std::size_t count = 0;
    /// Least significant first. A pid has its number and its serial; a port has the halves of its number.
    std::uint32_t identifiers[kMaxIdentifiers] = {};

    bool is_of_this_node() const { return node == this_node() && creation == 0; }
    void add(std::uint32_t identifier) { identifiers[count++] = identifier; }
    void add_halves(Word number) {
        add(std::uint32_t(number));
        add(number >> 32);
    }
    Word joined_halves(std::size_t first) const {
        return Word{identifiers[first + 1]} << 32 | identifiers[first];
    }
};

/// `term` is a pid, a port or a reference. An alias ends in two identifiers that name its process.
Identity identity_of(Term term);

/// The inverse of identity_of. What this node cannot have made stays an external term, whatever its node.
Term make_identified(Heap &heap, const Identity &identity);

/// Whether `term` is a reference or a resource of this node.
inline bool is_local_reference(Term term) { return term.is(Kind::reference) || term.is(Kind::resource); }

Word local_reference_number(Term reference);

/// The term order of two pids, two ports or two references.
int compare_identities(Term a, Term b);

}  // namespace clause
