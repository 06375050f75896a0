#include "builtins/io/native_text.hpp"

#include "core/boot/emulator_flags.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// In cells or bytes. It bounds the copies that hosts make, and the walk over a list that is huge by sharing.
constexpr std::size_t kLongestText = std::size_t{1} << 24;

bool append_character(std::string &bytes, Term character) {
    const std::int64_t code = character.small_value();
    if (!character.is_small() || code == 0 || !is_code_point(code)) return false;
    if (!emulator_flags.has_latin1_names) {
        append_utf8(bytes, char32_t(code));
        return true;
    }
    bytes.push_back(char(code));
    return code <= 0xFF;
}

}  // namespace

std::optional<std::string> to_native_text(Term characters) {
    std::string bytes;
    std::size_t cells = 0;
    WorkStack<Term> rests;
    rests.push(characters);
    while (!rests.empty()) {
        Term list = rests.pop();
        while (list.is_cons()) {
            if (++cells > kLongestText) return std::nullopt;
            if (list.head().is_list()) {
                rests.push(list.tail());
                list = list.head();
            } else {
                if (!append_character(bytes, list.head())) return std::nullopt;
                list = list.tail();
            }
        }
        if (!list.is_nil()) return std::nullopt;
    }
    charge_reductions(cells / WorkBudget::kUnitsPerReduction);
    return bytes;
}

std::optional<std::string> to_native_name(Heap &heap, Term name) {
    const std::optional<Bytes> raw = bytes_of(heap, name);
    if (!raw) return to_native_text(name);
    if (raw->size() > kLongestText || raw->text().contains('\0')) return std::nullopt;
    return std::string(raw->text());
}

bool is_native_text(std::string_view bytes) {
    return emulator_flags.has_latin1_names || is_valid_utf8(bytes);
}

Term from_native_text(Heap &heap, std::string_view bytes) {
    const bool is_utf8 = !emulator_flags.has_latin1_names && is_valid_utf8(bytes);
    return is_utf8 ? make_characters(heap, bytes) : heap.make_string(bytes);
}

}  // namespace clause
