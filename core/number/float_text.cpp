// Floats as text. The standard library, Dragonbox and fast_float find the digits; the layout and syntax are
// OTP's.
#ifdef __wasm__
#include <version>
// There a product of 128 bits is a call, and slower than what these two do without the type.
#undef __SIZEOF_INT128__
#endif
#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>

#include "core/interpreter/machine.hpp"
#include "core/number/number_text.hpp"

namespace clause {
namespace {

/// From here on, not every integer is a float.
constexpr double kFirstInexact = 0x1p53;
constexpr std::size_t kCharactersPerReduction = 32;

std::string format(double value, std::chars_format style, unsigned decimals) {
    constexpr std::size_t kMostBesideDecimals = std::numeric_limits<double>::max_exponent10 + sizeof("-0.");
    std::string text(kMostBesideDecimals + decimals, '\0');
    if constexpr (kIsWasm) {
        // Any to_chars of a float brings 110 KB of tables with it, and here no library can change the locale.
        text.resize(std::snprintf(text.data(), text.size(),
                                  style == std::chars_format::fixed ? "%.*f" : "%.*e", int(decimals), value));
    } else {
        text.resize(std::to_chars(text.data(), text.data() + text.size(), value, style, int(decimals)).ptr -
                    text.data());
    }
    return text;
}

ShortText sign_of(double value) { return std::signbit(value) ? ShortText().add("-") : ShortText(); }

/// For few decimals OTP scales the fraction as a float and rounds that half up. So 0.125 gives 0.13 and
/// 1.115 gives 1.12, where C's %.2f has 0.12 and 1.11.
std::string format_by_scaling(double value, unsigned decimals) {
    std::int64_t scale = 1;
    for (unsigned i = 0; i < decimals; ++i) scale *= 10;
    const double whole = std::floor(std::fabs(value));
    const auto fraction = std::int64_t(std::round((std::fabs(value) - whole) * double(scale)));

    const int carry = int(fraction >= scale);
    ShortText text = sign_of(value);
    text.add_decimal(std::int64_t(whole) + carry);
    // The digits of the scale give the fraction its leading zeros.
    if (decimals > 0)
        text.add(".").add(ShortText().add_decimal(scale + fraction - carry * scale).view().substr(1));
    return std::string(text.view());
}

/// Moves through a text, one piece of syntax at a time.
class Scanner {
  public:
    explicit Scanner(std::string_view text) : text_(text) {}

    std::size_t position() const { return position_; }
    bool take_either(char first, char second) {
        const bool found =
            position_ < text_.size() && (text_[position_] == first || text_[position_] == second);
        position_ += found;
        return found;
    }
    bool take_digits() {
        const std::size_t start = position_;
        while (position_ < text_.size() && digit_value(text_[position_]) < 10) ++position_;
        return position_ > start;
    }
    bool take_signed_digits() {
        take_either('+', '-');
        return take_digits();
    }

  private:
    std::string_view text_;
    std::size_t position_ = 0;
};

}  // namespace

ShortText float_to_short_text(double value) {
    ShortText text = sign_of(value);
    if (value == 0) return text.add("0.0");
    const auto shortest = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::cache::compact);
    std::array<char, std::numeric_limits<double>::max_digits10> buffer;
    char *const first = buffer.data();
    const std::string_view digits(first,
                                  std::to_chars(first, first + buffer.size(), shortest.significand).ptr);

    const int count = int(digits.size());
    const int exponent = shortest.exponent + count - 1;
    const int whole = exponent + 1;
    const int exponent_size =
        int(exponent < 0) + 1 + int(std::abs(exponent) >= 10) + int(std::abs(exponent) >= 100);
    const int scientific_size = std::max(count, 2) + 2 + exponent_size;
    const int plain_size = std::max(whole, 1) + 1 + std::max(count - whole, 1);

    if (scientific_size < plain_size || std::fabs(value) >= kFirstInexact) {
        text.add(digits.substr(0, 1))
            .add(".")
            .add(count > 1 ? digits.substr(1) : "0")
            .add("e")
            .add_decimal(exponent);
    } else if (whole <= 0) {
        text.add("0.").add_zeros(-whole).add(digits);
    } else if (whole < count) {
        text.add(digits.substr(0, whole)).add(".").add(digits.substr(whole));
    } else {
        text.add(digits).add_zeros(whole - count).add(".0");
    }
    return text;
}

std::string float_to_scientific_text(double value, unsigned decimals) {
    return format(value, std::chars_format::scientific, decimals);
}

std::string float_to_fixed_text(double value, unsigned decimals) {
    const bool scales =
        decimals <= std::numeric_limits<std::int64_t>::digits10 && std::fabs(value) <= kFirstInexact;
    return scales ? format_by_scaling(value, decimals) : format(value, std::chars_format::fixed, decimals);
}

std::optional<FloatPrefix> float_from_prefix(std::string_view text) {
    charge_reductions(text.size() / kCharactersPerReduction);
    Scanner scanner(text);
    if (!scanner.take_signed_digits()) return std::nullopt;
    const std::size_t point = scanner.position();
    if (!scanner.take_either('.', ',') || !scanner.take_digits()) return std::nullopt;
    FloatPrefix prefix{0, scanner.position()};
    if (scanner.take_either('e', 'E') && scanner.take_signed_digits()) prefix.size = scanner.position();

    // What is out of range comes back as infinity or zero, and only the former is an error in Erlang.
    const fast_float::parse_options options(fast_float::chars_format::general, text[point]);
    fast_float::from_chars_advanced(text.data() + text.starts_with('+'), text.data() + prefix.size,
                                    prefix.value, options);
    if (!std::isfinite(prefix.value)) return std::nullopt;
    return prefix;
}

std::optional<double> float_from_text(std::string_view text) {
    const std::optional<FloatPrefix> prefix = float_from_prefix(text);
    if (!prefix || (prefix->size < text.size() && text[prefix->size] != '\0')) return std::nullopt;
    return prefix->value;
}

}  // namespace clause
