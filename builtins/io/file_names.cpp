// The conversion of file names, for prim_file.
#include "builtins/io/native_text.hpp"
#include "builtins/io/tables.hpp"
#include "core/boot/emulator_flags.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

Atom native_name_encoding() { return emulator_flags.has_latin1_names ? "latin1"_atom : "utf8"_atom; }

/// The result ends in a NUL.
Result name_to_native(Heap &heap, Term name) {
    const std::optional<std::string> bytes = to_native_name(heap, name);
    if (!bytes) return badarg();
    return make_binary(heap, std::string_view(bytes->c_str(), bytes->size() + 1));
}

Result native_to_name(Heap &heap, Bytes raw) {
    if (!is_native_text(raw.text())) return heap.tuple("error"_atom, "warning"_atom);
    return from_native_text(heap, raw.text());
}

Result normalize_utf8(Context &context, Bytes text) {
    if (!is_valid_utf8(text.text())) return badarg();
    return context.tail_call("unicode"_atom, "characters_to_nfc_list"_atom, {text.term});
}

bool is_translatable(Bytes raw) { return is_native_text(raw.text()); }

}  // namespace

BuiltinTable file_name_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        bif<native_name_encoding>("file", "native_name_encoding"),
        bif<name_to_native>("prim_file", "internal_name2native"),
        bif<native_to_name>("prim_file", "internal_native2name"),
        bif<normalize_utf8>("prim_file", "internal_normalize_utf8"),
        bif<is_translatable>("prim_file", "is_translatable"),
    };
    return kTable;
}

}  // namespace clause
