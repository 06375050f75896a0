// AES's S-box as look-ups in tables of sixteen bytes, which one instruction does for a whole block and in
// constant time. The method is Mike Hamburg's; the tables are worked out here, while compiling.
//
// AES's field is a plane over its subfield of sixteen elements. Take a basis t, t' = t^16 whose sum and
// product are the same element a, write x = i t + j t', and let k = i + j. Then
//
//     1/x = u/p + v/q,  where  p = 1/(1/i + a/k) + j,  u = (t' + 1)/a^2,
//                              q = 1/(1/j + a/k) + i,  v = (t + 1)/a^2.
//
// So an inverse takes only functions of four bits, and anything linear that follows it is folded into the
// last two. The "coordinates" of x are the byte that has i in its high half and k in its low one.
#pragma once

#include <bit>

#include "wasm_glue/libcrypto/look_up.hpp"

namespace clause::aes {

/// A function of a byte that is the sum of a function of each of two halves.
struct TablePair {
    Table first;
    Table second;
};

/// What the S-box adds after its linear step.
inline constexpr Byte kSboxConstant = 0x63;
/// Stands for 1/0. Adding four bits leaves it out of range, where a look-up gives zero.
inline constexpr Byte kInfinity = 0x80;

constexpr Byte doubled(Byte x) { return x << 1 ^ (x >> 7) * 0x1B; }

consteval Byte times(Byte x, Byte y) {
    Byte product = 0;
    for (; y != 0; y >>= 1, x = doubled(x)) product ^= (y & 1) * x;
    return product;
}

consteval Byte power(Byte x, int exponent) {
    if (exponent == 0) return 1;
    return times(power(times(x, x), exponent / 2), exponent % 2 == 0 ? 1 : x);
}

consteval Byte inverse(Byte x) { return power(x, 254); }
consteval Byte conjugate(Byte x) { return power(x, 16); }

/// The S-box's linear step, and its inverse.
consteval Byte spread(Byte x) {
    return x ^ std::rotl(x, 1) ^ std::rotl(x, 2) ^ std::rotl(x, 3) ^ std::rotl(x, 4);
}
consteval Byte gathered(Byte x) { return std::rotl(x, 1) ^ std::rotl(x, 3) ^ std::rotl(x, 6); }

consteval Table tabulate(auto function) {
    Table table{};
    for (Byte index = 0; index < 16; ++index) table[index] = function(index);
    return table;
}

inline constexpr Byte kT = [] consteval {
    Byte t = 1;
    while ((t ^ conjugate(t)) != times(t, conjugate(t))) ++t;
    return t;
}();
inline constexpr Byte kA = kT ^ conjugate(kT);

/// The subfield's elements, numbered so that adding them is adding their numbers. 3^17 generates them.
inline constexpr Table kSubfield = tabulate([](Byte number) consteval {
    Byte element = 0;
    for (int bit = 0; bit < 4; ++bit) element ^= (number >> bit & 1) * power(3, 17 * bit);
    return element;
});

consteval Byte number_of(Byte element) {
    Byte number = 0;
    while (kSubfield[number] != element) ++number;
    return number;
}

consteval Byte coordinates(Byte x) {
    const Byte k = times(x ^ conjugate(x), inverse(kA));
    const Byte i = times(x ^ times(k, conjugate(kT)), inverse(kA));
    return number_of(i) << 4 | number_of(k);
}

consteval Table quotients(Byte dividend) {
    return tabulate([=](Byte number) consteval {
        return number == 0 ? kInfinity : number_of(times(dividend, inverse(kSubfield[number])));
    });
}

/// `linear` of a byte, from its low and its high half.
consteval TablePair of_halves(auto linear) {
    return {tabulate(linear), tabulate([=](Byte half) consteval { return linear(half << 4); })};
}

/// `linear` of 1/x, from p and q.
consteval TablePair of_inverse(auto linear) {
    const auto part = [=](Byte t) consteval {
        return tabulate([=](Byte number) consteval {
            return linear(times(t ^ 1, inverse(times(times(kA, kA), kSubfield[number]))));
        });
    };
    return {part(conjugate(kT)), part(kT)};
}

}  // namespace clause::aes
