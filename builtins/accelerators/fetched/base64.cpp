// base64:encode/2 and decode/2, for binaries. White space in the input is left to OTP.
#include <array>

#include "builtins/accelerators/accelerator.hpp"
#include "core/map/map.hpp"

namespace clause::accelerators {
namespace {

constexpr std::uint8_t kNoDigit = 0xFF;

struct Alphabet {
    consteval explicit Alphabet(const char *text) : digits(text) {
        values.fill(kNoDigit);
        for (std::uint8_t value = 0; value < 64; ++value) values[digits[value]] = value;
    }

    const char *digits;
    std::array<std::uint8_t, 256> values{};
};

constexpr Alphabet kStandard("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
constexpr Alphabet kUrlSafe("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

const Alphabet &alphabet_of(Map options) {
    return map_find(options, "mode"_atom) == "urlsafe"_atom ? kUrlSafe : kStandard;
}

bool is_padded(Map options) { return map_find(options, "padding"_atom) != Term::boolean(false); }

Result encode(Heap &heap, Bytes data, Map options) {
    if (data.size() > kMostBytes) return decline();
    charge_bytes(data.size());
    const char *const digits = alphabet_of(options).digits;
    const std::size_t odd = data.size() % 3;
    const std::size_t last_size = odd == 0 ? 0 : is_padded(options) ? 4 : odd + 1;
    auto [text, out] = allocate_bitstring(heap, (data.size() / 3 * 4 + last_size) * 8);
    if (text.is_none()) return out_of_memory();
    const std::uint8_t *in = data.data();
    for (const std::uint8_t *const end = in + data.size() - odd; in != end; in += 3) {
        const std::uint32_t group = in[0] << 16 | in[1] << 8 | in[2];
        for (int shift = 18; shift >= 0; shift -= 6) *out++ = digits[group >> shift & 63];
    }
    for (std::size_t index = 0; index < last_size; ++index) {
        const std::uint32_t group = in[0] << 16 | (odd == 2 ? in[1] << 8 : 0);
        *out++ = index <= odd ? digits[group >> (18 - 6 * index) & 63] : '=';
    }
    return text;
}

Result decode(Heap &heap, Bytes encoded, Map options) {
    std::string_view text = encoded.text();
    if (text.size() > kMostBytes) return decline();
    if (text.size() % 4 == 0) {
        text.remove_suffix(text.ends_with("==") ? 2 : int(text.ends_with('=')));
    } else if (text.size() % 4 == 1 || is_padded(options)) {
        return decline();
    }
    charge_bytes(text.size());
    const auto &values = alphabet_of(options).values;
    auto [data, out] = allocate_bitstring(heap, text.size() * 3 / 4 * 8);
    if (data.is_none()) return out_of_memory();
    const std::uint8_t *in = encoded.data();
    std::uint8_t seen = 0;
    const auto convert = [&](std::size_t count) {
        std::uint32_t group = 0;
        for (std::size_t index = 0; index < count; ++index) {
            const std::uint8_t value = values[*in++];
            seen |= value;
            group |= value << (18 - 6 * index);
        }
        for (std::size_t index = 1; index < count; ++index) *out++ = group >> (24 - 8 * index);
    };
    for (std::size_t left = text.size() / 4; left > 0 && seen != kNoDigit; --left) convert(4);
    if (seen != kNoDigit) convert(text.size() % 4);
    return seen == kNoDigit ? decline() : data;
}

}  // namespace

BuiltinTable base64_table() {
    static constexpr BuiltinEntry kEntries[] = {accelerator<encode>("encode"), accelerator<decode>("decode")};
    return kEntries;
}

}  // namespace clause::accelerators
