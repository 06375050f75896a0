// The operations on magnitudes that take one pass.
#include "core/number/magnitude.hpp"

#include <algorithm>

namespace clause::limbs {
namespace {

/// Calls `step` with each index in turn. Within a group a carry stays in the processor's flag, and a
/// WebAssembly engine checks for interrupts only once.
template <class Step>
CLAUSE_INLINE void for_each_index(std::size_t size, Step step) {
    constexpr std::size_t kGroup = 8;
    std::size_t index = 0;
    for (; index + kGroup <= size; index += kGroup) {
#pragma clang loop unroll(full)
        for (std::size_t offset = 0; offset < kGroup; ++offset) step(index + offset);
    }
#pragma clang loop unroll(disable)
    for (; index < size; ++index) step(index);
}

/// Copies the limbs from `start` on, which a carry did not reach.
void copy_rest(Word *out, Magnitude a, std::size_t start) {
    if (out != a.data() && start < a.size()) std::copy(a.begin() + start, a.end(), out + start);
}

/// A factor and an addend of half a limb need no wide products, if the limbs too are taken by halves.
Word multiply_by_half_limb(Word *out, Magnitude a, Word factor, Word addend) {
    static_assert(std::endian::native == std::endian::little);
    const auto *const halves = reinterpret_cast<const std::uint32_t *>(a.data());
    auto *const out_halves = reinterpret_cast<std::uint32_t *>(out);
    Word carry = addend;
    for_each_index(2 * a.size(), [&](std::size_t i) {
        const Word product = halves[i] * factor + carry;
        out_halves[i] = low_half(product);
        carry = high_half(product);
    });
    return carry;
}

}  // namespace

int compare(Magnitude a, Magnitude b) {
    if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
    for (std::size_t i = a.size(); i-- > 0;) {
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

Word add_limb(Word *out, Magnitude a, Word limb) {
    std::size_t i = 0;
    for (; i < a.size() && limb != 0; ++i) limb = __builtin_add_overflow(a[i], limb, &out[i]);
    copy_rest(out, a, i);
    return limb;
}

Word subtract_limb(Word *out, Magnitude a, Word limb) {
    std::size_t i = 0;
    for (; i < a.size() && limb != 0; ++i) limb = __builtin_sub_overflow(a[i], limb, &out[i]);
    copy_rest(out, a, i);
    return limb;
}

Word add(Word *out, Magnitude a, Magnitude b) {
    Word carry = 0;
    for_each_index(b.size(), [&](std::size_t i) { out[i] = add_with_carry(a[i], b[i], carry); });
    return add_limb(out + b.size(), a.subspan(b.size()), carry);
}

Word subtract(Word *out, Magnitude a, Magnitude b) {
    Word borrow = 0;
    for_each_index(b.size(), [&](std::size_t i) { out[i] = subtract_with_borrow(a[i], b[i], borrow); });
    return subtract_limb(out + b.size(), a.subspan(b.size()), borrow);
}

Word multiply_by_limb(Word *out, Magnitude a, Word factor, Word addend) {
    if (kIsWasm && high_half(factor | addend) == 0) return multiply_by_half_limb(out, a, factor, addend);
    Word carry = addend;
    for_each_index(a.size(), [&](std::size_t i) {
        const Wide product = multiply_add(a[i], factor, 0, carry);
        out[i] = product.low;
        carry = product.high;
    });
    return carry;
}

Word add_product(Word *out, Magnitude a, Word factor) {
    Word carry = 0;
    for_each_index(a.size(), [&](std::size_t i) {
        const Wide sum = multiply_add(a[i], factor, out[i], carry);
        out[i] = sum.low;
        carry = sum.high;
    });
    return carry;
}

Word subtract_product(Word *out, Magnitude a, Word factor) {
    // x - y is ~(~x + y), which needs no borrow beside the carry of the product.
    Word carry = 0;
    for_each_index(a.size(), [&](std::size_t i) {
        const Wide sum = multiply_add(a[i], factor, ~out[i], carry);
        out[i] = ~sum.low;
        carry = sum.high;
    });
    return carry;
}

Word shift_left(Word *out, Magnitude a, unsigned count) {
    out[0] = a[0] << count;
    for (std::size_t i = 1; i < a.size(); ++i) out[i] = a[i] << count | shifted_out(a[i - 1], count);
    return shifted_out(a.back(), count);
}

void shift_right(Word *out, Magnitude a, unsigned count) {
    const std::size_t last = a.size() - 1;
    for (std::size_t i = 0; i < last; ++i) out[i] = a[i] >> count | shifted_down(a[i + 1], count);
    out[last] = a[last] >> count;
}

}  // namespace clause::limbs
