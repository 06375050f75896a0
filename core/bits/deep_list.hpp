// The walk over nested lists of integers and bitstrings: iodata, bitstring lists and character data.
#pragma once

#include <limits>

#include "core/builtin/builtin.hpp"
#include "core/support/work_stack.hpp"

namespace clause {

enum class WalkEnd : std::uint8_t {
    finished,
    paused,     ///< For the next portion to go on.
    refused,    ///< The visitor gave false.
    malformed,  ///< Something was no integer, bitstring or list, or a tail was an integer; or memory ran out.
};

/// A visitor has `bool integer(Term)`, `bool bitstring(Bitstring)`, and `static cost(bits)`: the units of
/// work that a bitstring takes it, beyond that of a list cell.
class DeepListWalk {
  public:
    static constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

    explicit DeepListWalk(Term list) : rest_(list) {}

    /// Visits leaves in order, and takes the work from `units`. Unless that is kUnlimited it also pauses
    /// before a long bitstring, which flat_remainder then splits.
    template <class Visitor>
    WalkEnd run(Visitor &visitor, std::int64_t &units) {
        // Copies can stay in registers although the visitor writes through byte pointers.
        Visitor own_visitor = visitor;
        Term own_rest = rest_;
        std::int64_t own_units = units;
        const WalkEnd end = advance(own_visitor, own_rest, own_units, units != kUnlimited);
        visitor = own_visitor;
        rest_ = own_rest;
        units = own_units;
        return end;
    }

    /// Never pauses, but charges the work.
    template <class Visitor>
    WalkEnd run_to_end(Visitor &visitor) {
        std::int64_t units = kUnlimited;
        const WalkEnd end = run(visitor, units);
        charge_reductions((kUnlimited - units) / WorkBudget::kUnitsPerReduction);
        return end;
    }

    /// After it has finished. A second walk over one list needs no more memory, and so cannot fail for that.
    DeepListWalk &again(Term list) {
        rest_ = list;
        return *this;
    }

    /// What is left of the innermost list, starting with the refused leaf; that leaf itself if it is a tail.
    Term rest() const { return rest_; }

    /// `innermost`, in place of rest(), nested in what is left of the outer lists.
    Term nested_remainder(Heap &heap, Term innermost);

    /// After a pause: the leaves that are left, in a list whose walk does not have to descend again.
    Term flat_remainder(Heap &heap);

  private:
    static constexpr std::uint64_t kLongBits = std::uint64_t{1} << 19;

    template <class Visitor>
    CLAUSE_INLINE WalkEnd advance(Visitor &visitor, Term &rest, std::int64_t &units, bool may_pause) {
        for (;;) {
            Term leaf = rest;
            Term next = Term::nil();
            if (rest.is_cons()) [[likely]] {
                if (--units < 0) [[unlikely]]
                    return WalkEnd::paused;
                leaf = rest.head();
                next = rest.tail();
                if (leaf.is_small()) {
                    if (!visitor.integer(leaf)) return WalkEnd::refused;
                    rest = next;
                    continue;
                }
            } else if (rest.is_nil()) {
                if (tails_.empty()) return WalkEnd::finished;
                rest = tails_.pop();
                continue;
            }
            if (leaf.is_cons()) {
                if (!next.is_list() && !next.is_bitstring()) return WalkEnd::malformed;
                if (!tails_.push(next)) return WalkEnd::malformed;
                next = leaf;
            } else if (leaf.is_bitstring()) {
                const std::uint64_t bits = Bitstring(leaf).bit_size();
                if (bits > kLongBits && may_pause && Visitor::cost(bits) != 0) return WalkEnd::paused;
                units -= std::int64_t(Visitor::cost(bits));
                if (!visitor.bitstring(Bitstring(leaf))) return WalkEnd::refused;
            } else if (!leaf.is_nil()) {
                if (!rest.is_cons() || !leaf.is_bignum()) return WalkEnd::malformed;
                if (!visitor.integer(leaf)) return WalkEnd::refused;
            }
            rest = next;
        }
    }

    Term rest_;
    DeepStack<Term> tails_;
};

/// Counts the bits of iodata, or of a bitstring list.
struct BitCounter {
    /// Far beyond any bitstring, and short of overflow.
    static constexpr std::uint64_t kMostBits = std::uint64_t{1} << 62;

    std::uint64_t bits = 0;
    bool takes_any_bitstring = false;

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
    bool integer(Term byte) {
        bits += 8;
        return is_byte(byte);
    }
    bool bitstring(Bitstring leaf) {
        bits += leaf.bit_size();
        return (bits % 8 == 0 || takes_any_bitstring) && bits <= kMostBits;
    }
};

/// Copies what a BitCounter has accepted.
struct BitCopier {
    std::uint8_t *base;
    std::uint64_t position = 0;

    static constexpr std::uint64_t cost(std::uint64_t bits) { return bits / 256; }
    bool integer(Term integer) {
        if (position % 8 == 0) [[likely]] {
            base[position / 8] = integer.small_value();
        } else {
            const std::uint8_t byte = integer.small_value();
            copy_bits(base, position, {&byte, 0, 8});
        }
        position += 8;
        return true;
    }
    bool bitstring(Bitstring leaf) {
        const BitSpan bits = leaf.bits();
        copy_bits(base, position, bits);
        position += bits.size;
        return true;
    }
};

enum class Integers : std::uint8_t { bytes, utf8 };

/// Most deep lists are short, and this flattens those in one walk instead of two. It does not check that
/// binaries are UTF-8. Empty for a list that is long or unusual in any way, valid or not.
std::optional<Bytes> flatten_if_short(Heap &heap, Term list, Integers integers);

}  // namespace clause
