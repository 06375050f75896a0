// Integers as text. A long one is converted in groups of as many digits as fit a limb.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/number/integer.hpp"
#include "core/number/number_text.hpp"
#include "core/number/radix.hpp"

namespace clause {
namespace {

struct Group {
    Word radix = 1;  ///< The base to the power of `digits`.
    unsigned digits = 0;
};

constexpr auto kGroups = [] {
    std::array<Group, kMaxBase + 1> groups;
    for (unsigned base = kMinBase; base <= kMaxBase; ++base) {
        for (Group &group = groups[base]; group.radix <= limbs::kAllOnes / base; ++group.digits)
            group.radix *= base;
    }
    return groups;
}();

/// Appends the digits of `value`, after as many zeros as make at least `width`.
void append_digits(std::string &text, Word value, unsigned base, std::size_t width = 0) {
    std::array<char, limbs::kBits> digits;
    char *const end = std::to_chars(digits.data(), digits.data() + digits.size(), value, int(base)).ptr;
    const std::size_t size = end - digits.data();
    if (base > 10)
        std::transform(digits.data(), end, digits.data(),
                       [](char c) { return c >= 'a' ? c - 'a' + 'A' : c; });
    if (size < width) text.append(width - size, '0');
    text.append(digits.data(), size);
}

void append_long(std::string &text, limbs::Magnitude magnitude, unsigned base) {
    const Group group = kGroups[base];
    const std::size_t bits_in_group = std::bit_width(group.radix) - 1;
    std::vector<Word> number(magnitude.size() * limbs::kBits / bits_in_group + 1);
    std::copy(magnitude.begin(), magnitude.end(), number.begin());
    limbs::to_radix(number, group.radix);
    charge_limbs(number.size(), number.size());

    const limbs::Magnitude groups = limbs::trim(number);
    text.reserve(text.size() + groups.size() * group.digits);
    append_digits(text, groups.back(), base);
    for (std::size_t i = groups.size() - 1; i-- > 0;) append_digits(text, groups[i], base, group.digits);
}

/// `digits` are valid, and no more than a group.
Word read_group(std::string_view digits, unsigned base) {
    Word value = 0;
    for (const char digit : digits) value = value * base + digit_value(digit);
    return value;
}

Result read_long(Heap &heap, std::string_view digits, unsigned base, bool negative) {
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    // Only spares the work for what is far too long; finishing the integer has the exact limit.
    const Group group = kGroups[base];
    const std::uint64_t least_bits =
        std::uint64_t{digits.size() / group.digits} * (std::bit_width(group.radix) - 1);
    if (least_bits > std::uint64_t{kMaxBignumLimbs + 1} * limbs::kBits) return system_limit();

    IntegerBuilder number(heap, (digits.size() + group.digits - 1) / group.digits);
    if (!number) return out_of_memory();
    for (Word &value : number.magnitude()) {
        const std::size_t size = std::min<std::size_t>(group.digits, digits.size());
        value = read_group(digits.substr(digits.size() - size), base);
        digits.remove_suffix(size);
    }
    limbs::from_radix(number.magnitude(), group.radix);
    charge_limbs(number.magnitude().size(), number.magnitude().size());
    return number.finish(negative);
}

}  // namespace

std::string integer_to_text(Term integer, unsigned base) {
    const IntegerView view(integer);
    std::string text;
    if (view.negative) text += '-';
    if (view.size() > 1) {
        append_long(text, view.magnitude, base);
    } else {
        append_digits(text, view.size() == 0 ? 0 : view.magnitude[0], base);
    }
    return text;
}

Result integer_from_text(Heap &heap, std::string_view text, unsigned base) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const auto is_digit = [base](char c) { return digit_value(c) < base; };
    if (text.empty() || !std::all_of(text.begin(), text.end(), is_digit)) return badarg();
    if (text.size() <= kGroups[base].digits)
        return make_short_integer(heap, read_group(text, base), negative);
    return read_long(heap, text, base, negative);
}

}  // namespace clause
