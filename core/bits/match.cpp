#include "core/bits/match.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/bits/half_float.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"
#include "core/number/arithmetic.hpp"
#include "core/support/bytes.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// Up to 64 bits. In little-endian order a last, partial byte is the most significant.
Word read_word(BitSpan bits, unsigned flags) {
    if (bits.size == 64 && bits.offset == 0 && is_little_endian(flags)) return load_word(bits.data);
    const Word big = read_bits(bits);
    if (!is_little_endian(flags) || bits.size <= 8) return big;
    const unsigned odd = bits.size % 8;
    const unsigned whole = bits.size - odd;
    const Word low = std::byteswap(big >> odd) >> (64 - whole);
    return odd == 0 ? low : low | (big & ((1U << odd) - 1)) << whole;
}

/// `size` is 1 to 64.
Word extend_sign(Word value, unsigned size) {
    return Word(std::int64_t(value << (64 - size)) >> (64 - size));
}

Term read_long_integer(Heap &heap, BitSpan bits, unsigned flags) {
    const auto limb = [=](std::uint64_t index) {
        const std::uint64_t size = std::min<std::uint64_t>(64, bits.size - index * 64);
        const std::uint64_t start = is_little_endian(flags) ? index * 64 : bits.size - index * 64 - size;
        const Word value = read_word(bits.subspan(start, size), flags);
        return (flags & kSignedFlag) != 0 ? extend_sign(value, size) : value;
    };
    std::uint64_t count = (bits.size + 63) / 64;
    charge_reductions(count / 16);
    const bool negative = (flags & kSignedFlag) != 0 && std::int64_t(limb(count - 1)) < 0;
    const Word padding = negative ? ~Word{0} : 0;
    while (count > 0 && limb(count - 1) == padding) --count;
    if (count > kMaxBignumLimbs) return Term::none();

    WorkStack<Word> magnitude;
    bool carry = negative;
    for (std::uint64_t index = 0; index < count; ++index) {
        magnitude.push((limb(index) ^ padding) + Word{carry});
        carry = carry && magnitude.top() == 0;
    }
    if (carry) magnitude.push(1);
    if (magnitude.size() > kMaxBignumLimbs) return Term::none();
    return make_integer_from_limbs(heap, {magnitude.data(), magnitude.size()}, negative);
}

/// The next `size` bits after `skipped`, or -1 if the context ends before them.
std::int64_t peek(const Slice &context, unsigned skipped, unsigned size, unsigned flags) {
    if (context.end - context.start < skipped + size) return -1;
    return std::int64_t(read_word(BitSpan::at(context.base, context.start + skipped, size), flags));
}

Term take_code_point(Slice &context, std::int64_t value, unsigned size) {
    if (!is_code_point(value)) return Term::none();
    context.start += size;
    return Term::small(value);
}

}  // namespace

Term read_integer(Heap &heap, BitSpan bits, unsigned flags) {
    if (bits.size > 64) [[unlikely]]
        return read_long_integer(heap, bits, flags);
    const Word value = read_word(bits, flags);
    if ((flags & kSignedFlag) == 0 || bits.size == 0) return heap.make_unsigned(value);
    return heap.make_integer(std::int64_t(extend_sign(value, bits.size)));
}

Term read_float(Heap &heap, BitSpan bits, unsigned flags) {
    double value = 0;
    switch (bits.size) {
        case 0:
            break;
        case 16:
            value = half_to_double(read_word(bits, flags));
            break;
        case 32:
            value = std::bit_cast<float>(std::uint32_t(read_word(bits, flags)));
            break;
        case 64:
            value = std::bit_cast<double>(read_word(bits, flags));
            break;
        default:
            return Term::none();
    }
    return std::isfinite(value) ? heap.make_float(value) : Term::none();
}

int compare_bits(BitSpan left, BitSpan right) {
    const std::uint64_t common = std::min(left.size, right.size);
    charge_for_reading(left.subspan(0, common));
    std::uint64_t done = 0;
    if (left.offset == 0 && right.offset == 0) {
        if (const int order = compare_bytes(left.data, right.data, common / 8); order != 0)
            return order < 0 ? -1 : 1;
        done = common / 8 * 8;
    }
    for (; done < common; done += 64) {
        const std::uint64_t size = std::min<std::uint64_t>(64, common - done);
        const Word first = read_bits(left.subspan(done, size));
        const Word second = read_bits(right.subspan(done, size));
        if (first != second) return first < second ? -1 : 1;
    }
    return int(left.size > right.size) - int(left.size < right.size);
}

bool bits_equal(BitSpan left, BitSpan right) {
    return left.size == right.size && compare_bits(left, right) == 0;
}

Term match_utf8(Slice &context) {
    const BitSpan rest = context.bits();
    const std::size_t available = std::min<std::uint64_t>(rest.size / 8, kMaxUtf8Size);
    const std::uint8_t *bytes = rest.data;
    std::uint8_t aligned[kMaxUtf8Size];
    if (rest.offset != 0) [[unlikely]] {
        copy_bits(aligned, 0, rest.subspan(0, available * 8));
        bytes = aligned;
    }
    const DecodedUtf8 decoded = decode_utf8(bytes, available);
    if (decoded.size == 0) return Term::none();
    context.start += std::uint64_t{decoded.size} * 8;
    return Term::small(decoded.code_point);
}

Term match_utf16(Slice &context, unsigned flags) {
    const std::int64_t first = peek(context, 0, 16, flags);
    if (!is_high_surrogate(first)) return take_code_point(context, first, 16);
    return take_code_point(context, join_surrogates(first, peek(context, 16, 16, flags)), 32);
}

Term match_utf32(Slice &context, unsigned flags) {
    return take_code_point(context, peek(context, 0, 32, flags), 32);
}

}  // namespace clause
