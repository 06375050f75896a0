// The older portable hash: each step multiplies by a prime that depends on the type, and adds.
#include "core/bits/match.hpp"
#include "core/code/function.hpp"
#include "core/term/hash.hpp"
#include "core/term/identity.hpp"
#include "core/term/portable_hash.hpp"

namespace clause {
namespace {

/// Named after one use of each.
enum class Prime : std::uint32_t {
    atom = 268440163,
    digit = 268439161,
    positive = 268435459,
    negative = 268436141,
    pid = 268438633,
    floating = 268437017,
    list = 268437511,
    tuple = 268439627,
    lambda = 268440479,
    exported = 268440577,
    last_bits = 268440581,
    map = 268440593,
    map_offset = 268440611,
};

class Phash {
  public:
    std::uint32_t hash(Term term) {
        pending_.push({Role::term, term});
        while (!pending_.empty()) {
            const Item item = pending_.pop();
            switch (item.role) {
                case Role::term:
                    add(item.term);
                    break;
                case Role::list_rest:
                    add_list_rest(item.term);
                    break;
                case Role::end_of_list:
                    step(Prime::list, 0);
                    break;
                case Role::end_of_tuple:
                    step(Prime::tuple, item.term.header().size());
                    break;
            }
        }
        return hash_;
    }

  private:
    enum class Role : std::uint8_t { term, list_rest, end_of_list, end_of_tuple };
    struct Item {
        Role role;
        Term term;
    };

    void step(Prime prime, std::uint32_t value) { hash_ = hash_ * std::uint32_t(prime) + value; }
    void step_bytes(Prime prime, std::uint32_t value) {
        for (const int shift : {0, 8, 16, 24}) step(prime, std::uint8_t(value >> shift));
    }
    void defer(std::span<const Term> terms) {
        for (std::size_t index = terms.size(); index-- > 0;) pending_.push({Role::term, terms[index]});
    }

    void add(Term term) {
        if (term.is_nil()) return step(Prime::positive, 1);
        if (term.is_atom()) return step(Prime::atom, portable_atom_hash(Atom(term)));
        if (term.is_cons()) return add_list_rest(term);
        if (term.is_small()) {
            const std::int64_t value = term.small_value();
            return add_limbs({{Word(value < 0 ? -value : value)}}, value < 0);
        }
        if (term.is_bignum()) return add_limbs(Bignum(term).limbs(), Bignum(term).is_negative());
        if (term.is_float()) {
            const auto bits = std::bit_cast<Word>(term.float_value() + 0.0);  // -0.0 becomes 0.0.
            return step(Prime::floating, bits ^ bits >> 32);
        }
        if (term.is_tuple()) {
            pending_.push({Role::end_of_tuple, term});
            return defer(Tuple(term).elements());
        }
        if (term.is_bitstring()) return add_bits(Bitstring(term).bits());
        if (term.is_fun()) return add_fun(Fun(term));
        if (term.is_map() || term.is_record()) {
            return step(Prime::map, std::uint32_t(Prime::map_offset) + phash2(term));
        }
        add_identity(identity_of(term));
    }

    void add_identity(const Identity &identity) {
        const bool is_pid = identity.type == Identity::Type::pid;
        if (identity.type == Identity::Type::port && identity.identifiers[1] != 0) {
            step_bytes(Prime::exported, identity.identifiers[1]);
        }
        step_bytes(is_pid ? Prime::pid : Prime::tuple, identity.identifiers[0]);
        step(is_pid ? Prime::floating : Prime::lambda, 0);
    }

    void add_list_rest(Term rest) {
        for (; rest.is_cons() && is_byte(rest.head()); rest = rest.tail()) {
            step(Prime::digit, rest.head().small_value());
        }
        pending_.push(rest.is_cons() ? Item{Role::list_rest, rest.tail()} : Item{Role::end_of_list, rest});
        pending_.push({Role::term, rest.is_cons() ? rest.head() : rest});
    }

    void add_limbs(std::span<const Word> limbs, bool negative) {
        for (const Word &limb : limbs) {
            step_bytes(Prime::digit, limb);
            if (&limb != &limbs.back() || limb >> 32 != 0) step_bytes(Prime::digit, limb >> 32);
        }
        step(negative ? Prime::negative : Prime::positive, 0);
    }

    void add_bits(BitSpan bits) {
        const auto bytes = std::uint32_t(bits.size / 8);
        for (; bits.size >= 8; bits.size -= 8, ++bits.data) step(Prime::atom, read_bits(bits.subspan(0, 8)));
        if (bits.size != 0) {
            step(Prime::atom, read_bits(bits));
            step(Prime::last_bits, bits.size);
        }
        step(Prime::negative, bytes);
    }

    void add_fun(Fun fun) {
        const Callable &callable = fun.callable();
        const bool is_lambda = callable.role == Callable::Role::lambda;
        step(is_lambda ? Prime::lambda : Prime::exported, is_lambda ? fun.environment().size() : fun.arity());
        step(Prime::atom, portable_atom_hash(callable.module));
        if (!is_lambda) return step(Prime::atom, portable_atom_hash(callable.name));
        step(Prime::digit, static_cast<const Lambda &>(callable).index);
        step(Prime::digit, static_cast<const Lambda &>(callable).old_uniq);
        defer(fun.environment());
    }

    std::uint32_t hash_ = 0;
    WorkStack<Item> pending_;
};

}  // namespace

std::uint32_t phash(Term term) { return Phash().hash(term); }

}  // namespace clause
