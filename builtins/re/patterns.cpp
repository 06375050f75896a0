// re:compile, import, inspect and version.
#include "builtins/re/patterns.hpp"

#include "builtins/binary/characters.hpp"
#include "builtins/re/families.hpp"
#include "core/bits/deep_list.hpp"
#include "core/bits/iodata.hpp"

namespace clause {
namespace {

// An exported pattern is {re_exported_pattern, Header, Source, Options, Code}. OTP compiles the source anew
// when the header names a format of code that it does not know. Ours names format 0 and has no code, and we
// never read anyone's code, for PCRE2 would trust it.
constexpr std::string_view kExportMagic = "re-PCRE2";
constexpr std::string_view kExportHeader{"re-PCRE2\0\0\0\0\0\0", 14};

std::optional<RegexOptions> read_compile_options(Term list) {
    const std::optional<RegexOptions> options = RegexOptions::read(list);
    return options && !options->has_run_options ? options : std::nullopt;
}

Term pattern_of(Heap &heap, Term resource) {
    const Regex &regex = *Regex::from(resource);
    return heap.tuple("re_pattern"_atom, Term::small(regex.property(PCRE2_INFO_CAPTURECOUNT)),
                      Term::small(int(regex.is_unicode())), Term::small(int(regex.takes_crlf_as_newline())),
                      resource);
}

Result compile_flat(Context &context, IoData source, Term option_list) {
    Heap &heap = context.heap;
    const std::optional<RegexOptions> options = read_compile_options(option_list);
    if (!options) return badarg();
    const Term compiled = TRY(Regex::compile(heap, source, options->syntax));
    if (compiled.is_tuple()) return heap.tuple("error"_atom, compiled);
    if (!options->exports) return heap.tuple("ok"_atom, pattern_of(heap, compiled));
    return heap.tuple("ok"_atom, heap.tuple("re_exported_pattern"_atom, make_binary(heap, kExportHeader),
                                            source.term, option_list, make_binary(heap, std::string_view())));
}

Result compile_with(Context &context, Term source, Term option_list) {
    const std::optional<RegexOptions> options = read_compile_options(option_list);
    if (!options) return context.badarg_because("badopt"_atom);
    if (options->syntax.is_unicode() && !flatten_text(context.heap, source, true))
        return context.tail_call("re"_atom, "ucompile"_atom, {source, option_list});
    const Term arguments[] = {source, option_list};
    return bif<compile_flat>("re", "compile").function(context, arguments);
}

Result compile(Context &context, Term source) { return compile_with(context, source, Term::nil()); }

Result import_pattern(Heap &heap, Tuple exported) {
    if (exported.arity() != 5 || exported[0] != "re_exported_pattern"_atom || !is_binary(exported[4]))
        return badarg();
    const std::optional<Bytes> header = bytes_of(heap, exported[1]);
    if (!header || header->size() < kExportHeader.size() || !header->text().starts_with(kExportMagic))
        return badarg();
    const std::optional<RegexOptions> options = read_compile_options(exported[3]);
    const std::optional<Bytes> source = bytes_of(heap, exported[2]);
    if (!options || !source) return badarg();
    const Term compiled = TRY(Regex::compile(heap, *source, options->syntax));
    return compiled.is_tuple() ? badarg() : pattern_of(heap, compiled);
}

Result inspect(Heap &heap, Term pattern, Atom item) {
    const Regex *regex = Regex::from(resource_of_pattern(pattern));
    if (regex == nullptr || item != "namelist"_atom) return badarg();
    ListBuilder names(heap);
    for (std::size_t index = 0; index < regex->name_count(); ++index) {
        const std::string_view name = regex->name_at(index).name;
        if (index == 0 || name != regex->name_at(index - 1).name) names.add(TRY(make_binary(heap, name)));
    }
    return heap.tuple(item, names.finish());
}

Term version(Heap &heap) {
    char text[64];
    pcre2_config(PCRE2_CONFIG_VERSION, text);
    return make_binary(heap, std::string_view(text));
}

}  // namespace

bool flatten_text(Heap &heap, Term &text, bool is_unicode) {
    if (!text.is_list()) return true;
    const std::optional<Bytes> flat =
        flatten_if_short(heap, text, is_unicode ? Integers::utf8 : Integers::bytes);
    if (!flat || (is_unicode && valid_prefix_size(*flat) != flat->size())) return false;
    text = flat->term;
    return true;
}

Term resource_of_pattern(Term term) {
    if (!Tuple::has_arity(term, 5)) return Term::none();
    const Tuple pattern(term);
    const bool is_valid = pattern[0] == "re_pattern"_atom && pattern[1].is_small() && pattern[2].is_small() &&
                          pattern[3].is_small() && Regex::from(pattern[4]) != nullptr;
    return is_valid ? pattern[4] : Term::none();
}

BuiltinTable regex_pattern_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<compile>("re", "compile"),       bif<compile_with>("re", "compile"),
        bif<import_pattern>("re", "import"), bif<inspect>("re", "inspect"),
        bif<version>("re", "version"),
    };
    return kEntries;
}

}  // namespace clause
