#include "builtins/re/options.hpp"

#include <pcre2.h>

#include <limits>

#include "core/term/views.hpp"

namespace clause {
namespace {

struct Named {
    std::string_view name;
    std::uint32_t value;
};

constexpr Named kSyntaxFlags[] = {
    {"unicode", PCRE2_UTF},
    {"caseless", PCRE2_CASELESS},
    {"multiline", PCRE2_MULTILINE},
    {"dotall", PCRE2_DOTALL},
    {"extended", PCRE2_EXTENDED},
    {"anchored", PCRE2_ANCHORED},
    {"ucp", PCRE2_UCP},
    {"dollar_endonly", PCRE2_DOLLAR_ENDONLY},
    {"firstline", PCRE2_FIRSTLINE},
    {"no_auto_capture", PCRE2_NO_AUTO_CAPTURE},
    {"dupnames", PCRE2_DUPNAMES},
    {"ungreedy", PCRE2_UNGREEDY},
    {"no_start_optimize", PCRE2_NO_START_OPTIMIZE},
    {"never_utf", PCRE2_NEVER_UTF},
};
constexpr Named kMatchFlags[] = {
    {"notbol", PCRE2_NOTBOL},
    {"noteol", PCRE2_NOTEOL},
    {"notempty", PCRE2_NOTEMPTY},
    {"notempty_atstart", PCRE2_NOTEMPTY_ATSTART},
};
constexpr Named kLineBreaks[] = {{"bsr_anycrlf", PCRE2_BSR_ANYCRLF}, {"bsr_unicode", PCRE2_BSR_UNICODE}};
constexpr Named kNewlines[] = {
    {"cr", PCRE2_NEWLINE_CR},   {"lf", PCRE2_NEWLINE_LF},           {"crlf", PCRE2_NEWLINE_CRLF},
    {"any", PCRE2_NEWLINE_ANY}, {"anycrlf", PCRE2_NEWLINE_ANYCRLF}, {"nul", PCRE2_NEWLINE_NUL},
};

/// 0 if `term` is not one of the names.
std::uint32_t look_up(std::span<const Named> table, Term term) {
    if (!term.is_atom()) return 0;
    for (const Named &entry : table) {
        if (entry.name == Atom(term).text()) return entry.value;
    }
    return 0;
}

bool read_flag(RegexOptions &options, Term flag) {
    if (flag == "global"_atom) {
        options.global = options.has_run_options = true;
    } else if (flag == "report_errors"_atom) {
        options.reports_errors = options.has_run_options = true;
    } else if (flag == "export"_atom) {
        options.exports = true;
    } else if (const std::uint32_t syntax = look_up(kSyntaxFlags, flag); syntax != 0) {
        options.syntax.flags |= syntax;
    } else if (const std::uint32_t match = look_up(kMatchFlags, flag); match != 0) {
        options.match_flags |= match;
        options.has_run_options = true;
    } else {
        options.syntax.line_break = look_up(kLineBreaks, flag);
        return options.syntax.line_break != 0;
    }
    return true;
}

bool read_count(std::uint32_t &count, Term term) {
    count = std::uint32_t(term.small_value());
    return term.is_small() && term.small_value() >= 0 &&
           term.small_value() <= std::numeric_limits<std::int32_t>::max();
}

bool read_setting(RegexOptions &options, Tuple setting) {
    const bool is_capture = setting.arity() >= 2 && setting[0] == "capture"_atom;
    if (setting.arity() != 2 && !(is_capture && setting.arity() == 3)) return false;
    if (setting[0] == "newline"_atom) {
        options.syntax.newline = look_up(kNewlines, setting[1]);
        return options.syntax.newline != 0;
    }
    options.has_run_options = true;
    if (is_capture) {
        options.capture_values = setting[1];
        options.capture_type = setting.arity() == 3 ? setting[2] : "index"_atom;
        return true;
    }
    if (setting[0] == "offset"_atom) return read_count(options.offset, setting[1]);
    if (setting[0] == "match_limit"_atom) return read_count(options.match_limit, setting[1]);
    return setting[0] == "match_limit_recursion"_atom && read_count(options.depth_limit, setting[1]);
}

}  // namespace

bool RegexSyntax::is_unicode() const { return (flags & PCRE2_UTF) != 0; }

std::optional<RegexOptions> RegexOptions::read(Term list) {
    RegexOptions options;
    for (; list.is_cons(); list = list.tail()) {
        const Term option = list.head();
        if (!(option.is_tuple() ? read_setting(options, Tuple(option)) : read_flag(options, option))) {
            return std::nullopt;
        }
    }
    if (!list.is_nil()) return std::nullopt;
    return options;
}

}  // namespace clause
