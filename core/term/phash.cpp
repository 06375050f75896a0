// The older portable hash: each step multiplies by a prime that depends on the type, and adds.
#include "core/bits/match.hpp"
#include "core/code/function.hpp"
#include "core/term/hash.hpp"
#include "core/term/identity.hpp"
#include "core/term/portable_hash.hpp"

namespace clause {

/// Named after one use of each.
enum class Phash::Prime : std::uint32_t {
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

bool Phash::advance(std::int64_t &units) {
    for (units_ = units; !pending_.empty() && units_ > 0; --units_) {
        const auto role = Role(pending_.pop().small_value());
        const Term term = pending_.pop();
        switch (role) {
            case Role::term:
                add(term);
                break;
            case Role::list_rest:
                add_list_rest(term);
                break;
            case Role::end_of_list:
                step(Prime::list, 0);
                break;
            case Role::end_of_tuple:
                step(Prime::tuple, term.header().size());
                break;
        }
    }
    units = units_;
    return pending_.empty();
}

void Phash::step(Prime prime, std::uint32_t value) { hash_ = hash_ * std::uint32_t(prime) + value; }

void Phash::step_bytes(Prime prime, std::uint32_t value) {
    for (const int shift : {0, 8, 16, 24}) step(prime, std::uint8_t(value >> shift));
}

void Phash::defer(std::span<const Term> terms) {
    for (std::size_t index = terms.size(); index-- > 0;) push(Role::term, terms[index]);
}

void Phash::add(Term term) {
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
        push(Role::end_of_tuple, term);
        return defer(Tuple(term).elements());
    }
    if (term.is_bitstring()) return add_bits(Bitstring(term).bits());
    if (term.is_fun()) return add_fun(Fun(term));
    if (term.is_map() || term.is_record()) {
        return step(Prime::map, std::uint32_t(Prime::map_offset) + phash2(term));
    }
    add_identity(identity_of(term));
}

void Phash::add_identity(const Identity &identity) {
    const bool is_pid = identity.type == Identity::Type::pid;
    if (identity.type == Identity::Type::port && identity.identifiers[1] != 0) {
        step_bytes(Prime::exported, identity.identifiers[1]);
    }
    step_bytes(is_pid ? Prime::pid : Prime::tuple, identity.identifiers[0]);
    step(is_pid ? Prime::floating : Prime::lambda, 0);
}

void Phash::add_list_rest(Term rest) {
    for (; rest.is_cons() && is_byte(rest.head()) && --units_ > 0; rest = rest.tail()) {
        step(Prime::digit, rest.head().small_value());
    }
    if (!rest.is_cons()) {
        push(Role::end_of_list, rest);
        push(Role::term, rest);
    } else if (is_byte(rest.head())) {
        push(Role::list_rest, rest);
    } else {
        push(Role::list_rest, rest.tail());
        push(Role::term, rest.head());
    }
}

void Phash::add_limbs(std::span<const Word> limbs, bool negative) {
    for (const Word &limb : limbs) {
        step_bytes(Prime::digit, limb);
        if (&limb != &limbs.back() || limb >> 32 != 0) step_bytes(Prime::digit, limb >> 32);
    }
    step(negative ? Prime::negative : Prime::positive, 0);
}

void Phash::add_bits(BitSpan bits) {
    const auto bytes = std::uint32_t(bits.size / 8);
    units_ -= bytes;
    for (; bits.size >= 8; bits.size -= 8, ++bits.data) step(Prime::atom, read_bits(bits.subspan(0, 8)));
    if (bits.size != 0) {
        step(Prime::atom, read_bits(bits));
        step(Prime::last_bits, bits.size);
    }
    step(Prime::negative, bytes);
}

void Phash::add_fun(Fun fun) {
    const Callable &callable = fun.callable();
    const bool is_lambda = callable.role == Callable::Role::lambda;
    step(is_lambda ? Prime::lambda : Prime::exported, is_lambda ? fun.environment().size() : fun.arity());
    step(Prime::atom, portable_atom_hash(callable.module));
    if (!is_lambda) return step(Prime::atom, portable_atom_hash(callable.name));
    step(Prime::digit, static_cast<const Lambda &>(callable).index);
    step(Prime::digit, static_cast<const Lambda &>(callable).old_uniq);
    defer(fun.environment());
}

}  // namespace clause
