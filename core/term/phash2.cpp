// Bob Jenkins's hash of 1996, over the parts of a term.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/bits/match.hpp"
#include "core/code/function.hpp"
#include "core/map/map.hpp"
#include "core/term/hash.hpp"
#include "core/term/identity.hpp"
#include "core/term/portable_hash.hpp"
#include "core/term/utf8.hpp"

namespace clause {

/// Multiples of kGoldenRatio, which tell the types apart.
enum class Phash2::Salt : std::uint8_t {
    plain = 1,
    nil = 2,
    atom = 3,
    string = 4,
    pid = 5,
    port = 6,
    reference = 7,
    tuple = 9,
    negative = 10,
    positive = 11,
    floating = 12,
    binary = 13,
    function_name = 14,
    last_bits = 15,
    map = 16,
    map_entries = 19,
    record = 23,
};

namespace {

constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;

// Marks are not terms, and the collector passes over them.
constexpr Term kEndOfEntry = Term::from_word(0x100 | Term::kNoneWord);
/// Beneath it: the hash and the entries from before the map.
constexpr Term kEndOfMap = Term::from_word(0x200 | Term::kNoneWord);
/// Beneath it: the arguments of add_bits_from.
constexpr Term kMoreBits = Term::from_word(0x300 | Term::kNoneWord);

struct Jenkins {
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t c;

    void round(int first, int second, int third) {
        a = (a - b - c) ^ c >> first;
        b = (b - c - a) ^ a << second;
        c = (c - a - b) ^ b >> third;
    }
    std::uint32_t absorb(std::uint32_t first, std::uint32_t second, std::uint32_t third) {
        a += first;
        b += second;
        c += third;
        round(13, 8, 13);
        round(12, 16, 5);
        round(3, 10, 15);
        return c;
    }
};

constexpr std::uint64_t kBlockBits = 96;

/// Up to kBlockBits, filled up with zeros.
CLAUSE_INLINE std::array<std::uint32_t, 3> read_block(BitSpan bits) {
    std::array<std::uint32_t, 3> block{};
    if (bits.offset == 0 && bits.size == kBlockBits) {
        std::memcpy(block.data(), bits.data, sizeof block);
    } else {
        copy_bits(reinterpret_cast<std::uint8_t *>(block.data()), 0, bits);
    }
    return block;
}

}  // namespace

/// Weinberger's hash, over the bytes of UTF-8, except that a Latin-1 character counts as one.
std::uint32_t portable_atom_hash(Atom atom) {
    std::uint32_t hash = 0;
    for (std::string_view rest = atom.text(); !rest.empty();) {
        std::uint8_t byte = rest.front();
        if (byte == 0xC2 || byte == 0xC3) {
            byte = take_utf8(rest);
        } else {
            rest.remove_prefix(1);
        }
        hash = (hash << 4) + byte;
        const std::uint32_t top = hash & 0xF0000000;
        hash ^= top ^ top >> 24;
    }
    return hash;
}

std::uint32_t phash2(Term term) {
    Phash2 hasher(term);
    std::int64_t unlimited = INT64_MAX;
    hasher.advance(unlimited);
    return hasher.result();
}

bool Phash2::advance(std::int64_t &units) {
    for (units_ = units; units_ > 0 && !pending_.empty(); --units_) {
        const Term term = pending_.pop();
        if (term == kEndOfEntry) {
            entries_ ^= hash_;
            hash_ = 0;
        } else if (term == kEndOfMap) {
            hash_ = pending_.pop().small_value();
            mix(Salt::map_entries, entries_);
            entries_ = pending_.pop().small_value();
        } else if (term == kMoreBits) {
            pending_.truncate(pending_.size() - 4);
            const Term *saved = pending_.data() + pending_.size();
            add_bits_from(Bitstring(saved[3]), saved[2].small_value(), saved[1].small_value(),
                          saved[0].small_value());
        } else {
            add(term);
        }
    }
    units = units_;
    return pending_.empty();
}

void Phash2::mix(Salt salt, std::uint32_t first, std::uint32_t second) {
    const std::uint32_t start = kGoldenRatio * std::uint32_t(salt);
    hash_ = Jenkins{start, start, hash_}.absorb(first, second, 0);
}

void Phash2::defer(std::span<const Term> terms) {
    for (std::size_t index = terms.size(); index-- > 0;) pending_.push(terms[index]);
}

void Phash2::add(Term term) {
    if (term.is_small()) return add_small(term.small_value());
    if (term.is_cons()) return add_list(term);
    if (term.is_nil()) return mix(Salt::nil, 2);
    if (term.is_atom()) return add_atom(Atom(term));
    if (term.is_tuple()) {
        mix(Salt::tuple, Tuple(term).arity());
        return defer(Tuple(term).elements());
    }
    if (term.is_bitstring()) return add_bits(Bitstring(term));
    if (term.is_float()) {
        const auto bits = std::bit_cast<Word>(term.float_value() + 0.0);  // -0.0 becomes 0.0.
        return mix(Salt::floating, bits >> 32, bits);
    }
    if (term.is_bignum()) return add_limbs(Bignum(term).limbs(), Bignum(term).is_negative());
    if (term.is_map()) return add_map(Map(term));
    if (term.is_fun()) return add_fun(Fun(term));
    if (term.is_record()) return add_record(Record(term));
    add_identity(term);
}

void Phash2::add_atom(Atom atom) {
    if (hash_ != 0) return mix(Salt::atom, portable_atom_hash(atom));
    hash_ = portable_atom_hash(atom);
}

/// Integers were once small up to 28 bits.
void Phash2::add_small(std::int64_t value) {
    constexpr std::int64_t kLimit = 1 << 27;
    const Word magnitude = value < 0 ? -value : value;
    if (value < -kLimit || value >= kLimit) return add_limbs({&magnitude, 1}, value < 0);
    if (value < 0) mix(Salt::plain, magnitude);
    mix(Salt::plain, value);
}

void Phash2::add_limbs(std::span<const Word> limbs, bool negative) {
    for (const Word limb : limbs) mix(negative ? Salt::negative : Salt::positive, limb, limb >> 32);
    units_ -= std::int64_t(limbs.size());
}

/// Bytes at the head of a list go in four at a time.
void Phash2::add_list(Term list) {
    std::uint32_t bytes = 0;
    unsigned count = 0;
    for (; list.is_cons() && is_byte(list.head()); list = list.tail()) {
        bytes = bytes << 8 | list.head().small_value();
        if (++count < 4) continue;
        mix(Salt::string, bytes);
        bytes = count = 0;
        if ((units_ -= 4) <= 0) return defer({list.cell() + 1, 1});
    }
    if (count != 0) mix(Salt::string, bytes);
    defer(list.is_cons() ? std::span<const Term>(list.cell(), 2) : std::span<const Term>(&list, 1));
}

void Phash2::add_bits(Bitstring bitstring) {
    hash_ += kGoldenRatio * std::uint32_t(Salt::binary);
    if (bitstring.bit_size() != 0) add_bits_from(bitstring, 0, kGoldenRatio, kGoldenRatio);
}

void Phash2::add_bits_from(Bitstring bitstring, std::uint64_t done, std::uint32_t a, std::uint32_t b) {
    const BitSpan bits = bitstring.bits();
    const unsigned rest = bits.size % 8;
    const std::uint64_t whole = bits.size - rest;
    Jenkins state{a, b, hash_};
    for (; whole - done >= kBlockBits; done += kBlockBits, units_ -= 2) {
        if (units_ <= 0) {
            hash_ = state.c;
            return defer({{kMoreBits, bitstring, Term::small(std::int64_t(done)), Term::small(state.a),
                           Term::small(state.b)}});
        }
        const auto block = read_block(bits.subspan(done, kBlockBits));
        state.absorb(block[0], block[1], block[2]);
    }
    const auto last = read_block(bits.subspan(done, whole - done));
    hash_ = state.absorb(last[0], last[1], (last[2] << 8) + std::uint32_t(whole / 8));
    if (rest != 0) mix(Salt::last_bits, rest, read_bits(bits.subspan(whole, rest)));
}

/// Each entry is hashed from zero and combined by exclusive or, so that their order does not matter.
void Phash2::add_map(Map map) {
    mix(Salt::map, map.size());
    if (map.size() == 0) return;
    defer({{kEndOfMap, Term::small(hash_), Term::small(entries_)}});
    hash_ = entries_ = 0;
    for (MapCursor cursor(map); cursor.next();) defer({{cursor.key(), cursor.value(), kEndOfEntry}});
}

void Phash2::add_fun(Fun fun) {
    const Callable &callable = fun.callable();
    if (callable.role != Callable::Role::lambda) {
        mix(Salt::plain, fun.arity(), portable_atom_hash(callable.module));
        return mix(Salt::function_name, portable_atom_hash(callable.name));
    }
    const auto &lambda = static_cast<const Lambda &>(callable);
    mix(Salt::plain, fun.environment().size(), portable_atom_hash(lambda.module));
    mix(Salt::plain, lambda.index, lambda.old_uniq);
    defer(fun.environment());
}

/// The definition is hashed apart, as the tuple {Module, Name, IsExported, FieldName...}. The values follow,
/// by the names of their fields.
void Phash2::add_record(Record record) {
    const Tuple names = record.field_names();
    const std::uint32_t outer = std::exchange(hash_, 0);
    mix(Salt::tuple, 3 + names.arity());
    for (const Term atom : record.definition().elements().first(3)) add_atom(Atom(atom));
    for (const Term name : names.elements()) add_atom(Atom(name));
    mix(Salt::record, names.arity(), std::exchange(hash_, outer));

    const std::size_t first = pending_.size();
    for (std::size_t index = 0; index < names.arity(); ++index)
        pending_.push(Term::small(std::int64_t(index)));
    if (pending_.has_given_up()) return;
    const std::span<Term> fields(pending_.data() + first, names.arity());
    std::ranges::sort(fields, [names](Term a, Term b) {
        return compare_atoms(Atom(names[a.small_value()]), Atom(names[b.small_value()])) > 0;
    });
    for (Term &field : fields) field = record.values()[field.small_value()];
}

void Phash2::add_identity(Term term) {
    const Identity identity = identity_of(term);
    const std::uint32_t *identifiers = identity.identifiers;
    if (identity.type == Identity::Type::port) return mix(Salt::port, identifiers[0], identifiers[1]);
    mix(identity.type == Identity::Type::pid ? Salt::pid : Salt::reference, identifiers[0]);
}

}  // namespace clause
