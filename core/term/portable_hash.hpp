// erlang:phash2 and erlang:phash. Programs store their values, so each step and constant is fixed by OTP.
#pragma once

#include <span>

#include "core/support/work_stack.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/views.hpp"

namespace clause {

struct Identity;

/// The hash of an atom's text that both start from.
std::uint32_t portable_atom_hash(Atom atom);

/// phash2, in portions.
class Phash2 {
  public:
    explicit Phash2(Term term) { pending_.push(term); }

    /// Works until it is done, which makes it true, or `units` are spent.
    bool advance(std::int64_t &units);
    /// What must be traced while it pauses.
    std::span<Term> roots() { return {pending_.data(), pending_.size()}; }
    std::uint32_t result() const { return hash_; }

  private:
    enum class Salt : std::uint8_t;

    void mix(Salt salt, std::uint32_t first, std::uint32_t second = 0);
    void add(Term term);
    void add_atom(Atom atom);
    void add_small(std::int64_t value);
    void add_limbs(std::span<const Word> limbs, bool negative);
    void add_list(Term list);
    void add_bits(Bitstring bitstring);
    /// Goes on at bit `done`, with the two words of state that `hash_` lacks.
    void add_bits_from(Bitstring bitstring, std::uint64_t done, std::uint32_t a, std::uint32_t b);
    void add_map(Map map);
    void add_fun(Fun fun);
    void add_record(Record record);
    void add_identity(Term term);
    void defer(std::span<const Term> terms);

    std::uint32_t hash_ = 0;
    std::uint32_t entries_ = 0;  ///< The exclusive or of the entries so far, in the innermost map.
    std::int64_t units_ = 0;
    /// The terms still to hash, last first, and the marks of what phash2.cpp has left open.
    DeepStack<Term> pending_;
};

/// phash, in the same way.
class Phash {
  public:
    explicit Phash(Term term) { push(Role::term, term); }

    bool advance(std::int64_t &units);
    std::span<Term> roots() { return {pending_.data(), pending_.size()}; }
    std::uint32_t result() const { return hash_; }

  private:
    enum class Prime : std::uint32_t;
    enum class Role : std::uint8_t { term, list_rest, end_of_list, end_of_tuple };

    void push(Role role, Term term) {
        pending_.push(term);
        pending_.push(Term::small(int(role)));
    }
    void step(Prime prime, std::uint32_t value);
    void step_bytes(Prime prime, std::uint32_t value);
    void add(Term term);
    void add_identity(const Identity &identity);
    void add_list_rest(Term rest);
    void add_limbs(std::span<const Word> limbs, bool negative);
    void add_bits(BitSpan bits);
    void add_fun(Fun fun);
    void defer(std::span<const Term> terms);

    std::uint32_t hash_ = 0;
    std::int64_t units_ = 0;
    DeepStack<Term> pending_;  ///< Pairs of a term and its role, last first.
};

}  // namespace clause
