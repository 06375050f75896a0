// Sizes, bytes, parts and copies of binaries.
#include <algorithm>

#include "builtins/binary/families.hpp"
#include "builtins/binary/part.hpp"
#include "core/bits/bit_writer.hpp"
#include "core/bits/match.hpp"
#include "core/bits/portions.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {
namespace {

Term bit_size(Bitstring bitstring) { return Term::small(std::int64_t(bitstring.bit_size())); }

Term byte_size(Bitstring bitstring) { return Term::small(std::int64_t(bitstring.bit_size() + 7) / 8); }

Term referenced_byte_size(Heap &heap, Bitstring bitstring) {
    if (!bitstring.is_slice() || !Slice::of(bitstring).owner.is(Kind::blob_holder)) {
        return heap.make_unsigned(bitstring.bit_size() / 8);
    }
    return heap.make_unsigned(Holder::of(Slice::of(bitstring).owner).object->footprint());
}

Result at(Binary binary, std::int64_t position) {
    if (std::uint64_t(position) >= binary.size()) return badarg();
    return Term::small(std::int64_t(read_bits(binary.bits().subspan(position * 8, 8))));
}

Result first(Binary binary) { return at(binary, 0); }

Result last(Binary binary) { return at(binary, std::int64_t(binary.size()) - 1); }

Result cut(Heap &heap, Binary binary, std::optional<Part> part) {
    return part ? part->cut_from(heap, binary) : badarg();
}

Result part(Heap &heap, Binary binary, std::int64_t position, std::int64_t length) {
    return cut(heap, binary, Part::within(binary.size(), position, length));
}

Result part_by_pair(Heap &heap, Binary binary, Term pair) {
    return cut(heap, binary, Part::within(binary.size(), pair));
}

Result split_binary(Heap &heap, Bitstring whole, std::int64_t position) {
    if (std::uint64_t(position) > whole.bit_size() / 8) return badarg();
    const std::uint64_t front = position * 8;
    return heap.tuple(make_sub_bitstring(heap, whole, 0, front),
                      make_sub_bitstring(heap, whole, front, whole.bit_size() - front));
}

/// After the first copy of `source` the result is copied onto its own end, in ever longer runs.
Result fill_with_copies(Context &context, Bitstring source, Bitstring result, std::int64_t filled_bits) {
    constexpr std::uint64_t kLongestRun = std::uint64_t{1} << 19;
    std::uint8_t *bytes = unfinished_bytes(result);
    WorkBudget budget;
    for (std::uint64_t filled = filled_bits; filled < result.bit_size();) {
        if (budget.left() <= 0) {
            return trap<fill_with_copies>(context, source, result, Term::small(std::int64_t(filled)));
        }
        const std::uint64_t phase = filled % source.bit_size();
        const BitSpan from = filled < source.bit_size() ? source.bits() : BitSpan{bytes, 0, filled};
        const std::uint64_t run = std::min({from.size - phase, result.bit_size() - filled, kLongestRun});
        copy_bits(bytes, filled, from.subspan(phase, run));
        budget.spend(std::int64_t(BitCopier::cost(run)));
        filled += run;
    }
    return result;
}

Result copy_times(Context &context, Binary binary, Term times) {
    const std::optional<std::uint64_t> count = to_uint64(times);
    if (!count) return badarg();
    if (binary.size() != 0 && *count > Bitstring::kMaxBits / binary.bit_size()) return system_limit();
    const Term result = TRY(allocate_bitstring(context.heap, binary.bit_size() * *count).term);
    return fill_with_copies(context, binary, Bitstring(result), 0);
}

Result copy(Context &context, Binary binary) { return copy_times(context, binary, Term::small(1)); }

std::optional<unsigned> endianness_flags(Atom endianness) {
    if (endianness == "big"_atom) return 0;
    if (endianness == "little"_atom) return kLittleFlag;
    return std::nullopt;
}

Result decode_unsigned_as(Heap &heap, Binary binary, Atom endianness) {
    const std::optional<unsigned> flags = endianness_flags(endianness);
    if (!flags) return badarg();
    const Term integer = read_integer(heap, binary.bits(), *flags);
    return integer.is_none() ? system_limit() : integer;
}

Result decode_unsigned(Heap &heap, Binary binary) { return decode_unsigned_as(heap, binary, "big"_atom); }

Result encode_unsigned_as(Heap &heap, Integer integer, Atom endianness) {
    const std::optional<unsigned> flags = endianness_flags(endianness);
    if (!flags || (integer.is_small() ? integer.small_value() < 0 : Bignum(integer).is_negative()))
        return badarg();
    const Word small = integer.small_value() | 1;  // Zero takes a byte too.
    const std::span<const Word> limbs = integer.is_small() ? std::span(&small, 1) : Bignum(integer).limbs();
    const std::uint64_t bytes = limbs.size_bytes() - std::countl_zero(limbs.back()) / 8;
    const NewBitstring result = allocate_bitstring(heap, bytes * 8);
    if (result.data != nullptr) BitWriter(result.data, 0, bytes).put_integer(integer, bytes * 8, *flags);
    return result.term;
}

Result encode_unsigned(Heap &heap, Integer integer) { return encode_unsigned_as(heap, integer, "big"_atom); }

enum class End : std::uint8_t { front, back };

/// How many bytes agree at one end of two binaries, up to `most`.
std::uint64_t common_length(Binary left, Binary right, std::uint64_t most, End end) {
    const auto piece = [end](Binary binary, std::uint64_t skipped, std::uint64_t size) {
        return binary.bits().subspan((end == End::front ? skipped : binary.size() - skipped - size) * 8,
                                     size * 8);
    };
    std::uint64_t length = 0;
    for (const std::uint64_t step : {1024, 32, 1}) {
        while (most - length >= step && bits_equal(piece(left, length, step), piece(right, length, step))) {
            length += step;
        }
    }
    return length;
}

template <End kEnd>
Result narrow_common(Context &context, Binary first, Term others, std::int64_t length) {
    WorkBudget budget;
    for (; others.is_cons(); others = others.tail()) {
        if (!budget.spend(1 + std::int64_t(BitCopier::cost(length * 8)))) {
            return trap<narrow_common<kEnd>>(context, first, others, Term::small(length));
        }
        if (!is_binary(others.head())) return badarg();
        const Binary other(others.head());
        length =
            std::int64_t(common_length(first, other, std::min<std::uint64_t>(length, other.size()), kEnd));
    }
    return others.is_nil() ? Term::small(length) : badarg();
}

template <End kEnd>
Result longest_common(Context &context, Term binaries) {
    if (!binaries.is_cons() || !is_binary(binaries.head())) return badarg();
    const Binary first(binaries.head());
    return narrow_common<kEnd>(context, first, binaries.tail(), std::int64_t(first.size()));
}

}  // namespace

BuiltinTable binary_part_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<bit_size>("erlang", "bit_size"),
        bif<byte_size>("erlang", "byte_size"),
        bif<part>("erlang", "binary_part"),
        bif<part_by_pair>("erlang", "binary_part"),
        bif<split_binary>("erlang", "split_binary"),
        bif<at>("binary", "at"),
        bif<first>("binary", "first"),
        bif<last>("binary", "last"),
        bif<part>("binary", "part"),
        bif<part_by_pair>("binary", "part"),
        bif<copy>("binary", "copy"),
        bif<copy_times>("binary", "copy"),
        bif<referenced_byte_size>("binary", "referenced_byte_size"),
        bif<decode_unsigned>("binary", "decode_unsigned"),
        bif<decode_unsigned_as>("binary", "decode_unsigned"),
        bif<encode_unsigned>("binary", "encode_unsigned"),
        bif<encode_unsigned_as>("binary", "encode_unsigned"),
        bif<longest_common<End::front>>("binary", "longest_common_prefix"),
        bif<longest_common<End::back>>("binary", "longest_common_suffix"),
    };
    return kEntries;
}

}  // namespace clause
