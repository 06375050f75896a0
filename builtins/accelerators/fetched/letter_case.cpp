// The functions of string that change case, for Latin, Greek and Cyrillic letters that map one to one.
#include <algorithm>
#include <cstring>

#include "builtins/accelerators/code_points.hpp"
#include "builtins/accelerators/text.hpp"
#include "builtins/accelerators/walk.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

enum class Case : std::uint8_t { lower, upper, folded };

constexpr char32_t kUnknown = ~char32_t{0};

/// Capitals, whose small letters lie `distance` further on. At a distance of one they alternate.
struct Capitals {
    char32_t first;
    char32_t last;
    char32_t distance;
};

constexpr Capitals kCapitals[] = {
    {U'À', U'Ö', 32}, {U'Ø', U'Þ', 32}, {U'А', U'Я', 32}, {U'Ѐ', U'Џ', 80}, {U'Α', U'Ρ', 32},
    {U'Σ', U'Ϋ', 32}, {U'Ά', U'Ά', 38}, {U'Έ', U'Ί', 37}, {U'Ό', U'Ό', 64}, {U'Ύ', U'Ώ', 63},
    {U'Ā', U'Į', 1},  {U'Ĳ', U'Ķ', 1},  {U'Ĺ', U'Ň', 1},  {U'Ŋ', U'Ŷ', 1},  {U'Ź', U'Ž', 1},
};

char change_ascii(char byte, Case wanted) {
    return std::uint8_t(byte - (wanted == Case::upper ? 'a' : 'A')) < 26 ? char(byte ^ ('a' - 'A')) : byte;
}

/// The result has as many bytes in UTF-8.
char32_t change(char32_t code, Case wanted) {
    if (code < 0x80) return change_ascii(char(code), wanted);
    if (code < U'À' || code == U'×' || code == U'÷') return code == U'µ' ? kUnknown : code;
    if ((code == U'ß' || code == U'ς') && wanted == Case::lower) return code;
    if (code == U'ς') code = U'σ';
    for (const auto [first, last, distance] : kCapitals) {
        if (code < first || code > last + distance) continue;
        const bool is_capital = distance == 1 ? (code - first) % 2 == 0 : code <= last;
        if (is_capital) return wanted == Case::upper ? code : code + distance;
        if (code >= first + distance) return wanted == Case::upper ? code - distance : code;
    }
    return has_property(code, Property::caseless) ? code : kUnknown;
}

/// Writes as many bytes as it reads.
bool change_all(const Text &text, Case wanted, std::uint8_t *out) {
    if (text.is_ascii) {
        std::ranges::transform(text.text, out, [wanted](char byte) { return change_ascii(byte, wanted); });
        return true;
    }
    for (std::string_view rest = text.text; !rest.empty();) {
        const char32_t code = change(take_utf8(rest), wanted);
        if (code == kUnknown) return false;
        out += encode_utf8(code, out);
    }
    return true;
}

Result change_list(Heap &heap, Term string, Case wanted) {
    ListBuilder changed(heap);
    for (Walk walk; walk.enters(string); string = string.tail()) {
        const Term given = string.head();
        const Word code = given.small_value();
        if (!given.is_small() || code > UINT32_MAX) return decline();
        const char32_t other = code < 0x80 ? change_ascii(char(code), wanted) : change(code, wanted);
        if (other == kUnknown) return decline();
        changed.add(Term::small(other));
    }
    return string.is_nil() ? changed.finish() : decline();
}

Result change_binary(Heap &heap, Term string, Case wanted) {
    Text text(heap);
    if (!text.load(string)) return decline();
    if (text.is_ascii &&
        std::ranges::all_of(text.text, [wanted](char byte) { return change_ascii(byte, wanted) == byte; }))
        return string;
    const NewBitstring changed = allocate_bitstring(heap, text.text.size() * 8);
    return changed.term.is_none() || change_all(text, wanted, changed.data) ? changed.term : decline();
}

template <Case kWanted>
Result change_case(Heap &heap, Term string) {
    return string.is_list() ? change_list(heap, string, kWanted) : change_binary(heap, string, kWanted);
}

/// Only for short strings, since OTP stops at the first difference.
Result equal(Heap &heap, Term one, Term other, bool ignores_case) {
    constexpr std::size_t kLongest = 64;
    std::uint8_t folded[2][kLongest];
    std::size_t sizes[2];
    for (const int side : {0, 1}) {
        Text text(heap);
        if (!ignores_case || !text.load_start(side == 0 ? one : other, kLongest) ||
            text.text.size() >= kLongest || !change_all(text, Case::folded, folded[side]))
            return decline();
        sizes[side] = text.text.size();
    }
    return Term::boolean(sizes[0] == sizes[1] && std::memcmp(folded[0], folded[1], sizes[0]) == 0);
}

}  // namespace

BuiltinTable letter_case_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<change_case<Case::lower>>("lowercase"),
        accelerator<change_case<Case::upper>>("uppercase"),
        accelerator<change_case<Case::folded>>("casefold"),
        accelerator<equal>("equal"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
