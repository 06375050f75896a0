// prim_tty: what the terminal can do, and how wide characters are on it.
#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwchar>

#include "builtins/io/file.hpp"
#include "builtins/io/tables.hpp"
#include "builtins/io/terminfo/description.hpp"
#include "builtins/io/terminfo/expansion.hpp"
#include "core/bits/iodata.hpp"
#include "core/host/environment.hpp"
#include "core/host/host.hpp"
#include "core/map/map.hpp"

namespace clause {
namespace {

using terminfo::Capability;
using terminfo::Type;

const std::string &terminal_at_start() {
    static const std::string name = get_environment("TERM").value_or("");
    return name;
}

const std::optional<terminfo::Description> &description() {
    static const std::optional<terminfo::Description> found = terminfo::find_description(terminal_at_start());
    return found;
}

/// Every start calls this, but only to learn whether a terminal can take raw mode. Without one, the
/// description is not looked for until something asks for a capability.
Result set_up(Heap &heap) {
    const bool is_known =
        !terminal_at_start().empty() && (!host().is_terminal(kStandardInput) || description());
    return make_reply(heap, is_known ? HostError::none : HostError::enotsup);
}

/// `name` is its name in terminfo or its code in termcap. Empty if it is not standard.
std::optional<std::string_view> standard_name(Type type, std::string_view name) {
    const std::vector<terminfo::Names> all = terminfo::standard_names(type);
    auto found = std::ranges::find(all, name, &terminfo::Names::name);
    if (found == all.end() && type != Type::text)
        found = std::ranges::find(all, name, &terminfo::Names::code);
    return found == all.end() ? std::nullopt : std::optional(found->name);
}

const Capability *find_capability(Type type, std::string_view name) {
    const std::optional<terminfo::Description> &all = description();
    if (!all) return nullptr;
    const auto found = std::ranges::find_if(
        *all, [&](const Capability &each) { return each.type == type && each.name == name; });
    return found == all->end() ? nullptr : &*found;
}

bool get_flag(IoData wanted) {
    return find_capability(Type::flag,
                           standard_name(Type::flag, name_in(wanted)).value_or(name_in(wanted))) != nullptr;
}

Term get_number(IoData wanted) {
    const std::string_view name = standard_name(Type::number, name_in(wanted)).value_or(name_in(wanted));
    const Capability *found = find_capability(Type::number, name);
    const std::int32_t described = found != nullptr ? found->number : -1;
    if (!description() || (name != "cols" && name != "lines")) return Term::small(described);
    TerminalSize size{};
    host().terminal_size(kStandardOutput, size);
    const auto [measured, usual] = name == "cols" ? std::pair(size.columns, 80) : std::pair(size.rows, 24);
    return Term::small(measured > 0 ? measured : described > 0 ? described : usual);
}

Result get_text(Heap &heap, IoData wanted) {
    if (const Capability *found = find_capability(Type::text, name_in(wanted)))
        return make_ok(heap, make_binary(heap, found->text));
    return description() && standard_name(Type::text, name_in(wanted)) ? Term::boolean(false) : badarg();
}

Result expand_text(Heap &heap, IoData text, Term arguments) {
    terminfo::Parameters parameters{};
    std::size_t count = 0;
    for (; arguments.is_cons(); arguments = arguments.tail()) {
        const std::optional<std::int64_t> value = to_int64(arguments.head());
        if (!value || count == parameters.size()) return badarg();
        parameters[count++] = std::int32_t(*value);
    }
    const std::optional<std::string> expanded =
        count == 0 ? std::string(name_in(text)) : terminfo::expand(name_in(text), parameters);
    if (!arguments.is_nil() || !expanded) return badarg();
    return make_ok(heap, make_binary(heap, terminfo::without_delays(*expanded)));
}

Result list_names(Heap &heap, Type type) {
    Term list = Term::nil();
    for (const terminfo::Names &names : terminfo::standard_names(type)) {
        const Term pairs[] = {"code"_atom,      heap.make_string(names.code),
                              "full_name"_atom, heap.make_string(names.full_name),
                              "name"_atom,      heap.make_string(names.name)};
        list = heap.cons(TRY(make_map(heap, pairs)), list);
    }
    return list;
}

Result all_names(Heap &heap) {
    const Term pairs[] = {"bool"_atom, TRY(list_names(heap, Type::flag)),
                          "num"_atom,  TRY(list_names(heap, Type::number)),
                          "str"_atom,  TRY(list_names(heap, Type::text))};
    return make_map(heap, pairs);
}

/// In columns; negative if it cannot be printed. The locale is UTF-8 whatever the environment says.
int width_of(wchar_t character) {
    // That C library has no other.
    if constexpr (kIsWasm) return wcwidth(character);
    static const locale_t kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous = uselocale(kUnicode);
    const int width = wcwidth(character);
    uselocale(previous);
    return width;
}

Term not_printable(Heap &heap) { return heap.tuple("error"_atom, "not_printable"_atom); }

Result character_width(Heap &heap, std::int64_t character) {
    if (!std::in_range<std::int32_t>(character)) return badarg();
    const int width = width_of(wchar_t(character));
    return width < 0 ? not_printable(heap) : Term::small(width);
}

Result text_width(Heap &heap, IoData wide_text) {
    std::int64_t total = 0;
    for (std::size_t offset = 0; offset + sizeof(wchar_t) <= wide_text.size(); offset += sizeof(wchar_t)) {
        wchar_t character = 0;
        std::memcpy(&character, wide_text.data() + offset, sizeof character);
        const int width = width_of(character);
        if (width < 0) return not_printable(heap);
        total += width;
    }
    return make_ok(heap, Term::small(total));
}

Term wide_character_size() { return Term::small(sizeof(wchar_t)); }

bool is_printable(std::int64_t character) { return character >= ' ' && character < 0x7F; }

}  // namespace

BuiltinTable capability_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<set_up>("prim_tty", "setupterm_nif"),
        nif<get_flag>("prim_tty", "tigetflag_nif"),
        nif<get_number>("prim_tty", "tigetnum_nif"),
        nif<get_text>("prim_tty", "tigetstr_nif"),
        nif<expand_text>("prim_tty", "tputs_nif"),
        nif<all_names>("prim_tty", "tinfo_nif"),
        nif<character_width>("prim_tty", "wcwidth"),
        nif<text_width>("prim_tty", "wcswidth"),
        nif<wide_character_size>("prim_tty", "sizeof_wchar"),
        nif<is_printable>("prim_tty", "isprint"),
    };
    return kTable;
}

}  // namespace clause
