// unicode: text that is in normal form already, and conversion to Latin-1 and UTF-16.
#include "builtins/accelerators/code_points.hpp"
#include "builtins/accelerators/text.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {
namespace {

template <bool kGivesList, bool kComposes>
Result normalise(Heap &heap, Term string) {
    Text text(heap);
    if (!text.load(string)) return decline();
    if (!text.is_ascii && !(kComposes && all_have_property(text.text, Property::composed))) return decline();
    if (text.is_list() == kGivesList) return string;
    return kGivesList ? make_characters(heap, text.text) : make_binary(heap, text.text);
}

/// Apart, so that declining the usual encodings sets up no frame.
[[gnu::noinline]] Result encode_units(Heap &heap, Term string, unsigned unit_size, bool is_little) {
    Text text(heap);
    if (!text.load(string)) return decline();
    std::size_t units = 0;
    for (const std::uint8_t byte : text.text) units += int((byte & 0xC0) != 0x80) + int(byte >= 0xF0);
    auto [binary, out] = allocate_bitstring(heap, units * unit_size * 8);
    if (binary.is_none()) return out_of_memory();
    const auto put = [&](char32_t unit) {
        out[int(is_little)] = unit >> 8;
        out[int(!is_little)] = unit;
        out += 2;
    };
    for (std::string_view rest = text.text; !rest.empty();) {
        const char32_t code = take_utf8(rest);
        if (unit_size == 1) {
            if (code > UINT8_MAX) return decline();
            *out++ = code;
            continue;
        }
        if (code > UINT16_MAX) put(high_surrogate_of(code));
        put(code > UINT16_MAX ? low_surrogate_of(code) : code);
    }
    return binary;
}

Result characters_to_binary(Heap &heap, Term string, Term from, Term to) {
    if (from != "unicode"_atom && from != "utf8"_atom) return decline();
    if (to == "latin1"_atom) return encode_units(heap, string, 1, false);
    const bool is_little = Tuple::has_arity(to, 2) && Tuple(to)[1] == "little"_atom;
    if (is_little || (Tuple::has_arity(to, 2) && Tuple(to)[1] == "big"_atom)) to = Tuple(to)[0];
    return to == "utf16"_atom ? encode_units(heap, string, 2, is_little) : decline();
}

}  // namespace

BuiltinTable unicode_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<characters_to_binary>("characters_to_binary"),
        accelerator<normalise<false, true>>("characters_to_nfc_binary"),
        accelerator<normalise<true, true>>("characters_to_nfc_list"),
        accelerator<normalise<false, false>>("characters_to_nfd_binary"),
        accelerator<normalise<true, false>>("characters_to_nfd_list"),
        accelerator<normalise<false, false>>("characters_to_nfkc_binary"),
        accelerator<normalise<true, false>>("characters_to_nfkc_list"),
        accelerator<normalise<false, false>>("characters_to_nfkd_binary"),
        accelerator<normalise<true, false>>("characters_to_nfkd_list"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
