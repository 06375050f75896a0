// Atoms to and from text.
#include "builtins/term/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

constexpr std::size_t kMaxAtomBytes = Atom::kMaxCharacters * kMaxUtf8Size;

bool is_utf8(Atom encoding) { return encoding == "utf8"_atom || encoding == "unicode"_atom; }

Result or_badarg(std::optional<Atom> atom) { return atom ? *atom : badarg(); }

/// No existing atom is too long, so for those it is just one more text that names none.
template <NewAtoms kNewAtoms>
Result too_long() {
    return kNewAtoms == NewAtoms::create ? system_limit() : badarg();
}

/// Whether `text` has too many characters before its first invalid one.
bool starts_too_long(std::string_view text) {
    for (std::size_t length = 0; length <= Atom::kMaxCharacters; ++length) {
        const std::size_t size = decode_utf8(text.data(), text.size()).size;
        if (size == 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

Term atom_to_list(Heap &heap, Atom atom) { return make_characters(heap, atom.text()); }

Result atom_to_binary(Heap &heap, Atom atom, Atom encoding) {
    if (is_utf8(encoding)) return make_binary(heap, atom.text());
    char buffer[Atom::kMaxCharacters];
    const std::optional<std::string_view> text = atom_to_latin1(atom, buffer);
    return text && encoding == "latin1"_atom ? make_binary(heap, *text) : badarg();
}

template <NewAtoms kNewAtoms>
Result list_to_atom(Term list) {
    char text[kMaxAtomBytes];
    std::size_t size = 0;
    for (std::size_t length = 0; list.is_cons(); list = list.tail(), ++length) {
        if (length == Atom::kMaxCharacters) return too_long<kNewAtoms>();
        if (!list.head().is_small() || !is_code_point(list.head().small_value())) return badarg();
        size += encode_utf8(list.head().small_value(), text + size);
    }
    return list.is_nil() ? or_badarg(atom_from_utf8({text, size}, kNewAtoms)) : badarg();
}

template <NewAtoms kNewAtoms>
Result binary_to_atom(Bytes binary, Atom encoding) {
    const std::string_view text = binary.text();
    if (encoding == "latin1"_atom) {
        if (text.size() > Atom::kMaxCharacters) return too_long<kNewAtoms>();
        return or_badarg(atom_from_latin1(text, kNewAtoms));
    }
    if (!is_utf8(encoding)) return badarg();
    if (text.size() > kMaxAtomBytes) return too_long<kNewAtoms>();
    if (const std::optional<Atom> atom = atom_from_utf8(text, kNewAtoms)) return *atom;
    return starts_too_long(text) ? too_long<kNewAtoms>() : badarg();
}

}  // namespace

BuiltinTable atom_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<atom_to_list>("erlang", "atom_to_list"),
        bif<atom_to_binary>("erlang", "atom_to_binary"),
        bif<list_to_atom<NewAtoms::create>>("erlang", "list_to_atom"),
        bif<list_to_atom<NewAtoms::refuse>>("erlang", "list_to_existing_atom"),
        bif<binary_to_atom<NewAtoms::create>>("erlang", "binary_to_atom"),
        bif<binary_to_atom<NewAtoms::refuse>>("erlang", "binary_to_existing_atom"),
    };
    return kEntries;
}

}  // namespace clause
