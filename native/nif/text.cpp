// Atoms and strings.
#include <algorithm>

#include "core/term/bitstring.hpp"
#include "core/term/utf8.hpp"
#include "native/nif/environment.hpp"

namespace clause {
namespace {

/// As many atoms as fit the cache of a connection between nodes.
constexpr unsigned kAtomCacheSize = 2039;

Term atom_or_none(std::string_view text, ErlNifCharEncoding encoding, NewAtoms new_atoms) {
    const std::optional<Atom> atom =
        encoding == ERL_NIF_UTF8 ? atom_from_utf8(text, new_atoms) : atom_from_latin1(text, new_atoms);
    return atom ? Term(*atom) : Term::none();
}

/// Empty if `term` is no atom, or the encoding lacks one of its characters.
std::optional<std::string_view> text_of_atom(Term term, ErlNifCharEncoding encoding,
                                             char (&scratch)[Atom::kMaxCharacters]) {
    if (!term.is_atom()) return std::nullopt;
    return encoding == ERL_NIF_UTF8 ? Atom(term).text() : atom_to_latin1(Atom(term), scratch);
}

/// Gives the number of bytes, which is zero if `term` is no character of the encoding.
unsigned encode_character(Term term, ErlNifCharEncoding encoding, char (&bytes)[kMaxUtf8Size]) {
    if (encoding == ERL_NIF_UTF8)
        return term.is_small() && is_code_point(term.small_value()) ? encode_utf8(term.small_value(), bytes)
                                                                    : 0;
    bytes[0] = char(term.small_value());
    return is_byte(term) ? 1 : 0;
}

}  // namespace

extern "C" {

ERL_NIF_TERM enif_make_atom_len(ErlNifEnv *env, const char *text, size_t size) {
    const Term atom = atom_or_none({text, size}, ERL_NIF_LATIN1, NewAtoms::create);
    return atom.is_none() ? enif_make_badarg(env) : to_c(atom);
}

ERL_NIF_TERM enif_make_atom(ErlNifEnv *env, const char *text) {
    return enif_make_atom_len(env, text, std::strlen(text));
}

int enif_make_new_atom_len(ErlNifEnv * /*env*/, const char *text, size_t size, ERL_NIF_TERM *atom,
                           ErlNifCharEncoding encoding) {
    return found(atom_or_none({text, size}, encoding, NewAtoms::create), atom);
}

int enif_make_new_atom(ErlNifEnv *env, const char *text, ERL_NIF_TERM *atom, ErlNifCharEncoding encoding) {
    return enif_make_new_atom_len(env, text, std::strlen(text), atom, encoding);
}

int enif_make_existing_atom_len(ErlNifEnv * /*env*/, const char *text, size_t size, ERL_NIF_TERM *atom,
                                ErlNifCharEncoding encoding) {
    return found(atom_or_none({text, size}, encoding, NewAtoms::refuse), atom);
}

int enif_make_existing_atom(ErlNifEnv *env, const char *text, ERL_NIF_TERM *atom,
                            ErlNifCharEncoding encoding) {
    return enif_make_existing_atom_len(env, text, std::strlen(text), atom, encoding);
}

int enif_get_atom(ErlNifEnv * /*env*/, ERL_NIF_TERM atom, char *buffer, unsigned room,
                  ErlNifCharEncoding encoding) {
    char scratch[Atom::kMaxCharacters];
    const auto text = text_of_atom(from_c(atom), encoding, scratch);
    if (!text || text->size() >= room) return 0;
    *std::ranges::copy(*text, buffer).out = '\0';
    return int(text->size() + 1);
}

int enif_get_atom_length(ErlNifEnv * /*env*/, ERL_NIF_TERM atom, unsigned *length,
                         ErlNifCharEncoding encoding) {
    char scratch[Atom::kMaxCharacters];
    const auto text = text_of_atom(from_c(atom), encoding, scratch);
    if (text) *length = text->size();
    return int(text.has_value());
}

unsigned enif_max_atom_cache_index() { return kAtomCacheSize - 1; }

int enif_get_atom_cache_index(ErlNifEnv * /*env*/, ERL_NIF_TERM atom, unsigned *index) {
    if (!from_c(atom).is_atom()) return 0;
    *index = Atom(from_c(atom)).entry().hash % kAtomCacheSize;
    return 1;
}

ERL_NIF_TERM enif_make_string_len(ErlNifEnv *env, const char *bytes, size_t size,
                                  ErlNifCharEncoding encoding) {
    const std::string_view text(bytes, size);
    if (encoding != ERL_NIF_UTF8) return to_c(env->heap.make_string(text));
    return is_valid_utf8(text) ? to_c(make_characters(env->heap, text)) : enif_make_badarg(env);
}

ERL_NIF_TERM enif_make_string(ErlNifEnv *env, const char *text, ErlNifCharEncoding encoding) {
    return enif_make_string_len(env, text, std::strlen(text), encoding);
}

/// Gives the bytes written with the NUL, negated if the string was cut short; or zero if it is none.
int enif_get_string(ErlNifEnv * /*env*/, ERL_NIF_TERM string, char *buffer, unsigned room,
                    ErlNifCharEncoding encoding) {
    if (room == 0) return 0;
    unsigned size = 0;
    for (Term rest = from_c(string); !rest.is_nil(); rest = rest.tail()) {
        char bytes[kMaxUtf8Size];
        const unsigned count = rest.is_cons() ? encode_character(rest.head(), encoding, bytes) : 0;
        if (count == 0 || size + count >= room) {
            buffer[size] = '\0';
            return count == 0 ? 0 : -int(size + 1);
        }
        for (unsigned index = 0; index < count; ++index) buffer[size++] = bytes[index];
    }
    buffer[size] = '\0';
    return int(size + 1);
}

int enif_get_string_length(ErlNifEnv * /*env*/, ERL_NIF_TERM string, unsigned *length,
                           ErlNifCharEncoding encoding) {
    std::size_t size = 0;
    for (Term rest = from_c(string); !rest.is_nil(); rest = rest.tail()) {
        char bytes[kMaxUtf8Size];
        const unsigned count = rest.is_cons() ? encode_character(rest.head(), encoding, bytes) : 0;
        if (count == 0 || (size += count) > UINT32_MAX) return 0;
    }
    *length = size;
    return 1;
}

}  // extern "C"

}  // namespace clause
