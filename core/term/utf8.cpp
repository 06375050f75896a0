#include "core/term/utf8.hpp"

#include <cstring>

#include "core/memory/heap.hpp"

namespace clause {
namespace {

std::size_t ascii_prefix(std::string_view text) {
    constexpr Word kHighBits = 0x8080808080808080;
    std::size_t size = 0;
    for (; size + sizeof(Word) <= text.size(); size += sizeof(Word)) {
        Word bytes = 0;
        std::memcpy(&bytes, text.data() + size, sizeof bytes);
        if ((bytes & kHighBits) != 0) break;
    }
    while (size < text.size() && std::uint8_t(text[size]) < 0x80) ++size;
    return size;
}

std::optional<Atom> checked_atom(std::string_view text, NewAtoms new_atoms) {
    return new_atoms == NewAtoms::create ? Atom::intern(text) : Atom::find(text);
}

}  // namespace

bool is_ascii(std::string_view text) { return ascii_prefix(text) == text.size(); }

std::optional<std::size_t> utf8_length(std::string_view text) {
    std::size_t length = 0;
    while (!text.empty()) {
        const bool starts_run = std::uint8_t(text[0]) < 0x80;
        const std::size_t size = starts_run ? ascii_prefix(text) : decode_utf8(text.data(), text.size()).size;
        if (size == 0) return std::nullopt;
        length += starts_run ? size : 1;
        text.remove_prefix(size);
    }
    return length;
}

std::optional<Atom> atom_from_utf8(std::string_view text, NewAtoms new_atoms) {
    const std::optional<std::size_t> length = utf8_length(text);
    if (!length || *length > Atom::kMaxCharacters) return std::nullopt;
    return checked_atom(text, new_atoms);
}

std::optional<Atom> atom_from_latin1(std::string_view text, NewAtoms new_atoms) {
    if (text.size() > Atom::kMaxCharacters) return std::nullopt;
    char utf8[2 * Atom::kMaxCharacters];
    std::size_t size = 0;
    for (const char character : text) size += encode_utf8(std::uint8_t(character), utf8 + size);
    return checked_atom({utf8, size}, new_atoms);
}

std::optional<std::string_view> atom_to_latin1(Atom atom, char *out) {
    std::size_t size = 0;
    for (std::string_view text = atom.text(); !text.empty();) {
        const char32_t character = take_utf8(text);
        if (character > 0xFF) return std::nullopt;
        out[size++] = char(character);
    }
    return std::string_view(out, size);
}

Term make_characters(Heap &heap, std::string_view text) {
    if (is_ascii(text)) return heap.make_string(text);
    ListBuilder characters(heap);
    while (!text.empty()) characters.add(Term::small(take_utf8(text)));
    return characters.finish();
}

}  // namespace clause
