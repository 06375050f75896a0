// re:run, up to where its arguments are a compiled pattern and flat bytes.
#include "builtins/re/families.hpp"
#include "builtins/re/patterns.hpp"
#include "builtins/re/search.hpp"
#include "core/bits/iodata.hpp"

namespace clause {
namespace {

/// With a compiled pattern only `anchored` may be added, and the conventions that it has may be repeated.
bool agrees(const Regex &regex, RegexSyntax syntax) {
    return (syntax.flags & ~PCRE2_ANCHORED) == 0 &&
           (syntax.newline == 0 || syntax.newline == regex.property(PCRE2_INFO_NEWLINE)) &&
           (syntax.line_break == 0 || syntax.line_break == regex.property(PCRE2_INFO_BSR));
}

Result run_with(Context &context, Term subject, Term pattern, Term option_list) {
    Heap &heap = context.heap;
    const std::optional<RegexOptions> options = RegexOptions::read(option_list);
    if (!options || options->exports) return context.badarg_because("badopt"_atom);
    Term resource = resource_of_pattern(pattern);
    const bool is_compiled = !resource.is_none();
    if (is_compiled && !agrees(*Regex::from(resource), options->syntax)) return badarg();

    const bool is_unicode = is_compiled ? Regex::from(resource)->is_unicode() : options->syntax.is_unicode();
    const bool has_lists = subject.is_list() || pattern.is_list();
    if (!flatten_text(heap, subject, is_unicode) || !flatten_text(heap, pattern, is_unicode)) {
        // Both come back here with binaries.
        if (is_unicode) return context.tail_call("re"_atom, "urun"_atom, {subject, pattern, option_list});
        const Term arguments[] = {subject, pattern, option_list};
        return with_flat_iodata(context, bif<run_with>("re", "run").function, arguments, 0b11);
    }

    if (!is_compiled) {
        const std::optional<Bytes> source = bytes_of(heap, pattern);
        if (!source) return badarg();
        resource = TRY(Regex::compile(heap, *source, options->syntax));
        if (resource.is_tuple()) {
            if (!options->reports_errors) return badarg();
            return heap.tuple("error"_atom, heap.tuple("compile"_atom, resource));
        }
    }
    const std::optional<Bytes> text = bytes_of(heap, subject);
    const std::optional<CaptureType> type = read_capture_type(options->capture_type, *Regex::from(resource));
    if (!text || !type) return badarg();
    const bool watches_limits = options->reports_errors ||
                                options->match_limit != RegexOptions::kDefaultLimit ||
                                options->depth_limit != RegexOptions::kDefaultLimit;
    const SearchState state{
        .request = {options->offset, options->match_flags | (is_compiled ? options->syntax.flags : 0),
                    options->match_limit, options->depth_limit, watches_limits},
        .type = *type,
        .global = options->global,
        .reports_errors = options->reports_errors,
        .checks_whole_subject =
            is_unicode && (has_lists || (type == CaptureType::characters && !options->global)),
    };
    return search(context, state, resource, *text, options->capture_values);
}

Result run(Context &context, Term subject, Term pattern) {
    return run_with(context, subject, pattern, Term::nil());
}

/// OTP skips the check for valid UTF-8 on a later call. No caller's word is enough for that.
Result internal_run(Context &context, Term subject, Term pattern, Term option_list, bool /*is_first_call*/) {
    return run_with(context, subject, pattern, option_list);
}

}  // namespace

BuiltinTable regex_run_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<run>("re", "run"),
        bif<run_with>("re", "run"),
        bif<internal_run>("re", "internal_run"),
    };
    return kEntries;
}

}  // namespace clause
